/* What can be fuzzed: each row of the format table, detection, and the parsers of the files beside a profile. */
#ifndef FG_TESTS_TARGETS_H
#define FG_TESTS_TARGETS_H

#include "trial.h"

size_t fuzz_target_count(void);
const char *fuzz_target_name(size_t target);

/* Returns NULL, or a sentence that says which promise was broken; it lasts until the next call. The same bytes always
 * get the same flags and writer, so a stored input repeats its fault. */
const char *fuzz_target_run(size_t target, struct slice bytes);

#endif
