/* The descriptions in a perf.data file, each passed on to a decoder. The functions return false if it is malformed. */
#ifndef FG_COLLAPSE_PERF_DATA_EVENTS_H
#define FG_COLLAPSE_PERF_DATA_EVENTS_H

#include "perf/decoder.h"

enum data_feature {
	FEATURE_BUILD_IDS = 2,
	FEATURE_ARCH = 6,
	FEATURE_COMMAND = 11,
	FEATURE_EVENT_NAMES = 12,
	FEATURE_DIRECTORY = 24,
};

/* The smallest perf_event_attr. */
#define DATA_ATTR_SIZE_MIN 64

/* The event has a name made from `attr` until a better one is found. `ids` are 64-bit numbers. */
bool data_add_event(struct decoder *decoder, struct slice attr, struct slice ids);

/* Features of no use to us are accepted unread. */
bool data_feature_is_of_use(uint64_t feature);
bool data_add_feature(struct decoder *decoder, uint64_t feature, struct slice bytes);

/* The bodies of the records in which a pipe sends the same. */
bool data_add_event_record(struct decoder *decoder, struct slice body);
bool data_add_event_update(struct decoder *decoder, struct slice body);
bool data_add_build_id(struct decoder *decoder, uint16_t misc, struct slice body);

#endif
