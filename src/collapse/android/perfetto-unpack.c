/* Compressed runs of packets. Perfetto keeps each below a megabyte, so they are unpacked whole. */
#define ZLIB_CONST
#include <zlib.h>
#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

#include "collapse/android/perfetto.h"

#define STEP ((size_t)64 << 10)
#define UNPACKED_MAX ((size_t)64 << 20)
#define TOO_LARGE "they hold more than 64 MiB"
#define CUT_OFF "the stream is cut off"

const char *perfetto_unpack_zlib(struct slice packed, struct buffer *packets)
{
	z_stream stream = { .next_in = (const Bytef *)packed.ptr, .avail_in = (uInt)packed.len };
	int status = inflateInit(&stream);
	packets->len = 0;
	while (status == Z_OK && packets->len <= UNPACKED_MAX) {
		stream.next_out = (Bytef *)buffer_reserve(packets, STEP);
		stream.avail_out = STEP;
		status = inflate(&stream, Z_NO_FLUSH);
		packets->len += STEP - stream.avail_out;
	}
	inflateEnd(&stream);
	if (status == Z_STREAM_END)
		return NULL;
	if (status == Z_OK)
		return TOO_LARGE;
	return status == Z_BUF_ERROR ? CUT_OFF : zError(status);
}

#ifdef HAVE_ZSTD

static const char *unpack_frames(ZSTD_DStream *stream, ZSTD_inBuffer from, struct buffer *packets)
{
	while (packets->len <= UNPACKED_MAX) {
		ZSTD_outBuffer to = { .dst = buffer_reserve(packets, STEP), .size = STEP };
		size_t status = ZSTD_decompressStream(stream, &to, &from);
		if (ZSTD_isError(status))
			return ZSTD_getErrorName(status);
		packets->len += to.pos;
		if (from.pos == from.size && (!status || to.pos < STEP))
			return status ? CUT_OFF : NULL;
	}
	return TOO_LARGE;
}

const char *perfetto_unpack_zstd(struct slice packed, struct buffer *packets)
{
	ZSTD_DStream *stream = ZSTD_createDStream();
	if (!stream)
		return "out of memory";
	packets->len = 0;
	const char *cause = unpack_frames(stream, (ZSTD_inBuffer){ .src = packed.ptr, .size = packed.len }, packets);
	ZSTD_freeDStream(stream);
	return cause;
}

#else

const char *perfetto_unpack_zstd(struct slice packed, struct buffer *packets)
{
	(void)packed;
	(void)packets;
	return "this build has no libzstd; unpack them first: traceconv decompress_packets FILE OUTPUT";
}

#endif
