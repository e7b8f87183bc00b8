#include "collapse/banner.h"

#include "collapse/prompt.h"

bool banner_skip(struct slice *text, banner_end *starts_document)
{
	struct slice rest = *text;
	bool has_banner = false;
	for (int lines = 0; lines < PROBE_HEADER_LINES_MAX && rest.len; lines++) {
		struct slice line = slice_trim_left(input_trim_line(slice_next_field(&rest, '\n')));
		struct slice document = slice_between(line.ptr, slice_end(*text));
		if (starts_document(document) && !(has_banner && probe_is_folded(line))) {
			*text = document;
			return true;
		}
		has_banner |= line.len > 0;
	}
	return false;
}

int banner_consume(struct input *in, banner_end *starts_document)
{
	if (input_fill(in, PROBE_SIZE_MAX) < 0)
		return -1;
	struct slice window = input_window(in), document = window;
	if (!banner_skip(&document, starts_document))
		return 0;
	struct probe banner = { slice_between(window.ptr, document.ptr), false };
	for (struct slice line; probe_next_line(&banner, &line);) {
		input_consume(in, 0, 1);
		if (line.len && !prompt_matches(line) &&
		    input_malformed(in, "expected the start of the document, found '%s'", DIAG_EXCERPT(line)) < 0)
			return -1;
	}
	input_consume(in, window.len - document.len, 0);
	return 0;
}
