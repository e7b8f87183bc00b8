#include "collapse/perfetto/stacks.h"

#include <limits.h>

#include "base/demangle.h"
#include "model/tidy.h"

enum { CALLSTACK_FRAME = 2 };
enum { FRAME_FUNCTION = 2, FRAME_MAPPING, FRAME_ADDRESS, FRAME_FILE, FRAME_LINE, FRAME_FIELDS };
enum { MAPPING_PATH = 7 };
enum { MODULE_PATH = 1, MODULE_ADDRESS = 3, MODULE_FIELDS };
enum { SYMBOLS_ADDRESS = 1, SYMBOLS_LINE, SYMBOLS_FIELDS };
enum { LINE_FUNCTION = 1, LINE_FILE, LINE_NUMBER, LINE_FIELDS };

#define INLINED_MAX 256

/* A stack is kept as the bytes of these, outermost first. They have no padding. */
struct stack_entry {
	uint64_t address;
	android_name module, function, file;
	uint32_t line;
};

static struct slice interned_text(const struct perfetto *trace, enum perfetto_table table, uint64_t iid)
{
	return android_text(trace->session, perfetto_interned(trace, table, iid));
}

static android_name path_of_mapping(struct perfetto *trace, uint64_t iid)
{
	struct perfetto_numbers parts = { interned_text(trace, PERFETTO_MAPPINGS, iid), .field = MAPPING_PATH };
	trace->scratch.len = 0;
	for (uint64_t part; trace->scratch.len < PATH_MAX && perfetto_next_number(trace, &parts, &part);) {
		struct slice name = interned_text(trace, PERFETTO_PATHS, part);
		if (!slice_starts_with(name, "/") && (trace->scratch.len || !slice_starts_with(name, "[")))
			buffer_add_byte(&trace->scratch, '/');
		buffer_add(&trace->scratch, name);
	}
	return perfetto_name(trace, buffer_slice(&trace->scratch));
}

static struct stack_entry entry_of(struct perfetto *trace, uint64_t iid)
{
	struct protobuf_field frame[FRAME_FIELDS];
	PERFETTO_INDEX(trace, interned_text(trace, PERFETTO_FRAMES, iid), frame);
	return (struct stack_entry){
		.address = frame[FRAME_ADDRESS].value,
		.module = frame[FRAME_MAPPING].number ? path_of_mapping(trace, frame[FRAME_MAPPING].value) : 0,
		.function = frame[FRAME_FUNCTION].number
		                    ? perfetto_interned(trace, PERFETTO_FUNCTIONS, frame[FRAME_FUNCTION].value)
		                    : 0,
		.file = frame[FRAME_FILE].number ? perfetto_interned(trace, PERFETTO_FILES, frame[FRAME_FILE].value)
		                                 : 0,
		.line = (uint32_t)frame[FRAME_LINE].value,
	};
}

uint32_t perfetto_stack(struct perfetto *trace, uint64_t iid)
{
	uint32_t known = intmap_get(&trace->sequence->stacks, iid);
	if (known || !perfetto_interned(trace, PERFETTO_CALLSTACKS, iid))
		return known;
	CLEANUP(buffer_release) struct buffer entries = { 0 };
	struct perfetto_numbers frames = { interned_text(trace, PERFETTO_CALLSTACKS, iid), .field = CALLSTACK_FRAME };
	for (uint64_t frame; perfetto_next_number(trace, &frames, &frame);) {
		struct stack_entry entry = entry_of(trace, frame);
		buffer_add(&entries, (struct slice){ (const char *)&entry, sizeof(entry) });
	}
	return *intmap_put(&trace->sequence->stacks, iid) = strtab_intern(&trace->stacks, buffer_slice(&entries)) + 1;
}

/* Addresses are within their module, so 40 bits hold them. */
static uint64_t key_of(android_name module, uint64_t address)
{
	return (uint64_t)module << 40 ^ address;
}

