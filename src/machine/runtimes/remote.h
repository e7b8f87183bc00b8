/* Another process's memory, which may change or go at any moment. It is read in blocks, which are kept until they are
 * forgotten. A zeroed one needs only its `pid`. */
#ifndef FG_MACHINE_RUNTIMES_REMOTE_H
#define FG_MACHINE_RUNTIMES_REMOTE_H

#include <sys/types.h>

#include "base/buffer.h"

#define REMOTE_BLOCKS 512
#define REMOTE_BLOCK_SIZE 512
/* A size is the process's own word, so a read of more than this fails. */
#define REMOTE_BYTES_MAX ((size_t)16 << 20)

/* The blocks that some piece of work has needed. */
struct remote_trail {
	uint64_t numbers[REMOTE_BLOCKS];
	size_t count;
};

struct remote {
	pid_t pid;       /* or one of its threads */
	bool has_failed; /* set by any read that does; the caller clears it */
	bool is_denied;
	uint64_t held[REMOTE_BLOCKS]; /* the address of each block, plus one */
	struct remote_trail *trail;   /* or NULL */
	bool is_on_trail[REMOTE_BLOCKS];
	char *blocks;
};

void remote_release(struct remote *remote);
/* What is read next is read anew. It clears `has_failed`. */
void remote_forget(struct remote *remote);
/* The same, before work that is much like what left the trail: read its blocks anew in one call, which saves a third
 * against one call for each. What is used from now on becomes the trail. */
void remote_retrace(struct remote *remote, struct remote_trail *trail);

/* An unsigned number of 1 to 8 bytes; 0 on failure. */
uint64_t remote_number(struct remote *remote, uint64_t address, size_t size);
static inline uint64_t remote_word(struct remote *remote, uint64_t address)
{
	return remote_number(remote, address, sizeof(uint64_t));
}

/* These append, and give false with nothing added on failure. */
bool remote_bytes(struct remote *remote, uint64_t address, size_t size, struct buffer *bytes);
bool remote_string(struct remote *remote, uint64_t address, size_t len_max, struct buffer *text);

#endif
