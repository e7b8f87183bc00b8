/* What the readers of gprof's text and of gmon.out do alike. */
#ifndef FG_COLLAPSE_GPROF_COMMON_H
#define FG_COLLAPSE_GPROF_COMMON_H

#include "model/sink.h"

/* A function's frame: demangled as gprof would, that is with its argument list. What follows a blank is kept. */
frame_id gprof_frame(struct sink *sink, struct slice name);

/* End an input whose functions, from `first` on, hold their self time in `unit` and their calls. It applies
 * --weight calls, states the unit and explains a profile without time. Returns -1 after reporting. */
int gprof_close_graph(struct sink *sink, function_id first, const char *unit);

/* A sum that stops at the limit, which gprof_close_graph then reports. */
static inline uint64_t gprof_add(uint64_t a, uint64_t b)
{
	return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

#endif
