/* The events of a chunk that are samples, and what each of them measures. */
#ifndef FG_COLLAPSE_JFR_SAMPLES_H
#define FG_COLLAPSE_JFR_SAMPLES_H

#include "collapse/jfr/chunk.h"
#include "model/measure.h"

/* The first of these that a recording has is shown. */
enum jfr_measure {
	JFR_CPU,
	JFR_CPU_TIME,
	JFR_EVENTS, /* async-profiler was told to sample something else, such as cache misses */
	JFR_WALL,
	JFR_ALLOC,
	JFR_MALLOC,
	JFR_LIVE,
	JFR_LOCK,
	JFR_PARK,
	JFR_NATIVE,
	JFR_TLAB, /* a second account of the allocations */
	JFR_MEASURES,
};

struct jfr_sample {
	enum jfr_measure measure;
	struct jfr_value thread, stack;
	uint64_t weight, count, time_ns, span_ns;
	bool is_asleep;
};

struct jfr_samples {
	struct jfr_chunk *chunk;
	int64_t pid;   /* negative: unknown */
	uint64_t lost; /* of JFR_CPU_TIME */

	const struct jfr_event_kind **kinds; /* for each type */
	struct buffer event, text;           /* the first is async-profiler's setting */
	bool samples_wall, has_allocation_samples;
	size_t next_run;
	struct slice run;
};

void jfr_samples_init(struct jfr_samples *samples, struct jfr_chunk *chunk);
void jfr_samples_release(struct jfr_samples *samples);

/* After the last it returns false, and starts again. */
bool jfr_samples_next(struct jfr_samples *samples, struct jfr_sample *sample);

/* Its name lasts as long as `samples`. */
struct measure jfr_samples_describe(const struct jfr_samples *samples, enum jfr_measure measure);

#endif