void perfetto_read_module_symbols(struct perfetto *trace, struct slice message)
{
	struct protobuf_field module[MODULE_FIELDS], field, symbols[SYMBOLS_FIELDS];
	PERFETTO_INDEX(trace, message, module);
	android_name path = perfetto_name(trace, module[MODULE_PATH].bytes);
	while (perfetto_find(trace, &message, MODULE_ADDRESS, &field)) {
		PERFETTO_INDEX(trace, field.bytes, symbols);
		if (symbols[SYMBOLS_LINE].number)
			*intmap_put(&trace->symbols_by_address, key_of(path, symbols[SYMBOLS_ADDRESS].value)) =
				android_intern(trace->session, field.bytes);
	}
}

struct function_at {
	struct slice name, file;
	uint32_t line;
	bool is_inlined;
};

static void add_frame(struct perfetto *trace, struct buffer *frames, struct stack_entry entry,
                      struct function_at function)
{
	struct sink *sink = android_sink(trace->session);
	struct slice path = android_text(trace->session, entry.module);
	CLEANUP(buffer_release) struct buffer name = { 0 };
	if (!function.name.len) {
		buffer_add_byte(&name, '[');
		buffer_add(&name, path.len ? slice_basename(path) : slice_from("unknown"));
		buffer_add_byte(&name, ']');
	} else if (!demangle_within(&name, function.name)) {
		buffer_add(&name, tidy_strip_arguments(function.name));
	}
	bool is_kernel = slice_is(path, "/kernel") || slice_is(path, "[kernel.kallsyms]");
	frame_id frame =
		sink_detail(sink, (struct frame){ entry.address, sink_frame(sink, buffer_slice(&name)),
	                                          path.len ? sink_module(sink, (struct module){ .path = path }) : 0,
	                                          sink_file(sink, function.file), function.line,
	                                          function.is_inlined ? FRAME_INLINED
	                                          : is_kernel         ? FRAME_KERNEL
	                                                              : FRAME_NATIVE });
	buffer_add(frames, (struct slice){ (const char *)&frame, sizeof(frame) });
}

/* The symbols list inlined functions first. */
static void add_frames(struct perfetto *trace, struct buffer *frames, struct stack_entry entry)
{
	struct function_at found[INLINED_MAX];
	size_t count = 0;
	struct slice rest = android_text(trace->session,
	                                 intmap_get(&trace->symbols_by_address, key_of(entry.module, entry.address)));
	for (struct protobuf_field field, line[LINE_FIELDS];
	     count < INLINED_MAX && perfetto_find(trace, &rest, SYMBOLS_LINE, &field);) {
		PERFETTO_INDEX(trace, field.bytes, line);
		found[count] = (struct function_at){ line[LINE_FUNCTION].bytes, line[LINE_FILE].bytes,
			                             (uint32_t)line[LINE_NUMBER].value, true };
		count += found[count].name.len > 0;
	}
	if (!count)
		found[count++] = (struct function_at){ android_text(trace->session, entry.function),
			                               android_text(trace->session, entry.file), entry.line, false };
	found[count - 1].is_inlined = false;
	while (count--)
		add_frame(trace, frames, entry, found[count]);
}

android_name perfetto_name_stack(struct perfetto *trace, uint32_t stack)
{
	uint32_t known = intmap_get(&trace->named_stacks, stack);
	if (known)
		return known;
	CLEANUP(buffer_release) struct buffer frames = { 0 };
	struct stack_entry entry = { 0 };
	if (!stack)
		add_frames(trace, &frames, entry);
	for (struct slice rest = stack ? strtab_get(&trace->stacks, stack - 1) : slice_from(""); rest.len;
	     rest = slice_skip(rest, sizeof(entry))) {
		memcpy(&entry, rest.ptr, sizeof(entry));
		add_frames(trace, &frames, entry);
	}
	return *intmap_put(&trace->named_stacks, stack) = android_intern(trace->session, buffer_slice(&frames));
}
