/* The samples and allocations of a Firefox profile, each under the name of its thread. */
#ifndef FG_COLLAPSE_FIREFOX_SAMPLES_H
#define FG_COLLAPSE_FIREFOX_SAMPLES_H

#include "collapse/firefox/tables.h"
#include "model/sink.h"

/* Returns -1 after reporting. */
int firefox_samples_add(const struct firefox_profile *profile, struct sink *sink);

#endif
