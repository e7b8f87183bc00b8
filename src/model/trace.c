#include "model/trace.h"

#include <stdlib.h>

#define NOTES_MAX 0xffffff

void trace_release(struct trace *trace)
{
	for (size_t i = 0; i < trace->series.count; i++) {
		mem_free(trace->series.items[i]->durations.items);
		mem_free(trace->series.items[i]->spans.items);
		mem_free(trace->series.items[i]);
	}
	for (size_t i = 0; i < trace->counters.count; i++) {
		mem_free(trace->counters.items[i]->points.items);
		mem_free(trace->counters.items[i]);
	}
	mem_free((void *)trace->counters.items);
	strtab_release(&trace->counter_keys);
	for (size_t i = 0; i < trace->lanes.count; i++) {
		mem_free(trace->lanes.items[i]->spans.items);
		mem_free(trace->lanes.items[i]);
	}
	mem_free((void *)trace->lanes.items);
	strtab_release(&trace->lane_keys);
	strtab_release(&trace->labels);
	strtab_release(&trace->notes);
	buffer_release(&trace->scratch);
	buffer_release(&trace->numbered_example);
	buffer_release(&trace->source_text);
	mem_free((void *)trace->series.items);
	strtab_release(&trace->keys);
	*trace = (struct trace){ 0 };
}

static uint32_t intern_key(struct strtab *keys, struct buffer *key, const char *kind, struct slice name)
{
	key->len = 0;
	buffer_add(key, (struct slice){ kind, strlen(kind) + 1 });
	buffer_add(key, name);
	return strtab_intern(keys, buffer_slice(key));
}

struct span_series *trace_series(struct trace *trace, const char *kind, struct slice name)
{
	uint32_t id = intern_key(&trace->keys, &trace->scratch, kind, name);
	if (id == trace->series.count) {
		struct span_series *series = mem_alloc(1, sizeof(*series));
		series->name = strtab_get(&trace->keys, id);
		series->kind = slice_next_field(&series->name, '\0');
		VECTOR_PUSH(trace->series, series);
	}
	return trace->series.items[id];
}

struct counter_series *trace_counter(struct trace *trace, const char *kind, struct slice name, const char *unit)
{
	uint32_t id = intern_key(&trace->counter_keys, &trace->scratch, kind, name);
	if (id == trace->counters.count) {
		struct counter_series *counter = mem_alloc(1, sizeof(*counter));
		counter->name = strtab_get(&trace->counter_keys, id);
		counter->kind = slice_next_field(&counter->name, '\0');
		counter->unit = unit;
		counter->index = id;
		VECTOR_PUSH(trace->counters, counter);
	}
	return trace->counters.items[id];
}

void counter_series_add(struct counter_series *counter, double value)
{
	counter->min = counter->samples ? MIN_OF(counter->min, value) : value;
	counter->max = counter->samples ? MAX_OF(counter->max, value) : value;
	counter->sum += value;
	counter->samples++;
}

enum counter_shape counter_series_shape(const struct counter_series *counter)
{
	if (counter->looks_back || slice_is(counter->kind, GPU_BUSY_KIND))
		return COUNTER_COVERING;
	if (slice_is(counter->kind, GPU_FREQUENCY_KIND) || slice_is(counter->kind, CPU_FREQUENCY_KIND) ||
	    slice_is(counter->kind, "gpu-memory") || slice_is(counter->kind, "atrace") ||
	    slice_is(counter->kind, HEAP_KIND))
		return COUNTER_HELD;
	bool is_level = slice_starts_with(counter->kind, "queuelevel") || slice_is(counter->kind, "gpu-counter") ||
	                slice_ends_with(slice_from(counter->unit), "Hz");
	return is_level ? COUNTER_STEPPED : COUNTER_SAMPLED;
}

void counter_series_take_edges(struct counter_series *counter)
{
	enum counter_shape shape = counter_series_shape(counter);
	bool goes_on = counter->points.count || counter->has_edge[1];
	if (counter->has_edge[0] && (shape == COUNTER_HELD || (shape != COUNTER_SAMPLED && goes_on))) {
		VECTOR_PUSH(counter->points, counter->edges[0]);
		memmove(counter->points.items + 1, counter->points.items,
		        (counter->points.count - 1) * sizeof(*counter->edges));
		counter->points.items[0] = counter->edges[0];
		counter_series_add(counter, counter->edges[0].value);
	}
	if (counter->has_edge[1] &&
	    (shape == COUNTER_COVERING || (shape == COUNTER_STEPPED && counter->points.count))) {
		VECTOR_PUSH(counter->points, counter->edges[1]);
		counter_series_add(counter, counter->edges[1].value);
	}
}

void counter_series_look_forward(struct counter_series *counter, uint64_t start_ns)
{
	struct counter_point *points = counter->points.items;
	size_t count = counter->points.count;
	for (size_t i = 0; i < count; i++) {
		points[i].time_ns = MAX_OF(points[i].time_ns, start_ns);
		if (counter->looks_back)
			points[i].value = i + 1 < count ? points[i + 1].value : 0;
	}
}

struct lane *trace_lane(struct trace *trace, const char *kind, struct slice name)
{
	uint32_t id = intern_key(&trace->lane_keys, &trace->scratch, kind, name);
	if (id == trace->lanes.count) {
		struct lane *lane = mem_alloc(1, sizeof(*lane));
		lane->name = strtab_get(&trace->lane_keys, id);
		lane->kind = slice_next_field(&lane->name, '\0');
		VECTOR_PUSH(trace->lanes, lane);
	}
	return trace->lanes.items[id];
}

void trace_set_process(struct trace *trace, struct lane *lane, struct slice process, int64_t pid, bool is_main)
{
	uint32_t id = strtab_intern(&trace->notes, process);
	lane->process = strtab_get(&trace->notes, id);
	lane->pid = pid;
	lane->is_main = is_main;
}

