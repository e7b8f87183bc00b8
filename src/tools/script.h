/* Standing in for one of FlameGraph's Perl scripts, when a tool is called by that script's name. */
#ifndef FG_TOOLS_SCRIPT_H
#define FG_TOOLS_SCRIPT_H

#include "collapse/format.h"
#include "render/flame/flame.h"

/* As the first argument, it does what the name does. The installed launchers pass it, since sh cannot set argv[0]. */
#define SCRIPT_FLAG "--as-script"

/* What Perl exits with after `die`: errno if that is set, which here means a missing file, and otherwise 255. */
#define SCRIPT_STATUS_MISSING 2
#define SCRIPT_STATUS_DIED 255

struct script {
	const char *name;
	const char *format;    /* the one that it reads */
	int usage_status;      /* for --help too */
	int failure_status;    /* for input that gives no result */
	bool skips_unreadable; /* it goes on after a file that cannot be read */
};

extern const struct script script_collapse, script_flamegraph, script_difffolded;

/* Returns the number of leading arguments that ask for `script`: 1 for its name, 2 for SCRIPT_FLAG, and otherwise 0. */
int script_is_called(const struct script *script, int argc, char **argv);

/* The drawing of flamegraph.pl, to be set before the flags are parsed. */
void script_set_flame_defaults(struct flame_opts *opts);

/* The script takes what it can from any text. So if no format knows `in`, `*from` becomes the script's own; otherwise
 * it is left alone. Returns -1 after reporting a read error. */
int script_choose_format(const struct script *script, struct input *in, const struct format **from);

#endif
