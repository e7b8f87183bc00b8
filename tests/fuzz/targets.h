/* What can be fuzzed: each row of the format table, detection, the parsers of the files beside a profile, and the
 * readers of a process's memory. */
#ifndef FG_TESTS_TARGETS_H
#define FG_TESTS_TARGETS_H

#include "trial.h"

size_t fuzz_target_count(void);
const char *fuzz_target_name(size_t target);
/* Whether its input points into itself, so that bytes which move spoil all that follows. */
bool fuzz_target_has_addresses(size_t target);

/* Returns NULL, or a sentence that says which promise was broken; it lasts until the next call. The same bytes always
 * get the same flags and writer, so a stored input repeats its fault. */
const char *fuzz_target_run(size_t target, struct slice bytes);

/* The next of the choices that `*dice` holds. */
static inline size_t fuzz_choose(uint64_t *dice, size_t count)
{
	size_t choice = *dice % count;
	*dice /= count;
	return choice;
}

#endif
