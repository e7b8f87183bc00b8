/* All memory comes from here, so that one limit covers it. Allocation never fails: past the limit, or when the
 * system has no more, the process says so and exits with a failure. Release with mem_free, never free. */
#ifndef FG_BASE_MEM_H
#define FG_BASE_MEM_H

#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

#define MEM_DEFAULT_LIMIT (UINT64_C(4) << 30)

/* `tool` starts the message, and must outlive the process's allocations. */
void mem_set_limit(uint64_t limit_bytes, const char *tool);

/* In place of 1. */
void mem_set_exit_status(int status);

/* For when a library finds that the system has no more. */
COLD _Noreturn void mem_exit_exhausted(void);

/* Zeroed room for `count` items. */
void *mem_alloc(size_t count, size_t item_size) __attribute__((returns_nonnull));
/* Like realloc: added room is not zeroed. */
void *mem_resize(void *block, size_t count, size_t item_size) __attribute__((returns_nonnull));
void mem_free(void *block);
/* For CLEANUP, on a pointer of any type. */
void mem_freep(void *pointer_to_block);

/* A NUL-terminated copy. */
char *mem_copy_string(const char *bytes, size_t len);

/* Resize to at least `needed` items, with room to spare, and update `*capacity`. Added room is not zeroed. */
void *mem_grow(void *block, size_t *capacity, size_t needed, size_t item_size) __attribute__((returns_nonnull));

#define MEM_RESERVE(array, capacity, needed)                                                                           \
	do {                                                                                                           \
		if (unlikely((needed) > (capacity)))                                                                   \
			(array) = mem_grow(array, &(capacity), needed, sizeof(__typeof__(*(array))));                  \
	} while (0)

/* A growable array that starts zeroed; release it with mem_free(vector.items). */
#define VECTOR(type)                                                                                                   \
	struct {                                                                                                       \
		__typeof__(type) *items;                                                                               \
		size_t count, capacity;                                                                                \
	}

#define VECTOR_PUSH(vector, ...)                                                                                       \
	do {                                                                                                           \
		MEM_RESERVE((vector).items, (vector).capacity, (vector).count + 1);                                    \
		(vector).items[(vector).count] = (__VA_ARGS__);                                                        \
		(vector).count++;                                                                                      \
	} while (0)

#endif
