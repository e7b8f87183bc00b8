/* The formats of other tools that a profile can be written in. */
#ifndef FG_TOOLS_INTERCHANGE_H
#define FG_TOOLS_INTERCHANGE_H

#include "base/output.h"
#include "model/profile.h"

struct interchange {
	const char *name;
	const char *extensions[2];
	int (*write)(struct output *out, const struct profile *profile, struct diag *diag);
};

/* Both return NULL if there is none. `path` may be NULL. */
const struct interchange *interchange_named(const char *name);
const struct interchange *interchange_of_path(const char *path);

#endif
