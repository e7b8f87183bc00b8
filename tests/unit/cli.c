#include "base/cli.h"

#include <fcntl.h>
#include <unistd.h>

#include "base-fixtures.h"
#include "unit.h"

#define SEE_HELP "; see 'tool --help'\n"

struct settings {
	bool numeric, sorted, flamechart, hash, pid, other_pid;
	unsigned width, height;
	const char *title, *colors, *output;
	cli_list focus;
};

static const struct cli_option drawing_options[] = {
	{ CLI_OPTION("title", "TEXT", cli_string, struct settings, title), .from_perl = true,
	  .help = "a help text that is long enough to need a second line of its own, indented like the first" },
	{ CLI_OPTION("width", "N", cli_positive_uint, struct settings, width), .from_perl = true, .letter = 'w' },
	{ CLI_OPTION("height", "N", cli_positive_uint, struct settings, height), .from_perl = true },
	{ CLI_OPTION("colors", "NAME", cli_string, struct settings, colors), .from_perl = true },
	{ CLI_OPTION("colours", "NAME", cli_string, struct settings, colors), .from_perl = true },
	{ CLI_OPTION("flamechart", NULL, cli_flag, struct settings, flamechart), .from_perl = true },
	{ CLI_OPTION("hash", NULL, cli_flag, struct settings, hash), .from_perl = true },
	{ CLI_OPTION("pid", NULL, cli_flag, struct settings, pid), .help = "listed once" },
	{ CLI_OPTION("output", "FILE", cli_string, struct settings, output), .letter = 'o', .help = "where to write" },
	{ 0 },
};

static const struct cli_option reading_options[] = {
	{ CLI_OPTION("pid", NULL, cli_flag, struct settings, other_pid), .help = "listed twice" },
	{ CLI_OPTION("numeric", NULL, cli_flag, struct settings, numeric), .letter = 'n', .from_perl = true },
	{ CLI_OPTION("sorted", NULL, cli_flag, struct settings, sorted), .letter = 's' },
	{ CLI_OPTION("flame-focus", "REGULAR-EXPRESSION", cli_append, struct settings, focus),
	  .help = "on its own line", .from_perl = true },
	{ 0 },
};

/* The settings that are not zero, then the operands. */
static void describe(struct buffer *text, const struct settings *s, const cli_list *operands)
{
	buffer_printf(text, "%s%s%s%s%s%s", s->numeric ? "n " : "", s->sorted ? "s " : "",
	              s->flamechart ? "chart " : "", s->hash ? "hash " : "", s->pid ? "pid " : "",
	              s->other_pid ? "pid " : "");
	if (s->width || s->height)
		buffer_printf(text, "%ux%u ", s->width, s->height);
	const char *strings[][2] = { { "title", s->title }, { "colors", s->colors }, { "output", s->output } };
	for (size_t i = 0; i < ARRAY_LEN(strings); i++)
		if (strings[i][1])
			buffer_printf(text, "%s=%s ", strings[i][0], strings[i][1]);
	for (size_t i = 0; i < s->focus.count; i++)
		buffer_printf(text, "focus=%s ", s->focus.items[i]);
	for (size_t i = 0; i < operands->count; i++)
		buffer_printf(text, "<%s> ", operands->items[i]);
	text->len = slice_trim_right(buffer_slice(text)).len;
}

static enum cli_result parse(const char *line, struct buffer *description, struct diag *diag)
{
	CLEANUP(mem_freep) char *words = mem_copy_string(line, strlen(line));
	char *argv[16] = { "tool" };
	int argc = 1;
	for (char *rest = words; rest;)
		argv[argc++] = strsep(&rest, " ");

