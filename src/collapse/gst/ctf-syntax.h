/* The statements of CTF's metadata language. Slices borrow from the text. */
#ifndef FG_COLLAPSE_GST_CTF_SYNTAX_H
#define FG_COLLAPSE_GST_CTF_SYNTAX_H

#include "base/slice.h"

/* `HEAD ... { BODY } ... TAIL;`, where the body is optional: `id = 2;` or `integer { size = 8; } level;`. */
struct ctf_statement {
	struct slice head, body, tail;
};

/* Take the next statement. False when no complete one is left. */
bool ctf_next_statement(struct slice *text, struct ctf_statement *statement);

/* The first of a block's statements with this head; all empty if there is none. */
struct ctf_statement ctf_find_statement(struct slice block, const char *head);

/* The number of `KEY = NUMBER;`, or UINT32_MAX if it is missing or larger. */
uint64_t ctf_number_in(struct slice block, const char *key);

#endif
