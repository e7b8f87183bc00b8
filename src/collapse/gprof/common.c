#include "collapse/gprof/common.h"

#include "base/demangle.h"

frame_id gprof_frame(struct sink *sink, struct slice name)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	struct slice rest = name, symbol = slice_next_field(&rest, ' ');
	if (!demangle_with_parameters(&text, symbol))
		return sink_frame(sink, name);
	buffer_add(&text, slice_skip(name, symbol.len));
	return sink_frame(sink, buffer_slice(&text));
}

static void explain_no_time(struct sink *sink, bool has_calls)
{
	diag_warn(sink_diag(sink),
	          "%s: no time accumulated: gprof samples only the executable's own code, 100 times a second, and "
	          "not shared libraries, the kernel or waiting; %s",
	          sink_input(sink)->name,
	          has_calls ? "run it for longer, use fg-record, or draw the call counts with --weight calls"
	                    : "run it for longer, or use fg-record");
}

int gprof_close_graph(struct sink *sink, function_id first, const char *unit)
{
	bool weighs_calls = sink_weighs(sink, "calls"), has_calls = false, has_weight = false;
	uint64_t total = 0;
	for (size_t i = first; i < sink_graph(sink)->functions.count; i++) {
		struct graph_function *function = &sink_graph(sink)->functions.items[i];
		if (weighs_calls)
			function->self = function->calls;
		has_calls |= function->calls > 0;
		has_weight |= function->self > 0;
		total = gprof_add(total, function->self);
	}
	if (total == UINT64_MAX)
		return diag_error(sink_diag(sink), "%s: the counts add up to more than the limit of 2^64 - 1",
		                  sink_input(sink)->name);

	if (!has_weight && weighs_calls)
		diag_warn(sink_diag(sink), "%s: no calls were counted; pass -pg when compiling, not only when linking",
		          sink_input(sink)->name);
	else if (!has_weight)
		explain_no_time(sink, has_calls);
	sink_add_traits(sink, (struct profile_traits){ .icicle = true });
	return sink_unit(sink, slice_from(weighs_calls ? "calls" : unit));
}
