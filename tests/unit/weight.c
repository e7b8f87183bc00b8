#include "model/weight.h"
#include "unit.h"

static struct weight parsed(const char *text)
{
	struct weight weight = { 0 };
	UNIT_CHECK(weight_parse(slice_from(text), &weight) == WEIGHT_VALID, "%s", text);
	return weight;
}

UNIT_TEST(weight, shares_are_exact)
{
	static const struct {
		const char *amount, *part, *whole, *share;
	} cases[] = {
		{ "200", "30", "100", "60" },
		{ "1", "1", "3", "0.333333333" },
		{ "0.5", "0.25", "0.5", "0.25" },
		{ "7", "0", "3", "0" },
		{ "18446744073709551615", "18446744073709551614", "18446744073709551615", "18446744073709551614" },
		{ "18446744073709551615.999999999", "0.000000001", "0.000000001", "18446744073709551615.999999999" },
		{ "18446744073709551615", "1", "2", "9223372036854775807.5" },
	};
	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		char text[NUMBER_TEXT_MAX] = "";
		weight_format(text,
		              weight_share(parsed(cases[i].amount), parsed(cases[i].part), parsed(cases[i].whole)));
		UNIT_CHECK(strcmp(text, cases[i].share) == 0, "expected %s, got %s", cases[i].share, text);
	}
}
