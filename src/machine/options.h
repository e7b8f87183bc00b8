/* How perf samples are folded: the flags of stackcollapse-perf.pl. */
#ifndef FG_MACHINE_OPTIONS_H
#define FG_MACHINE_OPTIONS_H

#include "base/cli.h"

struct perf_opts {
	bool pid, tid;
	bool kernel, jit, all;
	bool addrs;
	bool inlines, context, srcline;
	const char *event_filter; /* NULL or empty: the first event seen */
};

extern const struct cli_option perf_options[];

#endif
