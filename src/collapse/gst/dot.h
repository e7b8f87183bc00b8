/* GStreamer's picture of a pipeline, from the graphic tracer or GST_DEBUG_DUMP_DOT_DIR. */
#ifndef FG_COLLAPSE_GST_DOT_H
#define FG_COLLAPSE_GST_DOT_H

#include "base/diag.h"
#include "model/pipeline.h"

/* Add the elements, with their classes, and the links between them. Bins are no elements: a link through ghost pads
 * joins the elements at its ends. Returns -1 after reporting. */
int gst_dot_read(const char *path, struct pipeline *pipeline, struct diag *diag);

#endif
