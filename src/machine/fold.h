/* What happens to a perf sample whatever form it came in: the choice of event, its weight and root frame, and advice
 * on captures whose stacks are broken. */
#ifndef FG_MACHINE_FOLD_H
#define FG_MACHINE_FOLD_H

#include "machine/events.h"
#include "machine/options.h"
#include "machine/stacks.h"

/* A sample on its way in. The caller extends its stack, from the root frame inwards, and counts the frames. */
struct perf_sample {
	struct sample sample;
	metric_id second[2]; /* as in perf_metrics */
	bool in_java;
	uint32_t frames, unknown_frames;
};

struct perf_fold;

struct perf_fold *perf_fold_new(const struct perf_opts *opts, struct sink *sink);
void perf_fold_free(struct perf_fold *fold);

/* If not, those of a head need not be set. */
bool perf_fold_needs_ids(const struct perf_fold *fold);

/* Returns 1 and starts `*sample` if it is to be kept, 0 if not, or -1 after reporting. */
int perf_fold_begin(struct perf_fold *fold, const struct sample_head *head, struct perf_sample *sample);
int perf_fold_add(struct perf_fold *fold, struct perf_sample *sample);

/* The samples are those of fg-record --off-cpu. After the first, it is too late. */
void perf_fold_expect_waits(struct perf_fold *fold);
/* Advice is to speak of simpleperf. */
void perf_fold_expect_simpleperf(struct perf_fold *fold);
/* The closing warnings. */
void perf_fold_report(const struct perf_fold *fold);

#endif
