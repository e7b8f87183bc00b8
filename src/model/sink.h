/* Where readers put what they find. The sink builds the model, keeps of it what the tool has asked for, enforces its
 * limits, and checks that the inputs of one run can be merged. Errors are reported at the current line of the current
 * input, and -1 is returned.
 *
 * A reader names a stack by walking down from PROFILE_ROOT with sink_child, and may keep the ids that it gets: a stack
 * that shares its start with an earlier one need not be walked again. */
#ifndef FG_MODEL_SINK_H
#define FG_MODEL_SINK_H

#include "io/input.h"
#include "model/measure.h"
#include "model/model.h"
#include "model/sample-choice.h"

struct sink_opts {
	const char *weight; /* what to count; NULL: the format's default */
	struct sample_choice choice;
	cli_list debug_folders;

	/* Of frames. */
	bool keeps_lines, keeps_modules, keeps_addresses;
	bool needs_lines; /* an input that cannot have any is an error */

	/* Of samples. Each of these starts the log, once a sample has anything for it. */
	bool keeps_threads, keeps_times;
	bool keeps_metrics; /* all of them, with counts and labels */
	bool keeps_order;   /* for flame charts */
	bool keeps_heap;    /* times and metrics, once an input offers METRIC_ALLOC_SPACE */

	bool keeps_source;   /* the trace has the lines of an ftrace text */
	bool keeps_trace;    /* else readers leave the trace empty */
	bool keeps_timeline; /* the trace has each span and point, in place of what percentiles need */
};

struct sink;

/* It borrows what `opts` points to. */
struct sink *sink_new(const struct sink_opts *opts, struct diag *diag);
void sink_free(struct sink *sink);
void sink_freep(struct sink **sink);

/* Around each input; `in` is NULL for samples that are taken live. Ending fails if the input lacks what a flag needs.
 */
void sink_begin_input(struct sink *sink, const char *name, struct input *in);
int sink_end_input(struct sink *sink);

/* Samples that are worked out from the inputs may follow. Their times count from 0, and have passed --time-range. */
void sink_end_inputs(struct sink *sink);
/* After the last input and all analysis: give the closing warnings and hand the model to the caller. */
int sink_take_model(struct sink *sink, struct model *model);

const struct sink_opts *sink_wants(const struct sink *sink);
/* For a reader that looks for programs. If none does, the sink warns that they were of no use. */
cli_list sink_debug_folders(struct sink *sink);
struct diag *sink_diag(const struct sink *sink);
struct input *sink_input(const struct sink *sink);
/* It differs for each input, and is never 0. */
unsigned sink_input_number(const struct sink *sink);
int sink_error(struct sink *sink, const char *format, ...) PRINTF_LIKE(2);

/* Readers count every record that they understand, kept or not; with the second, one that measures something else. */
void sink_count_records(struct sink *sink, uint64_t count);
void sink_count_other_record(struct sink *sink);
uint64_t sink_records(const struct sink *sink);

/* Frames and stacks. */

const struct profile *sink_profile(const struct sink *sink);
/* They add to those that it has. */
void sink_add_traits(struct sink *sink, struct profile_traits traits);
/* After the input's last stack. The sink takes it, and keeps it only if there is no other input. */
void sink_set_noise(struct sink *sink, struct noise *noise);

frame_id sink_frame(struct sink *sink, struct slice name);
node_id sink_child(struct sink *sink, node_id parent, frame_id frame);
uint32_t sink_depth(const struct sink *sink, node_id stack);
/* Fails for a stack deeper than the limit. Adding a sample checks this too; readers call it to stop early. */
int sink_check_depth(struct sink *sink, size_t depth);

/* Each of these leaves out what the tool does not keep, and so may give 0 or the frame's function. */
module_id sink_module(struct sink *sink, struct module module);
file_id sink_file(struct sink *sink, struct slice path);
frame_id sink_detail(struct sink *sink, struct frame frame);
frame_id sink_frame_at_line(struct sink *sink, frame_id frame, struct slice file, uint64_t line);
/* The input has lines wherever there is debug information, so it is no error if there are none. `says_why` if
 * its reader explains that; otherwise the sink does. */
void sink_excuse_lines(struct sink *sink, bool says_why);

/* Metrics. A reader that has one measure states its unit, or nothing for plain samples, and adds to METRIC_SHOWN. One
 * that has several offers them. */

int sink_unit(struct sink *sink, struct slice unit);
bool sink_has_unit(const struct sink *sink);
/* Whether --weight asks for `name`. An answer of true commits the reader to it. */
bool sink_weighs(struct sink *sink, const char *name);

#define SINK_NO_METRIC METRIC_NONE /* nobody wants those samples */
/* Fills `metrics` with what to put in the samples of each measure. An input may make several offers, but of each
 * measure only one. */
int sink_offer(struct sink *sink, const struct measure *measures, size_t count, metric_id *metrics);
bool sink_shows(const struct sink *sink, metric_id metric);
/* For a measure that was offered before its unit was known. */
int sink_metric_unit(struct sink *sink, metric_id metric, struct slice unit);

/* Times, threads and labels. */

/* Where the input starts, for readers whose first record may not be the earliest. */
void sink_set_start(struct sink *sink, uint64_t time_ns);
uint64_t sink_start(const struct sink *sink);
/* The input's times were rounded down to multiples of this. */
void sink_set_bucket(struct sink *sink, uint64_t bucket_ns);
/* The samples that follow were gathered in this log, after --time-range. */
void sink_take_buckets(struct sink *sink, const struct sample_log *log);
/* Readers pass the time of every record, and may drop the record on false. */
bool sink_keeps_time(struct sink *sink, uint64_t time_ns);
/* Whether any part of an interval is in the range. Only once the input's start is known. */
bool sink_keeps_interval(const struct sink *sink, uint64_t begin_ns, uint64_t end_ns);

/* Unless these say so, the ids are 0, and a reader need not work out the arguments. */
bool sink_wants_threads(const struct sink *sink);
bool sink_wants_labels(const struct sink *sink);
thread_id sink_thread(struct sink *sink, struct sampled_thread thread);
labels_id sink_labels(struct sink *sink, struct label_set labels);

/* Whether a sample with this time, thread and labels would count. */
bool sink_keeps(struct sink *sink, const struct sample *sample);

/* Samples. */

/* Its time is on the input's clock. */
int sink_add(struct sink *sink, const struct sample *sample);
/* One that has only a stack and a weight. */
int sink_sample(struct sink *sink, node_id stack, struct weight weight);
/* One of a differential profile, which cannot be mixed with the others. */
int sink_sample_pair(struct sink *sink, node_id stack, struct weight before, struct weight after);

/* The other parts of the model, which readers fill through their own functions. */

struct callgraph *sink_graph(struct sink *sink);
struct pipeline *sink_pipeline(struct sink *sink);
struct gpu *sink_gpu(struct sink *sink);
struct display *sink_display(struct sink *sink);
struct trace *sink_trace(struct sink *sink);

/* For a series of the trace. */
int sink_span(struct sink *sink, struct span_series *series, struct span span);
/* False if --time-range leaves it out; the nearest such points are kept as the counter's edges. */
bool sink_counter(struct sink *sink, struct counter_series *counter, struct counter_point point);

#endif
