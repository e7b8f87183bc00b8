/* Frame lines repeat, so each is remembered with the frames that it gave.
 *
 * A line is not kept, so that the table stays in the processor's cache. It is known by its 64-bit hash, and by a check
 * made of its length and the last four digits of its address: two lines are confused only if both agree. A long capture
 * has any number of distinct addresses, so the memo is bounded: when it is full it starts again. */
#ifndef FG_COLLAPSE_PERF_MEMO_H
#define FG_COLLAPSE_PERF_MEMO_H

#include "collapse/perf/frames.h"

struct line_memo;

struct line_key {
	uint64_t hash;
	uint32_t check;
};

struct line_memo *line_memo_new(struct text_frames *names);
void line_memo_free(struct line_memo *memo);

struct line_key line_key_of(struct slice line);

/* Start to fetch the line's slot. Doing this for many lines first lets their cache misses overlap. */
void line_memo_fetch(const struct line_memo *memo, uint64_t hash);

struct known_line {
	frame_id frame;
	bool is_unknown;
};

/* The frame of a line that is in the memo and has just one, as most have; otherwise FRAME_ABSENT. */
struct known_line line_memo_peek(const struct line_memo *memo, struct line_key key, bool in_java);

/* The frames of a line, until the next call. Returns false if it is not a frame line. */
bool line_memo_resolve(struct line_memo *memo, struct line_key key, struct slice line, bool in_java,
                       struct perf_named *named);

/* Whether the latest line that was new named its module. */
bool line_memo_had_module(const struct line_memo *memo);

#endif
