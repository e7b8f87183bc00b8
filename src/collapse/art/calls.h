/* From the entries and exits of an ART method trace to samples. The trace is gone through twice, since its names and
 * its clock may come last, and a method that was running when it began shows only by its exit. */
#ifndef FG_COLLAPSE_ART_CALLS_H
#define FG_COLLAPSE_ART_CALLS_H

#include "model/sink.h"

enum art_clock { ART_CLOCK_UNKNOWN, ART_CLOCK_CPU, ART_CLOCK_WALL, ART_CLOCK_DUAL };

struct art_event {
	uint32_t thread, method;
	uint32_t times_us[2]; /* with two clocks, the thread's CPU time and then the wall's */
	bool is_entry;
};

struct art_calls;

struct art_calls *art_calls_new(struct sink *sink);
void art_calls_free(struct art_calls *calls);

/* The first pass. These and those below return -1 after reporting. */
void art_calls_name_thread(struct art_calls *calls, uint32_t id, struct slice name);
void art_calls_name_method(struct art_calls *calls, uint32_t id, struct slice class, struct slice name);
int art_calls_survey(struct art_calls *calls, const struct art_event *event);

/* The second, over the same events. */
int art_calls_begin(struct art_calls *calls, enum art_clock clock, int64_t pid);
int art_calls_add(struct art_calls *calls, const struct art_event *event);
int art_calls_end(const struct art_calls *calls);

#endif
