/* pprof's drop_frames, whose expressions are RE2's. */
#include "collapse/pprof/dropping.h"

#include "unit.h"

UNIT_TEST(dropping, whole_names_match_without_their_parameters)
{
	static const struct {
		const char *drop, *keep, *function;
		bool is_taken;
	} cases[] = {
		{ "malloc|free", "", "free", true },
		{ "malloc|free", "", "xfree", false },
		{ "^(?:tc_)?new\\d+?$", "", "tc_new12", true },
		{ "operator new(\\[\\])?", "", "operator new[](unsigned long)", true },
		{ "\\(anonymous namespace\\)::F::operator\\(\\)", "", "(anonymous namespace)::F::operator()(int)",
		  true },
		{ "runtime\\..*", "runtime\\.panic|runtime\\.call[0-9]*", "runtime.call32", false },
		{ "runtime\\..*", "runtime\\.panic", ".runtime.new", true },
		{ "vector\\<.*\\>", "", "vector<int>", true },
	};
	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		CLEANUP(dropping_release) struct dropping dropping = { 0 };
		UNIT_CHECK(dropping_init(&dropping, slice_from(cases[i].drop), slice_from(cases[i].keep)) &&
		                   dropping_takes(&dropping, slice_from(cases[i].function)) == cases[i].is_taken,
		           "%s on %s", cases[i].drop, cases[i].function);
	}
}

UNIT_TEST(dropping, what_could_take_for_ever_or_mean_something_else_is_refused)
{
	static const char *const expressions[] = { "a{999}{999}", "a++",   "(((((a)))))", "(a)\\1", "(|a)",
		                                   "(?i)a",       "a)|(b", "[\\d]",       "a\\" };
	for (size_t i = 0; i < ARRAY_LEN(expressions); i++) {
		CLEANUP(dropping_release) struct dropping dropping = { 0 };
		UNIT_CHECK(!dropping_init(&dropping, slice_from(expressions[i]), slice_from("")) &&
		                   !dropping_takes(&dropping, slice_from("a")),
		           "%s", expressions[i]);
	}
}
