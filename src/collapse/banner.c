#include "collapse/banner.h"

#include "collapse/format.h"

#define BANNER_LINES_MAX 200

/* Returns the number of lines removed, or -1. */
static int skip_lines(struct slice *text, banner_end *starts_document)
{
	struct slice rest = *text;
	for (int lines = 0; lines < BANNER_LINES_MAX && rest.len; lines++) {
		slice_eat(&rest, "\xef\xbb\xbf"); /* the byte order mark of a file that was printed below the banner */
		rest = slice_trim_left(rest);
		if (starts_document(rest)) {
			*text = rest;
			return lines;
		}
		slice_next_field(&rest, '\n');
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
