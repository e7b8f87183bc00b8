/* The header of a perf.data file, and the sections around the data that it points to. */
#ifndef FG_COLLAPSE_PERF_DATA_HEADER_H
#define FG_COLLAPSE_PERF_DATA_HEADER_H

#include "io/input.h"
#include "perf/decoder.h"

#define DATA_END_UNKNOWN UINT64_MAX

/* Where the records are. */
struct data_extent {
	uint64_t begin, end;
	bool is_unfinished; /* perf was killed before it could write the sizes */
	bool lacks_features;
};

/* Tell the decoder what the header at the start of the input says. Nothing is taken from the input. Returns -1 after
 * reporting. */
int data_header_read(struct input *in, struct decoder *decoder, struct data_extent *extent);

#endif
