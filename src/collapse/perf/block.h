/* The fast path for a sample as perf prints it: frame lines that start with a tab, then an empty line.
 *
 * A thread's next sample mostly has the same callers as its last, and the callers come last in the text. So the block
 * of lines is compared with the earlier one from its end, and only the lines that differ are looked at. */
#ifndef FG_COLLAPSE_PERF_BLOCK_H
#define FG_COLLAPSE_PERF_BLOCK_H

#include "collapse/perf/memo.h"
#include "machine/fold.h"

struct block_reader;

struct block_reader *block_reader_new(struct line_memo *memo, struct sink *sink);
void block_reader_free(struct block_reader *reader);

/* Call before each input. Other threads may then read ahead in it. */
void block_reader_begin(struct block_reader *reader, struct input *in);

/* Just after a header line: take the frame lines, but not the empty line, and complete `*sample`. `thread` is any
 * number that tends to differ between threads. Returns 1, or 0 with nothing taken if the lines have another shape, or
 * -1 after reporting. Either way, earlier slices of the input are no longer valid. */
int block_reader_read(struct block_reader *reader, struct input *in, unsigned thread, struct perf_sample *sample);

#endif
