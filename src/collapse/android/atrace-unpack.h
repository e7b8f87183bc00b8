/* What atrace puts round ftrace text: a line "TRACE:", and with -z a zlib stream. A terminal of `adb shell` may have
 * put one or two carriage returns before every newline, within the stream too. */
#ifndef FG_COLLAPSE_ANDROID_ATRACE_UNPACK_H
#define FG_COLLAPSE_ANDROID_ATRACE_UNPACK_H

#include "io/input.h"

/* The length of `head` through the line "TRACE:", or 0 if that is not near the start. */
size_t atrace_preamble_len(struct slice head);

/* If the text is compressed, take the preamble and make `in` yield the text. Returns -1 after reporting. */
int atrace_unpack(struct input *in);

#endif
