/* Passing located samples on to a consumer, in their order, once their names can be known. */
#ifndef FG_MACHINE_DELIVERY_H
#define FG_MACHINE_DELIVERY_H

#include "machine/runtimes/instances.h"

/* It starts zeroed but for the first four. */
struct delivery {
	struct places *places;
	struct stack_consumer *consumer;
	bool is_live;
	bool holds_first_round; /* nothing is named before the first tick */

	/* All that come after one that has to wait are held too. */
	VECTOR(struct held_sample) held;
	size_t held_locations;
	uint64_t round;
	uint64_t unnamed_weights[RUNTIME_COUNT + 1]; /* by the runtime that has a remedy, and last for any other JIT */
};

void delivery_release(struct delivery *delivery);

/* These return -1 when the consumer has failed and reported. */

/* It makes a copy if the sample has to wait. */
int delivery_add(struct delivery *delivery, const struct located_sample *sample);
/* Pass on those that have waited long enough, which with UINT64_MAX are all, and flush the consumer. */
int delivery_tick(struct delivery *delivery, uint64_t now_ns);

/* Say what would help, if much of a profile of this weight was in a runtime's or a JIT's code without names. */
void delivery_report_unnamed(const struct delivery *delivery, double total_weight, struct diag *diag);

#endif