	struct settings settings = { 0 };
	CLEANUP(cli_release) struct cli cli = { .usage = "[OPTION]...", .description = "Do it.\n" };
	VECTOR_PUSH(cli.groups, (struct cli_group){ "Drawing", drawing_options, &settings, true });
	VECTOR_PUSH(cli.groups, (struct cli_group){ "Reading", reading_options, &settings, false });
	enum cli_result result = cli_parse(&cli, argc, argv, diag);
	describe(description, &settings, &cli.operands);
	mem_free(settings.focus.items);
	return result;
}

UNIT_TEST(cli, words)
{
	static const struct {
		const char *line, *settings, *error;
	} rows[] = {
		{ "--width 5 --height=6", .settings = "5x6" },
		{ "-width 5 -height=6", .settings = "5x6" },
		{ "a --hash - b", .settings = "hash <a> <-> <b>" },
		{ "-- --hash -- -n", .settings = "<--hash> <--> <-n>" },
		{ "--title --help", .settings = "title=--help" },
		{ "--title -- -n", .settings = "n title=--" },
		{ "--title= a", .settings = "title= <a>" },
		{ "--title=a=b", .settings = "title=a=b" },
		{ "--title a --title b", .settings = "title=b" },
		{ "-ns -w99", .settings = "n s 99x0" },
		{ "-nso x", .settings = "n s output=x" },
		{ "-oa=b", .settings = "output=a=b" },
		{ "-o=a", .settings = "output=a" },
		{ "-hash", .settings = "hash" },
		{ "-hei 3 -tit x", .settings = "0x3 title=x" },
		{ "--flame", .settings = "chart" },
		{ "--TITLE=x --Has", .settings = "hash title=x" },
		{ "--col hot", .settings = "colors=hot" },
		{ "--pid", .settings = "pid pid" },
		{ "--flame-focus a --flame-focus=b", .settings = "focus=a focus=b" },
		{ "--he", .error = "tool: option '--he' is ambiguous: it could be --height or --help" SEE_HELP },
		{ "--out x", .error = "tool: unknown option '--out' (did you mean --output?)" SEE_HELP },
		{ "--numer", .error = "tool: unknown option '--numer' (did you mean --numeric?)" SEE_HELP },
		{ "--widht=3", .error = "tool: unknown option '--widht' (did you mean --width?)" SEE_HELP },
		{ "--zebra", .error = "tool: unknown option '--zebra'" SEE_HELP },
		{ "-nx", .error = "tool: unknown option '-nx'" SEE_HELP },
		{ "--=x", .error = "tool: unknown option '--'" SEE_HELP },
		{ "--tit", .error = "tool: --tit needs a value (TEXT)" SEE_HELP },
		{ "-no", .error = "tool: -o needs a value (FILE)" SEE_HELP },
		{ "--hash=1", .error = "tool: --hash takes no value, found '1'" SEE_HELP },
		{ "--wid wide",
		  .error = "tool: --wid: expected a whole number from 1 to 1,000,000,000, found 'wide'" SEE_HELP },
	};
	for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
		CLEANUP(buffer_release) struct buffer settings = { 0 };
		CLEANUP(messages_release) struct messages messages;
		messages_init(&messages);
		enum cli_result result = parse(rows[i].line, &settings, &messages.diag);
		UNIT_CHECK(result == (rows[i].error ? CLI_BAD_USAGE : CLI_RUN), "%s: result %d", rows[i].line, result);
		UNIT_CHECK(rows[i].error || slice_is(buffer_slice(&settings), rows[i].settings), "%s: got '%s'",
		           rows[i].line, buffer_string(&settings));
		messages_expect(&messages, rows[i].line, rows[i].error);
	}
}

static enum cli_result parse_into_file(const char *line, const char *path, struct diag *diag)
{
	CLEANUP(buffer_release) struct buffer settings = { 0 };
	fflush(stdout);
	int saved = dup(STDOUT_FILENO);
	int fd = open(path, O_WRONLY);
	if (saved < 0 || fd < 0)
		return CLI_RUN;
	dup2(fd, STDOUT_FILENO);
	enum cli_result result = parse(line, &settings, diag);
	dup2(saved, STDOUT_FILENO);
	close(saved);
	close(fd);
	return result;
}

