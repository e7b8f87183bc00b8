#include "base/pattern.h"

#include <regex.h>

#ifndef REG_STARTEND
#define REG_STARTEND 0 /* then a name ends at its first NUL */
#endif

struct pattern {
	regex_t compiled;
	struct pattern *older;
};

void pattern_set_release(struct pattern_set *set)
{
	for (struct pattern *older; set->newest; set->newest = older) {
		older = set->newest->older;
		regfree(&set->newest->compiled);
		mem_free(set->newest);
	}
}

const char *pattern_set_parse(void *field, const char *value)
{
	static char expected[160];
	struct pattern_set *set = field;
	struct pattern *pattern = mem_alloc(1, sizeof(*pattern));
	int error = regcomp(&pattern->compiled, value, REG_EXTENDED | REG_NOSUB);
	if (error) {
		char reason[96];
		regerror(error, &pattern->compiled, reason, sizeof(reason));
		snprintf(expected, sizeof(expected), "a POSIX extended regular expression (%s)", reason);
		mem_free(pattern);
		return expected;
	}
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
