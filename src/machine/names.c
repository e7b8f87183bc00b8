#include "machine/names.h"

#include <inttypes.h>

#include "model/tidy.h"

struct perf_names {
	const struct perf_opts *opts;
	struct sink *sink;
	bool full_names, has_details;
	struct buffer name, scratch;
	VECTOR(frame_id) frames;
	struct intmap binary_modules; /* from a binary and the offset of a segment to a module_id */
	unsigned input;               /* whose binaries those are */
	module_id last_module;        /* of those that have only a path */
};

struct perf_names *perf_names_new(const struct perf_opts *opts, bool full_names, struct sink *sink)
{
	struct perf_names *names = mem_alloc(1, sizeof(*names));
	*names = (struct perf_names){ opts, sink, full_names,
		                      .has_details = sink_wants(sink)->keeps_lines || sink_wants(sink)->keeps_modules };
	return names;
}

void perf_names_free(struct perf_names *names)
{
	if (!names)
		return;
	buffer_release(&names->name);
	buffer_release(&names->scratch);
	intmap_release(&names->binary_modules);
	mem_free(names->frames.items);
	mem_free(names);
}

static module_id module_of_binary(struct perf_names *names, const struct code *code)
{
	struct binary_segment segment = binary_segment_at(code->binary, code->address);
	uint64_t key = intmap_pair(sink_input_number(names->sink), binary_id(code->binary)) ^ segment.start << 20;
	uint32_t *module = intmap_put(&names->binary_modules, key);
	const struct frames *frames = sink_profile(names->sink)->frames;
	if (*module && slice_equal(frames->modules.items[*module - 1].path, code->module))
		return *module;
	CLEANUP(buffer_release) struct buffer build_id = { 0 };
	build_id_add_hex(&build_id, binary_build_id(code->binary));
	return *module = sink_module(names->sink, (struct module){ code->module, buffer_slice(&build_id), segment.start,
	                                                           segment.end, segment.file_offset });
}

static module_id module_of(struct perf_names *names, const struct code *code)
{
	if (!sink_wants(names->sink)->keeps_modules || !code->module.len || slice_is(code->module, CODE_UNKNOWN))
		return 0;
	if (code->binary)
		return module_of_binary(names, code);
	const struct frames *frames = sink_profile(names->sink)->frames;
	if (!names->last_module || !slice_equal(frames->modules.items[names->last_module - 1].path, code->module))
		names->last_module = sink_module(names->sink, (struct module){ .path = code->module });
	return names->last_module;
}

static void push(struct perf_names *names, struct slice name, const struct code *code, bool is_inlined)
{
	frame_id frame = sink_frame(names->sink, name);
	if (names->has_details)
		frame = sink_detail(names->sink, (struct frame){ code->address, frame, module_of(names, code),
		                                                 sink_file(names->sink, code->file), code->line,
		                                                 is_inlined ? FRAME_INLINED : code->kind });
	VECTOR_PUSH(names->frames, frame);
}

static void add_line(struct buffer *name, const struct code *code)
{
	buffer_add_byte(name, ':');
	buffer_add(name, code->file.len ? slice_basename(code->file) : slice_from("??"));
	if (code->line)
		buffer_printf(name, ":%u", code->line);
	else
		buffer_add_string(name, ":?");
}

