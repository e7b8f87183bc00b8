#include "collapse/perf/frames.h"

#include <inttypes.h>

#include "model/tidy.h"

#define KEEPS_NAMES "its frames keep perf's names"
/* Wherever a file is mapped, these bits of its addresses stay. */
#define PAGE_BITS 0xfff

struct text_frames {
	const struct perf_opts *opts;
	struct sink *sink;
	struct perf_names *names;
	bool needs_kinds, needs_addresses, used_binary;
	struct binary_set *binaries; /* only under --inline */
	struct intmap other_builds;  /* by binary_id: 1 if it has turned out not to be what perf saw */
	VECTOR(struct code) codes;
	struct buffer text;
	struct strtab modules;
	VECTOR(enum frame_kind) kinds; /* parallel to `modules` */
	uint32_t last_module;
};

struct text_frames *text_frames_new(const struct perf_opts *opts, struct sink *sink)
{
	struct text_frames *frames = mem_alloc(1, sizeof(*frames));
	const struct sink_opts *wanted = sink_wants(sink);
	*frames = (struct text_frames){
		.opts = opts,
		.sink = sink,
		.names = perf_names_new(opts, opts->inlines, sink),
		.needs_kinds = opts->kernel || opts->jit || opts->all || opts->inlines || wanted->keeps_modules,
		.needs_addresses = opts->addrs || opts->inlines || wanted->keeps_addresses,
	};
	if (opts->inlines) {
		struct binary_opts naming = { .inlined_frames = true,
			                      .lines = opts->context || wanted->keeps_lines,
			                      .full_names = true,
			                      .loss = KEEPS_NAMES,
			                      .debug_folders = sink_debug_folders(sink),
			                      .may_download = true };
		frames->binaries = binary_set_new(&naming, sink_diag(sink));
	}
	return frames;
}

