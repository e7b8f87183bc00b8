/* The field numbers of pprof's profile.proto, for its reader and its writer. */
#ifndef FG_BASE_PPROF_SCHEMA_H
#define FG_BASE_PPROF_SCHEMA_H

enum {
	PPROF_SAMPLE_TYPE = 1,
	PPROF_SAMPLE = 2,
	PPROF_MAPPING = 3,
	PPROF_LOCATION = 4,
	PPROF_FUNCTION = 5,
	PPROF_STRING = 6,
	PPROF_PERIOD_TYPE = 11,
	PPROF_COMMENT = 13,
	PPROF_DEFAULT_TYPE = 14,
	PPROF_DOC_URL = 15,
};

enum { PPROF_ID = 1 }; /* of a mapping, a location or a function */
enum { PPROF_TYPE_NAME = 1, PPROF_TYPE_UNIT = 2 };
enum { PPROF_SAMPLE_LOCATION = 1, PPROF_SAMPLE_VALUE = 2 };
enum { PPROF_MAPPING_HAS_FUNCTIONS = 7 };
enum { PPROF_LOCATION_MAPPING = 2, PPROF_LOCATION_ADDRESS = 3, PPROF_LOCATION_LINE = 4 };
enum { PPROF_LINE_FUNCTION = 1 };
enum { PPROF_FUNCTION_NAME = 2, PPROF_FUNCTION_SYSTEM_NAME = 3 };

/* Comments that carry a profile's traits. */
#define PPROF_COMMENT_ICICLE "layout=icicle"
#define PPROF_COMMENT_ESTIMATED "estimated=1"

#endif
