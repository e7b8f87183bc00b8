#include "machine/options.h"

#define FLAG(name, field, text)                                                                                        \
	{                                                                                                              \
		CLI_OPTION(name, NULL, cli_flag, struct perf_opts, field), .help = (text), .from_perl = true           \
	}

const struct cli_option perf_options[] = {
	{ CLI_OPTION("event-filter", "EVENT", cli_string, struct perf_opts, event_filter),
	  .help = "keep this event, not the first one seen", .from_perl = true },
	FLAG("pid", pid, "name the root frame COMM-PID"),
	FLAG("tid", tid, "name the root frame COMM-PID/TID"),
	FLAG("kernel", kernel, "mark kernel frames with _[k]"),
	FLAG("jit", jit, "mark just-in-time compiled frames with _[j]"),
	FLAG("all", all, "--kernel and --jit"),
	FLAG("addrs", addrs, "show the address where the symbol is unknown"),
	FLAG("inline", inlines, "add inlined frames, from the binaries"),
	FLAG("context", context, "with --inline, add file and line to names"),
	FLAG("srcline", srcline, "add source lines to names; text needs perf script -F +srcline"),
	{ 0 },
};

const struct cli_option *const perf_naming_options = perf_options + 2;

const struct cli_option perf_unlisted_options[] = {
	{ CLI_OPTION("event-filter", "EVENT", cli_string, struct perf_opts, event_filter), .from_perl = true },
	FLAG("pid", pid, NULL),
	FLAG("tid", tid, NULL),
	FLAG("kernel", kernel, NULL),
	FLAG("jit", jit, NULL),
	FLAG("all", all, NULL),
	FLAG("addrs", addrs, NULL),
	{ 0 },
};

struct binary_opts perf_binary_opts(const struct perf_opts *opts, bool inlined_frames, struct sink *sink)
{
	bool has_context = opts->inlines && opts->context && inlined_frames;
	return (struct binary_opts){ inlined_frames, sink_wants(sink)->keeps_lines || opts->srcline || has_context,
		                     .full_names = has_context, .debug_folders = sink_debug_folders(sink),
		                     .may_download = true };
}
