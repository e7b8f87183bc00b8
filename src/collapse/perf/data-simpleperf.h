/* What Android's simpleperf adds to perf.data. The functions return false if it is malformed. */
#ifndef FG_COLLAPSE_PERF_DATA_SIMPLEPERF_H
#define FG_COLLAPSE_PERF_DATA_SIMPLEPERF_H

#include "perf/decoder.h"

#define SIMPLEPERF_FIRST_FEATURE 128
/* Its own records have the high half of their size in place of `misc`. */
#define SIMPLEPERF_FIRST_RECORD 32768

bool simpleperf_feature_is_of_use(unsigned feature);
/* Once the decoder has the events. */
bool simpleperf_add_feature(struct decoder *decoder, unsigned feature, struct slice bytes);
bool simpleperf_add_record(struct decoder *decoder, uint32_t type, struct slice body);

#endif
