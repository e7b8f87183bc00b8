#include "collapse/android/atrace-unpack.h"

#define ZLIB_CONST
#include <limits.h>
#include <zlib.h>

#define PREAMBLE_MAX 4096
#define ZLIB_HEADER_LEN 2

struct newline_source {
	struct input_source source;
	const char *damaged; /* what each newline has become */
};

struct zlib_source {
	struct input_source source;
	z_stream stream;
	bool finished;
};

static ssize_t newline_read(struct input_source *source, struct input *in, char *bytes, size_t size)
{
	const char *damaged = ((struct newline_source *)source)->damaged;
	size_t damaged_len = strlen(damaged), count = 0;
	if (input_fill(in->inner, damaged_len) < 0)
		return -1;
	struct slice window = input_window(in->inner), rest = window;
	size_t least = in->inner->at_end ? 1 : damaged_len;
	while (count < size && rest.len >= least) {
		if (rest.ptr[0] == '\r' && slice_starts_with(rest, damaged))
			rest = slice_skip(rest, damaged_len - 1);
		bytes[count++] = rest.ptr[0];
		rest = slice_skip(rest, 1);
	}
	input_consume(in->inner, window.len - rest.len, 0);
	return (ssize_t)count;
}

static void newline_free(struct input_source *source)
{
	mem_free(source);
}

static void push_newline_repair(struct input *in, const char *damaged)
{
	struct newline_source *repair = mem_alloc(1, sizeof(*repair));
	*repair = (struct newline_source){ { newline_read, newline_free }, damaged };
	input_push_decoder(in, &repair->source);
}

/* Whatever follows the stream is left unread: atrace may write stray bytes there. */
static ssize_t zlib_read(struct input_source *source, struct input *in, char *bytes, size_t size)
{
	struct zlib_source *zlib = (struct zlib_source *)source;
	z_stream *stream = &zlib->stream;
	stream->next_out = (Bytef *)bytes;
	stream->avail_out = (uInt)MIN_OF(size, UINT_MAX);
	while (!zlib->finished && (char *)stream->next_out == bytes) {
		if (input_fill(in->inner, 1) < 0)
			return -1;
		struct slice window = input_window(in->inner);
		stream->next_in = (const Bytef *)window.ptr;
		stream->avail_in = (uInt)MIN_OF(window.len, UINT_MAX);
		int status = inflate(stream, Z_NO_FLUSH);
		input_consume(in->inner, (size_t)((const char *)stream->next_in - window.ptr), 0);
		zlib->finished = status != Z_OK;
		if (status == Z_BUF_ERROR)
			return input_damaged(in, "the compressed trace is cut off");
		if (status != Z_OK && status != Z_STREAM_END)
			return diag_error(in->diag,
			                  "%s: the compressed trace is corrupt (%s); write it on the device with "
			                  "atrace -o, and fetch it with adb pull",
			                  in->name, stream->msg ? stream->msg : zError(status));
	}
	return (char *)stream->next_out - bytes;
}

static void zlib_free(struct input_source *source)
{
	inflateEnd(&((struct zlib_source *)source)->stream);
	mem_free(source);
}

static int push_zlib(struct input *in)
{
	struct zlib_source *zlib = mem_alloc(1, sizeof(*zlib));
	zlib->source = (struct input_source){ zlib_read, zlib_free };
	int status = inflateInit(&zlib->stream);
	if (status != Z_OK) {
		mem_free(zlib);
		return input_error(in, "cannot unpack the trace: %s", zError(status));
	}
	input_push_decoder(in, &zlib->source);
	return 0;
}

/* The second byte tells the level of compression. */
static bool is_zlib(struct slice start)
{
	return slice_eat(&start, "x") && start.len && slice_find_byte(slice_from("\x01\x5e\x9c\xda"), start.ptr[0]);
}

size_t atrace_preamble_len(struct slice head)
{
	for (struct slice rest = slice_take(head, MIN_OF(head.len, PREAMBLE_MAX)); slice_find_byte(rest, '\n');) {
		struct slice line = slice_trim(slice_next_field(&rest, '\n'));
		if (slice_is(line, "TRACE:"))
			return (size_t)(rest.ptr - head.ptr);
		if (slice_starts_with(line, "# tracer:"))
			break;
	}
	return 0;
}

int atrace_unpack(struct input *in)
{
	if (input_fill(in, PREAMBLE_MAX + ZLIB_HEADER_LEN) < 0)
		return -1;
	struct slice window = input_window(in), preamble = slice_take(window, atrace_preamble_len(window));
	uint64_t lines = 0;
	for (size_t i = 0; i < preamble.len; i++)
		lines += preamble.ptr[i] == '\n';
	input_consume(in, preamble.len, lines);
	if (!is_zlib(input_window(in)))
		return 0;
	if (slice_ends_with(preamble, "\r\n"))
		push_newline_repair(in, slice_ends_with(preamble, "\r\r\n") ? "\r\r\n" : "\r\n");
	return push_zlib(in);
}
