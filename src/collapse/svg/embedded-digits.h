/* The text of the profile in a picture: numbers, and lines of escaped bytes. */
#ifndef FG_COLLAPSE_SVG_EMBEDDED_DIGITS_H
#define FG_COLLAPSE_SVG_EMBEDDED_DIGITS_H

#include "model/embedded-format.h"
#include "model/sink.h"

#define EMBEDDED_DAMAGED "the embedded profile is damaged: "

/* What is left of one element. The functions return -1 after reporting. */
struct embedded_digits {
	struct sink *sink;
	enum embedded_part part;
	struct slice rest;
	bool has_fractions;
};

/* Passes over white space, which a mail program may have added. */
bool digits_remain(struct embedded_digits *digits);
int digits_number(struct embedded_digits *digits, uint64_t *number);
/* One that is below `end`, or else the element "uses" `what`. */
int digits_index(struct embedded_digits *digits, size_t end, const char *what, uint32_t *index);
int digits_weight(struct embedded_digits *digits, struct weight *weight);
int digits_refuse(const struct embedded_digits *digits, const char *cause);

/* Replace `bytes` with what `text` spells. */
int embedded_unescape(struct input *in, struct slice text, struct buffer *bytes);

#endif
