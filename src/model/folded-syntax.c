#include "model/folded-syntax.h"

enum weight_syntax folded_take_count(struct slice *text, struct weight *count)
{
	struct slice rest = *text;
	while (is_digit(slice_last(rest)) || slice_last(rest) == '.' || slice_last(rest) == ',')
		rest.len--;
	if (!is_blank(slice_last(rest)))
		return WEIGHT_NOT_A_NUMBER;
	enum weight_syntax syntax = weight_parse(slice_skip(*text, rest.len), count);
	if (syntax == WEIGHT_VALID)
		*text = slice_trim_right(rest);
	return syntax;
}
