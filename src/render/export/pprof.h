/* Profiles in the format of pprof, which Pyroscope and Parca also take. */
#ifndef FG_RENDER_EXPORT_PPROF_H
#define FG_RENDER_EXPORT_PPROF_H

#include "io/output.h"
#include "model/profile.h"

/* Write a gzipped profile.proto with every metric, and labels for threads and times. Fractions are rounded, with a
 * warning. Returns -1 after reporting, and with nothing written, for what the format cannot hold: a differential, or
 * counts that add up to over 2^63 - 1. */
int pprof_write(struct output *out, const struct profile *profile, struct diag *diag);

#endif
