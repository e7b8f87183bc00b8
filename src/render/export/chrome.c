#include "render/export/chrome.h"

#include "base/intmap.h"
#include "base/number.h"
#include "render/export/lane-tracks.h"
#include "render/json.h"

#define MICROSECOND_DECIMALS 3

struct chrome {
	struct json json;
	struct intmap named; /* the real processes that have been given their names */
	/* What belongs to no process goes to one that is made up for its kind, with the id `first_pid` plus its number.
	 */
	struct strtab kinds;
	uint64_t first_pid;
	uint64_t async_count;
	uint64_t next_tid;
};

struct track {
	uint64_t pid, tid;
};

static void write_fixed(struct json *json, const char *key, uint64_t value, unsigned decimals)
{
	char text[NUMBER_TEXT_MAX];
	json_key(json, key);
	yajl_gen_number(json->generator, text, number_format_fixed(text, value, decimals));
}

/* The caller adds its own fields and closes the map. */
static void open_event(struct json *json, const char *phase, struct track track, struct slice name)
{
	yajl_gen_map_open(json->generator);
	json_key(json, "ph");
	json_key(json, phase);
	write_fixed(json, "pid", track.pid, 0);
	write_fixed(json, "tid", track.tid, 0);
	json_key(json, "name");
	json_text(json, name);
}

static void open_args(struct json *json, const char *key)
{
	json_key(json, "args");
	yajl_gen_map_open(json->generator);
	json_key(json, key);
}

static void write_track_name(struct json *json, const char *what, struct track track, struct slice name)
{
	open_event(json, "M", track, slice_from(what));
	open_args(json, "name");
	json_text(json, name);
	yajl_gen_map_close(json->generator);
	yajl_gen_map_close(json->generator);
}

static struct track process_of(struct chrome *chrome, struct slice kind)
{
	size_t known = chrome->kinds.count;
	struct track track = { .pid = chrome->first_pid + strtab_intern(&chrome->kinds, kind) };
	track.tid = track.pid;
	if (chrome->kinds.count > known)
		write_track_name(&chrome->json, "process_name", track, kind);
	return track;
}

static bool has_overlaps(const struct span_series *series)
{
	const struct span *spans = series->spans.items;
	for (size_t i = 1; i < series->spans.count; i++)
		if (spans[i].start_ns - spans[i - 1].start_ns < spans[i - 1].duration_ns)
			return true;
	return false;
}

static void write_async_edge(struct chrome *chrome, const char *phase, struct track track,
                             const struct span_series *series, uint64_t time_ns)
{
	struct json *json = &chrome->json;
	char id[NUMBER_TEXT_MAX];
	open_event(json, phase, track, series->name);
	write_fixed(json, "ts", time_ns, MICROSECOND_DECIMALS);
	json_key(json, "cat");
	json_text(json, series->kind);
	json_key(json, "id2");
	yajl_gen_map_open(json->generator);
	json_key(json, "local");
	json_text(json, (struct slice){ id, number_format(id, chrome->async_count) });
	yajl_gen_map_close(json->generator);
	yajl_gen_map_close(json->generator);
}

static void write_slice(struct json *json, struct track track, struct slice name, struct span span)
{
	open_event(json, "X", track, name);
	write_fixed(json, "ts", span.start_ns, MICROSECOND_DECIMALS);
	write_fixed(json, "dur", span.duration_ns, MICROSECOND_DECIMALS);
	yajl_gen_map_close(json->generator);
}

static struct track real_process(struct chrome *chrome, int64_t pid, struct slice name)
{
	struct track track = { (uint64_t)pid, (uint64_t)pid };
	if (name.len && !intmap_get(&chrome->named, track.pid)) {
		*intmap_put(&chrome->named, track.pid) = 1;
		write_track_name(&chrome->json, "process_name", track, name);
	}
	return track;
}

