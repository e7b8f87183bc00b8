/* What fg-record says at the end about how far its samples can be trusted. */
#ifndef FG_TOOLS_RECORDER_SUMMARY_H
#define FG_TOOLS_RECORDER_SUMMARY_H

#include "record/sampler.h"

struct recorder_summary {
	const struct sampler_opts *opts;
	const struct machine_counts *counts;
	bool used_ptrace, could_use_ptrace;
	bool rate_is_spent, lacks_kernel; /* as in `struct sampler` */
	uint64_t held_bytes;
	bool drops_idle;
};

/* The number of samples and the share of their weight that has complete stacks, and what would give more of either. */
void recorder_summary_print(const struct recorder_summary *summary, struct diag *diag);

#endif
