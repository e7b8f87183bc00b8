/* Streaming XML for the readers, through expat.
 *
 * The input is taken as UTF-8 whatever its declaration says, since UTF-16 has been converted by then. Lines above the
 * first tag are skipped. Nothing outside the input is ever opened, and a document that declares entities or attributes
 * is refused. Namespaces are not resolved. During a handler the input's line is that of the tag, so input_error names
 * the place. */
#ifndef FG_COLLAPSE_XML_INPUT_H
#define FG_COLLAPSE_XML_INPUT_H

#include "collapse/format.h"

#define XML_INPUT_DEPTH_MAX 1000

struct xml_tag {
	const char *name;        /* without its prefix */
	const char **attributes; /* name, value, ..., NULL; only in a start tag */
	unsigned depth;          /* the root's is 0 */
};

/* Each returns 0, or -1 after reporting. Text comes in pieces of any size. */
struct xml_handlers {
	int (*start)(void *context, const struct xml_tag *tag);
	int (*end)(void *context, const struct xml_tag *tag);
	int (*text)(void *context, struct slice text);
};

/* Where the document stops being XML. The reader knows whether what came before is of use, so it does the reporting. */
struct xml_fault {
	const char *cause; /* NULL if there is none */
	bool is_after_root;
};

/* Whether the probe starts a document with this root element. */
bool xml_input_has_root(struct probe probe, const char *name);

/* Read to the end or to a fault, at whose line the input is left. Returns 0, or -1 after reporting. */
int xml_input_read(struct input *in, const struct xml_handlers *handlers, void *context, struct xml_fault *fault);

/* The value, or NULL. `name` includes any prefix. */
const char *xml_input_attribute(const struct xml_tag *tag, const char *name);

/* Append text or an attribute's value. Some writers copy control characters and stray bytes into their XML; those pass
 * the parser in disguise, and are themselves again here. */
void xml_input_add_text(struct buffer *buffer, struct slice text);

#endif
