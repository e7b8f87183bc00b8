/* The library that `fg-record --alloc` preloads. It runs inside malloc, so it allocates nothing, takes no lock of the C
 * library's, and leaves errno alone. These are the fast paths, which every call takes. */
#ifndef FG_RECORD_ALLOC_HOOK_HOOK_H
#define FG_RECORD_ALLOC_HOOK_HOOK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

#define EXPORTED __attribute__((visibility("default")))
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

#pragma GCC visibility push(hidden)

/* A sampled block that is live. Tickets are reused but never unlinked, so a chain can be read without a lock. */
struct ticket {
	void *_Atomic block; /* NULL: free; the ticket itself: its block is being given back */
	struct ticket *next;
};

struct hook {
	struct ticket *_Atomic *chains; /* a child finds them empty */
	uint64_t chain_mask;
	uintptr_t loader_start, loader_size;
	atomic_bool has_new_code;
};

extern struct hook hook;
/* Until the thread's next sample. */
extern PER_THREAD int64_t hook_bytes_left;

void hook_sample(void *block, size_t size);
/* Report that the block of a claimed ticket is gone. */
void hook_release(struct ticket *ticket);
/* What the process would call without us. */
const void *hook_next_malloc(void);
/* Whether calls of a function that we define reach us, and not one of the program's own. */
bool hook_is_first(const char *name);

#pragma GCC visibility pop

/* The loader allocates while it opens a library, which tells us of that without a call that takes its lock. */
static ALWAYS_INLINE void *hook_count(void *block, size_t size)
{
	if (unlikely((uintptr_t)__builtin_return_address(0) - hook.loader_start < hook.loader_size))
		hook.has_new_code = true;
	if (likely(block) && unlikely((hook_bytes_left -= (int64_t)size) <= 0))
		hook_sample(block, size);
	return block;
}

static inline struct ticket *_Atomic *hook_chain_of(const void *block)
{
	return &hook.chains[(uintptr_t)block * UINT64_C(0x9e3779b97f4a7c15) >> 32 & hook.chain_mask];
}

/* Before a block is given back, since another thread may get its address at once. NULL unless it was sampled. */
static inline struct ticket *hook_claim(const void *block)
{
	struct ticket *ticket = *hook_chain_of(block);
	while (unlikely(ticket) && ticket->block != block)
		ticket = ticket->next;
	if (likely(!ticket) || !block)
		return NULL;
	ticket->block = ticket;
	return ticket;
}

#endif
