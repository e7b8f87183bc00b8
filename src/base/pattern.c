#include "base/pattern.h"

#include <regex.h>

#ifndef REG_STARTEND
#define REG_STARTEND 0 /* then a name ends at its first NUL */
#endif

struct pattern {
	regex_t compiled;
	struct pattern *older;
};

static struct pattern *compile(const char *expression, int flags, const char **expected)
{
	static char message[160];
	struct pattern *pattern = mem_alloc(1, sizeof(*pattern));
	int error = regcomp(&pattern->compiled, expression, REG_EXTENDED | flags);
	if (!error)
		return pattern;
	char reason[96];
	regerror(error, &pattern->compiled, reason, sizeof(reason));
	snprintf(message, sizeof(message), "a POSIX extended regular expression (%s)", reason);
	*expected = message;
	mem_free(pattern);
	return NULL;
}

struct pattern *pattern_new(const char *expression, const char **expected)
{
	return compile(expression, 0, expected);
}

void pattern_free(struct pattern *pattern)
{
	regfree(&pattern->compiled);
	mem_free(pattern);
}

/* As in sed, an empty match that touches the one before it does not count. */
void pattern_replace(const struct pattern *pattern, struct slice text, struct slice replacement, struct buffer *out)
{
	for (int flags = 0, follows_match = 0;; flags = REG_NOTBOL) {
		regmatch_t match = { .rm_so = 0, .rm_eo = (regoff_t)text.len };
		if (regexec(&pattern->compiled, text.ptr, 1, &match, REG_STARTEND | flags) != 0)
			break;
		buffer_add(out, slice_take(text, (size_t)match.rm_so));
		if (match.rm_eo || !follows_match)
			buffer_add(out, replacement);
		text = slice_skip(text, (size_t)match.rm_eo);
		follows_match = match.rm_eo > match.rm_so;
		if (!text.len)
			break;
		if (!follows_match) {
			buffer_add(out, slice_take(text, 1));
			text = slice_skip(text, 1);
		}
	}
	buffer_add(out, text);
}

void pattern_set_release(struct pattern_set *set)
{
	for (struct pattern *older; set->newest; set->newest = older) {
		older = set->newest->older;
		pattern_free(set->newest);
	}
}

const char *pattern_set_parse(void *field, const char *value)
{
	struct pattern_set *set = field;
	const char *expected = NULL;
	struct pattern *pattern = compile(value, REG_NOSUB, &expected);
	if (!pattern)
		return expected;
	pattern->older = set->newest;
	set->newest = pattern;
	return NULL;
}

bool pattern_set_matches(const struct pattern_set *set, struct slice text)
{
	for (const struct pattern *pattern = set->newest; pattern; pattern = pattern->older) {
		regmatch_t range = { .rm_so = 0, .rm_eo = (regoff_t)text.len };
		if (regexec(&pattern->compiled, text.ptr, 1, &range, REG_STARTEND) == 0)
			return true;
	}
	return false;
}
