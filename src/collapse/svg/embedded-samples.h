/* The samples in a picture's profile, with their frames, metrics, times, threads and labels. */
#ifndef FG_COLLAPSE_SVG_EMBEDDED_SAMPLES_H
#define FG_COLLAPSE_SVG_EMBEDDED_SAMPLES_H

#include "collapse/svg/embedded-tree.h"

/* Returns -1 after reporting. */
int embedded_samples_read(const struct embedded *embedded, struct embedded_tree *tree, struct sink *sink);

#endif
