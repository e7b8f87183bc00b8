/* From a filter's operands to its model. */
#include "analysis/stacks.h"
#include "collapse/folder.h"
#include "tools/filter.h"

/* Under a script's name, a file that is missing or holds no stacks is reported, and counts as empty. */
static int read_file(struct filter *filter, struct read_run *run, const struct sink *sink, const char *path)
{
	const struct stand_in *stand_in = filter->diag.strict ? NULL : filter->stand_in;
	filter->read.fallback = stand_in ? formats[format_find(stand_in->format)] : NULL;
	struct input *in = input_open(path, &filter->diag);
	if (!in || (stand_in && input_fill(in, 1) < 0)) {
		input_free(in);
		return stand_in && stand_in->skips_unreadable ? 0 : -1;
	}
	filter->input_name = in->name;
	int status = read_run_add(run, in);
	filter->has_records |= sink_records(sink) > 0;
	return stand_in && !sink_records(sink) && in->malformed_count ? 0 : status;
}

static int read_files(struct filter *filter, const char *const *paths, size_t count, struct model *model)
{
	CLEANUP(sink_freep) struct sink *sink = choices_new_sink(&filter->choices, &filter->diag);
	CLEANUP(read_run_freep) struct read_run *run = read_run_new(&filter->read, sink);

	size_t first = count > 1 && !filter->stand_in && read_run_take_program(run, paths[0]);
	struct input_paths files = folder_resolve(paths + first, count - first, &filter->strings);
	filter->input_name = NULL;
	filter->has_records = false;
	for (size_t i = 0; i < files.count; i++)
		if (read_file(filter, run, sink, files.items[i]) < 0)
			return -1;
	if (files.count > 1 || !filter->input_name)
		filter->input_name = "the input";
	return read_run_finish(run) < 0 || stacks_derive(sink) < 0 ? -1 : sink_take_model(sink, model);
}

static int load(struct filter *filter, const char *const *paths, size_t count, struct model *model)
{
	if (read_files(filter, paths, count, model) < 0)
		return -1;
	filter->why_empty =
		filter->has_records ? choices_explain_emptiness(&filter->choices, model->profile) : "has no samples";
	selection_apply(&filter->choices.selection, model);
	if (!filter->stand_in && !filter->skips_hints) {
		choices_hint(&filter->choices, model->profile, &filter->diag);
		choices_hint_at_numbers(&filter->choices, &model->trace, &filter->diag);
	}
	return 0;
}

static struct profile *load_profile(struct filter *filter, const char *const *paths, size_t count)
{
	CLEANUP(model_release) struct model model = { 0 };
	if (load(filter, paths, count, &model) < 0)
		return NULL;
	struct profile *profile = model.profile;
	model.profile = NULL;
	return profile;
}

int filter_load_model(struct filter *filter, struct model *model)
{
	return load(filter, filter->cli.operands.items, filter->cli.operands.count, model);
}

struct profile *filter_load(struct filter *filter)
{
	return load_profile(filter, filter->cli.operands.items, filter->cli.operands.count);
}

struct profile *filter_load_operand(struct filter *filter, size_t index)
{
	return load_profile(filter, &filter->cli.operands.items[index], 1);
}
