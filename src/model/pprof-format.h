/* The field numbers of pprof's profile.proto, and what we add to it, for its reader and its writer. */
#ifndef FG_MODEL_PPROF_FORMAT_H
#define FG_MODEL_PPROF_FORMAT_H

enum {
	PPROF_SAMPLE_TYPE = 1,
	PPROF_SAMPLE = 2,
	PPROF_MAPPING = 3,
	PPROF_LOCATION = 4,
	PPROF_FUNCTION = 5,
	PPROF_STRING = 6,
	PPROF_DROP_FRAMES = 7,
	PPROF_KEEP_FRAMES = 8,
	PPROF_PERIOD_TYPE = 11,
	PPROF_COMMENT = 13,
	PPROF_DEFAULT_TYPE = 14,
	PPROF_DOC_URL = 15,
};

enum { PPROF_ID = 1 }; /* of a mapping, a location or a function */
enum { PPROF_TYPE_NAME = 1, PPROF_TYPE_UNIT = 2 };
enum { PPROF_SAMPLE_LOCATION = 1, PPROF_SAMPLE_VALUE, PPROF_SAMPLE_LABEL };
enum { PPROF_LABEL_KEY = 1, PPROF_LABEL_TEXT, PPROF_LABEL_NUMBER, PPROF_LABEL_UNIT };
enum {
	PPROF_MAPPING_START = 2,
	PPROF_MAPPING_END,
	PPROF_MAPPING_OFFSET,
	PPROF_MAPPING_PATH,
	PPROF_MAPPING_BUILD_ID,
	PPROF_MAPPING_HAS_FUNCTIONS,
	PPROF_MAPPING_HAS_FILES,
	PPROF_MAPPING_HAS_LINES,
	PPROF_MAPPING_HAS_INLINED,
};
enum { PPROF_LOCATION_MAPPING = 2, PPROF_LOCATION_ADDRESS, PPROF_LOCATION_LINE };
enum { PPROF_LINE_FUNCTION = 1, PPROF_LINE_NUMBER };
enum { PPROF_FUNCTION_NAME = 2, PPROF_FUNCTION_SYSTEM_NAME, PPROF_FUNCTION_FILE, PPROF_FUNCTION_START_LINE };

#define PPROF_NANOSECONDS "nanoseconds"

/* Comments that carry a profile's traits. */
#define PPROF_COMMENT_ICICLE "layout=icicle"
#define PPROF_COMMENT_ESTIMATED "estimated=1"
/* This one, which ends in the width of their buckets or 0, says that the next two labels are times of ours. */
#define PPROF_COMMENT_TIMES "time_bucket_ns="
#define PPROF_LABEL_TIME "time"
#define PPROF_LABEL_SPAN "span"

/* Strings must be UTF-8. A function's name that is not has \xNN for each stray byte, and as its system name this and
 * all of its bytes in hexadecimal. */
#define PPROF_EXACT_NAME "bytes:"

#endif
