/* V8's CPU profile: a call tree, the node of each sample, and the time since the sample before. A .cpuprofile is one
 * such object, and a trace has many, as the chunks of its profiles. The older layout nests the nodes under `head`, and
 * has `timestamps`. */
#ifndef FG_COLLAPSE_JSON_V8_PROFILE_H
#define FG_COLLAPSE_JSON_V8_PROFILE_H

#include "collapse/json/call-nodes.h"
#include "collapse/json/stream.h"

enum {
	V8_PROFILE = JSON_FIRST_PLACE,
	V8_NODES,
	V8_NODE,
	V8_ID,
	V8_PARENT,
	V8_HITS,
	V8_CHILDREN,
	V8_CHILD,
	V8_CALL_FRAME,
	V8_FUNCTION,
	V8_URL,
	V8_LINE_FROM_0,
	V8_LINE_FROM_1,
	V8_POSITIONS,
	V8_POSITION,
	V8_POSITION_LINE,
	V8_POSITION_TICKS,
	V8_SAMPLES,
	V8_SAMPLE,
	V8_DELTAS,
	V8_DELTA,
	V8_STAMPS,
	V8_STAMP,
	V8_SAMPLE_LINES,
	V8_SAMPLE_LINE,
	V8_START_TIME,
	V8_END_TIME,
	V8_PLACES_END, /* a reader's own places start here */
};

/* For a reader's list of rules. It adds one that leads to V8_PROFILE. */
/* clang-format off */
#define V8_RULES \
	{ V8_NODE, "id", JSON_SCALAR, V8_ID }, \
	{ V8_NODE, "parent", JSON_SCALAR, V8_PARENT }, \
	{ V8_NODE, "hitCount", JSON_SCALAR, V8_HITS }, \
	{ V8_NODE, "children", JSON_ARRAY, V8_CHILDREN }, \
	{ V8_NODE, "callFrame", JSON_OBJECT, V8_CALL_FRAME }, \
	{ V8_NODE, "positionTicks", JSON_ARRAY, V8_POSITIONS }, \
	{ V8_NODE, "functionName", JSON_STRING, V8_FUNCTION }, \
	{ V8_NODE, "url", JSON_STRING, V8_URL }, \
	{ V8_NODE, "lineNumber", JSON_SCALAR, V8_LINE_FROM_1 }, \
	{ V8_CALL_FRAME, "functionName", JSON_STRING, V8_FUNCTION }, \
	{ V8_CALL_FRAME, "url", JSON_STRING, V8_URL }, \
	{ V8_CALL_FRAME, "lineNumber", JSON_SCALAR, V8_LINE_FROM_0 }, \
	{ V8_CHILDREN, NULL, JSON_SCALAR, V8_CHILD }, \
	{ V8_CHILDREN, NULL, JSON_OBJECT, V8_NODE }, \
	{ V8_POSITIONS, NULL, JSON_OBJECT, V8_POSITION }, \
	{ V8_POSITION, "line", JSON_SCALAR, V8_POSITION_LINE }, \
	{ V8_POSITION, "ticks", JSON_SCALAR, V8_POSITION_TICKS }, \
	{ V8_PROFILE, "nodes", JSON_ARRAY, V8_NODES }, \
	{ V8_PROFILE, "head", JSON_OBJECT, V8_NODE }, \
	{ V8_PROFILE, "samples", JSON_ARRAY, V8_SAMPLES }, \
	{ V8_PROFILE, "timeDeltas", JSON_ARRAY, V8_DELTAS }, \
	{ V8_PROFILE, "timestamps", JSON_ARRAY, V8_STAMPS }, \
	{ V8_PROFILE, "startTime", JSON_SCALAR, V8_START_TIME }, \
	{ V8_PROFILE, "endTime", JSON_SCALAR, V8_END_TIME }, \
	{ V8_NODES, NULL, JSON_OBJECT, V8_NODE }, \
	{ V8_SAMPLES, NULL, JSON_NUMBER | JSON_NEEDED, V8_SAMPLE }, \
	{ V8_DELTAS, NULL, JSON_SCALAR | JSON_NEEDED, V8_DELTA }, \
	{ V8_STAMPS, NULL, JSON_SCALAR | JSON_NEEDED, V8_STAMP }, \
	{ V8_SAMPLE_LINES, NULL, JSON_ANY, V8_SAMPLE_LINE }
/* clang-format on */

struct v8_range {
	size_t first, count;
};

struct v8_chunk {
	struct v8_range nodes, samples, times, lines; /* in the store */
	int64_t start_ns, end_ns;                     /* 0 unless it states them */
	bool has_stamps;                              /* its times are not deltas */
};

/* What all the chunks of a document hold. It starts zeroed, but for the sink of its nodes. */
struct v8_store {
	struct call_nodes nodes;
	VECTOR(uint32_t) samples, lines;
	VECTOR(int64_t) times;

	struct v8_chunk chunk;
	uint32_t node; /* the position of the one that is being read */
	uint32_t position_line, position_ticks;
	bool starts_times; /* a list of them has begun, and has none yet */
};

/* One run of the profiler, as its chunks are added in order. */
struct v8_run {
	int64_t start_ns, end_ns, elapsed_ns;
	uint32_t thread;
	size_t first_sample;
};

void v8_store_release(struct v8_store *store);

/* As in struct json_syntax, for the places above. */
void v8_store_begin(struct v8_store *store, int place);
int v8_store_take(struct v8_store *store, struct json_stream *stream, int place, struct slice text);
/* What was taken since the last call. */
struct v8_chunk v8_store_end_chunk(struct v8_store *store);

/* Whether each sample has a time. */
bool v8_chunk_is_timed(const struct v8_chunk *chunk);

/* These return -1 after reporting. A chunk that is not timed adds only its nodes. */
int v8_run_add(struct v8_run *run, struct v8_store *store, const struct v8_chunk *chunk, call_samples *samples);
/* Give its samples their lengths and stacks. */
int v8_run_end(const struct v8_run *run, struct v8_store *store, call_samples *samples);

#endif
