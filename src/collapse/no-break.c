#include "collapse/no-break.h"

#include <inttypes.h>

#define NO_BREAK_SPACE "\xc2\xa0"

static size_t count_of(struct slice text, const char *needle)
{
	size_t count = 0;
	for (const char *at; (at = slice_find(text, needle)); count++)
		text = slice_between(at + 1, slice_end(text));
	return count;
}

/* Folded text, JSON and XML may have no blanks but those in their names. */
static bool has_lost_blanks(struct slice line)
{
	size_t count = count_of(line, NO_BREAK_SPACE);
	if (!count || probe_is_folded(line))
		return false;
	struct slice words = slice_trim_left(line);
	return slice_starts_with(words, NO_BREAK_SPACE) ||
	       (!slice_find_byte(slice_from("{[<"), words.ptr[0]) && count > MAX_OF(count_of(words, " "), 1));
}

void no_break_warn(struct input *in, struct probe probe)
{
	if (!slice_contains(probe.head, NO_BREAK_SPACE))
		return;
	struct slice line;
	for (uint64_t number = 1; probe_next_line(&probe, &line); number++) {
		if (!has_lost_blanks(line))
			continue;
		diag_warn(in->diag,
		          "%s:%" PRIu64
		          ": no-break spaces, as in text that was copied from a web page, do not count as "
		          "blanks; replace them with sed 's/\\xc2\\xa0/ /g'",
		          in->name, number);
		return;
	}
}
