/* Compressed runs of packets. Perfetto keeps each below a megabyte, so they are unpacked whole. */
#ifndef FG_COLLAPSE_PERFETTO_UNPACK_H
#define FG_COLLAPSE_PERFETTO_UNPACK_H

#include "collapse/perfetto/state.h"

/* Replace `packets` with what the field holds, and take its size from `*room`. Returns NULL, or the
 * cause of the failure. */
#define PERFETTO_UNPACKED_MAX ((size_t)64 << 20)
const char *perfetto_unpack(struct protobuf_field packed, struct buffer *packets, size_t *room);

#endif
