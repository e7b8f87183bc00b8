/* Compressing a stream as gzip, at zlib's fastest level. */
#ifndef FG_IO_GZIP_H
#define FG_IO_GZIP_H

#include "base/buffer.h"

struct gzip;

struct gzip *gzip_new(void);
void gzip_free(struct gzip *gzip);

/* Take the next bytes, and return the compressed ones that are ready, which last until the next call. */
struct slice gzip_compress(struct gzip *gzip, struct slice bytes, bool are_last);

#endif
