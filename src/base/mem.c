#include "base/mem.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/huge-pages.h"

/* Stands before each block, so that mem_free knows how much comes back. */
union header {
	size_t size;
	max_align_t alignment;
};

static uint64_t limit = MEM_DEFAULT_LIMIT;
static const char *tool_name = "fg";
static int exit_status = EXIT_FAILURE;
static _Atomic uint64_t in_use;

void mem_set_limit(uint64_t limit_bytes, const char *tool)
{
	limit = limit_bytes;
	tool_name = tool;
	huge_pages_for_heap();
}

void mem_set_exit_status(int status)
{
	exit_status = status;
}

static COLD _Noreturn void exit_over_limit(void)
{
	static const char *const units[] = { "bytes", "KiB", "MiB", "GiB" };
	uint64_t amount = limit;
	size_t unit = 0;
	for (; amount % 1024 == 0 && unit + 1 < ARRAY_LEN(units); unit++)
		amount /= 1024;
	fprintf(stderr, "%s: the profile needs more than the memory limit of %" PRIu64 " %s; --max-memory raises it\n",
	        tool_name, amount, units[unit]);
	exit(exit_status);
}

static size_t charge(size_t count, size_t item_size)
{
	size_t size;
	if (__builtin_mul_overflow(count, item_size, &size) || size > limit || size > SIZE_MAX / 2 ||
	    atomic_fetch_add(&in_use, size) + size > limit)
		exit_over_limit();
	return size;
}

void mem_exit_exhausted(void)
{
	fprintf(stderr, "%s: out of memory\n", tool_name);
	exit(exit_status);
}

static size_t room_for(size_t size)
{
	return huge_pages_round(sizeof(union header) + size);
}

static void *block_of(union header *header, size_t size)
{
	if (!header)
		mem_exit_exhausted();
	huge_pages_for_block(header, room_for(size));
	header->size = size;
	return header + 1;
}

static union header *refund(void *block)
{
	if (!block)
		return NULL;
	union header *header = (union header *)block - 1;
	atomic_fetch_sub(&in_use, header->size);
	return header;
}

void *mem_alloc(size_t count, size_t item_size)
{
	size_t size = charge(count, item_size);
	return block_of(calloc(1, room_for(size)), size);
}

void *mem_resize(void *block, size_t count, size_t item_size)
{
	union header *header = refund(block);
	size_t size = charge(count, item_size);
	return block_of(realloc(header, room_for(size)), size);
}

void mem_free(void *block)
{
	free(refund(block));
}

void mem_freep(void *pointer_to_block)
{
	void *block;
	memcpy(&block, pointer_to_block, sizeof(block));
	mem_free(block);
}

char *mem_copy_string(const char *bytes, size_t len)
{
	char *copy = mem_alloc(len + 1, 1);
	if (len)
		memcpy(copy, bytes, len);
	return copy;
}

COLD void *mem_grow(void *block, size_t *capacity, size_t needed, size_t item_size)
{
	size_t doubled = MAX_OF(*capacity * 2, 16);
	*capacity = MAX_OF(needed, doubled);
	return mem_resize(block, *capacity, item_size);
}
