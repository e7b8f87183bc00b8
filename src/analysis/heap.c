#include "analysis/heap.h"

#include <stdlib.h>

static int compare_times(const void *left, const void *right)
{
	const struct counter_point *a = left, *b = right;
	return COMPARE(a->time_ns, b->time_ns);
}

void heap_add_counter(struct model *model, struct time_range range)
{
	const struct profile *profile = model->profile;
	metric_id allocated = profile_find_metric(profile, METRIC_ALLOC_SPACE);
	metric_id freed = profile_find_metric(profile, METRIC_FREED_SPACE);
	VECTOR(struct counter_point) changes = { 0 };
	for (size_t i = 0; allocated != METRIC_NONE && freed != METRIC_NONE && i < profile->log.samples.count; i++) {
		const struct sample *sample = &profile->log.samples.items[i];
		double bytes = weight_to_double(sample->weight);
		if (sample->has_time && (sample->metric == allocated || sample->metric == freed))
			VECTOR_PUSH(changes, (struct counter_point){ model->trace.start_ns + sample->time_ns,
			                                             sample->metric == freed ? -bytes : bytes });
	}
	if (!changes.count)
		return;
	qsort(changes.items, changes.count, sizeof(*changes.items), compare_times);

	struct counter_series *counter = trace_counter(
		&model->trace, HEAP_KIND, slice_from(range.begin_ns ? "change in live bytes" : "live bytes"), "bytes");
	double level = 0;
	for (size_t i = 0; i < changes.count; i++) {
		level += changes.items[i].value;
		if (i + 1 < changes.count && changes.items[i + 1].time_ns == changes.items[i].time_ns)
			continue;
		counter_series_add(counter, level);
		VECTOR_PUSH(counter->points, (struct counter_point){ changes.items[i].time_ns, level });
	}
	mem_free(changes.items);
}