void trace_set_thread(struct trace *trace, struct lane *lane, struct slice thread, int64_t tid)
{
	uint32_t id = strtab_intern(&trace->notes, thread);
	lane->thread = strtab_get(&trace->notes, id);
	lane->tid = tid;
}

unsigned trace_note(struct trace *trace, struct slice text)
{
	return trace->notes.count < NOTES_MAX ? strtab_intern(&trace->notes, text) + 1 : 0;
}

void trace_add_to_lane(struct trace *trace, struct lane *lane, struct span span, struct slice label,
                       enum span_role role)
{
	VECTOR_PUSH(lane->spans, (struct lane_span){ span, strtab_intern(&trace->labels, label), .role = role });
}

static int compare_lane_spans(const void *left, const void *right)
{
	const struct span *a = left, *b = right;
	return a->start_ns != b->start_ns ? COMPARE(a->start_ns, b->start_ns) : COMPARE(b->duration_ns, a->duration_ns);
}

struct slice trace_label(struct buffer *label, struct slice kind, struct slice name)
{
	label->len = 0;
	buffer_add(label, kind);
	buffer_add_byte(label, ' ');
	buffer_add(label, name);
	buffer_string(label);
	return buffer_slice(label);
}

/* Spans and points both start with their time. */
static int compare_times(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static void sort_by_time(void *items, size_t count, size_t size)
{
	for (size_t i = 1; i < count; i++) {
		if (compare_times((char *)items + (i - 1) * size, (char *)items + i * size) > 0) {
			qsort(items, count, size, compare_times);
			return;
		}
	}
}

void trace_sort(struct trace *trace)
{
	for (size_t i = 0; i < trace->lanes.count; i++) {
		struct lane *lane = trace->lanes.items[i];
		if (lane->spans.count)
			qsort(lane->spans.items, lane->spans.count, sizeof(struct lane_span), compare_lane_spans);
	}
	for (size_t i = 0; i < trace->series.count; i++)
		sort_by_time(trace->series.items[i]->spans.items, trace->series.items[i]->spans.count,
		             sizeof(struct span));
	for (size_t i = 0; i < trace->counters.count; i++)
		sort_by_time(trace->counters.items[i]->points.items, trace->counters.items[i]->points.count,
		             sizeof(struct counter_point));
}

bool span_series_add(struct span_series *series, struct span_totals totals)
{
	struct span_totals sum = series->totals;
	if (!totals.count)
		return true;
	sum.min_ns = sum.count ? MIN_OF(sum.min_ns, totals.min_ns) : totals.min_ns;
	sum.max_ns = MAX_OF(sum.max_ns, totals.max_ns);
	if (__builtin_add_overflow(sum.count, totals.count, &sum.count) ||
	    __builtin_add_overflow(sum.total_ns, totals.total_ns, &sum.total_ns))
		return false;
	series->totals = sum;
	return true;
}

/* Series whose sum would not fit keep their own names. */
static void merge_series(struct trace *trace, const struct span_series *old, struct slice name)
{
	struct span_series *series = trace_series(trace, old->kind.ptr, name);
	if (!span_series_add(series, old->totals)) {
		series = trace_series(trace, old->kind.ptr, old->name);
		if (!span_series_add(series, old->totals))
			return;
	}
	series->nested_ns += old->nested_ns;
	series->role = old->role;
	for (size_t i = 0; i < old->durations.count; i++)
		VECTOR_PUSH(series->durations, old->durations.items[i]);
	for (size_t i = 0; i < old->spans.count; i++)
		VECTOR_PUSH(series->spans, old->spans.items[i]);
}

void trace_rename(struct trace *trace, trace_renamer *rename, void *context)
{
	CLEANUP(trace_release)
	struct trace old = { .keys = trace->keys, .series = trace->series, .labels = trace->labels };
	trace->keys = trace->labels = (struct strtab){ 0 };
	memset(&trace->series, 0, sizeof(trace->series));
	for (size_t i = 0; i < old.series.count; i++)
		merge_series(trace, old.series.items[i], rename(context, old.series.items[i]->name));

	CLEANUP(mem_freep) uint32_t *labels = mem_alloc(old.labels.count, sizeof(*labels));
	for (uint32_t i = 0; i < old.labels.count; i++)
		labels[i] = strtab_intern(&trace->labels, rename(context, strtab_get(&old.labels, i)));
	for (size_t i = 0; i < trace->lanes.count; i++) {
		struct lane *lane = trace->lanes.items[i];
		for (size_t at = 0; at < lane->spans.count; at++)
			lane->spans.items[at].label = labels[lane->spans.items[at].label];
	}
	trace_sort(trace);
}

static int compare_durations(const void *a, const void *b)
{
	return COMPARE(((const struct duration_count *)a)->duration_ns,
	               ((const struct duration_count *)b)->duration_ns);
}

bool span_series_percentiles(struct span_series *series, const unsigned *percents, uint64_t *durations_ns, size_t count)
{
	struct duration_count *durations = series->durations.items;
	unsigned __int128 covered = 0, passed = 0;
	for (size_t i = 0; i < series->durations.count; i++)
		covered += durations[i].count;
	if (!covered || covered != series->totals.count)
		return false;

	qsort(durations, series->durations.count, sizeof(*durations), compare_durations);
	for (size_t i = 0, next = 0; next < count; i++) {
		passed += durations[i].count;
		uint64_t duration_ns =
			MIN_OF(MAX_OF(durations[i].duration_ns, series->totals.min_ns), series->totals.max_ns);
		for (; next < count && passed * 100 >= covered * percents[next]; next++)
			durations_ns[next] = duration_ns;
	}
	return true;
}
