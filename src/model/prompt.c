#include "model/prompt.h"

#include "model/folded-syntax.h"

#define PROMPT_LEN_MAX 300

/* "PS C:\src> " or "C:\src>" */
static bool is_windows_prompt(struct slice line)
{
	if (slice_starts_with(line, "PS "))
		return slice_contains(line, "> ");
	struct slice folder = slice_next_field(&line, '>');
	return line.len && folder.len >= 3 && is_letter(folder.ptr[0]) &&
	       slice_starts_with(slice_skip(folder, 1), ":\\") && !slice_find_byte(folder, ';') &&
	       !slice_find_byte(folder, '<');
}

/* What bash and sh show when nothing is set, as in a container. */
static bool is_bare_shell(struct slice word)
{
	return (slice_eat(&word, "bash-") || slice_eat(&word, "sh-")) && word.len && is_digit(word.ptr[0]) &&
	       (slice_last(word) == '$' || slice_last(word) == '#');
}

static bool starts_session(struct slice line)
{
	return slice_starts_with(line, "Last login: ") || slice_starts_with(line, "Script started on ") ||
	       is_bare_shell(slice_next_word(&line));
}

/* "$ ", "user@host:~/src$ " or "(env) [root@host src]# " */
static bool is_unix_prompt(struct slice line)
{
	struct slice word = slice_next_word(&line);
	if (slice_starts_with(word, "(") && slice_ends_with(word, ")"))
		word = slice_next_word(&line);

	bool names_host = slice_find_byte(word, '@') || slice_contains(word, ":~") || slice_contains(word, ":/");
	for (int taken = 0; taken < (names_host ? 3 : 1) && word.len; taken++) {
		if (slice_find_byte(word, ';') || slice_find_byte(word, '"'))
			return false;
		char sign = slice_last(word);
		bool is_fish = taken == 1 && sign == '>' && (word.ptr[0] == '~' || word.ptr[0] == '/');
		if (names_host ? sign == '$' || sign == '#' || sign == '%' || is_fish
		               : slice_is(word, "$") || slice_is(word, "%"))
			return !slice_trim(line).len || !is_digit(slice_trim(line).ptr[0]);
		word = slice_next_word(&line);
	}
	return false;
}

/* A function may be named like a prompt. So a line that ends in a count is a stack if a ';' joins two words of it, or
 * if it shows no more of a terminal than its first sign: no option, no user@host and no login. */
static bool is_stack(struct slice line)
{
	struct slice stack = line;
	if (folded_take_count(&stack, &(struct weight){ 0 }) == WEIGHT_NOT_A_NUMBER)
		return false;
	bool has_option = false;
	for (size_t i = 0; i + 2 < line.len; i++) {
		if (line.ptr[i] == ';' && !is_blank(line.ptr[i + 1]))
			return true;
		has_option |= line.ptr[i] == ' ' && line.ptr[i + 1] == '-' &&
		              (is_letter(line.ptr[i + 2]) || is_digit(line.ptr[i + 2]) || line.ptr[i + 2] == '-');
	}
	return !has_option && !slice_find_byte(line, '@') && !starts_session(line);
}

bool prompt_matches(struct slice line)
{
	if (slice_starts_with(line, "\033]0;")) /* the window's title */
		slice_next_field(&line, '\a');
	if (is_stack(line))
		return false;
	line.len = MIN_OF(line.len, PROMPT_LEN_MAX);
	if (!line.len || is_blank(line.ptr[0]) || line.ptr[0] == '{' ||
	    line.ptr[0] == '<') /* JSON or XML on one line */
		return false;
	return starts_session(line) || is_windows_prompt(line) || is_unix_prompt(line);
}
