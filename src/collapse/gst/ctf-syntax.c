#include "collapse/gst/ctf-syntax.h"

#include "base/compiler.h"

static bool is_space(char c)
{
	return is_blank(c) || c == '\n';
}

static bool is_sign(char c)
{
	return c == '{' || c == '}' || c == ';' || c == '=';
}

static void skip_space(struct slice *text)
{
	while (text->len) {
		if (slice_eat(text, "/*")) {
			const char *close = slice_find(*text, "*/");
			*text = slice_between(close ? close + 2 : slice_end(*text), slice_end(*text));
		} else if (is_space(text->ptr[0])) {
			*text = slice_skip(*text, 1);
		} else {
			break;
		}
	}
}

/* A sign or a word; empty at the end. */
static struct slice next_token(struct slice *text)
{
	skip_space(text);
	size_t len = 0;
	while (len < text->len && !is_space(text->ptr[len]) && !is_sign(text->ptr[len]))
		len++;
	struct slice token = slice_take(*text, len ? len : MIN_OF(text->len, 1));
	*text = slice_skip(*text, token.len);
	return token;
}

bool ctf_next_statement(struct slice *text, struct ctf_statement *statement)
{
	*statement = (struct ctf_statement){ 0 };
	size_t depth = 0;
	for (struct slice token; (token = next_token(text)).len;) {
		if (!statement->head.len)
			statement->head = token;
		if (slice_is(token, "{")) {
			if (depth++ == 0)
				statement->body = slice_take(*text, 0);
		} else if (depth && slice_is(token, "}")) {
			if (--depth == 0)
				statement->body = slice_between(statement->body.ptr, token.ptr);
		} else if (!depth) {
			if (slice_is(token, ";"))
				return true;
			statement->tail = token;
		}
	}
	return false;
}

struct ctf_statement ctf_find_statement(struct slice block, const char *head)
{
	for (struct ctf_statement statement; block.len && ctf_next_statement(&block, &statement);)
		if (slice_is(statement.head, head))
			return statement;
	return (struct ctf_statement){ 0 };
}

uint64_t ctf_number_in(struct slice block, const char *key)
{
	uint64_t value;
	return slice_to_u64(ctf_find_statement(block, key).tail, &value) && value <= UINT32_MAX ? value : UINT32_MAX;
}