void text_frames_free(struct text_frames *frames)
{
	perf_names_free(frames->names);
	binary_set_free(frames->binaries);
	intmap_release(&frames->other_builds);
	mem_free(frames->codes.items);
	buffer_release(&frames->text);
	strtab_release(&frames->modules);
	mem_free(frames->kinds.items);
	mem_free(frames);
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

/* The text tells a frame's kind only by its module. */
static enum frame_kind kind_of(struct text_frames *frames, struct slice module)
{
	if (slice_is(module, "inlined"))
		return FRAME_INLINED;
	if (is_runtime_module(module))
		return slice_is(module, CODE_PYTHON) ? FRAME_INTERPRETED : FRAME_JIT;
	if (!frames->modules.count || !slice_equal(module, strtab_get(&frames->modules, frames->last_module)))
		frames->last_module = strtab_intern(&frames->modules, module);
	if (frames->last_module == frames->kinds.count)
		VECTOR_PUSH(frames->kinds, is_kernel_module(module) ? FRAME_KERNEL
		                           : is_jit_module(module)  ? FRAME_JIT
		                                                    : FRAME_NATIVE);
	return frames->kinds.items[frames->last_module];
}

/* Whether the file has, at that address, what perf printed. A stub's name is made up, and is not checked. */
static bool agrees(const struct code *code, uint64_t address)
{
	if (code->has_symbol && binary_has_function_at(code->binary, address - code->offset, code->function))
		return true;
	const struct symbol *symbols;
	size_t count = binary_symbols(code->binary, address, &symbols);
	if (!count || (code->has_symbol && symbols->offset != code->offset))
		return false;
	return slice_ends_with(symbols[count - 1].name, "@plt") ||
	       binary_has_function_at(code->binary, address - symbols->offset, code->function);
}

/* By its version and the kind of file, perf prints the file's own address, an offset in the file, or the process's
 * address. The symbol tells which. */
static enum function_match find_own_address(struct code *code)
{
	uint64_t address = code->address;
	if (slice_is(code->function, CODE_UNKNOWN) || agrees(code, address))
		return FUNCTION_FOUND;
	if (binary_address_of(code->binary, code->address, &address) && agrees(code, address) &&
	    !((address ^ code->address) & PAGE_BITS)) {
		code->address = address;
		return FUNCTION_FOUND;
	}
	address = code->address - code->offset;
	enum function_match match =
		code->has_symbol ? binary_find_function(code->binary, code->function, &address) : FUNCTION_UNKNOWN;
	code->address = match == FUNCTION_FOUND ? address + code->offset : code->address;
	return match;
}

/* The text has no build ids. A name that is no function's here may be that of data, where perf's unwinder has strayed,
 * and is a sign only at the address of a function. */
static void suspect_build(struct text_frames *frames, const struct code *code, enum function_match match)
{
	const struct symbol *symbols;
	if (match == FUNCTION_AMBIGUOUS || slice_ends_with(code->function, "@plt") ||
	    !binary_has_all_symbols(code->binary) ||
	    (match == FUNCTION_UNKNOWN && !binary_symbols(code->binary, code->address, &symbols)))
		return;
	*intmap_put(&frames->other_builds, binary_id(code->binary)) = 1;
	diag_warn(sink_diag(frames->sink),
	          "%s: it is not the build that perf saw, which had '%s' at %" PRIx64 "; from here on " KEEPS_NAMES,
	          binary_path(code->binary), DIAG_EXCERPT(code->function), code->address);
}

/* Fill `frames->codes` from the binary, if that knows the address. */
static bool ask_binary(struct text_frames *frames, struct code code)
{
	if (code.kind != FRAME_NATIVE || slice_is(code.module, CODE_UNKNOWN) || names_jit_map(code.module, "perf-") ||
	    slice_starts_with(code.module, "//anon") || !code.module.len || slice_find_byte(code.module, '\0'))
		return false;
	frames->text.len = 0;
	buffer_add(&frames->text, code.module);
	code.binary = binary_set_get(frames->binaries, &(struct binary_key){ .path = buffer_string(&frames->text) });
	if (intmap_get(&frames->other_builds, binary_id(code.binary)))
		return false;
	enum function_match match = find_own_address(&code);
	if (match != FUNCTION_FOUND) {
		suspect_build(frames, &code, match);
		return false;
	}
	const struct symbol *symbols;
	size_t count = binary_symbols(code.binary, code.address, &symbols);
	frames->codes.count = 0;
	for (size_t i = 0; i < count; i++)
		VECTOR_PUSH(frames->codes, code_with_symbol(code, &symbols[i]));
	return count > 0;
}

struct perf_named text_frames_resolve(struct text_frames *frames, const struct perf_frame *frame, bool in_java)
{
	struct code code = { .function = tidy_strip_offset(frame->symbol), .module = frame->module };
	if (frames->needs_kinds)
		code.kind = kind_of(frames, frame->module);
	if (frames->needs_addresses) {
		struct slice offset = slice_skip(frame->symbol, code.function.len);
		slice_hex_to_u64(frame->address, &code.address);
		code.has_symbol = slice_eat(&offset, "+0x") && slice_hex_to_u64(offset, &code.offset);
	}
	frames->used_binary = frames->binaries && ask_binary(frames, code);
	if (frames->used_binary)
		return perf_names_resolve(frames->names, frames->codes.items, frames->codes.count, in_java);
	if (code.kind == FRAME_INLINED && !slice_is(code.function, CODE_UNKNOWN))
		code.module = slice_from("");
	return perf_names_resolve(frames->names, &code, 1, in_java);
}

bool text_frames_need_addresses(const struct text_frames *frames)
{
	return frames->needs_addresses;
}

bool text_frames_used_binary(const struct text_frames *frames)
{
	return frames->used_binary;
}

/* Where it knows no line, perf prints MODULE[ADDRESS]. */
static struct slice without_brackets(struct buffer *text, struct slice line)
{
	text->len = 0;
	while (line.len) {
		const char *open = slice_find_byte(line, '[');
		const char *close = open ? slice_find_byte(slice_between(open, slice_end(line)), ']') : NULL;
		buffer_add(text, close ? slice_between(line.ptr, open) : line);
		line = slice_between(close ? close + 1 : slice_end(line), slice_end(line));
	}
	return slice_trim(buffer_slice(text));
}

frame_id text_frames_add_source(struct text_frames *frames, frame_id frame, struct slice line)
{
	slice_chop(&line, " (inlined)");
	struct slice place = frames->opts->srcline ? without_brackets(&frames->text, line) : slice_from("");
	if (place.len)
		frame = perf_names_add_place(frames->names, frame, place);

	const char *discriminator = slice_find(line, " (discriminator ");
	line = slice_trim(discriminator ? slice_between(line.ptr, discriminator) : line);
	const char *colon = slice_find_last_byte(line, ':');
	uint64_t number;
	if (!colon || !slice_to_u64(slice_between(colon + 1, slice_end(line)), &number) || !number)
		return frame;
	return sink_frame_at_line(frames->sink, frame, slice_between(line.ptr, colon), number);
}
