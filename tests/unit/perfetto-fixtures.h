/* Perfetto traces from a short notation, and what the reader makes of them. */
#ifndef FG_TESTS_PERFETTO_FIXTURES_H
#define FG_TESTS_PERFETTO_FIXTURES_H

#include "base/buffer.h"

void add_bytes(struct buffer *bytes, uint64_t number, struct slice value);

/* Append a packet. N=V is a varint field, N'V' a string, N{...} a message, and a lone N a packed number. Lengths of
 * messages are padded, as Perfetto's are. */
void encode(struct buffer *bytes, const char *text);

struct outcome {
	bool failed;
	struct buffer lines; /* stacks, counters, frames and messages, each after a newline */
};

void outcome_release(struct outcome *outcome);
bool says(const struct outcome *outcome, const char *part);

/* `weight` is as for --weight, and may be NULL. */
struct outcome read_trace_by(struct slice bytes, const char *weight);

static inline struct outcome read_trace(struct slice bytes)
{
	return read_trace_by(bytes, NULL);
}

#endif
