/* --help, --version and --describe-options. */
#include <errno.h>

#include "base/cli-private.h"
#include "base/utf8.h"

#define LINE_WIDTH 80
/* An option that reaches past this column has its help on the next line. */
#define HELP_COLUMN_MAX 30
#define GAP 2

static void add_usage(struct buffer *text, const struct cli *cli, const char *tool)
{
	buffer_printf(text, "Usage: %s %s\n%s", tool, cli->usage, cli->description ? cli->description : "");
}

static void print_message(struct buffer *text, struct diag *diag)
{
	fputs(buffer_string(text), diag->stream ? diag->stream : stderr);
}

void cli_print_usage(const struct cli *cli, struct diag *diag)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	add_usage(&text, cli, diag->tool);
	buffer_printf(&text, "\nSee '%s --help' for the options.\n", diag->tool);
	print_message(&text, diag);
}

/* An option without help is hidden, and a name that stands in several groups is listed in the first. */
static bool is_listed(const cli_entries *entries, size_t index)
{
	const struct cli_option *option = entries->items[index].option;
	for (size_t i = 0; i < index; i++)
		if (entries->items[i].option->help && strcmp(entries->items[i].option->name, option->name) == 0)
			return false;
	return option->help != NULL;
}

/* "  -o, --output FILE". Returns its width. */
static size_t add_synopsis(struct buffer *text, const struct cli_option *option)
{
	size_t start = text->len;
	if (option->letter)
		buffer_printf(text, "  -%c, --%s", option->letter, option->name);
	else
		buffer_printf(text, "      --%s", option->name);
	if (option->value_name)
		buffer_printf(text, " %s", option->value_name);
	return text->len - start;
}

static size_t help_column(const cli_entries *entries)
{
	CLEANUP(buffer_release) struct buffer scratch = { 0 };
	size_t column = 0;
	for (size_t i = 0; i < entries->count; i++) {
		size_t needed = add_synopsis(&scratch, entries->items[i].option) + GAP;
		if (needed > column && needed <= HELP_COLUMN_MAX && is_listed(entries, i))
			column = needed;
	}
	return column;
}

static size_t count_characters(struct slice text)
{
	size_t count = 0;
	for (; text.len; count++)
		utf8_next(&text);
	return count;
}

static void add_option(struct buffer *text, const struct cli_option *option, size_t indent)
{
	size_t column = add_synopsis(text, option);
	bool needs_new_line = column + GAP > indent;
	struct slice rest = slice_from(option->help);
	for (struct slice word; (word = slice_next_word(&rest)).len;) {
		size_t width = count_characters(word);
		if (needs_new_line || (column > indent && column + 1 + width > LINE_WIDTH)) {
			buffer_add_byte(text, '\n');
			column = 0;
			needs_new_line = false;
		}
		size_t blanks = column < indent ? indent - column : 1;
		buffer_printf(text, "%*s%.*s", (int)blanks, "", (int)word.len, word.ptr);
		column += blanks + width;
	}
	buffer_add_byte(text, '\n');
}

static int print_text(const struct buffer *text, struct diag *diag)
{
	if (fwrite(text->data, 1, text->len, stdout) == text->len && fflush(stdout) == 0)
		return 0;
	return diag_error(diag, "cannot write standard output: %s", strerror(errno));
}

int cli_print_help(const struct cli *cli, const cli_entries *entries, struct diag *diag)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	size_t indent = help_column(entries);
	const char *last_title = "";
	add_usage(&text, cli, diag->tool);
	for (size_t i = 0; i < entries->count; i++) {
		if (!is_listed(entries, i))
			continue;
		const char *title = entries->items[i].group->title;
		if (title && strcmp(title, last_title) != 0) {
			buffer_printf(&text, "\n%s:\n", title);
			last_title = title;
		}
		add_option(&text, entries->items[i].option, indent);
	}
	if (!cli->as_perl)
		return print_text(&text, diag);
	print_message(&text, diag);
	return 0;
}

static void add_choices(struct buffer *text, const struct cli_option *option)
{
	CLEANUP(buffer_release) struct buffer names = { 0 };
	if (option->choices)
		option->choices(&names);
	struct slice rest = buffer_slice(&names);
	for (struct slice word; (word = slice_next_word(&rest)).len;) {
		slice_chop(&word, ",");
		if (!slice_is(word, "or"))
			buffer_printf(text, "%.*s%s", (int)word.len, word.ptr, rest.len ? " " : "");
	}
}

int cli_print_descriptions(const cli_entries *entries, struct diag *diag)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	for (size_t i = 0; i < entries->count; i++) {
		const struct cli_option *option = entries->items[i].option;
		if (!is_listed(entries, i))
			continue;
		buffer_printf(&text, "%s\t%.1s\t%s\t%s\t", entries->items[i].group->title, &option->letter,
		              option->name, option->value_name ? option->value_name : "");
		add_choices(&text, option);
		buffer_printf(&text, "\t%s\n", option->help);
	}
	return print_text(&text, diag);
}

int cli_print_version(struct diag *diag)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	buffer_printf(&text, "%s (fg-tools) %s\n", diag->tool, PACKAGE_VERSION);
	return print_text(&text, diag);
}
