#include "collapse/perf/block-notes.h"

enum block_shape block_find(struct slice text, struct scanned_lines *lines)
{
	lines->count = lines->start[0] = 0;
	if (text.len && text.ptr[0] != '\t')
		return BLOCK_OTHER;
	if (unlikely(!scan_tabbed_lines(text, lines)))
		return BLOCK_UNFINISHED;
	bool has_empty_line = slice_starts_with(slice_trim_left(slice_skip(text, lines->start[lines->count])), "\n");
	return has_empty_line ? BLOCK_FOUND : BLOCK_OTHER;
}

FLATTEN void block_note_take(struct block_note *note, const char *block, const struct scanned_lines *lines,
                             struct slice earlier, const struct line_memo *memo)
{
	const uint32_t *start = lines->start;
	size_t fresh = lines->count, len = start[fresh];
	size_t differing = len - scan_common_suffix((struct slice){ block, len }, earlier);
	/* The newline above a line must be shared too, or the line might be the end of a longer one. */
	while (start[fresh - 1] > differing)
		fresh--;
	*note = (struct block_note){ .len = (uint32_t)len,
		                     .line_count = (uint32_t)lines->count,
		                     .fresh = (uint32_t)fresh };
	for (size_t i = fresh; i--;) {
		struct line_key key = line_key_of(slice_between(block + start[i], block + start[i + 1] - 1));
		note->lines[i] = (struct noted_line){ key.hash, key.check, start[i] };
		if (memo)
			line_memo_fetch(memo, key.hash);
	}
}

/* A wrong guess costs only time. */
static unsigned guess_lane(struct slice header)
{
	size_t at = 1;
	while (at < header.len && !(is_digit(header.ptr[at]) && header.ptr[at - 1] == ' '))
		at++;
	while (at < header.len && header.ptr[at] != ' ')
		at++;
	return header.len ? (unsigned char)header.ptr[at - 1] % BLOCK_LANES : 0;
}

void block_notes_take(struct slice chunk, struct buffer *notes)
{
	struct scanned_lines lines;
	struct slice latest[BLOCK_LANES];
	for (size_t i = 0; i < BLOCK_LANES; i++)
		latest[i] = slice_take(chunk, 0);

	for (struct slice rest = chunk; rest.len;) {
		struct slice header = slice_next_field(&rest, '\n');
		enum block_shape shape = block_find(rest, &lines);
		if (shape == BLOCK_UNFINISHED || notes->len + block_note_size(lines.count) > notes->capacity)
			return;
		struct slice block = slice_take(rest, lines.start[lines.count]);
		rest = slice_skip(rest, block.len);
		if (shape != BLOCK_FOUND)
			continue;
		slice_eat(&rest, "\n");

		struct block_note *note = (struct block_note *)(void *)(notes->data + notes->len);
		unsigned lane = guess_lane(header);
		block_note_take(note, block.ptr, &lines, latest[lane], NULL);
		note->start = (uint32_t)(block.ptr - chunk.ptr);
		note->earlier_start = (uint32_t)(latest[lane].ptr - chunk.ptr);
		note->lane = lane;
		latest[lane] = block;
		notes->len += block_note_size(note->fresh);
	}
}
