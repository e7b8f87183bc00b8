#include "base/json-memory.h"

#include "base/mem.h"

static void *allocate(void *context, size_t size)
{
	(void)context;
	return mem_alloc(size, 1);
}

static void *resize(void *context, void *block, size_t size)
{
	(void)context;
	return mem_resize(block, size, 1);
}

static void release(void *context, void *block)
{
	(void)context;
	mem_free(block);
}

yajl_alloc_funcs json_memory(void)
{
	return (yajl_alloc_funcs){ allocate, resize, release, NULL };
}
