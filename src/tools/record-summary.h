/* What fg-record says at the end about how far its samples can be trusted. */
#ifndef FG_TOOLS_RECORD_SUMMARY_H
#define FG_TOOLS_RECORD_SUMMARY_H

#include "record/sampler.h"

/* The number of samples and the share of complete stacks, or a warning that there are too few. */
void record_summary_print(const struct sampler_opts *opts, const struct machine_counts *counts, struct diag *diag);

/* Warn if the command used much more CPU time than the samples stand for. With perf events each process starts a
 * sampling period of its own, so one that ends sooner is never sampled. */
void record_summary_check_time(const struct sampler_opts *opts, uint64_t samples, struct diag *diag);

#endif
