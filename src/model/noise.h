/* In a differential of several runs: which changes stand out from the spread between the runs. All others are noise. */
#ifndef FG_MODEL_NOISE_H
#define FG_MODEL_NOISE_H

#include "base/mem.h"

enum { NOISE_TOTAL_STANDS_OUT = 1, NOISE_SELF_STANDS_OUT = 2, NOISE_FLAGS_END = 4 };

struct noise {
	uint32_t runs_before, runs_after;
	uint8_t *nodes;
	uint8_t *functions; /* a flag is set for the function as a whole, or for any of its nodes */
};

/* With no flag set. It is one block, for mem_free. */
static inline struct noise *noise_new(size_t node_count, size_t function_count)
{
	struct noise *noise = mem_alloc(1, sizeof(*noise) + node_count + function_count);
	noise->nodes = (uint8_t *)(noise + 1);
	noise->functions = noise->nodes + node_count;
	return noise;
}

#endif
