/* When one thread ran, was ready to, and was blocked. A trace has millions of such changes, so each takes a few bytes.
 * A zeroed log is empty. */
#ifndef FG_COLLAPSE_ANDROID_STATES_H
#define FG_COLLAPSE_ANDROID_STATES_H

#include <endian.h>
#include <stdbool.h>
#include <string.h>

#include "base/mem.h"

enum android_state { ANDROID_RUNNING, ANDROID_RUNNABLE, ANDROID_BLOCKED, ANDROID_WOKEN };

#define STATE_BITS 2
#define STATE_ENTRY_MAX sizeof(uint64_t)

/* Each entry starts with its length less one in three bits. Then come the state, a sign, and the time since the change
 * before. */
#define STATE_LENGTH_BITS 3
#define STATE_STEP_SHIFT (STATE_LENGTH_BITS + STATE_BITS + 1)

struct state_chunk {
	struct state_chunk *next;
	uint64_t start_ns; /* that its first entry counts from */
	uint32_t len, size;
	unsigned char bytes[];
};

struct state_log {
	struct state_chunk *first, *last;
	uint64_t last_ns;
	bool is_out_of_order;
	uint64_t forgotten_ns; /* changes up to about this time may be missing */
};

struct state_change {
	uint64_t time_ns;
	enum android_state state;
};

/* Where a walk through the log is. */
struct state_cursor {
	const struct state_chunk *chunk;
	uint32_t at;
	struct state_change next; /* at UINT64_MAX after the last */
};

void state_log_release(struct state_log *log);

/* Start a chunk at this time. With `may_forget`, only the last few are kept. */
void state_log_grow(struct state_log *log, uint64_t time_ns, bool may_forget);

static ALWAYS_INLINE void state_log_add(struct state_log *log, struct state_change change, bool may_forget)
{
	bool goes_back = change.time_ns < log->last_ns;
	uint64_t step_ns = goes_back ? log->last_ns - change.time_ns : change.time_ns - log->last_ns;
	log->is_out_of_order |= goes_back;
	if (unlikely(!log->last || log->last->len + STATE_ENTRY_MAX > log->last->size ||
	             step_ns >> (64 - STATE_STEP_SHIFT))) {
		state_log_grow(log, change.time_ns, may_forget);
		step_ns = 0;
	}
	uint64_t word = ((step_ns << 1 | goes_back) << STATE_BITS | change.state) << STATE_LENGTH_BITS;
	unsigned more = (63 - (unsigned)__builtin_clzll(word | 1)) / 8;
	word = htole64(word | more);
	memcpy(log->last->bytes + log->last->len, &word, sizeof(word));
	log->last->len += more + 1;
	log->last_ns = change.time_ns;
}

static ALWAYS_INLINE void state_cursor_advance(struct state_cursor *cursor)
{
	if (unlikely(!cursor->chunk || cursor->at == cursor->chunk->len)) {
		cursor->chunk = cursor->chunk ? cursor->chunk->next : NULL;
		cursor->at = 0;
		cursor->next.time_ns = cursor->chunk ? cursor->chunk->start_ns : UINT64_MAX;
		if (!cursor->chunk)
			return;
	}
	uint64_t word;
	memcpy(&word, cursor->chunk->bytes + cursor->at, sizeof(word));
	word = le64toh(word);
	unsigned more = word & ((1 << STATE_LENGTH_BITS) - 1);
	word &= UINT64_MAX >> (56 - 8 * more);
	cursor->at += more + 1;
	uint64_t step_ns = word >> STATE_STEP_SHIFT;
	cursor->next.time_ns += word >> (STATE_STEP_SHIFT - 1) & 1 ? -step_ns : step_ns;
	cursor->next.state = (enum android_state)(word >> STATE_LENGTH_BITS & ((1 << STATE_BITS) - 1));
}

/* Put the changes in time order, and give the first. Nothing may be added after that. */
struct state_cursor state_log_start(struct state_log *log);

#endif
