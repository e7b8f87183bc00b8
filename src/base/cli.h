/* Command lines, parsed and explained from tables.
 *
 * `--flag value`, `--flag=value` and `-flag` all work, options may follow operands, and `--` ends them. A word is
 * tried as an exact name, then as short options (`-ns`, `-F99`, `-o FILE`), then as a prefix of a script's flag, in
 * either case, as Perl's Getopt::Long does. A name that stands in several groups is applied to each,
 * and must take a value in all or in none. */
#ifndef FG_BASE_CLI_H
#define FG_BASE_CLI_H

#include "base/buffer.h"
#include "base/diag.h"

enum exit_status { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_BAD_USAGE = 2 };

/* The strings belong to argv; release the list with mem_free(list.items). */
typedef VECTOR(const char *) cli_list;

/* Store `value` (NULL for an option that takes none) in `field`. Returns NULL, or what was expected instead, such as
 * "a whole number", for the message "--width: expected a whole number, found 'wide'". */
typedef const char *cli_parser(void *field, const char *value);

cli_parser cli_flag;            /* bool */
cli_parser cli_string;          /* const char *, borrowed from argv */
cli_parser cli_append;          /* cli_list, for an option that may be repeated */
cli_parser cli_u64;             /* uint64_t */
cli_parser cli_positive_uint;   /* unsigned, from 1 to 1,000,000,000 */
cli_parser cli_positive_double; /* double, finite and above 0 */
cli_parser cli_size;            /* uint64_t bytes above 0, with an optional K, M, G or T (powers of 1024; "MiB" too) */

/* Add the values that a shell should offer, as "a, b, c" or "a, b or c". Others may be valid too. */
typedef void cli_choices(struct buffer *names);
void cli_add_choice(struct buffer *names, const char *name);

/* Values that the Perl script survives, so that its callers may pass them. Under its name they leave the default. */
enum cli_tolerance { CLI_TOLERATES_NOTHING, CLI_TOLERATES_EMPTY, CLI_TOLERATES_ANYTHING };

/* A table ends with a zeroed row. */
struct cli_option {
	const char *name;
	const char *value_name; /* NULL: it takes no value. Shells complete FILE, DIR, PROGRAM and PID as such. */
	cli_parser *parse;
	size_t offset;    /* of the field in the group's target */
	const char *help; /* NULL: not listed by --help */
	cli_choices *choices;
	char letter;         /* the short form, or 0 */
	bool may_take_value; /* without a `value_name`: one is allowed after a "=" */
	bool from_perl;      /* a flag of the Perl script that this group replaces */
	enum cli_tolerance tolerance;
};

/* The usual start of a row: { CLI_OPTION("width", "N", cli_positive_uint, struct flame_opts, width_px), .help = ... }
 */
#define CLI_OPTION(name_, value_name_, parse_, type, field)                                                            \
	.name = (name_), .value_name = (value_name_), .parse = (parse_), .offset = offsetof(type, field)

struct cli_group {
	const char *title;
	const struct cli_option *options;
	void *target;
	bool allow_prefixes; /* its `from_perl` flags may be shortened */
};

struct cli {
	const char *usage;       /* what follows the tool's name, such as "[OPTION]... [FILE]..." */
	const char *description; /* a paragraph and examples, ending in a newline */
	VECTOR(struct cli_group) groups;
	bool operand_ends_options; /* for a tool that runs a command */
	/* Called by the script's name: options have their tolerance, a prefix comes before short options, and --help is
	 * bad usage that prints to standard error. */
	bool as_perl;
	cli_list operands;
};

enum cli_result {
	CLI_RUN,
	CLI_DONE,      /* --help (-h), --version or --describe-options was answered on standard output */
	CLI_FAILED,    /* that answer could not be written; reported */
	CLI_BAD_USAGE, /* reported, with the nearest name where one is close */
};

void cli_release(struct cli *cli);
enum cli_result cli_parse(struct cli *cli, int argc, char **argv, struct diag *diag);

/* The usage line, the description and where to find more, on standard error. */
void cli_print_usage(const struct cli *cli, struct diag *diag);

#endif
