#ifndef FG_BASE_UTF8_H
#define FG_BASE_UTF8_H

#include "base/buffer.h"

#define UTF8_INVALID UINT32_MAX
#define UTF8_BOM "\xef\xbb\xbf"
#define UTF8_REPLACEMENT "\xef\xbf\xbd"

/* Remove the first character of `text`, which must not be empty, and return its code point. Where the bytes are not
 * valid UTF-8 (overlong forms and surrogates too), remove one byte and return UTF8_INVALID. */
uint32_t utf8_next(struct slice *text);

/* Append `text` so that it cannot steer a terminal: bytes that are not UTF-8, and control characters other than those
 * in `kept`, are spelled \xNN. */
void utf8_add_harmless(struct buffer *out, struct slice text, const char *kept);

#endif
