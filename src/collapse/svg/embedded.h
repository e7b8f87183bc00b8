/* The profile that our own flame graphs carry, in the form of docs/svg-format.md. */
#ifndef FG_COLLAPSE_SVG_EMBEDDED_H
#define FG_COLLAPSE_SVG_EMBEDDED_H

#include "collapse/svg/embedded-tree.h"
#include "collapse/xml-input.h"

void embedded_release(struct embedded *embedded);

bool embedded_is_start(const struct xml_tag *tag);

/* Take the attributes of <profile>. This and embedded_end return 0, or -1 after reporting. */
int embedded_begin(struct embedded *embedded, const struct xml_tag *tag, struct sink *sink);

/* Where the text of this child element is to be added; NULL for an unknown one. */
struct buffer *embedded_text_of(struct embedded *embedded, const struct xml_tag *tag);

/* Check the collected text and give its stacks to the sink. */
int embedded_end(struct embedded *embedded, struct sink *sink);

#endif
