/* The malloc family, in front of whichever allocator the program has. The C library builds the rest on these. */
#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <stdlib.h>

#include "record/alloc/hook/hook.h"

#define FAMILY(X)                                                                                                      \
	X(malloc) X(calloc) X(realloc) X(posix_memalign) X(aligned_alloc) X(memalign) X(valloc) X(pvalloc) X(free)
#define DECLARE(name) __typeof__(name) *(name);
#define FIND(name) next.name = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);

static struct {
	FAMILY(DECLARE)
} next;

/* The first call comes before any thread or constructor. dlsym may allocate, and copes with a refusal. */
static COLD bool find_next(void)
{
	static volatile bool is_looking;
	if (is_looking)
		return false;
	is_looking = true;
	FAMILY(FIND)
	return true;
}

static inline bool is_ready(void)
{
	return likely(next.free) || find_next();
}

const void *hook_next_malloc(void)
{
	return is_ready() ? (const void *)next.malloc : NULL;
}

/* A program that is not position-independent and takes the function's address has a stub under its name. */
bool hook_is_first(const char *name)
{
	Dl_info ours, first;
	const ElfW(Sym) *symbol = NULL;
	return !dladdr(&hook, &ours) || !dladdr1(dlsym(RTLD_DEFAULT, name), &first, (void **)&symbol, RTLD_DL_SYMENT) ||
	       first.dli_fbase == ours.dli_fbase || (symbol && symbol->st_shndx == SHN_UNDEF);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved */

EXPORTED void *malloc(size_t size)
{
	return is_ready() ? hook_count(next.malloc(size), size) : NULL;
}

EXPORTED void *calloc(size_t count, size_t size)
{
	return is_ready() ? hook_count(next.calloc(count, size), count * size) : NULL;
}

EXPORTED void *realloc(void *block, size_t size)
{
	if (!is_ready())
		return NULL;
	struct ticket *ticket = hook_claim(block);
	void *moved = next.realloc(block, size);
	if (unlikely(ticket) && (moved || !size))
		hook_release(ticket);
	else if (unlikely(ticket))
		ticket->block = block;
	return hook_count(moved, size);
}

EXPORTED int posix_memalign(void **block, size_t alignment, size_t size)
{
	int error = is_ready() ? next.posix_memalign(block, alignment, size) : -1;
	hook_count(error ? NULL : *block, size);
	return error;
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
	return is_ready() ? hook_count(next.aligned_alloc(alignment, size), size) : NULL;
}

EXPORTED void *memalign(size_t alignment, size_t size)
{
	return is_ready() ? hook_count(next.memalign(alignment, size), size) : NULL;
}

EXPORTED void *valloc(size_t size)
{
	return is_ready() ? hook_count(next.valloc(size), size) : NULL;
}

EXPORTED void *pvalloc(size_t size)
{
	return is_ready() ? hook_count(next.pvalloc(size), size) : NULL;
}

EXPORTED void free(void *block)
{
	struct ticket *ticket = hook_claim(block);
	if (unlikely(ticket))
		hook_release(ticket);
	if (is_ready())
		next.free(block);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
