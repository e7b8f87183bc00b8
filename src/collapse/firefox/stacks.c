#include "collapse/firefox/stacks.h"

#include <inttypes.h>

#include "base/intmap.h"
#include "machine/names.h"

/* An address may stand for several functions, which are inlined in one another. */
struct frame_run {
	size_t first, count;
};

struct firefox_stacks {
	struct sink *sink;
	const struct firefox_tables *shared, *own;
	node_id root;
	struct intmap nodes;       /* from a root and a row of stacks to 1 + a node_id */
	struct intmap run_numbers; /* from a row of frames to 1 + an index of `runs` */
	VECTOR(struct frame_run) runs;
	VECTOR(frame_id) frames; /* outermost first */
	VECTOR(size_t) path;
	struct buffer name;
	bool was_shared;
	uint64_t missing_count, unnamed_count;
	struct slice first_unnamed;

	struct perf_opts opts;
	struct perf_names *names;
	struct binary_set *binaries; /* NULL until an address needs it */
	VECTOR(struct code) codes;
};

struct firefox_stacks *firefox_stacks_new(struct sink *sink, const struct firefox_tables *shared)
{
	struct firefox_stacks *stacks = mem_alloc(1, sizeof(*stacks));
	stacks->sink = sink;
	stacks->shared = shared;
	stacks->names = perf_names_new(&stacks->opts, false, sink);
	return stacks;
}

void firefox_stacks_free(struct firefox_stacks *stacks)
{
	intmap_release(&stacks->nodes);
	intmap_release(&stacks->run_numbers);
	mem_free(stacks->runs.items);
	mem_free(stacks->frames.items);
	mem_free(stacks->path.items);
	buffer_release(&stacks->name);
	perf_names_free(stacks->names);
	binary_set_free(stacks->binaries);
	mem_free(stacks->codes.items);
	mem_free(stacks);
}

void firefox_stacks_enter(struct firefox_stacks *stacks, const struct firefox_tables *own, node_id root)
{
	bool is_shared = !own->columns[COLUMN_STACK_FRAME].count;
	if (!is_shared || !stacks->was_shared) {
		intmap_release(&stacks->nodes);
		intmap_release(&stacks->run_numbers);
		stacks->nodes = stacks->run_numbers = (struct intmap){ 0 };
		stacks->runs.count = stacks->frames.count = 0;
	}
	stacks->was_shared = is_shared;
	stacks->own = own;
	stacks->root = root;
}

static const firefox_column *column(const struct firefox_stacks *stacks, enum firefox_table_column which)
{
	return &(stacks->own->columns[which].count ? stacks->own : stacks->shared)->columns[which];
}

static size_t follow(const struct firefox_stacks *stacks, enum firefox_table_column which, size_t row)
{
	return firefox_row(column(stacks, which), row);
}

/* Its pointer is null if there is none. */
static struct slice string_at(const struct firefox_stacks *stacks, size_t row)
{
	const struct firefox_tables *tables = stacks->own->strings.count ? stacks->own : stacks->shared;
	return row < tables->strings.count ? tables->strings.items[row] : (struct slice){ 0 };
}

static const struct firefox_library *library_of(const struct firefox_stacks *stacks, size_t frame, size_t function)
{
	const struct firefox_tables *tables = stacks->own->libraries.count ? stacks->own : stacks->shared;
	size_t row = follow(stacks, COLUMN_FRAME_LIBRARY, frame);
	if (row == FIREFOX_NO_ROW)
		row = follow(stacks, COLUMN_RESOURCE_LIBRARY, follow(stacks, COLUMN_FUNCTION_RESOURCE, function));
	return row < tables->libraries.count ? &tables->libraries.items[row] : NULL;
}

/* A file of a known repository is written KIND:REPOSITORY:PATH:REVISION. */
static struct slice file_of(const struct firefox_stacks *stacks, size_t function)
{
	size_t row = follow(stacks, COLUMN_FUNCTION_FILE, function);
	if (row == FIREFOX_NO_ROW)
		row = follow(stacks, COLUMN_SOURCE_FILE, follow(stacks, COLUMN_FUNCTION_SOURCE, function));
	struct slice path = string_at(stacks, row);
	if (slice_eat(&path, "hg:") || slice_eat(&path, "git:") || slice_eat(&path, "s3:")) {
		slice_next_field(&path, ':');
		return slice_next_field(&path, ':');
	}
	slice_eat(&path, "file://");
	return path;
}

static uint64_t first_address(Elf *elf)
{
	GElf_Phdr segment;
	for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD)
			return segment.p_vaddr;
	return 0;
}

static bool add_from_binary(struct firefox_stacks *stacks, const struct firefox_library *library, uint64_t offset)
{
	struct binary_key key = { .path = library->path.ptr, .build_id = build_id_from_hex(library->code_id) };
	if (!key.build_id.len || !slice_starts_with(library->path, "/"))
		return false;
	if (!stacks->binaries) {
		struct binary_opts naming = { .inlined_frames = true,
			                      .lines = sink_wants(stacks->sink)->keeps_lines,
			                      .debug_folders = sink_debug_folders(stacks->sink),
			                      .may_download = true,
			                      .only_names = true };
		stacks->binaries = binary_set_new(&naming, sink_diag(stacks->sink));
	}
	struct code code = { .module = library->path, .binary = binary_set_get(stacks->binaries, &key) };
	if (!binary_elf(code.binary))
		return false;
	code.address = first_address(binary_elf(code.binary)) + offset;
	const struct symbol *symbols;
	size_t count = binary_symbols(code.binary, code.address, &symbols);
	if (!count)
		return false;
	stacks->codes.count = 0;
	for (size_t i = 0; i < count; i++)
		VECTOR_PUSH(stacks->codes, code_with_symbol(code, &symbols[i]));
	struct perf_named named = perf_names_resolve(stacks->names, stacks->codes.items, count, false);
	for (size_t i = 0; i < named.count; i++)
		VECTOR_PUSH(stacks->frames, named.frames[i]);
	return named.count > 0;
}

