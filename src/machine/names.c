#include "machine/names.h"

#include "model/tidy.h"
#include "symbols/addr2line.h"

struct perf_names {
	const struct perf_opts *opts;
	struct sink *sink;
	struct addr2line *addr2line; /* only under --inline */
	struct buffer name, scratch;
	VECTOR(frame_id) frames;
};

struct perf_names *perf_names_new(const struct perf_opts *opts, struct sink *sink)
{
	struct perf_names *names = mem_alloc(1, sizeof(*names));
	names->opts = opts;
	names->sink = sink;
	if (opts->inlines)
		names->addr2line = addr2line_new(opts->context, sink->diag);
	return names;
}

void perf_names_free(struct perf_names *names)
{
	if (!names)
		return;
	if (names->addr2line)
		addr2line_free(names->addr2line);
	buffer_release(&names->name);
	buffer_release(&names->scratch);
	mem_free(names->frames.items);
	mem_free(names);
}

static bool is_kernel_module(struct slice module)
{
	static const char *const endings[] = { "vmlinux", ".ko", ".ko.gz", ".ko.xz", ".ko.zst" };
	bool found = slice_starts_with(module, "[") || slice_starts_with(slice_basename(module), "vmlinux-");
	for (size_t i = 0; i < ARRAY_LEN(endings); i++)
		found |= slice_ends_with(module, endings[i]);
	return found && !slice_contains(module, "unknown");
}

/* Whether the module holds PREFIX, digits and ".map". */
static bool names_jit_map(struct slice module, const char *prefix)
{
	for (const char *at; (at = slice_find(module, prefix));) {
		module = slice_between(at + strlen(prefix), slice_end(module));
		size_t digits = 0;
		while (digits < module.len && is_digit(module.ptr[digits]))
			digits++;
		if (digits && slice_starts_with(slice_skip(module, digits), ".map"))
			return true;
	}
	return false;
}

static bool is_jit_module(struct slice module)
{
	return names_jit_map(module, "/tmp/perf-") ||
	       (slice_starts_with(slice_basename(module), "jitted-") && slice_ends_with(module, ".so"));
}

static bool has_debug_information(struct slice module)
{
	const char *bracket = slice_find_byte(module, '[');
	return !names_jit_map(module, "perf-") && !slice_contains(module, "kernel.") &&
	       !(bracket && slice_find_byte(slice_between(bracket, slice_end(module)), ']'));
}

static bool add_inlined_frames(struct perf_names *names, const struct perf_frame *frame)
{
	names->scratch.len = 0;
	if (!has_debug_information(frame->module) ||
	    !addr2line_resolve(names->addr2line, frame->module, frame->address, frame->symbol, &names->scratch))
		return false;
	for (struct slice rest = buffer_slice(&names->scratch); rest.len;)
		VECTOR_PUSH(names->frames, sink_frame(names->sink, slice_next_field(&rest, '\n')));
	return true;
}

/* "[libc.so.6]", or with --addrs "[libc.so.6 <7f12>]". */
static struct slice name_by_module(struct perf_names *names, const struct perf_frame *frame)
{
	struct buffer *text = &names->scratch;
	text->len = 0;
	buffer_add_byte(text, '[');
	buffer_add(text, slice_is(frame->module, PERF_UNKNOWN) ? slice_from("unknown") : slice_basename(frame->module));
	if (names->opts->addrs) {
		buffer_add_string(text, " <");
		buffer_add(text, frame->address);
		buffer_add_byte(text, '>');
	}
	buffer_add_byte(text, ']');
	return buffer_slice(text);
}

static void add_without_quotes(struct buffer *name, struct slice text)
{
	if (likely(!slice_find_byte(text, '"') && !slice_find_byte(text, '\''))) {
		buffer_add(name, text);
		return;
	}
	for (size_t i = 0; i < text.len; i++)
		if (text.ptr[i] != '"' && text.ptr[i] != '\'')
			buffer_add_byte(name, text.ptr[i]);
}

static void add_mark(struct perf_names *names, struct slice module)
{
	const struct perf_opts *opts = names->opts;
	struct slice name = buffer_slice(&names->name);
	if (names->frames.count) {
		if (!slice_contains(name, "_[i]"))
			buffer_add_string(&names->name, "_[i]");
	} else if ((opts->kernel || opts->all) && is_kernel_module(module)) {
		buffer_add_string(&names->name, "_[k]");
	} else if ((opts->jit || opts->all) && is_jit_module(module) && !slice_contains(name, "_[j]")) {
		buffer_add_string(&names->name, "_[j]");
	}
}

static void add_function(struct perf_names *names, struct slice function, const struct perf_frame *frame, bool in_java)
{
	if (slice_is(function, PERF_UNKNOWN))
		function = name_by_module(names, frame);
	names->name.len = 0;
	add_without_quotes(&names->name, tidy_strip_arguments(function));
	add_mark(names, frame->module);

	struct slice name = buffer_slice(&names->name);
	if (in_java && slice_find_byte(name, '/'))
		slice_eat(&name, "L");
	VECTOR_PUSH(names->frames, sink_frame(names->sink, name));
}

struct perf_named perf_names_resolve(struct perf_names *names, const struct perf_frame *frame, bool in_java)
{
	names->frames.count = 0;
	if (names->addr2line && add_inlined_frames(names, frame))
		return (struct perf_named){ .frames = names->frames.items, .count = (uint32_t)names->frames.count };

	struct slice symbol = tidy_strip_offset(frame->symbol), function;
	if (!slice_starts_with(symbol, "(") || slice_starts_with(symbol, TIDY_ANONYMOUS_NAMESPACE))
		for (struct tidy_chain chain = tidy_chain_start(symbol); tidy_chain_next(&chain, &function);)
			add_function(names, function, frame, in_java);

	bool is_unknown = slice_is(symbol, PERF_UNKNOWN);
	return (struct perf_named){
		.frames = names->frames.items,
		.count = (uint32_t)names->frames.count,
		.is_unknown = is_unknown,
		.takes_source_line = names->frames.count && !(is_unknown && slice_is(frame->module, PERF_UNKNOWN)),
	};
}

frame_id perf_names_add_source_line(struct perf_names *names, frame_id frame, struct slice line)
{
	struct buffer *place = &names->scratch;
	place->len = 0;
	slice_chop(&line, " (inlined)");
	while (line.len) {
		const char *open = slice_find_byte(line, '[');
		const char *close = open ? slice_find_byte(slice_between(open, slice_end(line)), ']') : NULL;
		buffer_add(place, close ? slice_between(line.ptr, open) : line);
		line = slice_between(close ? close + 1 : slice_end(line), slice_end(line));
	}
	if (!slice_trim(buffer_slice(place)).len)
		return frame;

	names->name.len = 0;
	buffer_add(&names->name, profile_frame_name(names->sink->profile, frame));
	buffer_add_byte(&names->name, ':');
	buffer_add(&names->name, slice_trim(buffer_slice(place)));
	return sink_frame(names->sink, buffer_slice(&names->name));
}
