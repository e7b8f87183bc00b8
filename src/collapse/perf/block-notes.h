/* The part of reading a block (see block.h) that needs nothing but its bytes, and so can run on any thread: finding
 * its lines, comparing it with an earlier block, and hashing the lines that differ. */
#ifndef FG_COLLAPSE_PERF_BLOCK_NOTES_H
#define FG_COLLAPSE_PERF_BLOCK_NOTES_H

#include "base/scan.h"
#include "collapse/perf/memo.h"

/* Threads are told apart by the last digit of their ids. */
#define BLOCK_LANES 16

struct noted_line {
	uint64_t hash;
	uint32_t check; /* the two are its line_key */
	uint32_t start; /* in its block */
};

struct block_note {
	uint32_t len, line_count;
	uint32_t fresh; /* lines at the top; the others end the earlier block too */
	/* Only in a chunk's notes: */
	uint32_t start, earlier_start, lane;
	struct noted_line lines[]; /* the fresh ones */
};

static inline size_t block_note_size(size_t fresh)
{
	return sizeof(struct block_note) + fresh * sizeof(struct noted_line);
}

enum block_shape { BLOCK_FOUND, BLOCK_OTHER, BLOCK_UNFINISHED };

/* Find the tabbed lines at the start of `text`, which make a block if an empty line follows. */
enum block_shape block_find(struct slice text, struct scanned_lines *lines);

/* `note` has room for all lines. `earlier` is a block, or empty. With a `memo`, the lines' slots are fetched. */
void block_note_take(struct block_note *note, const char *block, const struct scanned_lines *lines,
                     struct slice earlier, const struct line_memo *memo);

/* A chunk_study: notes on the blocks that lie wholly in the chunk, one after the other. */
void block_notes_take(struct slice chunk, struct buffer *notes);

#endif