/* "[libc.so.6]", or with --addrs "[libc.so.6 <7f12>]". */
static struct slice name_by_module(struct perf_names *names, const struct code *code)
{
	struct buffer *text = &names->scratch;
	text->len = 0;
	buffer_add_byte(text, '[');
	buffer_add(text, slice_is(code->module, CODE_UNKNOWN) ? slice_from("unknown") : slice_basename(code->module));
	if (names->opts->addrs)
		buffer_printf(text, " <%" PRIx64 ">", code->address);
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

/* Java's agents may have marked a name themselves. */
static void add_mark(struct buffer *name, enum frame_kind kind)
{
	size_t len = name->len;
	frame_add_mark(name, kind);
	const char *marked = buffer_string(name);
	if (kind != FRAME_KERNEL && slice_contains((struct slice){ marked, len }, marked + len))
		name->len = len;
}

/* `is_inlined` for the later links of a chain in one symbol. */
static void add_function(struct perf_names *names, struct slice function, const struct code *code, bool is_inlined,
                         bool in_java)
{
	const struct perf_opts *opts = names->opts;
	if (slice_is(function, CODE_UNKNOWN))
		function = name_by_module(names, code);
	names->name.len = 0;
	if (is_runtime_module(code->module))
		buffer_add(&names->name, function);
	else
		add_without_quotes(&names->name, tidy_strip_arguments(function));
	if (is_inlined)
		add_mark(&names->name, FRAME_INLINED);
	else if ((code->kind == FRAME_KERNEL && (opts->kernel || opts->all)) ||
	         (code->kind == FRAME_JIT && (opts->jit || opts->all)))
		add_mark(&names->name, code->kind);
	bool has_path = in_java && !is_runtime_module(code->module) && slice_find_byte(buffer_slice(&names->name), '/');
	if (opts->srcline && code->line)
		add_line(&names->name, code);

	struct slice name = buffer_slice(&names->name);
	if (has_path)
		slice_eat(&name, "L");
	push(names, name, code, is_inlined);
}

static void add_code(struct perf_names *names, const struct code *code, bool in_java)
{
	struct slice symbol = code->function, function;
	if (names->full_names && code->binary && code->has_symbol && code->kind != FRAME_KERNEL &&
	    !slice_ends_with(symbol, "@plt")) {
		names->name.len = 0;
		buffer_add(&names->name, symbol);
		if (names->opts->context)
			add_line(&names->name, code);
		push(names, buffer_slice(&names->name), code, false);
	} else if (is_runtime_module(code->module)) {
		add_function(names, symbol, code, false, in_java);
	} else if (!slice_starts_with(symbol, "(") || slice_starts_with(symbol, TIDY_ANONYMOUS_NAMESPACE)) {
		size_t first = names->frames.count;
		for (struct tidy_chain chain = tidy_chain_start(symbol); tidy_chain_next(&chain, &function);)
			add_function(names, function, code, names->frames.count > first, in_java);
	}
}

struct perf_named perf_names_resolve(struct perf_names *names, const struct code *codes, size_t count, bool in_java)
{
	names->frames.count = 0;
	for (size_t i = count; i--;)
		add_code(names, &codes[i], in_java);
	bool is_unknown = slice_is(codes->function, CODE_UNKNOWN);
	return (struct perf_named){
		.frames = names->frames.items,
		.count = (uint32_t)names->frames.count,
		.is_unknown = is_unknown,
		.takes_source_line =
			names->frames.count && !codes->binary && !(is_unknown && slice_is(codes->module, CODE_UNKNOWN)),
	};
}

const struct perf_named *perf_named_copy(struct perf_named named, struct arena *arena)
{
	struct perf_named *copy = arena_alloc(arena, sizeof(*copy) + named.count * sizeof(frame_id));
	frame_id *frames = (frame_id *)(copy + 1);
	for (uint32_t i = 0; i < named.count; i++)
		frames[i] = named.frames[i];
	*copy = named;
	copy->frames = frames;
	return copy;
}

frame_id perf_names_add_place(struct perf_names *names, frame_id frame, struct slice place)
{
	const struct frames *frames = sink_profile(names->sink)->frames;
	struct frame detail = frames_get(frames, frame);
	names->name.len = 0;
	buffer_add(&names->name, frames_name(frames, frame));
	buffer_add_byte(&names->name, ':');
	buffer_add(&names->name, place);
	detail.function = sink_frame(names->sink, buffer_slice(&names->name));
	return sink_detail(names->sink, detail);
}
