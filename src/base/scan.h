/* Byte scans for the readers' inner loops: AVX2 where the processor has it, else a word at a time. */
#ifndef FG_BASE_SCAN_H
#define FG_BASE_SCAN_H

#include "base/slice.h"

/* How many bytes at the start, or at the end, of the two are equal. */
size_t scan_common_prefix(struct slice a, struct slice b);
size_t scan_common_suffix(struct slice a, struct slice b);

/* The offset of the first newline that is not followed by a tab, or `text.len` if there is none. What follows the last
 * byte is unknown, so a newline there does not count. */
size_t scan_tabbed_lines(struct slice text);

/* The same without vector instructions, for other processors and for tests. */
size_t scan_common_prefix_portable(struct slice a, struct slice b);
size_t scan_common_suffix_portable(struct slice a, struct slice b);
size_t scan_tabbed_lines_portable(struct slice text);

#endif
