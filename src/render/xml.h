/* Writing XML that is well-formed whatever bytes the text holds. */
#ifndef FG_RENDER_XML_H
#define FG_RENDER_XML_H

#include "io/output.h"

struct xml {
	struct output *out;
	bool ascii_only; /* other characters are written as references */
	struct buffer scratch;
};

/* The standard name of UTF-8 or of an encoding that extends ASCII, given in either case. NULL for any other. */
const char *xml_find_encoding(const char *name);

/* Write the XML declaration. `encoding` is a result of xml_find_encoding, or NULL for UTF-8. */
void xml_begin(struct xml *xml, struct output *out, const char *encoding);
void xml_release(struct xml *xml);

/* `text` as it may stand in an element or between double quotes; the result lasts until `xml` is next used. A parser
 * reads it back unchanged, but for U+FFFD in place of each character that XML forbids and each byte that is not UTF-8.
 */
struct slice xml_escape(struct xml *xml, struct slice text);

/* Append `text` with its character references and XML's five entities decoded. Any other '&' stands for itself. */
void xml_unescape(struct buffer *buffer, struct slice text);

void xml_text(struct xml *xml, struct slice text);
/* A blank and name="value". */
void xml_attr(struct xml *xml, const char *name, const char *value);
/* A comment that holds `label` and `text`, with a blank put between neighbouring hyphens of the text. */
void xml_comment(struct xml *xml, const char *label, const char *text);
/* An element that holds `code`, which is ASCII without "]]>". */
void xml_code(struct xml *xml, const char *element, struct slice code);

/* Write `tenths` / 10 in at most NUMBER_TEXT_MAX bytes, as "12" or "12.5". Returns the length. */
size_t xml_format_tenths(char *text, uint64_t tenths);

/* The same as an attribute, after a blank. */
void xml_attr_tenths(struct xml *xml, const char *name, uint64_t tenths);

#endif
