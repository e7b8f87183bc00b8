/* speedscope's file format, with a sampled profile for each thread, in the order of time. */
#ifndef FG_RENDER_EXPORT_SPEEDSCOPE_H
#define FG_RENDER_EXPORT_SPEEDSCOPE_H

#include "io/output.h"
#include "model/profile.h"

/* Returns -1 after reporting that the profile is a differential, which the format cannot hold. */
int speedscope_write(struct output *out, const struct profile *profile, struct diag *diag);

#endif
