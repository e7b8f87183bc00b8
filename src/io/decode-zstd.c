/* Zstandard, by libzstd where the build has it. */
#include "io/decode-private.h"

/* A frame, or a skippable frame such as pzstd writes first. */
bool decode_is_zstd(struct slice start)
{
	return slice_starts_with(start, "\x28\xb5\x2f\xfd") ||
	       (start.len && (start.ptr[0] & 0xf0) == 0x50 && slice_starts_with(slice_skip(start, 1), "\x2a\x4d\x18"));
}

#ifdef HAVE_ZSTD

#include <zstd.h>
#include <zstd_errors.h>

struct zstd_source {
	struct input_source source;
	ZSTD_DStream *stream;
	bool frame_ended, finished;
};

static int report_failure(struct input *packed, size_t status)
{
	/* libzstd allocates outside our memory limit, so its own limit of 128 MiB stays. */
	if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
		return input_error(packed,
		                   "the zstd window is too large; unpack it first: zstd -dc --long=31 FILE | %s",
		                   packed->diag->tool);
	if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
		return input_error(packed, "cannot unpack zstd data: out of memory");
	return decode_report_corrupt(packed, "zstd", ZSTD_getErrorName(status), NULL);
}

/* Decompress what is buffered, which may give nothing. Returns the number of bytes stored, or -1 after reporting. */
static ssize_t decompress_some(struct zstd_source *zstd, struct input *packed, ZSTD_outBuffer to)
{
	if (input_fill(packed, 1) < 0)
		return -1;
	struct slice window = input_window(packed);
	ZSTD_inBuffer from = { .src = window.ptr, .size = window.len };
	size_t status = ZSTD_decompressStream(zstd->stream, &to, &from);
	input_consume(packed, from.pos, 0);

	if (ZSTD_isError(status))
		return report_failure(packed, status);
	zstd->frame_ended = status == 0;
	if (!zstd->frame_ended && !window.len && !to.pos) {
		zstd->finished = true;
		return decode_report_cut(packed, "zstd");
	}
	return (ssize_t)to.pos;
}

static ssize_t zstd_read(struct input_source *source, struct input *in, char *bytes, size_t size)
{
	struct zstd_source *zstd = (struct zstd_source *)source;
	ssize_t count = 0;
	while (count == 0 && !zstd->finished) {
		if (zstd->frame_ended) {
			int found = decode_next_member(in->inner, "zstd", decode_is_zstd);
			if (found <= 0)
				return found;
		}
		count = decompress_some(zstd, in->inner, (ZSTD_outBuffer){ .dst = bytes, .size = size });
	}
	return count;
}

static void zstd_free(struct input_source *source)
{
	struct zstd_source *zstd = (struct zstd_source *)source;
	ZSTD_freeDStream(zstd->stream);
	mem_free(zstd);
}

int decode_push_zstd(struct input *in)
{
	ZSTD_DStream *stream = ZSTD_createDStream();
	if (!stream)
		return input_error(in, "cannot unpack zstd data: out of memory");
	struct zstd_source *zstd = mem_alloc(1, sizeof(*zstd));
	*zstd = (struct zstd_source){ .source = { .read = zstd_read, .free = zstd_free }, .stream = stream };
	input_push_decoder(in, &zstd->source);
	return 0;
}

#else

int decode_push_zstd(struct input *in)
{
	return input_error(
		in, "this is packed with zstd, and this build has no libzstd; unpack it first: zstd -dc FILE | %s",
		in->diag->tool);
}

#endif
