/* Attributes and small macros that every layer uses. */
#ifndef FG_BASE_COMPILER_H
#define FG_BASE_COMPILER_H

#define ARRAY_LEN(array) (sizeof(array) / sizeof((array)[0]))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, for qsort. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#define COLD __attribute__((cold, noinline))
#define NOINLINE __attribute__((noinline))
/* For functions that shrink to a few instructions when an argument is a literal. */
#define ALWAYS_INLINE inline __attribute__((always_inline))
/* Inline all that a hot loop calls. */
#define FLATTEN __attribute__((flatten))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
/* Call `release(&variable)` when the variable leaves its scope. */
#define CLEANUP(release) __attribute__((cleanup(release), unused))

/* Start to bring the address into the processor's cache. gcc drops the calls of a function that has only the builtin.
 */
static ALWAYS_INLINE void prefetch(const void *address)
{
	__builtin_prefetch(address);
	__asm__ volatile("");
}

#endif
