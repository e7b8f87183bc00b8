/* What decode.c and its decoders share. */
#ifndef FG_IO_DECODE_PRIVATE_H
#define FG_IO_DECODE_PRIVATE_H

#include "io/decode.h"

/* Enough bytes to recognise any packing. */
#define DECODE_MAGIC_MAX 10

bool decode_is_gzip(struct slice start);
bool decode_is_zstd(struct slice start);
bool decode_is_utf16(struct slice start);

/* Each pushes its decoder, or returns -1 after reporting. */
int decode_push_gzip(struct input *in);
int decode_push_zstd(struct input *in);
int decode_push_utf16(struct input *in);

/* Look at what follows a complete member of the compressed input `packed`. Returns 1 if `is_member` accepts it, 0 at
 * the end, or -1 after reporting. As in gzip, padding with zeros is skipped and other bytes count as damage. */
int decode_next_member(struct input *packed, const char *format, bool (*is_member)(struct slice start));

/* `packed` ended within a member. Returns as input_damaged does. */
int decode_report_cut(struct input *packed, const char *format);
/* `advice` may be NULL. Returns -1. */
int decode_report_corrupt(struct input *packed, const char *format, const char *cause, const char *advice);

#endif
