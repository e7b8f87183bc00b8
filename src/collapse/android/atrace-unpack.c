#include "collapse/android/atrace-unpack.h"

#include "io/decode.h"

#define PREAMBLE_MAX 4096
#define ZLIB_HEADER_LEN 2

struct newline_source {
	struct input_source source;
	const char *damaged; /* what each newline has become */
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
	*repair = (struct newline_source){ { .read = newline_read, .free = newline_free }, damaged };
	input_push_decoder(in, &repair->source);
}

/* The second byte tells the level of compression. */
static bool is_zlib(struct slice start)
{
	return slice_eat(&start, "x") && start.len && slice_find_byte(slice_from("\x01\x5e\x9c\xda"), start.ptr[0]);
}

size_t atrace_preamble_len(struct slice head)
{
	for (struct slice rest = slice_take(head, MIN_OF(head.len, PREAMBLE_MAX)); slice_find_byte(rest, '\n');) {
		struct slice line = slice_trim_left(input_trim_line(slice_next_field(&rest, '\n')));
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
	if (!is_zlib(slice_skip(window, preamble.len)))
		return 0;
	uint64_t lines = 0;
	for (size_t i = 0; i < preamble.len; i++)
		lines += preamble.ptr[i] == '\n';
	input_consume(in, preamble.len, lines);
	if (slice_ends_with(preamble, "\r\n"))
		push_newline_repair(in, slice_ends_with(preamble, "\r\r\n") ? "\r\r\n" : "\r\n");
	return decode_push_zlib(in, "write the trace on the device with atrace -o, and fetch it with adb pull");
}
