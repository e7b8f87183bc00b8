/* When one thread ran, was ready to, and was blocked. A trace has millions of such changes, so each takes a few bytes.
 * A zeroed log is empty. */
#ifndef FG_COLLAPSE_ANDROID_STATES_H
#define FG_COLLAPSE_ANDROID_STATES_H

#include "base/buffer.h"
#include "base/protobuf.h"
#include "collapse/android/session.h"

struct state_log {
	struct buffer bytes; /* varints: the time since the change before, its sign, and the state */
	uint64_t first_ns;   /* that the first counts from */
	uint64_t last_ns;
	uint64_t forgotten_ns; /* changes up to this time may be missing */
	bool is_out_of_order;
};

struct state_change {
	uint64_t time_ns;
	enum android_state state;
};

/* Where a walk through the log is. */
struct state_cursor {
	struct slice rest;
	struct state_change next; /* at UINT64_MAX after the last */
};

#define STATE_BITS 2

static inline void state_log_add(struct state_log *log, struct state_change change)
{
	bool goes_back = change.time_ns < log->last_ns;
	uint64_t step_ns = goes_back ? log->last_ns - change.time_ns : change.time_ns - log->last_ns;
	if (unlikely(step_ns >> (63 - STATE_BITS)))
		return; /* over 70 years: the time is damaged */
	uint64_t word = (step_ns << 1 | goes_back) << STATE_BITS | change.state;
	char *start = buffer_reserve(&log->bytes, PROTOBUF_VARINT_MAX), *at = start;
	for (; word >= 0x80; word >>= 7)
		*at++ = (char)(word | 0x80);
	*at++ = (char)word;
	log->bytes.len += (size_t)(at - start);
	log->last_ns = change.time_ns;
	log->is_out_of_order |= goes_back;
}

static inline void state_cursor_advance(struct state_cursor *cursor)
{
	uint64_t word;
	if (!protobuf_varint(&cursor->rest, &word)) {
		cursor->next.time_ns = UINT64_MAX;
		return;
	}
	uint64_t step_ns = word >> (STATE_BITS + 1);
	cursor->next.time_ns += word >> STATE_BITS & 1 ? -step_ns : step_ns;
	cursor->next.state = (enum android_state)(word & ((1 << STATE_BITS) - 1));
}

/* Forget the half that came first. */
void state_log_shorten(struct state_log *log);

/* Put the changes in time order, and give the first. Nothing may be added after that. */
struct state_cursor state_log_start(struct state_log *log);

#endif
