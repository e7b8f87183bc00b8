#include "model/tidy.h"

#include "base/compiler.h"

struct slice tidy_strip_offset(struct slice symbol)
{
	struct slice rest = symbol;
	while (is_digit(slice_last(rest)) || (slice_last(rest) >= 'a' && slice_last(rest) <= 'f'))
		rest.len--;
	return rest.len < symbol.len && slice_chop(&rest, "+0x") ? rest : symbol;
}

/* A position in a name, and the brackets that are open there. */
struct cursor {
	struct slice name;
	size_t at;
	int open[4];
	bool closed_too_many;
};

static bool is_outside_brackets(const struct cursor *cursor)
{
	return !(cursor->open[0] | cursor->open[1] | cursor->open[2] | cursor->open[3]);
}

static struct slice ahead(const struct cursor *cursor)
{
	return slice_skip(cursor->name, cursor->at);
}

/* The length of "operator" and its sign, if they start here and the sign could be taken for a bracket or an arrow. */
static size_t operator_len(const struct cursor *cursor)
{
	static const char *const signs[] = { "<=>", "<<", ">>", "()", "[]", "->", "--", "<", ">" };
	struct slice rest = ahead(cursor);
	char before = slice_last(slice_take(cursor->name, cursor->at));
	if (!slice_eat(&rest, "operator") || is_letter(before) || is_digit(before) || before == '_')
		return 0;
	for (size_t i = 0; i < ARRAY_LEN(signs); i++)
		if (slice_eat(&rest, signs[i]))
			return ahead(cursor).len - rest.len;
	return 0;
}

/* Pass one byte, an arrow, or an operator's name. */
static void advance(struct cursor *cursor)
{
	static const uint8_t opens[256] = { ['('] = 1, ['<'] = 2, ['['] = 3, ['{'] = 4 };
	static const uint8_t closes[256] = { [')'] = 1, ['>'] = 2, [']'] = 3, ['}'] = 4 };
	unsigned char c = (unsigned char)cursor->name.ptr[cursor->at];
	size_t len = c == 'o' ? operator_len(cursor) : 0;

	if (c == '-' && slice_starts_with(ahead(cursor), "->"))
		len = 2;
	else if (opens[c])
		cursor->open[opens[c] - 1]++;
	else if (closes[c] && --cursor->open[closes[c] - 1] < 0)
		cursor->closed_too_many = true;
	cursor->at += len ? len : 1;
}

static bool is_balanced(struct slice name)
{
	struct cursor cursor = { .name = name };
	while (cursor.at < name.len)
		advance(&cursor);
	return !cursor.closed_too_many && is_outside_brackets(&cursor);
}

struct tidy_chain tidy_chain_start(struct slice symbol)
{
	struct tidy_chain chain = { symbol, slice_contains(symbol, "->") && is_balanced(symbol) };
	if (!chain.balanced)
		while (slice_chop(&chain.rest, "->"))
			;
	return chain;
}

static const char *find_chain_arrow(struct slice symbol)
{
	for (struct cursor cursor = { .name = symbol }; cursor.at < symbol.len; advance(&cursor))
		if (slice_starts_with(ahead(&cursor), "->") && is_outside_brackets(&cursor) &&
		    slice_last(slice_take(symbol, cursor.at)) != ' ')
			return symbol.ptr + cursor.at;
	return NULL;
}

bool tidy_chain_next(struct tidy_chain *chain, struct slice *function)
{
	if (!chain->rest.len)
		return false;
	const char *arrow = chain->balanced ? find_chain_arrow(chain->rest) : slice_find(chain->rest, "->");
	*function = arrow ? slice_between(chain->rest.ptr, arrow) : chain->rest;
	chain->rest = slice_skip(chain->rest, function->len + (arrow ? 2 : 0));

	struct slice after_arrows = chain->rest;
	while (function->len && slice_eat(&after_arrows, "->"))
		;
	if (!after_arrows.len)
		chain->rest = after_arrows;
	return true;
}

static bool is_go_method(struct slice function)
{
	const char *receiver = slice_find(function, ".(");
	return receiver && slice_contains(slice_between(receiver + 2, slice_end(function)), ").");
}

static bool ends_in_line_number(struct slice name)
{
	struct slice rest = name;
	while (is_digit(slice_last(rest)))
		rest.len--;
	return rest.len < name.len && slice_last(rest) == ':';
}

/* A JIT names a script's function with its file: "JS:*f /srv/a.js:3:9", "py::f:./a.py". This is how much of the name
 * comes before that. The slashes in Java's classes and Go's packages follow a letter, and start no path. */
static size_t len_before_path(struct slice name)
{
	bool has_line = ends_in_line_number(name);
	for (size_t i = 0; i < name.len; i++) {
		bool starts_path = name.ptr[i] == '/' && (!i || slice_find_byte(slice_from(" :@."), name.ptr[i - 1]));
		if (starts_path || (has_line && name.ptr[i] == ' '))
			return i;
	}
	return name.len;
}

/* The length of the parentheses that start `text`, or 0 if they are not closed. */
static size_t group_len(struct slice text)
{
	size_t depth = 0;
	for (size_t i = 0; i < text.len; i++) {
		if (text.ptr[i] == '(')
			depth++;
		else if (text.ptr[i] == ')' && !--depth)
			return i + 1;
	}
	return 0;
}

/* Whether the name goes on after a group: it is a folder, a return type, or a scope as in "f(int) const::Local::g". */
static bool is_within_name(struct slice before, struct slice group, struct slice after)
{
	if (slice_is(group, TIDY_ANONYMOUS_NAMESPACE) || slice_ends_with(before, "decltype ") ||
	    slice_starts_with(after, "/"))
		return true;
	while (slice_eat(&after, " const") || slice_eat(&after, " volatile") || slice_eat(&after, " &") ||
	       slice_eat(&after, "&"))
		;
	return slice_starts_with(after, "::");
}

struct slice tidy_strip_arguments(struct slice function)
{
	if (!slice_find_byte(function, '(') || is_go_method(function))
		return function;

	bool balanced = is_balanced(function);
	size_t end = len_before_path(function);
	for (struct cursor cursor = { .name = function }; cursor.at < end;) {
		if (function.ptr[cursor.at] == '(' && is_outside_brackets(&cursor)) {
			struct slice before = slice_take(function, cursor.at), rest = ahead(&cursor);
			size_t len = group_len(rest);
			if (!len || !is_within_name(before, slice_take(rest, len), slice_skip(rest, len)))
				return before;
			cursor.at += len;
		} else if (balanced) {
			advance(&cursor);
		} else {
			cursor.at++;
		}
	}
	return function;
}

const char *tidy_final_group(struct slice text)
{
	if (slice_last(text) != ')')
		return NULL;
	const char *open = slice_find_last_byte(text, '(');
	if (open && slice_find_byte(slice_between(open, slice_end(text) - 1), ')')) {
		int depth = 1;
		for (open = slice_end(text) - 1; depth && open > text.ptr;) {
			open--;
			depth += (*open == ')') - (*open == '(');
		}
	}
	return open && open > text.ptr && open[-1] == ' ' ? open : NULL;
}
