#include "collapse/perf/memo.h"

#include "base/hash.h"
#include "collapse/perf/syntax.h"

#define MEMO_BYTES_MAX ((size_t)8 << 20)

struct memo_entry {
	uint32_t line_len, frame_count;
	bool in_java, is_unknown, takes_source_line;
	frame_id frames[]; /* and then the line */
};

struct memo_slot {
	uint64_t hash;
	struct memo_entry *entry; /* NULL: free */
};

void line_memo_release(struct line_memo *memo)
{
	mem_free(memo->slots);
	arena_release(&memo->entries);
	*memo = (struct line_memo){ 0 };
}

static struct slice line_of(const struct memo_entry *entry)
{
	return (struct slice){ (const char *)(entry->frames + entry->frame_count), entry->line_len };
}

static COLD void make_room(struct line_memo *memo)
{
	if (memo->entries.size > MEMO_BYTES_MAX)
		line_memo_release(memo);
	size_t slot_count = memo->slot_count ? memo->slot_count * 2 : 1024;
	struct memo_slot *slots = mem_alloc(slot_count, sizeof(*slots));
	for (size_t old = 0; old < memo->slot_count; old++) {
		if (!memo->slots[old].entry)
			continue;
		size_t index = memo->slots[old].hash & (slot_count - 1);
		while (slots[index].entry)
			index = (index + 1) & (slot_count - 1);
		slots[index] = memo->slots[old];
	}
	mem_free(memo->slots);
	memo->slots = slots;
	memo->slot_count = slot_count;
}

static struct memo_entry *new_entry(struct line_memo *memo, struct slice line, bool in_java, struct perf_named named)
{
	struct memo_entry *entry = arena_alloc(&memo->entries, sizeof(*entry) + named.count * sizeof(frame_id) + line.len);
	*entry = (struct memo_entry){ (uint32_t)line.len, named.count, in_java, named.is_unknown, named.takes_source_line };
	for (uint32_t i = 0; i < named.count; i++)
		entry->frames[i] = named.frames[i];
	memcpy(entry->frames + named.count, line.ptr, line.len);
	memo->count++;
	return entry;
}

bool line_memo_resolve(struct line_memo *memo, struct perf_names *names, struct slice line, bool in_java,
		       struct perf_named *named)
{
	if (unlikely(memo->count * 2 >= memo->slot_count || memo->entries.size > MEMO_BYTES_MAX))
		make_room(memo);

	uint64_t hash = hash_bytes(line);
	struct memo_slot *slot;
	for (size_t index = hash; (slot = &memo->slots[index & (memo->slot_count - 1)])->entry; index++) {
		const struct memo_entry *entry = slot->entry;
		if (slot->hash == hash && entry->in_java == in_java && slice_equal(line_of(entry), line)) {
			*named = (struct perf_named){ entry->frames, entry->frame_count, entry->is_unknown,
						      entry->takes_source_line };
			return true;
		}
	}

	struct perf_frame frame;
	enum perf_frame_kind kind = perf_parse_frame(slice_trim_right(line), &frame);
	if (kind == FRAME_NONE)
		return false;
	memo->had_module = kind == FRAME_WITH_MODULE;
	*named = perf_names_resolve(names, &frame, in_java);
	*slot = (struct memo_slot){ hash, new_entry(memo, line, in_java, *named) };
	return true;
}
