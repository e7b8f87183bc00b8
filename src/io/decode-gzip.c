/* gzip and bare zlib streams, by zlib. */
#define ZLIB_CONST
#include <limits.h>
#include <zlib.h>

#include "io/decode-private.h"

/* Added to the window size, it makes zlib expect a gzip header. */
#define GZIP_WRAPPER 16

struct gzip_source {
	struct input_source source;
	z_stream stream;
	bool member_ended, finished;
	const char *advice; /* for a corrupt bare stream; NULL for gzip */
};

bool decode_is_gzip(struct slice start)
{
	return slice_starts_with(start, "\x1f\x8b");
}

static const char *name_of(const struct gzip_source *gzip)
{
	return gzip->advice ? "zlib" : "gzip";
}

/* Inflate what is buffered, which may give nothing. Returns the number of bytes stored, or -1 after reporting. */
static ssize_t inflate_some(struct gzip_source *gzip, struct input *packed, char *bytes, size_t size)
{
	if (input_fill(packed, 1) < 0)
		return -1;
	struct slice window = input_window(packed);
	z_stream *stream = &gzip->stream;
	stream->next_in = (const Bytef *)window.ptr;
	stream->avail_in = (uInt)MIN_OF(window.len, UINT_MAX);
	stream->next_out = (Bytef *)bytes;
	stream->avail_out = (uInt)MIN_OF(size, UINT_MAX);
	int status = inflate(stream, Z_NO_FLUSH);
	input_consume(packed, (size_t)((const char *)stream->next_in - window.ptr), 0);

	if (status == Z_BUF_ERROR) { /* it needs more input, and there is none */
		gzip->finished = true;
		return decode_report_cut(packed, name_of(gzip));
	}
	if (status != Z_OK && status != Z_STREAM_END)
		return decode_report_corrupt(packed, name_of(gzip), stream->msg ? stream->msg : zError(status),
		                             gzip->advice);
	gzip->member_ended = status == Z_STREAM_END;
	gzip->finished = gzip->member_ended && gzip->advice;
	return (char *)stream->next_out - bytes;
}

static ssize_t gzip_read(struct input_source *source, struct input *in, char *bytes, size_t size)
{
	struct gzip_source *gzip = (struct gzip_source *)source;
	ssize_t count = 0;
	while (count == 0 && !gzip->finished) {
		if (gzip->member_ended) {
			int found = decode_next_member(in->inner, "gzip", decode_is_gzip);
			if (found <= 0)
				return found;
			inflateReset(&gzip->stream);
		}
		count = inflate_some(gzip, in->inner, bytes, size);
	}
	return count;
}

static void gzip_free(struct input_source *source)
{
	struct gzip_source *gzip = (struct gzip_source *)source;
	inflateEnd(&gzip->stream);
	mem_free(gzip);
}

static int push(struct input *in, int window_bits, const char *advice)
{
	struct gzip_source *gzip = mem_alloc(1, sizeof(*gzip));
	*gzip = (struct gzip_source){ .source = { .read = gzip_read, .free = gzip_free }, .advice = advice };
	int status = inflateInit2(&gzip->stream, window_bits);
	if (status != Z_OK) {
		mem_free(gzip);
		return input_error(in, "cannot unpack the data: %s", zError(status));
	}
	input_push_decoder(in, &gzip->source);
	return 0;
}

int decode_push_gzip(struct input *in)
{
	return push(in, MAX_WBITS + GZIP_WRAPPER, NULL);
}

int decode_push_zlib(struct input *in, const char *advice)
{
	return push(in, MAX_WBITS, advice);
}
