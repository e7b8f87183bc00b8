/* Asking the kernel for huge pages, where it gives them only on request. Faulting in small pages would take a fifth of
 * the time of drawing a profile. These are hints: they do nothing without glibc and Linux, and a refusal is ignored. */
#ifndef FG_BASE_HUGE_PAGES_H
#define FG_BASE_HUGE_PAGES_H

#include <stddef.h>

/* For the next part of malloc's heap. Call it once, early. */
void huge_pages_for_heap(void);
/* What to ask malloc for, to have at least `size`. Linux aligns a mapping whose length is whole huge pages; one that is
 * not aligned loses them when it grows and moves. */
size_t huge_pages_round(size_t size);
/* For a block from malloc, if it is too large for the heap. */
void huge_pages_for_block(void *block, size_t size);

#endif
