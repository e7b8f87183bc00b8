#include "unwind/space.h"

void space_release(struct space *space)
{
	mem_free(space->mappings.items);
	*space = (struct space){ 0 };
}

void space_copy(struct space *target, const struct space *source)
{
	if (target == source)
		return;
	size_t count = source->mappings.count;
	MEM_RESERVE(target->mappings.items, target->mappings.capacity, count);
	if (count)
		memcpy(target->mappings.items, source->mappings.items, count * sizeof(struct mapping));
	target->mappings.count = count;
}

static size_t first_ending_after(const struct space *space, uint64_t address)
{
	size_t low = 0, high = space->mappings.count;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (space->mappings.items[middle].end > address)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

void space_map(struct space *space, struct mapping mapping)
{
	if (mapping.start >= mapping.end)
		return;
	size_t count = space->mappings.count;
	MEM_RESERVE(space->mappings.items, space->mappings.capacity, count + 2);
	struct mapping *items = space->mappings.items;
	size_t first = first_ending_after(space, mapping.start), after = first;
	while (after < count && items[after].start < mapping.end)
		after++;

	/* The overlapped mappings give way to the new one and to what sticks out on either side. */
	struct mapping pieces[3];
	size_t piece_count = 0;
	if (first < after && items[first].start < mapping.start) {
		pieces[piece_count] = items[first];
		pieces[piece_count++].end = mapping.start;
	}
	pieces[piece_count++] = mapping;
	if (first < after && items[after - 1].end > mapping.end) {
		struct mapping rest = items[after - 1];
		rest.file_offset = mapping_file_offset(&rest, mapping.end);
		rest.start = mapping.end;
		pieces[piece_count++] = rest;
	}
	memmove(items + first + piece_count, items + after, (count - after) * sizeof(*items));
	memcpy(items + first, pieces, piece_count * sizeof(*items));
	space->mappings.count = first + piece_count + count - after;
}

const struct mapping *space_find(const struct space *space, uint64_t address)
{
	size_t i = first_ending_after(space, address);
	if (i == space->mappings.count || space->mappings.items[i].start > address)
		return NULL;
	return &space->mappings.items[i];
}
