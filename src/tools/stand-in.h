/* Standing in for one of FlameGraph's Perl scripts, when a tool is called by that script's name. */
#ifndef FG_TOOLS_STAND_IN_H
#define FG_TOOLS_STAND_IN_H

#include "render/flame/options.h"

/* As the first argument, it does what the name does. The installed launchers pass it, since sh cannot set argv[0]. */
#define STAND_IN_FLAG "--as-script"

/* What Perl exits with after `die`: errno if that is set, which here means a missing file, and otherwise 255. */
#define STAND_IN_STATUS_MISSING 2
#define STAND_IN_STATUS_DIED 255

struct stand_in {
	const char *name;
	const char *format;    /* the one that it reads, and takes any unknown text for */
	int usage_status;      /* for --help too */
	int failure_status;    /* for input that gives no result */
	bool skips_unreadable; /* it goes on after a file that cannot be read */
};

extern const struct stand_in stand_in_collapse, stand_in_flamegraph, stand_in_difffolded;

/* Returns the number of leading arguments that ask for `stand_in`: 1 for its name, 2 for STAND_IN_FLAG, and otherwise
 * 0. */
int stand_in_is_called(const struct stand_in *stand_in, int argc, char **argv);

/* The drawing of flamegraph.pl, to be set before the flags are parsed. */
void stand_in_set_flame_defaults(struct flame_opts *opts);

#endif
