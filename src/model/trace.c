#include "model/trace.h"

#include <stdlib.h>

#include "base/buffer.h"

void trace_release(struct trace *trace)
{
	for (size_t i = 0; i < trace->series.count; i++) {
		mem_free(trace->series.items[i]->durations.items);
		mem_free(trace->series.items[i]);
	}
	mem_free((void *)trace->series.items);
	strtab_release(&trace->keys);
	*trace = (struct trace){ 0 };
}

struct span_series *trace_series(struct trace *trace, const char *kind, struct slice name)
{
	CLEANUP(buffer_release) struct buffer key = { 0 };
	buffer_add(&key, (struct slice){ kind, strlen(kind) + 1 });
	buffer_add(&key, name);
	uint32_t id = strtab_intern(&trace->keys, buffer_slice(&key));
	if (id == trace->series.count) {
		struct span_series *series = mem_alloc(1, sizeof(*series));
		series->name = strtab_get(&trace->keys, id);
		series->kind = slice_next_field(&series->name, '\0');
		VECTOR_PUSH(trace->series, series);
	}
	return trace->series.items[id];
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
