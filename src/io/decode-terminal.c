/* What terminals add to text: colour sequences, and carriage returns in place of newlines. Both are undone in the
 * reader's own buffer, so that text without them costs one search and no copy. */
#include "io/decode.h"

#define ESCAPE '\033'
#define HEAD_SIZE ((size_t)64 << 10)
#define COLOUR_PARAMETERS_MAX 64
/* Enough to see any sequence that is removed. */
#define SEQUENCE_MAX (COLOUR_PARAMETERS_MAX + sizeof("\033[m\033[K"))

struct colour_source {
	struct input_source source;
	char held[SEQUENCE_MAX]; /* from an escape that was too near the end of a read to be judged */
	size_t held_len;
};

struct return_source {
	struct input_source source;
	bool follows_return;
};

static void free_source(struct input_source *source)
{
	mem_free(source);
}

static bool is_parameter_byte(char c)
{
	return is_digit(c) || c == ';' || c == ':';
}

/* Remove a colour sequence from the start of `text`, and say whether there was one. */
static bool eat_colour(struct slice *text)
{
	/* readline's marks around a prompt, and tput's reset */
	if (slice_eat(text, "\033[?2004h") || slice_eat(text, "\033[?2004l\r") || slice_eat(text, "\033[?2004l") ||
	    slice_eat(text, "\033(B\033[m"))
		return true;
	struct slice rest = *text;
	if (!slice_eat(&rest, "\033["))
		return false;
	for (size_t i = 0; i < COLOUR_PARAMETERS_MAX && rest.len && is_parameter_byte(rest.ptr[0]); i++)
		rest = slice_skip(rest, 1);
	if (!slice_eat(&rest, "m"))
		return false;
	slice_eat(&rest, "\033[K"); /* from grep */
	*text = rest;
	return true;
}

bool decode_has_colour(struct slice text)
{
	for (const char *escape; (escape = slice_find_byte(text, ESCAPE));) {
		text = slice_between(escape, slice_end(text));
		if (eat_colour(&text))
			return true;
		text = slice_skip(text, 1);
	}
	return false;
}

/* Returns the number of bytes that are left. */
static size_t strip_in_place(struct colour_source *colour, char *bytes, size_t len, bool is_last)
{
	struct slice rest = { bytes, len };
	size_t kept = 0;
	colour->held_len = 0;
	while (rest.len) {
		if (rest.ptr[0] == ESCAPE && rest.len < SEQUENCE_MAX && !is_last) {
			memcpy(colour->held, rest.ptr, rest.len);
			colour->held_len = rest.len;
			break;
		}
		if (eat_colour(&rest))
			continue;
		const char *escape = slice_find_byte(slice_skip(rest, 1), ESCAPE);
		size_t plain_len = escape ? (size_t)(escape - rest.ptr) : rest.len;
		if (rest.ptr != bytes + kept)
			memmove(bytes + kept, rest.ptr, plain_len);
		kept += plain_len;
		rest = slice_skip(rest, plain_len);
	}
	return kept;
}

static ssize_t colour_read(struct input_source *source, struct input *in, char *bytes, size_t size)
{
	struct colour_source *colour = (struct colour_source *)source;
	for (;;) {
		size_t held_len = colour->held_len;
		memcpy(bytes, colour->held, held_len);
		ssize_t count = input_take(in->inner, bytes + held_len, size - held_len);
		if (count < 0)
			return -1;
		size_t kept = strip_in_place(colour, bytes, held_len + (size_t)count, count == 0);
		if (kept || count == 0)
			return (ssize_t)kept;
	}
}

static struct chunk *colour_next_chunk(struct input_source *source, struct input *in)
{
	struct colour_source *colour = (struct colour_source *)source;
	struct chunk *chunk = colour->held_len ? NULL : input_take_chunk(in->inner);
	if (chunk && chunk->has_escapes) {
		size_t len = chunk_text(chunk).len;
		chunk->bytes.len -= len - strip_in_place(colour, chunk->bytes.data + CHUNK_HEADROOM, len, false);
		chunk->notes.len = 0;
	}
	return chunk;
}

void decode_strip_colour(struct input *in)
{
	struct colour_source *colour = mem_alloc(1, sizeof(*colour));
	colour->source = (struct input_source){ colour_read, free_source, colour_next_chunk };
	input_push_decoder(in, &colour->source);
}

static ssize_t return_read(struct input_source *source, struct input *in, char *bytes, size_t size)
{
	struct return_source *returns = (struct return_source *)source;
	ssize_t count, kept = 0;
	do {
		count = input_take(in->inner, bytes, size);
		for (ssize_t i = 0; i < count; i++) {
			char c = bytes[i];
			if (c != '\n' || !returns->follows_return)
				bytes[kept++] = (char)(c == '\r' ? '\n' : c);
			returns->follows_return = c == '\r';
		}
	} while (count > 0 && !kept);
	return count < 0 ? -1 : kept;
}

int decode_lone_returns(struct input *in)
{
	if (input_fill(in, HEAD_SIZE) < 0)
		return -1;
	struct slice head = slice_take(input_window(in), MIN_OF(input_window(in).len, HEAD_SIZE));
	if (slice_find_byte(head, '\n') || !slice_find_byte(head, '\r') || slice_find_byte(head, '\0'))
		return 0;
	struct return_source *returns = mem_alloc(1, sizeof(*returns));
	returns->source = (struct input_source){ .read = return_read, .free = free_source };
	input_push_decoder(in, &returns->source);
	return 0;
}
