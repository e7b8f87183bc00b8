/* A profile as a flame graph in one SVG file. */
#ifndef FG_RENDER_FLAME_FLAME_H
#define FG_RENDER_FLAME_FLAME_H

#include "io/output.h"
#include "model/profile.h"
#include "render/flame/options.h"

/* Returns 0, or -1 after reporting. For an empty profile it writes an SVG that says so, reports nothing and returns 0.
 */
int flame_write(struct output *out, const struct profile *profile, const struct flame_opts *opts, struct diag *diag);

#endif
