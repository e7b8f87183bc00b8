#ifndef FG_BASE_UTF8_H
#define FG_BASE_UTF8_H

#include "base/buffer.h"

#define UTF8_INVALID UINT32_MAX
#define UTF8_REPLACEMENT "\xef\xbf\xbd"

/* Remove the first character of `text`, which must not be empty, and return its code point. Where the bytes are not
 * valid UTF-8 (overlong forms and surrogates too), remove one byte and return UTF8_INVALID. */
uint32_t utf8_next(struct slice *text);

#endif