/* An address is no name without its library. */
static void add_address(struct firefox_stacks *stacks, const struct firefox_library *library, uint64_t offset)
{
	if (add_from_binary(stacks, library, offset))
		return;
	struct slice file = slice_basename(library->name.len ? library->name : library->path);
	if (!stacks->unnamed_count++)
		stacks->first_unnamed = file;
	stacks->name.len = 0;
	buffer_add_byte(&stacks->name, '[');
	buffer_add(&stacks->name, file);
	buffer_printf(&stacks->name, " <0x%" PRIx64 ">]", offset);
	VECTOR_PUSH(stacks->frames, sink_frame(stacks->sink, buffer_slice(&stacks->name)));
}

static void add_frames(struct firefox_stacks *stacks, size_t row)
{
	struct sink *sink = stacks->sink;
	size_t function = follow(stacks, COLUMN_FRAME_FUNCTION, row),
	       address = follow(stacks, COLUMN_FRAME_ADDRESS, row);
	struct slice name = string_at(stacks, follow(stacks, COLUMN_FUNCTION_NAME, function)), digits = name;
	const struct firefox_library *library = library_of(stacks, row, function);
	if (library && address != FIREFOX_NO_ROW && slice_eat(&digits, "0x") && slice_all(digits, is_hex_digit)) {
		add_address(stacks, library, address);
		return;
	}
	stacks->missing_count += !name.ptr;
	size_t line = follow(stacks, COLUMN_FRAME_LINE, row);
	struct slice file = file_of(stacks, function);
	struct frame frame = { .function = sink_frame(sink, name.len ? name : slice_from("[unknown]")),
		               .file = file.len ? sink_file(sink, file) : 0,
		               .line = line <= INT32_MAX ? (uint32_t)line : 0 };
	if (library && library->path.len)
		frame.module = sink_module(sink, (struct module){ .path = library->path, .build_id = slice_from("") });
	VECTOR_PUSH(stacks->frames, sink_detail(sink, frame));
}

static node_id descend(struct firefox_stacks *stacks, node_id stack, size_t frame_row)
{
	uint32_t *number = intmap_put(&stacks->run_numbers, frame_row);
	if (!*number) {
		size_t first = stacks->frames.count;
		add_frames(stacks, frame_row);
		VECTOR_PUSH(stacks->runs, (struct frame_run){ first, stacks->frames.count - first });
		*number = (uint32_t)stacks->runs.count;
	}
	struct frame_run run = stacks->runs.items[*number - 1];
	for (size_t i = 0; i < run.count; i++)
		stack = sink_child(stacks->sink, stack, stacks->frames.items[run.first + i]);
	return stack;
}

/* Returns false for an outermost frame. A caller's row comes before its callee's. */
static bool find_caller(const struct firefox_stacks *stacks, size_t row, size_t *caller)
{
	const firefox_column *prefixes = column(stacks, COLUMN_STACK_PREFIX);
	if (row < prefixes->count) {
		*caller = firefox_row(prefixes, row) < row ? firefox_row(prefixes, row) : FIREFOX_NO_ROW;
		return prefixes->items[row] >= 0;
	}
	size_t back = follow(stacks, COLUMN_STACK_PREFIX_OFFSET, row);
	*caller = back <= row && back != FIREFOX_NO_ROW ? row - back : FIREFOX_NO_ROW;
	return back != 0 && row < column(stacks, COLUMN_STACK_FRAME)->count;
}

node_id firefox_stacks_get(struct firefox_stacks *stacks, size_t row)
{
	uint32_t known;
	while (!(known = intmap_get(&stacks->nodes, intmap_pair(stacks->root, (uint32_t)row)))) {
		VECTOR_PUSH(stacks->path, row);
		if (!find_caller(stacks, row, &row))
			break;
	}
	node_id stack = known ? known - 1 : stacks->root;
	while (stacks->path.count) {
		row = stacks->path.items[--stacks->path.count];
		stack = descend(stacks, stack, follow(stacks, COLUMN_STACK_FRAME, row));
		*intmap_put(&stacks->nodes, intmap_pair(stacks->root, (uint32_t)row)) = stack + 1;
	}
	return stack;
}

int firefox_stacks_report(const struct firefox_stacks *stacks)
{
	struct input *in = sink_input(stacks->sink);
	if (stacks->unnamed_count)
		diag_warn(in->diag,
		          "%s: addresses without a name: %" PRIu64
		          ", the first in %s; give their files with --debug-dir, or "
		          "open the profile with `samply load` or at profiler.firefox.com and download it from there",
		          in->name, stacks->unnamed_count, DIAG_EXCERPT(stacks->first_unnamed));
	if (stacks->missing_count)
		return input_damaged(in, "some stacks refer to rows that the tables lack; those frames are [unknown]");
	return 0;
}
