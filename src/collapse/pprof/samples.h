/* What pprof's binary and text forms share: sample types as metrics, and stacks that are lists of locations. */
#ifndef FG_COLLAPSE_PPROF_SAMPLES_H
#define FG_COLLAPSE_PPROF_SAMPLES_H

#include "collapse/pprof/dropping.h"
#include "model/sink.h"

struct pprof_type {
	struct slice name, unit;
	bool has_negatives; /* the reader sets it, if the sink keeps metrics */

	uint64_t scale; /* from its unit to the metric's */
	size_t counts;  /* the type that has the number of its samples, or SIZE_MAX */
	metric_id metric;
	bool has_data;
};

/* A part of `frames`: the functions at one address, the innermost inlined one first. */
struct pprof_location {
	size_t first, count;
	bool is_judged;
	size_t dropped; /* how many of the innermost go, with the rest of a stack */
};

/* Of one profile. It starts zeroed, but for `sink`. */
struct pprof_samples {
	struct sink *sink;
	VECTOR(struct pprof_type) types;
	struct intmap location_numbers; /* from an id to the index plus 1 */
	VECTOR(struct pprof_location) locations;
	VECTOR(frame_id) frames;
	struct intmap ends; /* from a stack and a location of many functions, to the stack that they make */
	struct dropping dropping;
};

void pprof_samples_release(struct pprof_samples *samples);

/* Offer the types to the sink; `usual` is the index of the one to show. Returns -1 after reporting. */
int pprof_offer_types(struct pprof_samples *samples, size_t usual);

/* Start a location, and add its functions from the innermost on. One with no name is called by its address. */
void pprof_add_location(struct pprof_samples *samples, uint64_t id);
void pprof_add_function(struct pprof_samples *samples, struct frame frame);
/* One that has its details already. */
void pprof_add_frame(struct pprof_samples *samples, frame_id frame);
frame_id pprof_address_name(struct pprof_samples *samples, uint64_t address);

/* Add a value for each type, in two's complement, to the stack of those location ids, innermost first. `origin` has the
 * time, thread and labels. Returns -1 after reporting. */
int pprof_add_sample(struct pprof_samples *samples, const uint64_t *ids, size_t count, const uint64_t *values,
                     struct sample origin);

/* After the last sample: warn if what is shown is all zero, and other types are not. */
void pprof_report(const struct pprof_samples *samples);

#endif
