#include "render/flame/palette-map.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/decode.h"
#include "io/output.h"

struct entry {
	struct slice name;
	rgb colour;
};

void palette_map_release(struct palette_map *map)
{
	strtab_release(&map->names);
	mem_free(map->colours.items);
}

static rgb *find_or_add(struct palette_map *map, struct slice name, rgb colour_if_new)
{
	uint32_t id = strtab_intern(&map->names, name);
	if (id == map->colours.count)
		VECTOR_PUSH(map->colours, colour_if_new);
	return &map->colours.items[id];
}

rgb palette_map_settle(struct palette_map *map, struct slice name, rgb proposal)
{
	return *find_or_add(map, name, proposal);
}

/* The last arrow counts, since names such as operator-> hold one too. */
static bool parse_entry(struct slice line, struct entry *entry)
{
	const char *tip = slice_find_last_byte(line, '>');
	if (!tip)
		return false;
	entry->name = slice_between(line.ptr, tip + 1);
	return slice_chop(&entry->name, "->") &&
	       rgb_parse(slice_trim(slice_between(tip + 1, slice_end(line))), &entry->colour);
}

int palette_map_load(struct palette_map *map, const char *path, struct diag *diag)
{
	if (access(path, F_OK) != 0 && errno == ENOENT)
		return 0;
	CLEANUP(input_freep) struct input *in = input_open(path, diag);
	if (!in || decode_text(in) < 0)
		return -1;

	struct slice line;
	int status;
	while ((status = input_next_line(in, &line)) > 0) {
		if (!line.len)
			continue;
		/* Skipping the line would lose it when the file is rewritten. */
		struct entry entry;
		if (!parse_entry(line, &entry))
			return input_error(in, "expected NAME->rgb(R,G,B), found '%s'", DIAG_EXCERPT(line));
		*find_or_add(map, entry.name, entry.colour) = entry.colour;
	}
	return status;
}

static int compare_entries(const void *a, const void *b)
{
	return slice_compare(((const struct entry *)a)->name, ((const struct entry *)b)->name);
}

static void write_entry(struct output *out, const struct entry *entry)
{
	output_write(out, entry->name);
	output_string(out, "->rgb(");
	for (int shift = 16; shift >= 0; shift -= 8) {
		output_u64(out, entry->colour >> shift & 255);
		output_string(out, shift ? "," : ")\n");
	}
}

int palette_map_save(const struct palette_map *map, const char *path, struct diag *diag)
{
	size_t count = map->colours.count;
	CLEANUP(mem_freep) struct entry *entries = mem_alloc(count, sizeof(*entries));
	for (uint32_t id = 0; id < count; id++)
		entries[id] = (struct entry){ strtab_get(&map->names, id), map->colours.items[id] };
	qsort(entries, count, sizeof(*entries), compare_entries);

	CLEANUP(output_freep) struct output *out = output_open(path, diag);
	if (!out)
		return -1;
	for (size_t i = 0; i < count; i++)
		write_entry(out, &entries[i]);
	return output_commit(out);
}
