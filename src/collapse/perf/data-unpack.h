/* The records of `perf record -z`. The bodies of all compressed records form one zstd stream, so a record may start in
 * one and end in the next. */
#ifndef FG_COLLAPSE_PERF_DATA_UNPACK_H
#define FG_COLLAPSE_PERF_DATA_UNPACK_H

#include "base/buffer.h"

/* It starts zeroed. */
struct data_unpacker {
	struct ZSTD_DCtx_s *stream;
	struct buffer unpacked;
	size_t position;
	bool may_hold_more;
	const char *failure;
};

/* Whether this build has libzstd. */
extern const bool data_unpacker_is_available;

void data_unpacker_release(struct data_unpacker *unpacker);

/* The next whole record, until the next call, taking from `packed` as needed. Returns 1 for a record, 0 when more input
 * is needed, or -1 with the cause in `failure`. */
int data_unpacker_next(struct data_unpacker *unpacker, struct slice *packed, struct slice *record);

static inline bool data_unpacker_is_within_record(const struct data_unpacker *unpacker)
{
	return unpacker->position < unpacker->unpacked.len;
}

#endif
