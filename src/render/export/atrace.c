#include "render/export/atrace.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/clock.h"
#include "model/weight.h"
#include "render/export/lane-tracks.h"

/* Above any real one. */
#define PID 5000000U
#define TASK_LEN_MAX 15
#define US_PER_SECOND 1000000

struct marker {
	uint64_t time_ns;
	size_t order; /* breaks ties */
	char type;    /* B, E or C */
	unsigned tid;
	struct slice task, name;
	double value;
};

struct markers {
	VECTOR(struct marker) list;
	struct arena names;
	unsigned last_tid;
};

static void add_marker(struct markers *markers, struct marker marker)
{
	marker.order = markers->list.count;
	VECTOR_PUSH(markers->list, marker);
}

static void add_lane(struct markers *markers, const struct trace *trace, const struct lane *lane)
{
	CLEANUP(mem_freep) uint32_t *tracks = lane_assign_tracks(lane);
	unsigned first_tid = markers->last_tid + 1;
	/* Each end is added with its beginning. So at one instant, earlier slices end before later ones begin, and
	 * since an end names nothing, it does not matter that an outer slice's comes before an inner one's. */
	for (size_t i = 0; i < lane->spans.count; i++) {
		const struct lane_span *span = &lane->spans.items[i];
		struct marker marker = { .time_ns = span->span.start_ns,
			                 .type = 'B',
			                 .tid = first_tid + tracks[i],
			                 .task = lane->name,
			                 .name = strtab_get(&trace->labels, span->label) };
		markers->last_tid = MAX_OF(markers->last_tid, marker.tid);
		add_marker(markers, marker);
		marker.time_ns += span->span.duration_ns;
		marker.type = 'E';
		add_marker(markers, marker);
	}
}

static void add_counter(struct markers *markers, const struct counter_series *counter)
{
	CLEANUP(buffer_release) struct buffer label = { 0 };
	struct marker marker = { .type = 'C', .tid = PID, .task = slice_from("GPU") };
	marker.name = arena_copy(&markers->names, trace_label(&label, counter->kind, counter->name));
	for (size_t i = 0; i < counter->points.count; i++) {
		marker.time_ns = counter->points.items[i].time_ns;
		marker.value = counter->points.items[i].value;
		add_marker(markers, marker);
	}
}

static int compare_markers(const void *left, const void *right)
{
	const struct marker *a = left, *b = right;
	return a->time_ns != b->time_ns ? COMPARE(a->time_ns, b->time_ns) : COMPARE(a->order, b->order);
}

/* `reserved` are the characters that would end the field. */
static void write_field(struct output *out, struct slice text, const char *reserved)
{
	for (size_t i = 0; i < text.len; i++) {
		if ((unsigned char)text.ptr[i] < ' ' || strchr(reserved, text.ptr[i]))
			output_byte(out, '_');
		else
			output_byte(out, text.ptr[i]);
	}
}

static void write_marker(struct output *out, const struct marker *marker)
{
	uint64_t time_us = marker->time_ns / NS_PER_US;
	output_byte(out, ' ');
	write_field(out, slice_take(marker->task, MIN_OF(marker->task.len, TASK_LEN_MAX)), "-()[]");
	output_printf(out, "-%u (%u) [000] .... %" PRIu64 ".%06" PRIu64 ": tracing_mark_write: %c|%u", marker->tid, PID,
	              time_us / US_PER_SECOND, time_us % US_PER_SECOND, marker->type, PID);
	if (marker->type != 'E') {
		output_byte(out, '|');
		write_field(out, marker->name, marker->type == 'C' ? "|" : "");
	}
	if (marker->type == 'C')
		output_printf(out, "|%.0f", marker->value);
	output_byte(out, '\n');
}

/* The first word of the form SECONDS.FRACTION:, or 0. */
static uint64_t time_of_line(struct slice line)
{
	struct weight seconds;
	for (struct slice word; !slice_starts_with(line, "#") && (word = slice_next_word(&line)).len;)
		if (slice_chop(&word, ":") && slice_find_byte(word, '.') &&
		    weight_parse(word, &seconds) == WEIGHT_VALID)
			return seconds.whole * WEIGHT_NANOS_PER_WHOLE + seconds.nanos;
	return 0;
}

void atrace_write(struct output *out, const struct trace *trace)
{
	struct slice source = buffer_slice(&trace->source_text);
	struct markers markers = { .last_tid = PID };
	for (size_t i = 0; i < trace->lanes.count; i++)
		if (!trace->lanes.items[i]->is_hidden && !(source.len && trace->lanes.items[i]->is_in_text))
			add_lane(&markers, trace, trace->lanes.items[i]);
	for (size_t i = 0; i < trace->counters.count; i++)
		if (!trace->counters.items[i]->is_hidden &&
		    !(source.len && slice_is(trace->counters.items[i]->kind, "atrace")))
			add_counter(&markers, trace->counters.items[i]);
	if (markers.list.count)
		qsort(markers.list.items, markers.list.count, sizeof(struct marker), compare_markers);

	if (!slice_starts_with(source, "# tracer:"))
		output_string(out, "# tracer: nop\n");
	size_t next = 0;
	while (source.len) {
		struct slice line = slice_next_field(&source, '\n');
		for (uint64_t time_ns = time_of_line(line);
		     next < markers.list.count && markers.list.items[next].time_ns < time_ns;)
			write_marker(out, &markers.list.items[next++]);
		output_write(out, line);
		output_byte(out, '\n');
	}
	while (next < markers.list.count)
		write_marker(out, &markers.list.items[next++]);
	mem_free(markers.list.items);
	arena_release(&markers.names);
}
