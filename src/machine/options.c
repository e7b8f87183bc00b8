#include "machine/options.h"

#define FLAG(name, field, text)                                                                                        \
	{                                                                                                              \
		CLI_OPTION(name, NULL, cli_flag, struct perf_opts, field), .help = (text), .from_perl = true           \
	}

const struct cli_option perf_options[] = {
	FLAG("pid", pid, "name the root frame COMM-PID"),
	FLAG("tid", tid, "name the root frame COMM-PID/TID"),
	FLAG("kernel", kernel, "mark kernel frames with _[k]"),
	FLAG("jit", jit, "mark just-in-time compiled frames with _[j]"),
	FLAG("all", all, "--kernel and --jit"),
	FLAG("addrs", addrs, "show the address where the symbol is unknown"),
	FLAG("inline", inlines, "add inlined frames, using addr2line"),
	FLAG("context", context, "with --inline, add file and line to names"),
	FLAG("srcline", srcline, "add the source lines of perf script -F +srcline to names"),
	{ CLI_OPTION("event-filter", "EVENT", cli_string, struct perf_opts, event_filter),
	  .help = "keep this event, not the first one seen", .from_perl = true },
	{ 0 },
};
