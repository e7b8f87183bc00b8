/* Undo the ways in which files are packed and saved, by pushing decoders onto an input. */
#ifndef FG_IO_DECODE_H
#define FG_IO_DECODE_H

#include "io/input.h"

/* Detect from content and undo gzip (several members too) and zstd, nested a few deep; then UTF-16 that has a byte
 * order mark. A stream that is cut off yields what it holds and counts as damage (input_damaged); a corrupt one is an
 * error. Returns -1 after reporting. */
int decode_detect(struct input *in);

/* Undo one zlib stream, which has too weak a mark to be detected, and leave what follows it unread. `advice` ends the
 * message if it is corrupt, and must outlive `in`. Returns -1 after reporting. */
int decode_push_zlib(struct input *in, const char *advice);

/* Whether `text` holds a terminal colour sequence: ESC, '[', digits, colons and semicolons, 'm'. The marks that
 * readline puts around a prompt count too. */
bool decode_has_colour(struct slice text);

/* Remove those sequences, and the ESC [ K that grep puts after them, from the rest of `in`. Other escapes stay. */
void decode_strip_colour(struct input *in);

/* If `in` starts with text that has carriage returns and no newline, then from now on a return ends a line, with or
 * without a newline after it. Returns -1 after reporting. */
int decode_lone_returns(struct input *in);

/* For a text that is read beside a profile: decode_detect, and then decode_lone_returns. */
int decode_text(struct input *in);

#endif
