/* What every filter shares: the common flags, reading the inputs, and opening the output. */
#ifndef FG_TOOLS_FILTER_H
#define FG_TOOLS_FILTER_H

#include "base/output.h"
#include "collapse/read.h"
#include "model/stack-filter.h"

/* It points into itself, so it must not be copied or moved. */
struct filter {
	struct diag diag;
	struct cli cli; /* a tool adds its own groups between filter_init and filter_parse */
	const char *output_path;
	bool list_formats;
	uint64_t max_memory;
	struct read_opts read;
	struct sink_opts sink;
	struct stack_filter stacks;
	const char *script_format;
	struct arena strings;

	/* If the profile that was last loaded is empty, these two make a sentence that says why. */
	const char *input_name, *why_empty;
};

struct filter_description {
	const char *tool, *usage, *text;
	const char
		*script_format; /* the format whose flags may be shortened, as in the script that the tool replaces */
};

void filter_init(struct filter *filter, const struct filter_description *description);
void filter_release(struct filter *filter);

/* Returns true if the tool is to run; otherwise it exits with `*status`. The operands then name at least one input. */
bool filter_parse(struct filter *filter, int argc, char **argv, int *status);

/* Read and merge the files, turn call graphs and pipelines into stacks, and apply the stack filters. Returns -1 after
 * reporting. The caller releases `*model`, which starts zeroed, in either case. */
int filter_load_model(struct filter *filter, const char *const *paths, size_t count, struct model *model);
/* The same for a tool that needs only the profile. Returns NULL after reporting. */
struct profile *filter_load(struct filter *filter, const char *const *paths, size_t count);

#endif
