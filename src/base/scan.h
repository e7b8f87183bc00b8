/* Byte scans for the readers' inner loops: AVX2 where the processor has it, else a word at a time. */
#ifndef FG_BASE_SCAN_H
#define FG_BASE_SCAN_H

#include "base/slice.h"

/* How many bytes at the start, or at the end, of the two are equal. */
size_t scan_common_prefix(struct slice a, struct slice b);
size_t scan_common_suffix(struct slice a, struct slice b);

#define SCAN_LINES_MAX 4096

struct scanned_lines {
	size_t count;
	uint32_t start[SCAN_LINES_MAX + 1]; /* offsets; one more than `count`, for the end of the last line */
};

/* Find the lines of `text` through the first whose newline is followed by something other than a tab. Returns false if
 * there is no such line, or it is not among the first SCAN_LINES_MAX. `text` must be shorter than 4 GiB. */
bool scan_tabbed_lines(struct slice text, struct scanned_lines *lines);

/* The same without vector instructions, for other processors and for tests. */
size_t scan_common_prefix_portable(struct slice a, struct slice b);
size_t scan_common_suffix_portable(struct slice a, struct slice b);
bool scan_tabbed_lines_portable(struct slice text, struct scanned_lines *lines);

#endif
