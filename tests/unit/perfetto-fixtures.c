#include "perfetto-fixtures.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/android/frames.h"
#include "analysis/stacks.h"
#include "base-fixtures.h"
#include "base/protobuf.h"
#include "collapse/read.h"
#include "unit.h"

static void add_varint(struct buffer *bytes, uint64_t value)
{
	for (; value > 0x7f; value >>= 7)
		buffer_add_byte(bytes, (char)(value | 0x80));
	buffer_add_byte(bytes, (char)value);
}

void add_bytes(struct buffer *bytes, uint64_t number, struct slice value)
{
	add_varint(bytes, number << 3 | PROTOBUF_BYTES);
	add_varint(bytes, value.len);
	buffer_add(bytes, value);
}

void encode(struct buffer *bytes, const char *text)
{
	CLEANUP(buffer_release) struct buffer packet = { 0 };
	size_t starts[8] = { 0 }, depth = 0;
	while (*text) {
		char *end;
		uint64_t number = strtoull(text, &end, 10);
		if (end == text) {
			if (*text++ != '}' || !depth)
				continue;
			size_t start = starts[--depth], len = packet.len - start;
			packet.data[start - 2] = (char)(len | 0x80);
			packet.data[start - 1] = (char)(len >> 7);
			continue;
		}
		if (*end == '=') {
			add_varint(&packet, number << 3);
			add_varint(&packet, strtoull(end + 1, &end, 10));
		} else if (*end == '\'') {
			struct slice string = { end + 1, strcspn(end + 1, "'") };
			add_bytes(&packet, number, string);
			end += string.len + 2;
		} else if (*end == '{') {
			add_varint(&packet, number << 3 | PROTOBUF_BYTES);
			buffer_add_string(&packet, "..");
			starts[depth++] = packet.len;
		} else {
			add_varint(&packet, number);
		}
		text = end;
	}
	add_bytes(bytes, 1, buffer_slice(&packet));
}

void outcome_release(struct outcome *outcome)
{
	buffer_release(&outcome->lines);
}

static void add_stack(struct buffer *lines, const struct profile *profile, node_id leaf)
{
	VECTOR(node_id) path = { 0 };
	for (node_id node = leaf; node != PROFILE_ROOT; node = profile->nodes[node].parent)
		VECTOR_PUSH(path, node);
	for (size_t i = path.count; i--;) {
		node_id node = path.items[i];
		buffer_add(lines, profile_frame_name(profile, profile->nodes[node].frame));
		buffer_add_byte(lines, i ? ';' : ' ');
	}
	buffer_printf(lines, "%.0f\n", weight_to_double(profile_self(profile, METRIC_SHOWN, leaf)));
	mem_free(path.items);
}

static void describe(struct buffer *lines, struct sink *sink)
{
	buffer_add_byte(lines, '\n');
	for (node_id node = 1; node < sink_profile(sink)->node_count; node++)
		if (profile_has_self(sink_profile(sink), node))
			add_stack(lines, sink_profile(sink), node);
	for (size_t i = 0; i < sink_trace(sink)->counters.count; i++) {
		const struct counter_series *counter = sink_trace(sink)->counters.items[i];
		buffer_printf(lines, "%s %s [%s] %" PRIu64 " %.0f %.0f\n", counter->kind.ptr, counter->name.ptr,
		              counter->unit, counter->samples, counter->min, counter->max);
	}
	for (size_t i = 0; i < sink_trace(sink)->series.count; i++) {
		const struct span_series *series = sink_trace(sink)->series.items[i];
		if (slice_is(series->kind, "async"))
			buffer_printf(lines, "async %s %" PRIu64 "\n", series->name.ptr, series->totals.total_ns);
	}
	for (size_t i = 0; i < sink_gpu(sink)->wakeups.count; i++) {
		const struct driver_wakeup *wakeup = &sink_gpu(sink)->wakeups.items[i];
		buffer_printf(lines, "%s woke %d at %" PRIu64 "\n", wakeup->waker.ptr, wakeup->woken_tid,
		              wakeup->time_ns);
	}
	for (size_t i = 0; i < sink_display(sink)->frames.count; i++) {
		const struct drawn_frame *frame = &sink_display(sink)->frames.items[i];
		buffer_printf(lines, "frame %" PRIu64 " %" PRIu64 " of %" PRIu64 " %s\n", frame->id,
		              frame->span.duration_ns, frame->budget_ns,
		              frame->is_late ? late_cause_name(frame->cause) : "on time");
	}
}

struct outcome read_trace_by(struct slice bytes, const char *weight)
{
	CLEANUP(messages_release) struct messages messages;
	CLEANUP(read_opts_release) struct read_opts opts;
	messages_init(&messages);
	read_opts_init(&opts);
	CLEANUP(sink_freep)
	struct sink *sink = sink_new(&(struct sink_opts){ .weight = weight, .keeps_trace = true }, &messages.diag);

	int index = format_find("perfetto");
	const struct format *format = formats[index];
	CLEANUP(input_freep) struct input *in = input_in_pieces(bytes, 64, bytes.len, &messages.diag);
	sink_begin_input(sink, in->name, in);
	void *reader = format->reader_new(opts.format_opts[index], sink);
	struct outcome outcome = { .failed = format->read(reader, in) < 0 };
	format->reader_free(reader);

	if (!outcome.failed && sink_display(sink)->frames.count)
		CU_ASSERT(stacks_derive(sink) == 0);
	describe(&outcome.lines, sink);
	if (messages_contain(&messages, "in: "))
		buffer_add(&outcome.lines, (struct slice){ messages.text, messages.len });
	else
		CU_ASSERT(!outcome.failed);
	return outcome;
}

bool says(const struct outcome *outcome, const char *part)
{
	return slice_contains(buffer_slice(&outcome->lines), part);
}