UNIT_TEST(cli, help_and_version)
{
	static const char help[] = "Usage: tool [OPTION]...\n"
				   "Do it.\n"
				   "\n"
				   "Drawing:\n"
				   "      --title TEXT   a help text that is long enough to need a second line of\n"
				   "                     its own, indented like the first\n"
				   "      --pid          listed once\n"
				   "  -o, --output FILE  where to write\n"
				   "\n"
				   "Reading:\n"
				   "      --flame-focus REGULAR-EXPRESSION\n"
				   "                     on its own line\n"
				   "\n"
				   "Help:\n"
				   "  -h, --help         show this help and exit\n"
				   "      --version      show the version and exit\n";
	static const struct {
		const char *line, *output;
	} rows[] = {
		{ "--help --zebra", help },
		{ "-h", help },
		{ "-hel", help },
		{ "--version", "tool (fg-tools) " PACKAGE_VERSION "\n" },
	};
	CLEANUP(messages_release) struct messages messages;
	messages_init(&messages);
	for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
		const char *path = unit_temp_file("", 0);
		CU_ASSERT(parse_into_file(rows[i].line, path, &messages.diag) == CLI_DONE);
		CLEANUP(input_freep) struct input *in = input_open(path, &messages.diag);
		CU_ASSERT(input_fill(in, SIZE_MAX) == 0);
		UNIT_CHECK(slice_is(input_window(in), rows[i].output), "%s: got\n%s", rows[i].line,
		           buffer_string(&in->buffer));
	}
	CU_ASSERT(parse_into_file("--help", "/dev/full", &messages.diag) == CLI_FAILED);
	messages_expect(&messages, "full disk", "tool: cannot write standard output: No space left on device\n");
}

UNIT_TEST(cli, values)
{
	enum { REFUSED = -1 };
	static const struct {
		cli_parser *parse;
		const char *text;
		double value;
	} rows[] = {
		{ cli_u64, "0", 0 },
		{ cli_u64, "+12", 12 },
		{ cli_u64, "18446744073709551616", REFUSED },
		{ cli_u64, "-1", REFUSED },
		{ cli_u64, "", REFUSED },
		{ cli_positive_uint, "1000000000", 1e9 },
		{ cli_positive_uint, "1000000001", REFUSED },
		{ cli_positive_uint, "0", REFUSED },
		{ cli_positive_uint, "1.5", REFUSED },
		{ cli_positive_double, ".5", 0.5 },
		{ cli_positive_double, "1e3", 1000 },
		{ cli_positive_double, "0", REFUSED },
		{ cli_positive_double, "1e999", REFUSED },
		{ cli_positive_double, "nan", REFUSED },
		{ cli_positive_double, "0x10", REFUSED },
		{ cli_positive_double, "12px", REFUSED },
		{ cli_size, "100", 100 },
		{ cli_size, "2k", 2048 },
		{ cli_size, "3MiB", 3 << 20 },
		{ cli_size, "1.5GB", 3 << 29 },
		{ cli_size, "1T", 0x1p40 },
		{ cli_size, "16777216T", REFUSED },
		{ cli_size, "0M", REFUSED },
		{ cli_size, "M", REFUSED },
		{ cli_size, "4Mx", REFUSED },
	};
	for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
		union {
			uint64_t wide;
			unsigned narrow;
			double real;
		} field = { 0 };
		double value = REFUSED;
		if (!rows[i].parse(&field, rows[i].text)) {
			value = rows[i].parse == cli_positive_uint ? field.narrow : (double)field.wide;
			if (rows[i].parse == cli_positive_double)
				value = field.real;
		}
		UNIT_CHECK(value == rows[i].value, "row %zu, '%s': got %g", i, rows[i].text, value);
	}
}
