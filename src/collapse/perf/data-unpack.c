#include "collapse/perf/data-unpack.h"

#include "perf/abi.h"

static int fail(struct data_unpacker *unpacker, const char *cause)
{
	unpacker->failure = cause;
	return -1;
}

#ifdef HAVE_ZSTD

#include <zstd.h>

#define STEP_SIZE ((size_t)128 << 10)

const bool data_unpacker_is_available = true;

static void free_stream(struct data_unpacker *unpacker)
{
	ZSTD_freeDStream(unpacker->stream);
}

static int unpack_some(struct data_unpacker *unpacker, struct slice *packed)
{
	if (!unpacker->stream)
		unpacker->stream = ZSTD_createDStream();
	if (!unpacker->stream)
		return fail(unpacker, "out of memory");
	ZSTD_inBuffer from = { .src = packed->ptr, .size = packed->len };
	ZSTD_outBuffer to = { .dst = buffer_reserve(&unpacker->unpacked, STEP_SIZE), .size = STEP_SIZE };
	size_t status = ZSTD_decompressStream(unpacker->stream, &to, &from);
	if (ZSTD_isError(status))
		return fail(unpacker, ZSTD_getErrorName(status));
	*packed = slice_skip(*packed, from.pos);
	unpacker->unpacked.len += to.pos;
	unpacker->may_hold_more = to.pos == to.size;
	return 0;
}

#else

const bool data_unpacker_is_available = false;

static void free_stream(struct data_unpacker *unpacker)
{
	(void)unpacker;
}

static int unpack_some(struct data_unpacker *unpacker, struct slice *packed)
{
	(void)packed;
	return fail(unpacker, "this build has no libzstd");
}

#endif

void data_unpacker_release(struct data_unpacker *unpacker)
{
	free_stream(unpacker);
	buffer_release(&unpacker->unpacked);
}

int data_unpacker_next(struct data_unpacker *unpacker, struct slice *packed, struct slice *record)
{
	for (;;) {
		struct slice rest = slice_skip(buffer_slice(&unpacker->unpacked), unpacker->position);
		struct record_header header = { .size = sizeof(header) };
		if (rest.len >= sizeof(header))
			memcpy(&header, rest.ptr, sizeof(header));
		if (header.size < sizeof(header))
			return fail(unpacker, "a record is smaller than its header");
		if (header.size <= rest.len) {
			*record = slice_take(rest, header.size);
			unpacker->position += header.size;
			return 1;
		}
		if (!packed->len && !unpacker->may_hold_more)
			return 0;

		if (unpacker->position)
			memmove(unpacker->unpacked.data, rest.ptr, rest.len);
		unpacker->unpacked.len = rest.len;
		unpacker->position = 0;
		if (unpack_some(unpacker, packed) < 0)
			return -1;
	}
}
