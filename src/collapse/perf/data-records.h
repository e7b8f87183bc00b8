/* The walk over the records of a perf.data file: the kernel's, and those that perf adds. */
#ifndef FG_COLLAPSE_PERF_DATA_RECORDS_H
#define FG_COLLAPSE_PERF_DATA_RECORDS_H

#include "collapse/perf/data-header.h"

/* Pass them to the decoder, which may still hold some afterwards. Damage ends the walk with a warning, so that what
 * came before it stands. Returns -1 after reporting. */
int data_records_read(struct input *in, const struct data_extent *extent, struct decoder *decoder);

#endif
