#include "collapse/pprof/dropping.h"

#include <ctype.h>

#include "model/tidy.h"

/* The C library takes exponential time over nested repeats and empty choices, which no profiler writes. */
#define EXPRESSION_MAX 8192
#define DEPTH_MAX 4
#define REPEATS_IN_CHOICE_MAX 8

static bool add_escape(struct buffer *posix, char c)
{
	if (c == 'd')
		buffer_add_string(posix, "[0-9]");
	else if (c && strchr("\\^$.|?*+()[]{}wWsS", c))
		buffer_printf(posix, "\\%c", c);
	else if (ispunct((unsigned char)c))
		buffer_add_byte(posix, c);
	else
		return false;
	return true;
}

/* An expression for a whole name. */
static bool translate(struct slice rest, struct buffer *posix)
{
	int depth = 0, repeats = 0;
	bool follows_atom = false;
	buffer_add_string(posix, "^(");
	for (bool is_valid = rest.len <= EXPRESSION_MAX; is_valid && rest.len;) {
		char c = rest.ptr[0];
		const char *end = c == '[' ? slice_find_byte(slice_skip(rest, 1), ']') : NULL;
		size_t len = end ? (size_t)(end + 1 - rest.ptr) : c == '\\' && rest.len > 1 ? 2 : 1;
		bool is_repeat = c == '*' || c == '+' || c == '?', is_anchor = c == '^' || c == '$';
		depth += (c == '(') - (c == ')');
		repeats = c == '|' && !depth ? 0 : repeats + is_repeat;
		is_valid = c && c != '{' && depth >= 0 && depth <= DEPTH_MAX && repeats <= REPEATS_IN_CHOICE_MAX &&
		           (follows_atom || !(is_repeat || c == '|' || c == ')')) &&
		           !(end && slice_find_byte(slice_take(rest, len), '\\'));
		if (c == '\\')
			is_valid = is_valid && len == 2 && add_escape(posix, rest.ptr[1]);
		else if (!is_anchor)
			buffer_add(posix, slice_take(rest, len));
		rest = slice_skip(rest, len);
		if (c == '(' || is_repeat)
			slice_eat(&rest, c == '(' ? "?:" : "?");
		if (!is_valid || (is_repeat && rest.len && strchr("*+?", rest.ptr[0])))
			return false;
		follows_atom = is_anchor ? follows_atom : c != '(' && c != '|';
	}
	buffer_add_string(posix, ")$");
	return !rest.len && !depth;
}

static bool add_expression(struct pattern_set *set, struct slice expression)
{
	CLEANUP(buffer_release) struct buffer posix = { 0 };
	return !expression.len || (translate(expression, &posix) && !pattern_set_parse(set, buffer_string(&posix)));
}

bool dropping_init(struct dropping *dropping, struct slice drop, struct slice keep)
{
	return !drop.len || (add_expression(&dropping->keep, keep) && add_expression(&dropping->drop, drop));
}

void dropping_release(struct dropping *dropping)
{
	pattern_set_release(&dropping->drop);
	pattern_set_release(&dropping->keep);
	buffer_release(&dropping->name);
}

/* As in pprof, a name is matched without its parameters, or the dot that PowerPC puts before it. */
bool dropping_takes(struct dropping *dropping, struct slice function)
{
	slice_eat(&function, ".");
	struct slice rest = function;
	while (rest.len && (slice_eat(&rest, TIDY_ANONYMOUS_NAMESPACE) || slice_eat(&rest, "operator()") ||
	                    (rest.ptr[0] != '(' && (rest = slice_skip(rest, 1)).len)))
		continue;
	dropping->name.len = 0;
	buffer_add(&dropping->name, slice_take(function, function.len - rest.len));
	struct slice name = { buffer_string(&dropping->name), dropping->name.len };
	return pattern_set_matches(&dropping->drop, name) && !pattern_set_matches(&dropping->keep, name);
}
