#include "model/metric.h"

const char *const metric_heap_names[] = {
	METRIC_ALLOC_SPACE, METRIC_ALLOC_OBJECTS, METRIC_INUSE_SPACE, METRIC_INUSE_OBJECTS, METRIC_FREED_SPACE, NULL,
};

bool metric_is_of_heap(struct slice name)
{
	const char *const *known = metric_heap_names;
	while (*known && !slice_is(name, *known))
		known++;
	return *known;
}
