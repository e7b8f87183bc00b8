#include "io/input.h"

#include <unistd.h>

#include "base-fixtures.h"
#include "unit.h"

/* Add each line and a '|' to `lines`. Returns the last result of input_next_line. */
static int read_lines(struct input *in, struct buffer *lines)
{
	struct slice line;
	int result;
	while ((result = input_next_line(in, &line)) > 0) {
		buffer_add(lines, line);
		buffer_add_byte(lines, '|');
	}
	return result;
}

UNIT_TEST(input, lines)
{
	static const struct {
		const char *name;
		struct slice text, lines;
		uint64_t count;
		bool is_cut;
	} rows[] = {
		{ "empty", BYTES(""), BYTES(""), 0, false },
		{ "blank lines", BYTES("\n \n"), BYTES("||"), 2, false },
		{ "CRLF and trailing blanks", BYTES(" a \t\r\nb\r\n"), BYTES(" a|b|"), 2, false },
		{ "no last newline", BYTES("a\nb"), BYTES("a|b|"), 2, true },
		{ "NUL", BYTES("a\0b\n"), BYTES("a\0b|"), 1, false },
	};
	for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
		struct diag diag = { .tool = "tool" };
		struct input *inputs[] = {
			input_from_bytes("in", rows[i].text, &diag),
			input_in_pieces(rows[i].text, 1, 0, &diag),
			input_open(unit_temp_file(rows[i].text.ptr, rows[i].text.len), &diag),
		};
		for (size_t kind = 0; kind < ARRAY_LEN(inputs); kind++) {
			CLEANUP(input_freep) struct input *in = inputs[kind];
			CLEANUP(buffer_release) struct buffer lines = { 0 };
			UNIT_CHECK(read_lines(in, &lines) == 0 && slice_equal(buffer_slice(&lines), rows[i].lines),
			           "%s, source %zu: got '%s'", rows[i].name, kind, buffer_string(&lines));
			UNIT_CHECK(in->line == rows[i].count && in->offset == rows[i].text.len &&
			                   in->line_is_cut == rows[i].is_cut,
			           "%s, source %zu: wrong position", rows[i].name, kind);
		}
	}
}

UNIT_TEST(input, a_line_may_reach_the_limit_but_not_pass_it)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	size_t size = 2 * INPUT_RECORD_MAX + 2;
	memset(buffer_reserve(&text, size), 'x', size);
	text.len = size;
	text.data[INPUT_RECORD_MAX] = '\n';

	CLEANUP(messages_release) struct messages messages;
	messages_init(&messages);
	CLEANUP(input_freep) struct input *in = input_in_pieces(buffer_slice(&text), SIZE_MAX, 0, &messages.diag);
	struct slice line;
	CU_ASSERT(input_next_line(in, &line) == 1 && line.len == INPUT_RECORD_MAX);
	CU_ASSERT(input_next_line(in, &line) == -1);
	messages_expect(&messages, "long line", "tool: in:2: the line is longer than the limit of 16 MiB\n");
}

UNIT_TEST(input, malformed_lines)
{
	static const struct {
		const char *name, *text;
		bool strict, quiet;
		const char *message;
	} rows[] = {
		{ "none", "\n\n", .message = "" },
		{ "one", "\nx\n", .message = "tool: warning: in:2: bad 'x'; skipped this line\n" },
		{ "two", "x\ny\n",
		  .message = "tool: warning: in:1: bad 'x'; skipped 2 malformed lines, of which this is the first\n" },
		{ "quiet", "x\n", .quiet = true, .message = "" },
		{ "strict", "x\ny\n", .strict = true, .quiet = true, .message = "tool: in:1: bad 'x'\n" },
		{ "escapes", "\033é\xff\n", .strict = true, .message = "tool: in:1: bad '\\x1bé\\xff'\n" },
	};
	for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
		CLEANUP(messages_release) struct messages messages;
		messages_init(&messages);
		messages.diag.strict = rows[i].strict;
		messages.diag.quiet = rows[i].quiet;
		CLEANUP(input_freep)
		struct input *in = input_from_bytes("in", slice_from(rows[i].text), &messages.diag);
		int result = 0;
		for (struct slice line; result == 0 && input_next_line(in, &line) > 0;)
			if (line.len)
				result = input_malformed(in, "bad '%s'", DIAG_EXCERPT(line));
		if (result == 0)
			input_report_malformed(in);
		UNIT_CHECK((result < 0) == rows[i].strict, "%s: result %d", rows[i].name, result);
		messages_expect(&messages, rows[i].name, rows[i].message);
	}
}

UNIT_TEST(input, files_that_cannot_be_read)
{
	CLEANUP(messages_release) struct messages messages;
	messages_init(&messages);
	CU_ASSERT(input_open("/dev/null/file", &messages.diag) == NULL);
	CLEANUP(input_freep) struct input *folder = input_open("/", &messages.diag);
	CU_ASSERT(!folder || input_fill(folder, 1) < 0);
	messages_expect(&messages, "not files", "tool: /dev/null/file: Not a directory\ntool: /: Is a directory\n");

	const char *path = unit_temp_file("a 1\n", 4);
	CLEANUP(input_freep) struct input *shrinking = input_open(path, &messages.diag);
	CU_ASSERT(truncate(path, 1) == 0);
	CU_ASSERT(input_fill(shrinking, 4) < 0);
	CU_ASSERT(messages_contain(&messages, "shrank"));
}
