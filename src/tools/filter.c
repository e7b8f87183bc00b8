#include "tools/filter.h"

#include <unistd.h>

static const char *parse_format(void *field, const char *value)
{
	int index = format_find(value);
	if (index < 0)
		return "a format that --list-formats shows";
	*(const struct format **)field = formats[index];
	return NULL;
}

static void list_format_names(struct buffer *names)
{
	for (size_t i = 0; i < format_count; i++)
		cli_add_choice(names, formats[i]->name);
}

static const struct cli_option common_options[] = {
	{ CLI_OPTION("output", "FILE", cli_string, struct filter, output.path), .letter = 'o',
	  .help = "write to FILE, compressed if it ends in .gz; a failure keeps the old one" },
	{ CLI_OPTION("from", "FORMAT", parse_format, struct filter, read.from),
	  .help = "read this format instead of detecting it", .choices = list_format_names },
	{ CLI_OPTION("list-formats", NULL, cli_flag, struct filter, list_formats), .help = "list the input formats" },
	{ CLI_OPTION("max-memory", "SIZE", cli_size, struct filter, max_memory),
	  .help = "stop if more memory than this is needed (4G)" },
	{ CLI_OPTION("strict", NULL, cli_flag, struct filter, diag.strict), .help = "make a malformed line an error" },
	{ CLI_OPTION("quiet", NULL, cli_flag, struct filter, diag.quiet), .letter = 'q',
	  .help = "no warnings or progress" },
	{ 0 },
};

void filter_init(struct filter *filter, const struct filter_description *description, int argc, char **argv)
{
	const struct stand_in *stand_in = description->replaces;
	int asking = stand_in ? stand_in_is_called(stand_in, argc, argv) : 0, skipped = asking ? asking - 1 : 0;
	*filter = (struct filter){
		.description = description,
		.stand_in = asking ? stand_in : NULL,
		.argc = argc - skipped,
		.argv = argv + skipped,
		.diag = { .tool = asking ? stand_in->name : description->tool },
		.cli = { .usage = description->usage, .description = description->text, .as_perl = asking > 0 },
		.max_memory = MEM_DEFAULT_LIMIT,
	};
	read_opts_init(&filter->read);
}

void filter_release(struct filter *filter)
{
	cli_release(&filter->cli);
	read_opts_release(&filter->read);
	choices_release(&filter->choices);
	arena_release(&filter->strings);
}

/* Formats may share their flags, which --help lists once. */
static void describe_option_group(struct buffer *title, const struct cli_option *options)
{
	title->len = 0;
	for (size_t i = 0; i < format_count; i++)
		if (formats[i]->options == options)
			buffer_printf(title, "%s %s", title->len ? " and" : "For", formats[i]->name);
	buffer_add_string(title, " input");
}

static void add_common_groups(struct filter *filter)
{
	const struct stand_in *replaced = filter->description->replaces;
	VECTOR_PUSH(filter->cli.groups, (struct cli_group){ "Input and output", common_options, filter, false });
	choices_add_groups(&filter->choices, &filter->cli);

	CLEANUP(buffer_release) struct buffer title = { 0 };
	for (size_t i = 0; i < format_count; i++) {
		if (!formats[i]->options)
			continue;
		describe_option_group(&title, formats[i]->options);
		struct cli_group group = {
			.title = arena_copy(&filter->strings, buffer_slice(&title)).ptr,
			.options = formats[i]->options,
			.target = filter->read.format_opts[i],
			.allow_prefixes = replaced && strcmp(replaced->format, formats[i]->name) == 0,
		};
		VECTOR_PUSH(filter->cli.groups, group);
	}
}

static int print_formats(struct diag *diag)
{
	CLEANUP(output_freep) struct output *out = output_open(NULL, diag);
	if (!out)
		return STATUS_FAILED;
	for (size_t i = 0; i < format_count; i++)
		output_printf(out, "%-12s %s\n", formats[i]->name, formats[i]->description);
	return output_commit(out) < 0 ? STATUS_FAILED : STATUS_DONE;
}

int filter_usage_status(const struct filter *filter)
{
	return filter->stand_in ? filter->stand_in->usage_status : STATUS_BAD_USAGE;
}

int filter_failure_status(const struct filter *filter)
{
	return filter->stand_in ? filter->stand_in->failure_status : STATUS_FAILED;
}

bool filter_parse(struct filter *filter, const enum output_format *asked, int *status)
{
	add_common_groups(filter);
	enum cli_result result = cli_parse(&filter->cli, filter->argc, filter->argv, &filter->diag);
	*status = filter_usage_status(filter);
	if (result == CLI_DONE || result == CLI_FAILED)
		*status = result == CLI_DONE ? STATUS_DONE : STATUS_FAILED;
	if (result != CLI_RUN)
		return false;
	if (filter->list_formats) {
		*status = print_formats(&filter->diag);
		return false;
	}
	if (destination_choose(&filter->output, filter->description->formats, asked ? *asked : OUTPUT_NONE,
	                       &filter->diag) < 0)
		return false;
	if (!filter->cli.operands.count && isatty(STDIN_FILENO)) {
		cli_print_usage(&filter->cli, &filter->diag);
		return false;
	}
	if (!filter->cli.operands.count)
		VECTOR_PUSH(filter->cli.operands, "-");
	mem_set_limit(filter->max_memory, filter->diag.tool);
	return true;
}
