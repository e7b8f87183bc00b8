/* What a perf_event_attr says about the records of one event. */
#ifndef FG_PERF_LAYOUT_H
#define FG_PERF_LAYOUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct event_layout {
	const char *name; /* copied */
	uint64_t sample_type, read_format, branch_sample_type, user_register_mask;
	uint64_t fixed_period;  /* for samples that carry none */
	size_t chain_depth_max; /* a call chain of this many addresses is marked as truncated; 0: none is */
	bool ignores_period;    /* each sample counts as 1 */
	bool sample_id_all;
	bool is_of_bpf;
	bool marks_waits;      /* its samples are context switches */
	bool lasts_until_next; /* each sample does, of any event on its thread; a wait then includes preemption */
	bool is_of_simpleperf; /* its chains hold the addresses of calls, and may lack the sample's own */
	uint64_t type, config;
};

#endif
