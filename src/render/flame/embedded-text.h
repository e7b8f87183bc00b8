/* The elements of the profile in a picture: lines of escaped bytes, and numbers. */
#ifndef FG_RENDER_FLAME_EMBEDDED_TEXT_H
#define FG_RENDER_FLAME_EMBEDDED_TEXT_H

#include "io/output.h"
#include "model/embedded-format.h"
#include "model/weight.h"

struct embedded_text {
	struct output *out;
	bool has_fractions;
	enum embedded_part part; /* the open one */
	size_t chunk_len;
};

void embedded_open(struct embedded_text *text, enum embedded_part part);
void embedded_close(struct embedded_text *text);

void embedded_put_line(struct embedded_text *text, struct slice bytes);
void embedded_put_number(struct embedded_text *text, uint64_t value);
void embedded_put_weight(struct embedded_text *text, struct weight weight);

/* For the start tag. An empty value is left out. */
void embedded_put_attribute(struct output *out, const char *name, const char *value);

#endif
