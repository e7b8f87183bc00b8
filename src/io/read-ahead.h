/* Threads that read a plain file in chunks and take notes on each, ahead of the one that uses them in order. A note
 * depends only on its chunk's bytes, so the number of threads changes nothing but the time. */
#ifndef FG_IO_READ_AHEAD_H
#define FG_IO_READ_AHEAD_H

#include <sys/types.h>

#include "base/buffer.h"

/* Room before a chunk's bytes, for what is left of the chunk before. */
#define CHUNK_HEADROOM ((size_t)32 << 10)

struct chunk {
	struct buffer bytes; /* from CHUNK_HEADROOM on; its user may exchange it for any other buffer */
	struct buffer notes;
	bool has_escapes; /* for the decoder of colours; it is sought while the bytes are in their reader's cache */
};

static inline struct slice chunk_text(const struct chunk *chunk)
{
	return (struct slice){ chunk->bytes.data + CHUNK_HEADROOM, chunk->bytes.len - CHUNK_HEADROOM };
}

/* It runs on any thread, must not allocate, and fills `notes`, which is empty and aligned, as far as that has room. */
typedef void chunk_study(struct slice bytes, struct buffer *notes);

struct read_ahead_opts {
	unsigned threads;  /* with the caller's; 0: as many as help, of the cores that we may use */
	size_t chunk_size; /* 0: the quickest */
};

struct read_ahead;

/* For the bytes from `start` to `end`. Returns NULL if no other thread would help. */
struct read_ahead *read_ahead_new(int fd, off_t start, off_t end, chunk_study *study,
                                  const struct read_ahead_opts *opts);
void read_ahead_free(struct read_ahead *ahead);

/* The next chunk, until the next call. NULL if there is no whole one, or reading it failed: the caller then reads the
 * rest by itself, and so finds the reason. */
struct chunk *read_ahead_next(struct read_ahead *ahead);

#endif
