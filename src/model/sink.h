/* Where readers put what they find. The sink builds the model, enforces its limits, and checks that the inputs of one
 * run can be merged. Errors are reported at the current line of the current input, and -1 is returned.
 *
 * A reader names a stack by walking down from PROFILE_ROOT with sink_child, and may keep the ids that it gets: a stack
 * that shares its start with an earlier one need not be walked again. */
#ifndef FG_MODEL_SINK_H
#define FG_MODEL_SINK_H

#include "io/input.h"
#include "model/model.h"

/* From `begin_ns` up to, but not including, `end_ns`, counted from an input's first time stamp. */
struct time_range {
	bool given;
	uint64_t begin_ns, end_ns;
};

struct sink_opts {
	const char *weight; /* what to count; NULL: the format's default */
	struct time_range time_range;
	bool keeps_runs;
	bool keeps_source;   /* the trace has the lines of an ftrace text */
	bool keeps_trace;    /* else readers leave `trace` empty */
	bool keeps_timeline; /* the trace has each span and point, in place of what percentiles need */
};

struct sink {
	struct sink_opts opts;
	struct diag *diag;
	struct profile *profile;
	struct callgraph graph; /* readers of call graphs fill it in place of adding samples */
	struct trace trace;
	struct pipeline pipeline; /* and readers of pipelines this */
	struct gpu gpu;
	const char *unit_source;    /* the first input that stated the unit */
	const char *unitless_input; /* the first that had records and stated none */

	/* The current input. */
	struct input *in;
	uint64_t records;                /* readers count every record that they understand, kept or not */
	uint64_t records_of_other_kinds; /* of those, the ones that measure something else */
	bool stated_unit, used_weight, has_times;
	uint64_t start_ns;
};

void sink_init(struct sink *sink, const struct sink_opts *opts, struct diag *diag);
void sink_release(struct sink *sink);

/* Around each input. Ending fails if the input could not honour --weight or --time-range. */
void sink_begin_input(struct sink *sink, struct input *in);
int sink_end_input(struct sink *sink);

/* After the last input: give the closing warnings and hand the model to the caller. */
struct model sink_take_model(struct sink *sink);

static inline frame_id sink_frame(struct sink *sink, struct slice name)
{
	return profile_frame(sink->profile, name);
}

static inline node_id sink_child(struct sink *sink, node_id parent, frame_id frame)
{
	return profile_child(sink->profile, parent, frame);
}

/* Fails for a stack deeper than the limit. Adding a sample checks this too; readers call it to stop early. */
int sink_check_depth(struct sink *sink, size_t depth);

int sink_sample(struct sink *sink, node_id stack, struct weight weight);
/* A sample of a differential profile, which cannot be mixed with the others. */
int sink_sample_pair(struct sink *sink, node_id stack, struct weight before, struct weight after);

/* One span, or one value of a counter, for a series of `sink->trace`. */
int sink_span(struct sink *sink, struct span_series *series, struct span span);
void sink_counter(struct sink *sink, struct counter_series *counter, struct counter_point point);

/* State what the weights of the current input measure. Readers of plain sample counts do not call this. */
int sink_unit(struct sink *sink, struct slice unit);

/* Whether --weight asks for `name`. An answer of true commits the reader to it. */
bool sink_weighs(struct sink *sink, const char *name);

/* Where the input starts, for readers whose first record may not be the earliest. */
void sink_set_start(struct sink *sink, uint64_t time_ns);
/* Readers pass the time of every record, and drop the record on false. */
bool sink_keeps_time(struct sink *sink, uint64_t time_ns);
/* Whether any part of an interval is in the range. Only once either of those has given the input's start. */
bool sink_keeps_interval(const struct sink *sink, uint64_t begin_ns, uint64_t end_ns);

#endif
