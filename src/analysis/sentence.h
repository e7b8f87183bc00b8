/* Parts of the sentences of a summary. */
#ifndef FG_ANALYSIS_SENTENCE_H
#define FG_ANALYSIS_SENTENCE_H

#include "base/buffer.h"
#include "base/number.h"

/* A name cannot start a sentence of its own. */
static inline void sentence_add_name(struct buffer *text, struct slice name)
{
	size_t start = text->len;
	buffer_add(text, name);
	for (size_t i = start; i < text->len; i++)
		if (text->data[i] == '\n')
			text->data[i] = ' ';
}

static inline void sentence_add_duration(struct buffer *text, double duration_ns)
{
	char small[NUMBER_TEXT_MAX];
	if (duration_ns >= 1e6)
		buffer_printf(text, "%.2f ms", duration_ns / 1e6);
	else
		buffer_add(text, (struct slice){ small, number_format_duration(small, (uint64_t)(duration_ns + 0.5)) });
}

#endif
