#include "collapse/stacks/java.h"

static const char *clear_flag(void *field, const char *value)
{
	(void)value;
	*(bool *)field = false;
	return NULL;
}

#define FLAG(name, parse, field, help_)                                                                                \
	{                                                                                                              \
		CLI_OPTION(name, NULL, parse, struct java_opts, field), .help = (help_), .from_perl = true             \
	}

const struct cli_option java_thread_options[] = {
	FLAG("include-tname", clear_flag, omits_thread_name, NULL),
	FLAG("no-include-tname", cli_flag, omits_thread_name, "leave out the thread's name"),
	FLAG("noinclude-tname", cli_flag, omits_thread_name, NULL),
	FLAG("include-tid", cli_flag, has_thread_id, "tell threads apart by their number"),
	FLAG("no-include-tid", clear_flag, has_thread_id, NULL),
	FLAG("noinclude-tid", clear_flag, has_thread_id, NULL),
	FLAG("shorten-pkgs", cli_flag, shortens_packages, "shorten package names to their initials"),
	FLAG("no-shorten-pkgs", clear_flag, shortens_packages, NULL),
	FLAG("noshorten-pkgs", clear_flag, shortens_packages, NULL),
	{ 0 },
};

const struct cli_option java_exception_options[] = {
	FLAG("shorten-pkgs", cli_flag, shortens_packages, "shorten package names to their initials"),
	FLAG("no-shorten-pkgs", clear_flag, shortens_packages, NULL),
	FLAG("noshorten-pkgs", clear_flag, shortens_packages, NULL),
	FLAG("no-pkgs", cli_flag, omits_packages, "leave out package names"),
	FLAG("no-no-pkgs", clear_flag, omits_packages, NULL),
	{ 0 },
};

bool java_parse_frame(struct slice line, struct slice *method)
{
	line = slice_trim_left(line);
	const char *source = slice_eat(&line, "at ") ? slice_find_byte(line, '(') : NULL;
	if (!source)
		return false;
	*method = slice_trim(slice_between(line.ptr, source));
	return method->len > 0;
}

static int push_name(struct stack_text *text, struct slice method, char separator)
{
	const struct java_opts *opts = text->opts;
	if (!opts->shortens_packages && !opts->omits_packages)
		return stack_text_push(text, method);
	const char *dot = slice_find_last_byte(method, '.');
	const char *package_end = dot ? slice_find_last_byte(slice_between(method.ptr, dot), separator) : NULL;
	if (!package_end)
		return stack_text_push(text, method);

	text->scratch.len = 0;
	for (const char *at = method.ptr; at <= package_end && !opts->omits_packages; at++)
		if (at == method.ptr || !is_word_byte(at[0]) || !is_word_byte(at[-1]))
			buffer_add_byte(&text->scratch, *at);
	buffer_add(&text->scratch, slice_between(package_end + 1, slice_end(method)));
	return stack_text_push(text, buffer_slice(&text->scratch));
}

/* The source may be "java.base@17/Thread.java:833", or in a javacore "Thread.java:833(Compiled Code)". */
int java_push_method(struct stack_text *text, struct slice line, struct slice method, char separator)
{
	if (push_name(text, method, separator) < 0)
		return -1;
	if (sink_wants(text->sink)->keeps_lines) {
		struct slice rest = slice_between(slice_end(method), slice_end(line));
		slice_next_field(&rest, '(');
		struct slice source = slice_next_field(&rest, ')');
		stack_text_set_line(text, slice_basename(slice_next_field(&source, '(')));
	}
	return 0;
}
