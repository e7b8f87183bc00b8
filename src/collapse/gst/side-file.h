/* The text files that go with a trace: CTF metadata, and the pipeline's dot file. */
#ifndef FG_COLLAPSE_GST_SIDE_FILE_H
#define FG_COLLAPSE_GST_SIDE_FILE_H

#include "io/input.h"

/* Whether a file that the user did not name is there, and is a regular one with something in it. Anything else, such
 * as a FIFO that would never answer, gets a warning; but a killed run leaves its files empty. */
bool gst_side_file_exists(const char *path, struct diag *diag);

/* As plain UTF-8 without colours. Returns NULL after reporting. */
struct input *gst_side_file_open(const char *path, struct diag *diag);

#endif
