#include "collapse/banner.h"

#include "base/utf8.h"

#include "collapse/format.h"

/* Returns the number of lines removed, or -1. */
static int skip_lines(struct slice *text, banner_end *starts_document)
{
	struct slice rest = *text;
	bool has_banner = false;
	for (int lines = 0; lines < PROBE_HEADER_LINES_MAX && rest.len; lines++) {
		slice_eat(&rest, UTF8_BOM); /* the byte order mark of a file that was printed below the banner */
		rest = slice_trim_left(rest);
		struct slice document = rest, line = slice_trim_right(slice_next_field(&rest, '\n'));
		if (starts_document(document) && !(has_banner && probe_is_folded(line))) {
			*text = document;
			return lines;
		}
		has_banner |= line.len > 0;
	}
	return -1;
}

bool banner_skip(struct slice *text, banner_end *starts_document)
{
	return skip_lines(text, starts_document) >= 0;
}

int banner_consume(struct input *in, banner_end *starts_document)
{
	if (input_fill(in, PROBE_SIZE_MAX) < 0)
		return -1;
	struct slice window = input_window(in), document = window;
	int lines = skip_lines(&document, starts_document);
	if (lines >= 0)
		input_consume(in, window.len - document.len, (uint64_t)lines);
	return 0;
}
