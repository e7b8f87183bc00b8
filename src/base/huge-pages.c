#include "base/huge-pages.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
#include <malloc.h>

#define HEAP_SIZE (32 << 20)
/* Larger blocks are mapped by themselves, and grow without being copied. */
#define HEAP_BLOCK_MAX (4 << 20)
#define HUGE_PAGE_SIZE (2 << 20)
#define MALLOC_OVERHEAD 64 /* at most */

/* Whole pages, so that a block's mapping is not split and can still be moved. */
static void advise(char *start, size_t size)
{
	size_t before = (uintptr_t)start % (uintptr_t)sysconf(_SC_PAGESIZE);
	madvise(start - before, size + before, MADV_HUGEPAGE);
}

static bool is_unlimited(int resource)
{
	struct rlimit limit;
	return getrlimit(resource, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

void huge_pages_for_heap(void)
{
	if (!is_unlimited(RLIMIT_AS) || !is_unlimited(RLIMIT_DATA)) /* the spare heap would count against these */
		return;
	mallopt(M_MMAP_THRESHOLD, HEAP_BLOCK_MAX);
	mallopt(M_TRIM_THRESHOLD, 2 * HEAP_SIZE);
	mallopt(M_TOP_PAD, HEAP_SIZE);
	char *old_end = sbrk(0);
	void *volatile too_large_to_fit = malloc(HEAP_BLOCK_MAX / 2);
	advise(old_end, (size_t)((char *)sbrk(0) - old_end));
	free(too_large_to_fit);
}

size_t huge_pages_round(size_t size)
{
	return size < HEAP_BLOCK_MAX ? size : ((size + MALLOC_OVERHEAD) | (HUGE_PAGE_SIZE - 1)) - MALLOC_OVERHEAD;
}

void huge_pages_for_block(void *block, size_t size)
{
	if (size >= HEAP_BLOCK_MAX)
		advise(block, size);
}
#else
void huge_pages_for_heap(void)
{
}

size_t huge_pages_round(size_t size)
{
	return size;
}

void huge_pages_for_block(void *block, size_t size)
{
	(void)block, (void)size;
}
#endif
