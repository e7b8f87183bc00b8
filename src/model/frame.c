#include "model/frame.h"

static const char *const marks[FRAME_KINDS] = {
	[FRAME_INLINED] = "_[i]",
	[FRAME_KERNEL] = "_[k]",
	[FRAME_JIT] = "_[j]",
	[FRAME_WAKER] = "_[w]",
};

void frame_add_mark(struct buffer *name, enum frame_kind kind)
{
	if (marks[kind])
		buffer_add_string(name, marks[kind]);
}

enum frame_kind frame_chop_mark(struct slice *name)
{
	for (enum frame_kind kind = 0; kind < FRAME_KINDS && slice_last(*name) == ']'; kind++)
		if (marks[kind] && slice_chop(name, marks[kind]))
			return kind;
	return FRAME_NATIVE;
}

void frames_release(struct frames *frames)
{
	strtab_release(&frames->names);
	strtab_release(&frames->files);
	strtab_release(&frames->detail_keys);
	strtab_release(&frames->module_keys);
	buffer_release(&frames->module_key);
	mem_free(frames->facts.items);
	mem_free(frames->details.items);
	mem_free(frames->modules.items);
}

frame_id frames_add_function(struct frames *frames, struct slice name)
{
	frame_id known = strtab_find(&frames->names, name);
	if (likely(known != STRTAB_NONE))
		return known;
	if (!slice_find_byte(name, ';') && !slice_find_byte(name, '\n'))
		return strtab_intern(&frames->names, name);

	CLEANUP(buffer_release) struct buffer safe = { 0 };
	buffer_add(&safe, name);
	for (size_t i = 0; i < safe.len; i++) {
		if (safe.data[i] == ';')
			safe.data[i] = ':';
		else if (safe.data[i] == '\n')
			safe.data[i] = ' ';
	}
	return strtab_intern(&frames->names, buffer_slice(&safe));
}

struct frame frames_get(const struct frames *frames, frame_id id)
{
	if (id & FRAME_DETAILED)
		return frames->details.items[id - FRAME_DETAILED];
	if (id < frames->facts.count && frames->facts.items[id].are_known)
		return (struct frame){ .function = id,
			               .module = frames->facts.items[id].module,
			               .kind = frames->facts.items[id].kind };
	struct slice name = frames_name(frames, id);
	return (struct frame){ .function = id, .kind = frame_chop_mark(&name) };
}

void frames_add_name_with_line(const struct frames *frames, struct frame frame, struct buffer *text)
{
	struct slice name = frames_name(frames, frame.function), file = slice_basename(frames_file(frames, frame.file));
	enum frame_kind mark = frame_chop_mark(&name);
	CLEANUP(buffer_release) struct buffer place = { 0 };
	buffer_printf(&place, " (%.*s)", (int)file.len, file.ptr);
	slice_chop(&name, buffer_string(&place));
	place.len--;
	buffer_printf(&place, ":%u)", frame.line);
	slice_chop(&name, buffer_string(&place));
	buffer_add(text, name);
	buffer_add(text, buffer_slice(&place));
	frame_add_mark(text, mark);
}

static void note_use(struct frames *frames, struct frame frame)
{
	while (frames->facts.count <= frame.function)
		VECTOR_PUSH(frames->facts, (struct function_facts){ 0 });
	struct function_facts *facts = &frames->facts.items[frame.function];
	*facts = (struct function_facts){ !facts->are_known || facts->module == frame.module ? frame.module : 0,
		                          !facts->are_known || facts->kind == frame.kind ? frame.kind : FRAME_NATIVE,
		                          true };
}

frame_id frames_add(struct frames *frames, struct frame frame)
{
	if (!frame.address && !frame.file) {
		note_use(frames, frame);
		return frame.function;
	}
	struct slice key = { (const char *)&frame, offsetof(struct frame, kind) + sizeof(frame.kind) };
	uint32_t number = strtab_intern(&frames->detail_keys, key);
	if (number == frames->details.count)
		VECTOR_PUSH(frames->details, frame);
	frames->has_lines |= frame.line != 0;
	return FRAME_DETAILED + number;
}

file_id frames_add_file(struct frames *frames, struct slice path)
{
	return path.len ? 1 + strtab_intern(&frames->files, path) : 0;
}

module_id frames_add_module(struct frames *frames, struct module module)
{
	if (!module.path.len && !module.build_id.len)
		return 0;
	uint64_t numbers[] = { module.start, module.end, module.file_offset, module.path.len };
	struct buffer *key = &frames->module_key;
	key->len = 0;
	buffer_add(key, module.path);
	buffer_add(key, module.build_id);
	buffer_add(key, (struct slice){ (const char *)numbers, sizeof(numbers) });
	uint32_t number = strtab_intern(&frames->module_keys, buffer_slice(key));
	if (number == frames->modules.count) {
		module.path.ptr = strtab_get(&frames->module_keys, number).ptr;
		module.build_id.ptr = module.path.ptr + module.path.len;
		VECTOR_PUSH(frames->modules, module);
	}
	return 1 + number;
}
