/* Recording a process that is only an image (image-format.h), so that any bytes can stand for a runtime's memory. */
#ifndef FG_TESTS_IMAGE_H
#define FG_TESTS_IMAGE_H

#include "base/buffer.h"
#include "base/diag.h"

/* The file at `path` has these bytes. Unless `stacks` is NULL, it gets a line for each sample, with its frames from the
 * outermost on. It aborts if a sample is lost. */
void image_record(const char *path, struct slice bytes, struct buffer *stacks, struct diag *diag);

#endif
