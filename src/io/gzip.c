#include "io/gzip.h"

#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>

#define WINDOW_BITS (MAX_WBITS + 16) /* the 16 asks for gzip's header */
#define MEMORY_LEVEL 8
#define STEP_SIZE (64 << 10)

struct gzip {
	z_stream stream;
	struct buffer ready;
};

struct gzip *gzip_new(void)
{
	struct gzip *gzip = mem_alloc(1, sizeof(*gzip));
	if (deflateInit2(&gzip->stream, Z_BEST_SPEED, Z_DEFLATED, WINDOW_BITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) !=
	    Z_OK)
		mem_exit_exhausted();
	return gzip;
}

void gzip_free(struct gzip *gzip)
{
	if (!gzip)
		return;
	deflateEnd(&gzip->stream);
	buffer_release(&gzip->ready);
	mem_free(gzip);
}

struct slice gzip_compress(struct gzip *gzip, struct slice bytes, bool are_last)
{
	z_stream *stream = &gzip->stream;
	gzip->ready.len = 0;
	do {
		uInt offered = (uInt)MIN_OF(bytes.len, (size_t)UINT_MAX);
		stream->next_in = (const Bytef *)bytes.ptr;
		stream->avail_in = offered;
		stream->next_out = (Bytef *)buffer_reserve(&gzip->ready, STEP_SIZE);
		stream->avail_out = STEP_SIZE;
		deflate(stream, are_last && offered == bytes.len ? Z_FINISH : Z_NO_FLUSH);
		bytes = slice_skip(bytes, offered - stream->avail_in);
		gzip->ready.len += STEP_SIZE - stream->avail_out;
	} while (bytes.len || !stream->avail_out);
	return buffer_slice(&gzip->ready);
}
