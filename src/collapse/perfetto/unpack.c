#include "collapse/perfetto/unpack.h"

#define ZLIB_CONST
#include <zlib.h>
#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

#define STEP ((size_t)64 << 10)
#define TOO_LARGE "they hold more than the limit of 64 MiB"
#define CUT_OFF "the stream is cut off"

static const char *unpack_zlib(struct slice packed, struct buffer *packets, size_t room)
{
	z_stream stream = { .next_in = (const Bytef *)packed.ptr, .avail_in = (uInt)packed.len };
	int status = inflateInit(&stream);
	while (status == Z_OK && packets->len <= room) {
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

static const char *unpack_frames(ZSTD_DStream *stream, ZSTD_inBuffer from, struct buffer *packets, size_t room)
{
	while (packets->len <= room) {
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

static const char *unpack_zstd(struct slice packed, struct buffer *packets, size_t room)
{
	ZSTD_DStream *stream = ZSTD_createDStream();
	if (!stream)
		return "out of memory";
	const char *cause =
		unpack_frames(stream, (ZSTD_inBuffer){ .src = packed.ptr, .size = packed.len }, packets, room);
	ZSTD_freeDStream(stream);
	return cause;
}

#else

static const char *unpack_zstd(struct slice packed, struct buffer *packets, size_t room)
{
	(void)packed;
	(void)packets;
	(void)room;
	return "this build has no libzstd; unpack them first: traceconv decompress_packets FILE OUTPUT";
}

#endif

const char *perfetto_unpack(struct protobuf_field packed, struct buffer *packets, size_t *room)
{
	packets->len = 0;
	const char *cause =
		(packed.number == PERFETTO_PACKET_ZLIB ? unpack_zlib : unpack_zstd)(packed.bytes, packets, *room);
	if (packets->len > *room)
		return TOO_LARGE;
	*room -= packets->len;
	return cause;
}
