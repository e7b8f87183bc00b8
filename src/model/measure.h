/* What an input can be weighed by, and which of those --weight means. */
#ifndef FG_MODEL_MEASURE_H
#define FG_MODEL_MEASURE_H

#include "base/buffer.h"
#include "model/metric.h"

enum measure_role {
	MEASURE_OTHER,
	MEASURE_USUAL,        /* it is shown unless --weight says otherwise */
	MEASURE_USUAL_COUNTS, /* the number of its samples is */
};

struct measure {
	struct slice name, unit; /* the unit is empty for plain samples */
	bool has_counts;
	enum measure_role role;
};

struct measure_pick {
	const struct measure *measure; /* NULL: none */
	bool by_count;
};

/* `wanted` is NULL for the usual one. A whole name goes before the start of one, as in cycles:u, or a unit. */
struct measure_pick measure_pick(const struct measure *measures, size_t count, const char *wanted);

/* Add the names that would pick it to a list for a message. */
void measure_list(struct buffer *list, const struct measure *measure);

#endif
