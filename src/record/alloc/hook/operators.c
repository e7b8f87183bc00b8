/* C++'s new and delete. Those of jemalloc and tcmalloc do not call malloc, so ours call it in their place, and leave
 * them only the failures, which may throw. Anybody else's are called as they would be without us. */
#include <dlfcn.h>
#include <stdlib.h>

#include "record/alloc/hook/hook.h"

#define PLAIN_NEW "_Znwm"
#define NOTHROW "RKSt9nothrow_t"
#define ALIGNED "St11align_val_t"

/* With whether its second argument is an alignment. */
#define NEWS(X, name, prefix)                                                                                          \
	X(name, prefix, false)                                                                                         \
	X(name##_nothrow, prefix NOTHROW, false)                                                                       \
	X(name##_aligned, prefix ALIGNED, true)                                                                        \
	X(name##_aligned_nothrow, prefix ALIGNED NOTHROW, true)
#define DELETES(X, name, prefix)                                                                                       \
	X(name, prefix, false)                                                                                         \
	X(name##_nothrow, prefix NOTHROW, false)                                                                       \
	X(name##_sized, prefix "m", false)                                                                             \
	X(name##_aligned, prefix ALIGNED, true)                                                                        \
	X(name##_aligned_nothrow, prefix ALIGNED NOTHROW, true)                                                        \
	X(name##_sized_aligned, prefix "m" ALIGNED, true)
#define ALL_NEWS(X) NEWS(X, new_one, PLAIN_NEW) NEWS(X, new_array, "_Znam")
#define ALL_DELETES(X) DELETES(X, delete_one, "_ZdlPv") DELETES(X, delete_array, "_ZdaPv")

#define NUMBER(name, symbol, is_aligned) NUMBER_##name,
#define SYMBOL(name, symbol, is_aligned) (symbol),
enum { ALL_NEWS(NUMBER) ALL_DELETES(NUMBER) OPERATOR_COUNT };
static const char *const symbols[] = { ALL_NEWS(SYMBOL) ALL_DELETES(SYMBOL) };

/* Each has at most three arguments, all in registers, so one type serves all. */
typedef void *new_function(size_t size, size_t second, size_t third);
typedef void delete_function(void *block, size_t second, size_t third);

static void *_Atomic next[OPERATOR_COUNT];
static enum { UNDECIDED, USES_MALLOC, FORWARDS } manner;

static const void *object_of(const void *address)
{
	Dl_info info;
	return dladdr(address, &info) ? info.dli_fbase : NULL;
}

/* A C program has no operators until it opens a C++ library. */
static COLD __attribute__((constructor)) void decide(void)
{
	if (manner != UNDECIDED)
		return;
	int64_t bytes_left = hook_bytes_left;
	hook_bytes_left = INT64_MAX; /* what dlsym allocates for its message is not the program's */
	const void *allocator = object_of(hook_next_malloc()), *follower = dlsym(RTLD_NEXT, PLAIN_NEW);
	for (size_t i = 0; follower && i < OPERATOR_COUNT; i++)
		next[i] = dlsym(RTLD_NEXT, symbols[i]);
	dlerror();
	bool is_plain = hook_is_first(PLAIN_NEW) &&
	                (!follower || (object_of(follower) == allocator && hook_is_first("malloc")));
	manner = is_plain ? USES_MALLOC : FORWARDS;
	hook_bytes_left = bytes_left;
}

static inline bool forwards(void)
{
	if (unlikely(manner == UNDECIDED))
		decide();
	return manner == FORWARDS;
}

/* Among the libraries that the caller's has brought along. They stay open, for the sake of `next`. */
static COLD void *find_late(size_t number, const void *caller)
{
	Dl_info info;
	void *scope = dladdr(caller, &info) ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
	void *found = scope ? dlsym(scope, symbols[number]) : NULL;
	found = object_of(found) == object_of(&hook) ? NULL : found;
	next[number] = found;
	return found;
}

static ALWAYS_INLINE void *next_of(size_t number)
{
	void *known = next[number];
	return likely(known) ? known : find_late(number, __builtin_return_address(0));
}

static ALWAYS_INLINE void *allocate(size_t number, bool is_aligned, size_t size, size_t second, size_t third)
{
	new_function *theirs = forwards() ? (new_function *)next_of(number) : NULL;
	if (theirs)
		return theirs(size, second, third);
	void *block = is_aligned ? aligned_alloc(second, MAX_OF(size, 1)) : malloc(MAX_OF(size, 1));
	if (likely(block))
		return block;
	theirs = (new_function *)next_of(number);
	if (!theirs)
		abort(); /* as where nothing can throw */
	return theirs(size, second, third);
}

static ALWAYS_INLINE void give_back(size_t number, void *block, size_t second, size_t third)
{
	delete_function *theirs = forwards() ? (delete_function *)next_of(number) : NULL;
	if (theirs)
		theirs(block, second, third);
	else
		free(block);
}

#define DEFINE_NEW(name, symbol, is_aligned)                                                                           \
	EXPORTED new_function name __asm__(symbol);                                                                    \
	void *name(size_t size, size_t second, size_t third)                                                           \
	{                                                                                                              \
		return allocate(NUMBER_##name, is_aligned, size, second, third);                                       \
	}
#define DEFINE_DELETE(name, symbol, is_aligned)                                                                        \
	EXPORTED delete_function name __asm__(symbol);                                                                 \
	void name(void *block, size_t second, size_t third)                                                            \
	{                                                                                                              \
		give_back(NUMBER_##name, block, second, third);                                                        \
	}

ALL_NEWS(DEFINE_NEW)
ALL_DELETES(DEFINE_DELETE)
