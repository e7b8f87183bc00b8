/* What cli.c and cli-help.c share. */
#ifndef FG_BASE_CLI_PRIVATE_H
#define FG_BASE_CLI_PRIVATE_H

#include "base/cli.h"

/* An option and the group that it stands in. */
struct cli_entry {
	const struct cli_option *option;
	const struct cli_group *group;
};

/* The options of all groups in order, then the built-in ones. */
typedef VECTOR(struct cli_entry) cli_entries;

/* These write to standard output, and return -1 after reporting that they could not. */
int cli_print_help(const struct cli *cli, const cli_entries *entries, struct diag *diag);
int cli_print_version(struct diag *diag);
/* What the man pages and completions are made from: a line for each listed option, with tabs between its group's
 * title, letter, name, value's name, choices (parted by blanks) and help. */
int cli_print_descriptions(const cli_entries *entries, struct diag *diag);

#endif
