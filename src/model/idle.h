/* Threads that hardly ran: those that were on a CPU for under 0.1% of their time. */
#ifndef FG_MODEL_IDLE_H
#define FG_MODEL_IDLE_H

#include "base/intmap.h"
#include "model/profile.h"

/* It starts zeroed. */
struct idle_tally {
	struct intmap by_thread; /* to the index, plus one */
	VECTOR(struct thread_times) times;
};

void idle_tally_release(struct idle_tally *tally);
void idle_tally_add(struct idle_tally *tally, uint64_t thread, double weight, bool is_wait);
/* The idle threads' share of all that was added. */
double idle_tally_percent(const struct idle_tally *tally);

/* Take their samples out of the profile, whose log is closed. Returns false if it tells nothing of waiting. */
bool idle_drop(struct profile *profile);

#endif
