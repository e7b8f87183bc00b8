#include "tools/filter.h"

#include <unistd.h>

#include "analysis/batches.h"
#include "analysis/elements.h"
#include "analysis/paths.h"
#include "collapse/folder.h"

static const char *parse_format(void *field, const char *value)
{
	int index = format_find(value);
	if (index < 0)
		return "a format that --list-formats shows";
	*(const struct format **)field = formats[index];
	return NULL;
}

/* Empty text leaves `*time_ns` as it is. */
static bool parse_seconds(struct slice text, uint64_t *time_ns)
{
	struct weight seconds;
	return !text.len || (weight_parse(text, &seconds) == WEIGHT_VALID &&
	                     !__builtin_mul_overflow(seconds.whole, WEIGHT_NANOS_PER_WHOLE, time_ns) &&
	                     !__builtin_add_overflow(*time_ns, seconds.nanos, time_ns));
}

static const char *parse_time_range(void *field, const char *value)
{
	struct time_range range = { .given = true, .end_ns = UINT64_MAX };
	struct slice end = slice_from(value), begin = slice_next_field(&end, '-');
	if (!strchr(value, '-') || !parse_seconds(begin, &range.begin_ns) || !parse_seconds(end, &range.end_ns) ||
	    range.begin_ns >= range.end_ns)
		return "seconds from A to a later B, such as 1.5-3, 2- or -2";
	*(struct time_range *)field = range;
	return NULL;
}

static const struct cli_option common_options[] = {
	{ CLI_OPTION("output", "FILE", cli_string, struct filter, output_path), .letter = 'o',
	  .help = "write to FILE; a failure keeps the old one" },
	{ CLI_OPTION("from", "FORMAT", parse_format, struct filter, read.from),
	  .help = "read this format instead of detecting it" },
	{ CLI_OPTION("list-formats", NULL, cli_flag, struct filter, list_formats), .help = "list the input formats" },
	{ CLI_OPTION("weight", "TYPE", cli_string, struct filter, sink.weight),
	  .help = "what to count: samples, time, calls, or a type that the input names" },
	{ CLI_OPTION("time-range", "A-B", parse_time_range, struct filter, sink.time_range),
	  .help = "keep seconds A to B, from the start of each input" },
	{ CLI_OPTION("max-memory", "SIZE", cli_size, struct filter, max_memory),
	  .help = "stop if more memory than this is needed (4G)" },
	{ CLI_OPTION("strict", NULL, cli_flag, struct filter, diag.strict), .help = "make a malformed line an error" },
	{ CLI_OPTION("quiet", NULL, cli_flag, struct filter, diag.quiet), .letter = 'q',
	  .help = "no warnings or progress" },
	{ 0 },
};

void filter_init(struct filter *filter, const struct filter_description *description)
{
	*filter = (struct filter){
		.diag = { .tool = description->tool },
		.cli = { .usage = description->usage, .description = description->text },
		.max_memory = MEM_DEFAULT_LIMIT,
		.script_format = description->script_format,
	};
	read_opts_init(&filter->read);
}

void filter_release(struct filter *filter)
{
	cli_release(&filter->cli);
	read_opts_release(&filter->read);
	stack_filter_release(&filter->stacks);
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
	VECTOR_PUSH(filter->cli.groups, (struct cli_group){ "Input and output", common_options, filter, false });
	VECTOR_PUSH(filter->cli.groups,
	            (struct cli_group){ "Stack filters", stack_filter_options, &filter->stacks, false });

	CLEANUP(buffer_release) struct buffer title = { 0 };
	for (size_t i = 0; i < format_count; i++) {
		if (!formats[i]->options)
			continue;
		describe_option_group(&title, formats[i]->options);
		struct cli_group group = {
			.title = arena_copy(&filter->strings, buffer_slice(&title)).ptr,
			.options = formats[i]->options,
			.target = filter->read.format_opts[i],
			.allow_prefixes = filter->script_format && strcmp(filter->script_format, formats[i]->name) == 0,
		};
		VECTOR_PUSH(filter->cli.groups, group);
	}
}

static int list_formats(struct diag *diag)
{
	CLEANUP(output_freep) struct output *out = output_open(NULL, diag);
	if (!out)
		return STATUS_FAILED;
	for (size_t i = 0; i < format_count; i++)
		output_printf(out, "%-12s %s\n", formats[i]->name, formats[i]->description);
	return output_commit(out) < 0 ? STATUS_FAILED : STATUS_DONE;
}

bool filter_parse(struct filter *filter, int argc, char **argv, int *status)
{
	static const int status_of[] = {
		[CLI_DONE] = STATUS_DONE, [CLI_FAILED] = STATUS_FAILED, [CLI_BAD_USAGE] = STATUS_BAD_USAGE
	};

	add_common_groups(filter);
	enum cli_result result = cli_parse(&filter->cli, argc, argv, &filter->diag);
	if (result != CLI_RUN) {
		*status = status_of[result];
		return false;
	}
	if (filter->list_formats) {
		*status = list_formats(&filter->diag);
		return false;
	}
	if (!filter->cli.operands.count && isatty(STDIN_FILENO)) {
		cli_print_usage(&filter->cli, &filter->diag);
		*status = STATUS_BAD_USAGE;
		return false;
	}
	if (!filter->cli.operands.count)
		VECTOR_PUSH(filter->cli.operands, "-");
	mem_set_limit(filter->max_memory, filter->diag.tool);
	return true;
}

int filter_load_model(struct filter *filter, const char *const *paths, size_t count, struct model *model)
{
	CLEANUP(sink_release) struct sink sink;
	sink_init(&sink, &filter->sink, &filter->diag);
	CLEANUP(read_run_freep) struct read_run *run = read_run_new(&filter->read, &sink);

	uint64_t records = 0;
	struct input_paths files = folder_resolve(paths, count, &filter->strings);
	for (size_t i = 0; i < files.count; i++) {
		struct input *in = input_open(files.items[i], &filter->diag);
		if (!in || read_run_add(run, in) < 0)
			return -1;
		records += sink.records;
		filter->input_name = files.count == 1 ? in->name : "the input";
	}
	if (read_run_finish(run) < 0)
		return -1;

	*model = sink_take_model(&sink);
	if (paths_add(model->profile, &model->graph, &filter->diag) < 0 ||
	    elements_add_stacks(model->profile, &model->pipeline, &filter->diag) < 0 ||
	    batches_analyse(model, filter->sink.keeps_timeline, &filter->diag) < 0)
		return -1;

	filter->why_empty = "has no samples";
	if (!profile_is_empty(model->profile))
		filter->why_empty = "has no stack that passes --focus and --ignore";
	else if (records && filter->sink.time_range.given)
		filter->why_empty = "has no samples within --time-range";
	else if (records)
		filter->why_empty = "has no samples that count";
	model->profile = stack_filter_apply(&filter->stacks, model->profile);
	return 0;
}

struct profile *filter_load(struct filter *filter, const char *const *paths, size_t count)
{
	CLEANUP(model_release) struct model model = { 0 };
	if (filter_load_model(filter, paths, count, &model) < 0)
		return NULL;
	struct profile *profile = model.profile;
	model.profile = NULL;
	return profile;
}
