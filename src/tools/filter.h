/* What every filter shares: the common flags, the exit statuses and reading the inputs. */
#ifndef FG_TOOLS_FILTER_H
#define FG_TOOLS_FILTER_H

#include "collapse/read.h"
#include "tools/choices.h"
#include "tools/destination.h"
#include "tools/stand-in.h"

struct filter_description {
	const char *tool, *usage, *text;
	const enum output_format *formats; /* those that it offers */
	const struct stand_in *replaces;   /* or NULL; the flags of its format may be shortened */
};

/* It points into itself, so it must not be copied or moved. */
struct filter {
	const struct filter_description *description;
	const struct stand_in *stand_in; /* NULL unless the tool was called by its name */
	int argc;
	char **argv;
	struct diag diag;
	struct cli cli; /* a tool adds its own groups between filter_init and filter_parse */
	struct destination output;
	bool list_formats;
	uint64_t max_memory;
	struct read_opts read;
	struct choices choices;
	struct arena strings;
	bool skips_hints; /* for further inputs like one that has had them */

	/* If the profile that was last loaded is empty, these two make a sentence that says why. */
	const char *input_name, *why_empty;
	bool has_records;
};

void filter_init(struct filter *filter, const struct filter_description *description, int argc, char **argv);
void filter_release(struct filter *filter);

/* Returns true if the tool is to run; otherwise it exits with `*status`. The operands then name at least one input,
 * and `output` is chosen. `asked` is where the tool's own flag puts a format, or NULL. */
bool filter_parse(struct filter *filter, const enum output_format *asked, int *status);

/* STATUS_BAD_USAGE and STATUS_FAILED, or the script's. */
int filter_usage_status(const struct filter *filter);
int filter_failure_status(const struct filter *filter);

/* Read and merge the operands, turn call graphs and pipelines into stacks, and apply the selection. Returns -1
 * after reporting. The caller releases `*model`, which starts zeroed, in either case. */
int filter_load_model(struct filter *filter, struct model *model);
/* The same for a tool that needs only the profile, of all operands or of one. They return NULL after reporting. */
struct profile *filter_load(struct filter *filter);
struct profile *filter_load_operand(struct filter *filter, size_t index);

#endif
