/* What pprof's binary and text forms share: the choice among sample types, and stacks that are lists of locations. */
#ifndef FG_COLLAPSE_PPROF_SAMPLES_H
#define FG_COLLAPSE_PPROF_SAMPLES_H

#include "model/sink.h"

struct pprof_type {
	struct slice name, unit;
};

/* A part of `frames`: the functions at one address, the innermost inlined one first. */
struct pprof_location {
	size_t first, count;
};

/* Of one profile. It starts zeroed, but for `sink`. */
struct pprof_samples {
	struct sink *sink;
	VECTOR(struct pprof_type) types;
	size_t column;                  /* the chosen type */
	uint64_t scale;                 /* from its unit to the profile's */
	struct intmap location_numbers; /* from an id to the index plus 1 */
	VECTOR(struct pprof_location) locations;
	VECTOR(frame_id) frames;
	struct intmap ends; /* from a stack and a location of many functions, to the stack that they make */
};

void pprof_samples_release(struct pprof_samples *samples);

/* Choose the type that --weight names, or else that at index `usual`, and state its unit. The slices in `types` are not
 * used afterwards. Returns -1 after reporting. */
int pprof_choose_type(struct pprof_samples *samples, size_t usual);

/* Start a location, and add a function to the latest one. */
void pprof_add_location(struct pprof_samples *samples, uint64_t id);
void pprof_add_frame(struct pprof_samples *samples, frame_id function);
/* For a function without a name. */
void pprof_add_address(struct pprof_samples *samples, uint64_t address);

/* Add a value of the chosen type to the stack of those location ids, innermost first. Returns -1 after reporting. */
int pprof_add_sample(struct pprof_samples *samples, const uint64_t *ids, size_t count, int64_t value);

#endif
