#include "collapse/prompt.h"

#include <inttypes.h>

#include "model/folded-syntax.h"

/* The sign ends one of the first words: "me@box src %". */
#define PLACE_WORDS_MAX 3

static bool is_name_byte(char c)
{
	return is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '.';
}

static bool has_unix_sign(struct slice text, int words)
{
	while (words--) {
		struct slice word = slice_next_word(&text), command = slice_trim_left(text);
		char sign = slice_last(word);
		if (sign == '$' || sign == '#' || sign == '%' ||
		    (sign == '>' && (word.ptr[0] == '~' || word.ptr[0] == '/')))
			return !command.len || !is_digit(command.ptr[0]);
	}
	return false;
}

/* A place and a sign. Every line of a profile comes here, and nearly all leave after their first name. */
static bool has_shape(struct slice line, bool *names_shell)
{
	if (slice_starts_with(line, "(") && slice_contains(line, ") ")) /* "(venv) " */
		slice_next_field(&line, ' ');
	bool is_powershell = slice_eat(&line, "PS ");
	slice_eat(&line, "[");
	struct slice name = slice_take(line, 0);
	while (name.len < line.len && is_name_byte(line.ptr[name.len]))
		name.len++;
	struct slice rest = slice_skip(line, name.len);

	*names_shell = is_powershell;
	if (slice_starts_with(rest, ":\\") || (is_powershell && slice_starts_with(line, "/"))) /* "PS C:\src>" */
		return slice_find_byte(rest, '>') && !slice_find_byte(slice_next_field(&rest, '>'), '<');
	if (slice_is(line, "$") || slice_starts_with(line, "$ ") || slice_starts_with(line, "% "))
		return has_unix_sign(line, 1);
	*names_shell = true;
	if (slice_starts_with(line, "bash-") || slice_starts_with(line, "sh-")) /* "bash-5.2#" */
		return is_digit(slice_last(name)) && has_unix_sign(line, 1);
	if (slice_starts_with(rest, "@") || slice_starts_with(rest, ":~") || slice_starts_with(rest, ":/"))
		return name.len && has_unix_sign(rest, PLACE_WORDS_MAX);
	return slice_starts_with(line, "Last login: ") || slice_starts_with(line, "Script started on ") ||
	       slice_starts_with(line, "Script done on ");
}

bool prompt_matches(struct slice line)
{
	if (slice_starts_with(line, "\033]0;")) /* the window's title */
		slice_next_field(&line, '\a');
	bool names_shell = false;
	if (likely(!has_shape(line, &names_shell)))
		return false;
	if (folded_take_count(&line, &(struct weight){ 0 }) == WEIGHT_NOT_A_NUMBER)
		return true;
	/* A function may be called "$". Before a count the shape is not enough, and frames joined by ';' undo it. */
	bool has_frames = slice_find_byte(line, ';') != slice_find(line, "; ");
	return !has_frames && (names_shell || slice_contains(line, " -"));
}

static bool is_only_prompt(struct input *in, struct slice line, const void *context)
{
	const struct format *format = context;
	if (likely(!prompt_matches(line)))
		return false;
	enum probe_answer answer = format->probe((struct probe){ line, true });
	if (answer == PROBE_POSSIBLE)
		diag_warn(in->diag, "%s:%" PRIu64 ": passed over '%s' as a shell's prompt, though it could be %s text",
		          in->name, in->line, DIAG_EXCERPT(line), format->name);
	return answer != PROBE_CERTAIN;
}

void prompt_pass_over(struct input *in, const struct format *format)
{
	input_screen_lines(in, is_only_prompt, format);
}