/* Spans that do not nest go to further threads, which are made up. */
static void write_lane(struct chrome *chrome, const struct trace *trace, const struct lane *lane)
{
	CLEANUP(mem_freep) uint32_t *tracks = lane_assign_tracks(lane);
	CLEANUP(buffer_release) struct buffer label = { 0 };
	struct track track = lane->pid > 0
	                             ? real_process(chrome, lane->pid, lane->thread.len ? lane->process : lane->name)
	                             : process_of(chrome, lane->kind);
	struct slice name = lane->pid <= 0     ? lane->name
	                    : lane->thread.len ? lane->thread
	                                       : trace_label(&label, lane->kind, lane->name);
	uint64_t first_tid = chrome->next_tid;
	for (size_t i = 0; i < lane->spans.count; i++) {
		track.tid = !tracks[i] && lane->tid > 0 ? (uint64_t)lane->tid : first_tid + tracks[i];
		if (first_tid + tracks[i] == chrome->next_tid) {
			chrome->next_tid++;
			write_track_name(&chrome->json, "thread_name", track, name);
		}
		write_slice(&chrome->json, track, strtab_get(&trace->labels, lane->spans.items[i].label),
		            lane->spans.items[i].span);
	}
}

/* Slices on one thread must nest, so spans that overlap become asynchronous pairs. */
static void write_spans(struct chrome *chrome, const struct span_series *series)
{
	struct json *json = &chrome->json;
	struct track track = process_of(chrome, series->kind);
	bool is_async = has_overlaps(series);
	if (!is_async) {
		track.tid = chrome->next_tid++;
		write_track_name(json, "thread_name", track, series->name);
	}
	for (const struct span *span = series->spans.items; span && span < series->spans.items + series->spans.count;
	     span++) {
		if (is_async) {
			chrome->async_count++;
			write_async_edge(chrome, "b", track, series, span->start_ns);
			write_async_edge(chrome, "e", track, series, span->start_ns + span->duration_ns);
			continue;
		}
		write_slice(json, track, series->name, *span);
	}
}

static void write_points(struct chrome *chrome, const struct counter_series *counter)
{
	struct json *json = &chrome->json;
	struct track track = counter->pid > 0 ? real_process(chrome, counter->pid, slice_from(""))
	                                      : process_of(chrome, counter->kind);
	for (size_t i = 0; i < counter->points.count; i++) {
		open_event(json, "C", track, counter->name);
		write_fixed(json, "ts", counter->points.items[i].time_ns, MICROSECOND_DECIMALS);
		open_args(json, counter->unit[0] ? counter->unit : "value");
		yajl_gen_double(json->generator, counter->points.items[i].value);
		yajl_gen_map_close(json->generator);
		yajl_gen_map_close(json->generator);
	}
}

static uint64_t highest_real_id(const struct trace *trace)
{
	int64_t highest = 0;
	for (size_t i = 0; i < trace->lanes.count; i++)
		highest = MAX_OF(highest, MAX_OF(trace->lanes.items[i]->pid, trace->lanes.items[i]->tid));
	for (size_t i = 0; i < trace->counters.count; i++)
		highest = MAX_OF(highest, trace->counters.items[i]->pid);
	return (uint64_t)highest;
}

void chrome_write(struct output *out, const struct trace *trace)
{
	struct chrome chrome = { .first_pid = highest_real_id(trace) + 1 };
	json_init(&chrome.json, out, false);
	yajl_gen_map_open(chrome.json.generator);
	json_key(&chrome.json, "traceEvents");
	yajl_gen_array_open(chrome.json.generator);

	/* Thread ids start above every process id, since viewers take the two from one range. */
	chrome.next_tid = chrome.first_pid + trace->series.count + trace->counters.count + trace->lanes.count;
	for (size_t i = 0; i < trace->lanes.count; i++)
		if (!trace->lanes.items[i]->is_hidden)
			write_lane(&chrome, trace, trace->lanes.items[i]);
	for (size_t i = 0; i < trace->series.count; i++)
		if (!trace->series.items[i]->is_hidden && trace->series.items[i]->spans.count)
			write_spans(&chrome, trace->series.items[i]);
	for (size_t i = 0; i < trace->counters.count; i++)
		if (!trace->counters.items[i]->is_hidden)
			write_points(&chrome, trace->counters.items[i]);

	yajl_gen_array_close(chrome.json.generator);
	yajl_gen_map_close(chrome.json.generator);
	output_byte(out, '\n');
	json_release(&chrome.json);
	strtab_release(&chrome.kinds);
	intmap_release(&chrome.named);
}
