/* What makes yajl's parser and generator allocate through base/mem.h. */
#ifndef FG_BASE_JSON_MEMORY_H
#define FG_BASE_JSON_MEMORY_H

#include <yajl/yajl_common.h>

/* yajl copies the result. */
yajl_alloc_funcs json_memory(void);

#endif
