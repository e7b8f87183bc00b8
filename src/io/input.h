/* A buffered input that knows its name and line, for messages.
 *
 * Readers take lines with input_next_line, or look at the buffered bytes with input_window and input_fill and take
 * them with input_consume. Slices borrow from the buffer and last until it is next filled. */
#ifndef FG_IO_INPUT_H
#define FG_IO_INPUT_H

#include <sys/types.h>

#include "base/buffer.h"
#include "base/diag.h"
#include "io/read-ahead.h"

#define INPUT_RECORD_MAX ((size_t)16 << 20)

struct input;

/* Where an input's bytes come from: a file, or a decoder that reads another input. */
struct input_source {
	/* Returns the number of bytes stored, 0 at the end, or -1 after reporting. `size` is at least 4096. */
	ssize_t (*read)(struct input_source *source, struct input *in, char *bytes, size_t size);
	void (*free)(struct input_source *source);
	/* May be NULL. The next bytes, if they have been read ahead; else NULL, and the notes of earlier ones are gone.
	 */
	struct chunk *(*next_chunk)(struct input_source *source, struct input *in);
};

/* Whether to keep the line from the reader. */
typedef bool input_screen(struct input *in, struct slice line, const void *context);

/* Others may read these fields; only input.c and the decoders change them. */
struct input {
	const char *name;
	struct diag *diag;
	uint64_t written_ns; /* when a regular file was last written, by the wall clock; else 0 */
	uint64_t line;       /* number of the last line taken; 0 before the first, and in binary formats */
	uint64_t offset;     /* bytes taken */
	uint64_t fills;      /* changes whenever earlier slices become invalid */
	bool at_end;         /* the window holds all that is left */
	bool is_truncated;   /* a decoder found that this, its input, stops too soon */
	bool line_is_cut;    /* the last line taken ended the input without a newline */

	/* On the bytes from `noted_offset` on; see input_read_ahead. A reader may take from their start. */
	struct slice notes;
	uint64_t noted_offset;
	struct read_ahead_opts read_ahead; /* anyone may set it */

	struct input_source *source;
	struct input *inner; /* what a decoder reads; NULL below the last one */
	struct buffer buffer;
	size_t position;
	input_screen *screen;
	const void *screen_context;
	uint64_t malformed_count;
	struct buffer first_malformed;
};

/* "-" is standard input. `path` must outlive the input. Returns NULL after reporting. */
struct input *input_open(const char *path, struct diag *diag);
/* An input over a copy of `bytes`. */
struct input *input_from_bytes(const char *name, struct slice bytes, struct diag *diag);
/* Takes ownership of `source`. */
struct input *input_new(const char *name, struct input_source *source, struct diag *diag);
void input_free(struct input *in);
void input_freep(struct input **in);

/* From now on `in` yields what `decoder` makes of its remaining bytes, which move to `in->inner`. Takes ownership. */
void input_push_decoder(struct input *in, struct input_source *decoder);

/* The bytes that are buffered and not yet taken. */
static inline struct slice input_window(const struct input *in)
{
	return slice_skip(buffer_slice(&in->buffer), in->position);
}

/* Read until the window holds `wanted` bytes or the input ends. Returns -1 after reporting. */
int input_fill(struct input *in, size_t wanted);

/* Take `bytes` bytes of the window, which hold `lines` newlines. */
static inline void input_consume(struct input *in, size_t bytes, uint64_t lines)
{
	in->position += bytes;
	in->offset += bytes;
	in->line += lines;
}

/* For decoders that work in place: take up to `size` bytes, straight from the source if the window is empty. Returns
 * as the source's `read` does. */
ssize_t input_take(struct input *in, char *bytes, size_t size);

/* For the same: take what its source's `next_chunk` gives, if the window is empty. */
struct chunk *input_take_chunk(struct input *in);

/* A line without trailing blanks, and without the byte order mark that each of several joined files may bring. */
static inline struct slice input_trim_line(struct slice line)
{
	while (slice_eat(&line, "\xef\xbb\xbf"))
		continue;
	return slice_trim_right(line);
}

/* Take the next line, trimmed and without its terminator. Returns 1 for a line, 0 at the end, or -1 after reporting a
 * read error or a line longer than INPUT_RECORD_MAX. */
int input_next_line(struct input *in, struct slice *line);
/* The same, for a caller that has found the window's first newline already; or with NULL has not. */
int input_next_line_until(struct input *in, const char *newline, struct slice *line);

/* From now on input_next_line shows `screen` each line that is neither empty nor indented. */
void input_screen_lines(struct input *in, input_screen *screen, const void *context);

/* If the input is a large plain file, have other threads read the rest and take notes on it. */
void input_read_ahead(struct input *in, chunk_study *study);

/* For formats whose index follows their data: allow input_read_at, and say at which offset the input ends. Unless the
 * input is a plain file, the rest of it is first copied to an unlinked file in $TMPDIR. Returns -1 after reporting. */
int input_make_seekable(struct input *in, uint64_t *size);

/* Replace `bytes` with the `size` bytes at `offset`, or as many of them as there are, and leave the window as it is.
 * They must not have been taken before input_make_seekable. Returns -1 after reporting. */
int input_read_at(struct input *in, uint64_t offset, size_t size, struct buffer *bytes);

/* Report "NAME:LINE: MESSAGE", or "NAME: MESSAGE" at line 0. Returns -1. */
int input_error(struct input *in, const char *format, ...) PRINTF_LIKE(2);

/* Note that a line, usually the current one, is skipped because of MESSAGE. Returns 0, or under --strict -1 after
 * reporting it. */
int input_malformed_at(struct input *in, uint64_t line, const char *format, ...) PRINTF_LIKE(3);
#define input_malformed(in, ...) input_malformed_at(in, (in)->line, __VA_ARGS__)

/* Something is wrong with the input as a whole, but what was read stands: a warning and 0, or under --strict an
 * error and -1. */
int input_damaged(struct input *in, const char *format, ...) PRINTF_LIKE(2);

/* The closing warning that counts the malformed lines and shows the first. */
void input_report_malformed(struct input *in);

#endif
