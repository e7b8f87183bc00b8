#include "record/ptrace/layout.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/hash.h"
#include "machine/procfs.h"
#include "record/task.h"

/* It holds the build id, or else the first of the symbols. */
#define HEADER_SIZE 4096
#define READ_INTERVAL_MIN_NS (100 * NS_PER_MS)
#define READ_INTERVAL_IN_COSTS 100

void layout_release(struct layout *layout)
{
	mem_free(layout->writable.items);
	mem_free(layout->modules.items);
	*layout = (struct layout){ 0 };
}

static uint64_t hash_header(pid_t tid, uint64_t address)
{
	char page[HEADER_SIZE];
	return address ? hash_bytes((struct slice){ page, process_read_memory(tid, address, page, sizeof(page)) }) : 0;
}

static void parse(struct layout *layout, struct slice maps, struct buffer *code_lines)
{
	struct procfs_mapping mapping, file_start = { 0 };
	layout->writable.count = layout->modules.count = code_lines->len = 0;
	while (maps.len) {
		struct slice line = slice_next_field(&maps, '\n');
		if (!procfs_parse_mapping(line, &mapping))
			continue;
		struct extent extent = { mapping.start, mapping.end };
		if (mapping.is_writable)
			VECTOR_PUSH(layout->writable, extent);
		else if (mapping.inode && !mapping.file_offset)
			file_start = mapping;
		if (slice_is(mapping.path, "[stack]"))
			layout->main_stack = extent;
		if (!mapping.is_code)
			continue;
		uint64_t header = mapping.inode == file_start.inode ? file_start.start : 0;
		VECTOR_PUSH(layout->modules, (struct loaded_file){ .code = extent, .header = header });
		buffer_add(code_lines, line);
		buffer_add_byte(code_lines, '\n');
	}
}

bool layout_read(struct layout *layout, pid_t tid, struct buffer *code_lines)
{
	uint64_t start_ns = clock_now_ns();
	CLEANUP(buffer_release) struct buffer maps = { 0 };
	if (!procfs_read(tid, tid, "maps", &maps) || !maps.len)
		return false;
	parse(layout, buffer_slice(&maps), code_lines);

	uint64_t fingerprint = hash_bytes(buffer_slice(code_lines));
	for (size_t i = 0; i < layout->modules.count; i++) {
		struct loaded_file *module = &layout->modules.items[i];
		module->header_hash = hash_header(tid, module->header);
		fingerprint = hash_u64(fingerprint ^ module->header_hash);
	}
	layout->is_settled = fingerprint == layout->fingerprint;
	layout->fingerprint = fingerprint;
	uint64_t cost_ns = clock_now_ns() - start_ns;
	layout->due_ns = start_ns + MAX_OF(READ_INTERVAL_MIN_NS, cost_ns * READ_INTERVAL_IN_COSTS);
	return !layout->is_settled;
}

/* Also for modules, which start with an extent. */
static int compare_with_extent(const void *key, const void *item)
{
	uint64_t address = *(const uint64_t *)key;
	const struct extent *extent = item;
	return (address >= extent->end) - (address < extent->start);
}

struct extent layout_writable_at(const struct layout *layout, uint64_t address)
{
	if (!layout->writable.count)
		return (struct extent){ 0 };
	const struct extent *found =
		bsearch(&address, layout->writable.items, layout->writable.count, sizeof(*found), compare_with_extent);
	return found ? *found : (struct extent){ 0 };
}

static const struct loaded_file *module_at(const struct layout *layout, uint64_t address)
{
	if (!layout->modules.count || address < layout->modules.items[0].code.start)
		return NULL;
	return bsearch(&address, layout->modules.items, layout->modules.count, sizeof(struct loaded_file),
	               compare_with_extent);
}

bool layout_is_current(const struct layout *layout, pid_t tid, uint64_t pc, struct slice stack)
{
	const struct loaded_file *modules = layout->modules.items, *module = module_at(layout, pc);
	if (!module || !layout->is_settled)
		return false;
	CLEANUP(mem_freep) bool *is_used = mem_alloc(layout->modules.count, sizeof(*is_used));
	is_used[module - modules] = true;
	for (uint64_t word; stack.len >= sizeof(word); stack = slice_skip(stack, sizeof(word))) {
		memcpy(&word, stack.ptr, sizeof(word));
		if ((module = module_at(layout, word)))
			is_used[module - modules] = true;
	}
	for (size_t i = 0; i < layout->modules.count; i++)
		if (is_used[i] && hash_header(tid, modules[i].header) != modules[i].header_hash)
			return false;
	return true;
}
