#include "io/input.h"

#include <inttypes.h>

/* Small enough that what was read is still in the second-level cache when it is parsed. */
#define READ_SIZE ((size_t)128 << 10)

struct input *input_new(const char *name, struct input_source *source, struct diag *diag)
{
	struct input *in = mem_alloc(1, sizeof(*in));
	*in = (struct input){ .name = name, .diag = diag, .source = source, .at_end = !source };
	return in;
}

struct input *input_from_bytes(const char *name, struct slice bytes, struct diag *diag)
{
	struct input *in = input_new(name, NULL, diag);
	buffer_add(&in->buffer, bytes);
	return in;
}

void input_free(struct input *in)
{
	for (struct input *inner; in; in = inner) {
		inner = in->inner;
		if (in->source)
			in->source->free(in->source);
		buffer_release(&in->buffer);
		buffer_release(&in->first_malformed);
		mem_free(in);
	}
}

void input_freep(struct input **in)
{
	input_free(*in);
}

void input_push_decoder(struct input *in, struct input_source *decoder)
{
	struct input *inner = input_new(in->name, in->source, in->diag);
	inner->inner = in->inner;
	inner->buffer = in->buffer;
	inner->position = in->position;
	inner->offset = in->offset;
	inner->at_end = in->at_end;

	in->source = decoder;
	in->inner = inner;
	in->buffer = (struct buffer){ 0 };
	in->position = 0;
	in->offset = 0;
	in->at_end = false;
	in->fills++;
}

static void move_window_to_start(struct input *in)
{
	struct slice window = input_window(in);
	if (in->position)
		memmove(in->buffer.data, window.ptr, window.len);
	in->buffer.len = window.len;
	in->position = 0;
}

static void add_chunk(struct input *in, struct chunk *chunk)
{
	struct slice window = input_window(in);
	in->notes = buffer_slice(&chunk->notes);
	in->noted_offset = in->offset + window.len;
	if (window.len > CHUNK_HEADROOM) {
		move_window_to_start(in);
		buffer_add(&in->buffer, chunk_text(chunk));
		return;
	}
	struct buffer old = in->buffer;
	in->buffer = chunk->bytes;
	in->position = CHUNK_HEADROOM - window.len;
	memcpy(in->buffer.data + in->position, window.ptr, window.len);
	chunk->bytes = old;
}

int input_fill(struct input *in, size_t wanted)
{
	while (input_window(in).len < wanted && !in->at_end) {
		in->fills++;
		struct chunk *chunk = in->source->next_chunk ? in->source->next_chunk(in->source, in) : NULL;
		if (chunk) {
			add_chunk(in, chunk);
			continue;
		}
		in->notes.len = 0;
		move_window_to_start(in);
		ssize_t count = in->source->read(in->source, in, buffer_reserve(&in->buffer, READ_SIZE), READ_SIZE);
		if (count < 0)
			return -1;
		in->buffer.len += (size_t)count;
		in->at_end = count == 0;
	}
	return 0;
}

ssize_t input_take(struct input *in, char *bytes, size_t size)
{
	struct slice window = input_window(in);
	if (window.len || in->at_end) {
		size = MIN_OF(size, window.len);
		memcpy(bytes, window.ptr, size);
		input_consume(in, size, 0);
		return (ssize_t)size;
	}
	ssize_t count = in->source->read(in->source, in, bytes, size);
	in->offset += count > 0 ? (uint64_t)count : 0;
	in->at_end = count == 0;
	return count;
}

struct chunk *input_take_chunk(struct input *in)
{
	bool may_have_one = !input_window(in).len && !in->at_end && in->source->next_chunk;
	struct chunk *chunk = may_have_one ? in->source->next_chunk(in->source, in) : NULL;
	in->offset += chunk ? chunk_text(chunk).len : 0;
	return chunk;
}

static bool is_known_to_be_truncated(const struct input *in)
{
	while (in && !in->is_truncated)
		in = in->inner;
	return in != NULL;
}

static ALWAYS_INLINE int take_line(struct input *in, const char *newline, struct slice *line)
{
	struct slice window = input_window(in);
	newline = newline ? newline : slice_find_byte(window, '\n');
	while (unlikely(!newline) && !in->at_end && window.len <= INPUT_RECORD_MAX) {
		size_t searched = window.len;
		if (input_fill(in, searched + 1) < 0)
			return -1;
		window = input_window(in);
		newline = slice_find_byte(slice_skip(window, searched), '\n');
	}
	if (!window.len)
		return 0;

	struct slice text = newline ? slice_between(window.ptr, newline) : window;
	input_consume(in, text.len + (newline != NULL), 1);
	if (unlikely(text.len > INPUT_RECORD_MAX))
		return input_error(in, "the line is longer than the limit of %zu MiB", INPUT_RECORD_MAX >> 20);
	if (unlikely(!newline) && is_known_to_be_truncated(in))
		return 0; /* part of a name or of a count, which the decoder has warned of */
	in->line_is_cut = !newline;
	*line = input_trim_line(text);
	return 1;
}

static ALWAYS_INLINE int take_screened_line(struct input *in, const char *newline, struct slice *line)
{
	for (;; newline = NULL) {
		int status = take_line(in, newline, line);
		if (status <= 0 || !in->screen || !line->len || is_blank(line->ptr[0]) ||
		    likely(!in->screen(in, *line, in->screen_context)))
			return status;
		in->line_is_cut = false; /* the reader's last line was whole */
	}
}

int input_next_line(struct input *in, struct slice *line)
{
	return take_screened_line(in, NULL, line);
}

int input_next_line_until(struct input *in, const char *newline, struct slice *line)
{
	return take_screened_line(in, newline, line);
}

void input_screen_lines(struct input *in, input_screen *screen, const void *context)
{
	in->screen = screen;
	in->screen_context = context;
}

static void add_place(struct buffer *message, const struct input *in, uint64_t line)
{
	buffer_add_string(message, in->name);
	if (line)
		buffer_printf(message, ":%" PRIu64, line);
	buffer_add_string(message, ": ");
}

int input_error(struct input *in, const char *format, ...)
{
	CLEANUP(buffer_release) struct buffer message = { 0 };
	add_place(&message, in, in->line);
	BUFFER_ADD_VARARGS(&message, format);
	return diag_error(in->diag, "%s", buffer_string(&message));
}

int input_malformed_at(struct input *in, uint64_t line, const char *format, ...)
{
	if (in->malformed_count++)
		return 0;
	add_place(&in->first_malformed, in, line);
	BUFFER_ADD_VARARGS(&in->first_malformed, format);
	return in->diag->strict ? diag_error(in->diag, "%s", buffer_string(&in->first_malformed)) : 0;
}

int input_damaged(struct input *in, const char *format, ...)
{
	CLEANUP(buffer_release) struct buffer message = { 0 };
	BUFFER_ADD_VARARGS(&message, format);
	if (in->diag->strict)
		return diag_error(in->diag, "%s: %s", in->name, buffer_string(&message));
	diag_warn(in->diag, "%s: %s", in->name, buffer_string(&message));
	return 0;
}

void input_report_malformed(struct input *in)
{
	if (in->malformed_count == 1)
		diag_warn(in->diag, "%s; skipped this line", buffer_string(&in->first_malformed));
	else if (in->malformed_count)
		diag_warn(in->diag, "%s; skipped %" PRIu64 " malformed lines, of which this is the first",
		          buffer_string(&in->first_malformed), in->malformed_count);
}
