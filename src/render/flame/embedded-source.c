#include "render/flame/embedded-source.h"

#include <stdlib.h>

#include "base/home.h"
#include "base/intmap.h"
#include "render/flame/embedded-text.h"
#include "render/source-files.h"

/* Generated code can have a whole file on one line. */
#define LINE_BYTES_MAX 400

/* Each is a file and, in the low half, a line. */
typedef VECTOR(uint64_t) place_list;

static int compare_places(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static place_list weighted_places(const struct profile *profile)
{
	sample_list room = { 0 };
	const sample_list *samples = profile_samples(profile, &room);
	CLEANUP(mem_freep) bool *is_seen = mem_alloc(profile->node_count, sizeof(bool));
	place_list places = { 0 };
	for (size_t i = 0; i < samples->count; i++) {
		for (node_id node = samples->items[i].stack; node && !is_seen[node];
		     node = profile->nodes[node].parent) {
			struct frame frame = frames_get(profile->frames, profile->nodes[node].frame);
			is_seen[node] = true;
			if (frame.file && frame.line)
				VECTOR_PUSH(places, intmap_pair(frame.file, frame.line));
		}
	}
	mem_free(room.items);
	if (places.count)
		qsort(places.items, places.count, sizeof(*places.items), compare_places);
	return places;
}

/* The places are those of one file. */
static void write_file(struct xml *xml, struct source_files *sources, struct slice path, const uint64_t *places,
                       size_t count)
{
	const struct source_file *file = source_files_find(sources, path, (uint32_t)places[count - 1]);
	if (!file)
		return;
	CLEANUP(buffer_release) struct buffer shown = { 0 };
	home_hide(&shown, path);
	output_string(xml->out, "<file");
	embedded_put_attribute(xml->out, "path", buffer_string(&shown));
	output_string(xml->out, ">\n");
	for (size_t i = 0, line = 1; i < count; i++) {
		size_t weighted = (uint32_t)places[i];
		line = MAX_OF(line + SOURCE_CONTEXT_LINES, weighted) - SOURCE_CONTEXT_LINES;
		for (; line <= MIN_OF(weighted + SOURCE_CONTEXT_LINES, file->lines.count); line++) {
			struct slice text = source_files_line(sources, file, line);
			output_printf(xml->out, "<code n=\"%zu\">", line);
			xml_text(xml, (struct slice){ text.ptr, MIN_OF(text.len, (size_t)LINE_BYTES_MAX) });
			output_string(xml->out, text.len > LINE_BYTES_MAX ? "...</code>\n" : "</code>\n");
		}
	}
	output_string(xml->out, "</file>\n");
}

void embedded_source_write(struct xml *xml, const struct profile *profile, struct diag *diag)
{
	CLEANUP(source_files_release) struct source_files sources = { profile->traits.written_ns, .diag = diag };
	place_list places = weighted_places(profile);
	for (size_t first = 0, end = 0; first < places.count; first = end) {
		file_id file = places.items[first] >> 32;
		while (end < places.count && places.items[end] >> 32 == file)
			end++;
		write_file(xml, &sources, frames_file(profile->frames, file), places.items + first, end - first);
	}
	source_files_report(&sources);
	mem_free(places.items);
}
