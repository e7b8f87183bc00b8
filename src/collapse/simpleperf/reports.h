/* The samples of `simpleperf report-sample` into the sink, whether they came as text or as protobuf. Functions that
 * return int give -1 after reporting. */
#ifndef FG_COLLAPSE_SIMPLEPERF_REPORTS_H
#define FG_COLLAPSE_SIMPLEPERF_REPORTS_H

#include "machine/stacks.h"
#include "model/sink.h"

/* With --trace-offcpu, each sample lasts until its thread's next, and those of the first event start a wait. All count
 * as the second. */
#define SIMPLEPERF_SWITCH_EVENT "sched:sched_switch"
#define SIMPLEPERF_TIME_EVENT "cpu-clock"
#define SIMPLEPERF_EVENTS_MAX 256

/* These have the shapes that struct format asks for. The options are a struct perf_opts. */
void *simpleperf_reports_new(const void *opts, struct sink *sink);
int simpleperf_reports_finish(void *self);
void simpleperf_reports_free(void *self);

struct simpleperf_reports;

/* The frames of the next sample, innermost first. The symbol is empty if it is unknown. */
void simpleperf_add_frame(struct simpleperf_reports *reports, struct slice symbol, struct slice path, uint64_t address);
int simpleperf_add_sample(struct simpleperf_reports *reports, const struct sample_head *head);
/* For a sample that is malformed. */
void simpleperf_drop_frames(struct simpleperf_reports *reports);
/* The thread was switched in. */
int simpleperf_resume(struct simpleperf_reports *reports, int64_t tid, uint64_t time_ns);

void simpleperf_warn_of_loss(const struct input *in, uint64_t lost_samples);

/* What follows is another recording. */
void simpleperf_begin(struct simpleperf_reports *reports, bool has_waits);

#endif
