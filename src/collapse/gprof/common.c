#include "collapse/gprof/common.h"

#include <libiberty/demangle.h>

#include "symbols/demangle.h"

/* libiberty works on the stack, so there has to be a limit. */
#define MANGLED_MAX 8192

static void add_piece(const char *bytes, size_t len, void *out)
{
	buffer_add(out, (struct slice){ bytes, len });
}

/* Rust's legacy names are valid C++ too, and end in a hash: 17h, sixteen digits and E. */
static bool is_rust(struct slice name)
{
	return slice_starts_with(name, "_R") ||
	       (name.len > 20 && slice_last(name) == 'E' && slice_starts_with(slice_skip(name, name.len - 20), "17h"));
}

static void add_demangled(struct buffer *out, struct slice symbol)
{
	char *mangled CLEANUP(mem_freep) = mem_copy_string(symbol.ptr, symbol.len);
	if (is_rust(symbol)) {
		demangle(out, mangled);
	} else if (!cplus_demangle_v3_callback(mangled, DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT, add_piece,
	                                       out)) {
		out->len = 0;
		buffer_add(out, symbol);
	}
}

frame_id gprof_frame(struct sink *sink, struct slice name)
{
	if (name.len >= MANGLED_MAX || !(slice_starts_with(name, "_Z") || slice_starts_with(name, "_R")))
		return sink_frame(sink, name);
	struct buffer text CLEANUP(buffer_release) = { 0 };
	const char *blank = slice_find_byte(name, ' ');
	struct slice symbol = blank ? slice_between(name.ptr, blank) : name;
	add_demangled(&text, symbol);
	buffer_add(&text, slice_skip(name, symbol.len));
	return sink_frame(sink, buffer_slice(&text));
}

static void explain_no_time(struct sink *sink, bool has_calls)
{
	diag_warn(sink->diag,
	          "%s: no time accumulated: gprof samples only the executable's own code, 100 times a second, and "
	          "not shared libraries, the kernel or waiting; %s",
	          sink->in->name,
	          has_calls ? "run it for longer, use fg-record, or draw the call counts with --weight calls"
	                    : "run it for longer, or use fg-record");
}

int gprof_close_graph(struct sink *sink, function_id first, const char *unit)
{
	bool weighs_calls = sink_weighs(sink, "calls"), has_calls = false, has_weight = false;
	uint64_t total = 0;
	for (size_t i = 0; i < sink->graph.functions.count; i++) {
		struct graph_function *function = &sink->graph.functions.items[i];
		if (i >= first) {
			if (weighs_calls)
				function->self = function->calls;
			has_calls |= function->calls > 0;
			has_weight |= function->self > 0;
		}
		total = gprof_add(total, function->self);
	}
	if (total == UINT64_MAX)
		return diag_error(sink->diag, "%s: the counts add up to more than the limit of 2^64 - 1",
		                  sink->in->name);

	if (!has_weight && weighs_calls)
		diag_warn(sink->diag, "%s: no calls were counted; pass -pg when compiling, not only when linking",
		          sink->in->name);
	else if (!has_weight)
		explain_no_time(sink, has_calls);
	sink->profile->traits.icicle = true;
	return sink_unit(sink, slice_from(weighs_calls ? "calls" : unit));
}
