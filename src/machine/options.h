/* How perf samples are folded: the flags of stackcollapse-perf.pl. */
#ifndef FG_MACHINE_OPTIONS_H
#define FG_MACHINE_OPTIONS_H

#include "model/sink.h"
#include "symbols/binary.h"

struct perf_opts {
	bool pid, tid;
	bool kernel, jit, all;
	bool addrs;
	bool inlines, context, srcline;
	const char *event_filter; /* NULL or empty: the first event seen */
};

extern const struct cli_option perf_options[];
/* Those that mean something to a recorder: all but --pid and --event-filter. Each sets a bool. */
extern const struct cli_option *const perf_naming_options;

/* For other formats: the flags that need no binary, which --help lists only for the text of perf script. */
extern const struct cli_option perf_unlisted_options[];

/* How binaries are to be read for these flags, and for what the sink keeps. */
struct binary_opts perf_binary_opts(const struct perf_opts *opts, bool inlined_frames, struct sink *sink);

#endif
