#include "render/flame/palette.h"

#include "base/compiler.h"
#include "unit.h"

static rgb darkest(const char *palette, const char *name)
{
	struct slice bare = slice_from(name);
	enum frame_kind mark = frame_chop_mark(&bare);
	return palette_colour(palette_find(palette), bare, mark, (struct shade){ { 0 } });
}

/* The colours are those that flamegraph.pl --hash draws. */
UNIT_TEST(palette, hash_is_that_of_flamegraph_pl)
{
	static const struct {
		const char *name;
		unsigned red, green, blue;
	} rows[] = {
		{ "main", 247, 83, 46 }, { "", 255, 230, 55 },   { "main_[k]", 236, 83, 34 }, { "a`main", 235, 83, 33 },
		{ "`x", 255, 113, 55 },  { "x`", 229, 230, 27 }, { "日本語", 237, 178, 35 },
	};
	for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
		struct slice name = slice_from(rows[i].name);
		rgb got = palette_colour(NULL, name, FRAME_NATIVE, shade_from_spelling(name));
		UNIT_CHECK(got == rgb_of(rows[i].red, rows[i].green, rows[i].blue), "'%s' is %06x", rows[i].name, got);
	}
}

UNIT_TEST(palette, names_pick_the_hue)
{
	static const char *const rows[][3] = {
		{ "java", "a::b_[j]", "green" }, { "java", "java/x_[i]", "aqua" }, { "java", "Lorg/x", "green" },
		{ "java", "a:::b", "green" },    { "java", "a::b_[k]", "yellow" }, { "java", "read_[k]", "orange" },
		{ "java", "organ/x", "red" },    { "js", "a/b_[j]", "green" },     { "js", "a_[j]", "aqua" },
		{ "js", "v8::f", "yellow" },     { "js", "f /a.js:1", "green" },   { "js", "a.js/b", "red" },
		{ "js", "Stub:x", "aqua" },      { "js", " ", "green" },           { "js", "read_[k]", "orange" },
		{ "perl", "A::b", "yellow" },    { "perl", "Perl_run", "green" },  { "perl", "a.pl", "green" },
		{ "perl", "a_[k]", "orange" },   { "chain", "a_[w]", "aqua" },     { "chain", "a", "blue" },
	};
	for (size_t i = 0; i < ARRAY_LEN(rows); i++)
		UNIT_CHECK(darkest(rows[i][0], rows[i][1]) == darkest(rows[i][2], ""), "%s: '%s' is not %s", rows[i][0],
		           rows[i][1], rows[i][2]);
}

UNIT_TEST(palette, work_is_warm_and_waiting_is_cold)
{
	for (uint64_t seed = 0; seed < 500; seed++) {
		struct shade shade = shade_from_seed(slice_from("f"), seed);
		rgb work = palette_colour(NULL, slice_from("f"), FRAME_NATIVE, shade);
		rgb waiting = palette_colour(palette_find("java"), slice_from("[waiting]"), FRAME_NATIVE, shade);
		UNIT_CHECK(work >> 16 >= 205 && (work & 255) <= 55, "work is %06x", work);
		UNIT_CHECK(waiting >> 16 <= 150 && (waiting & 255) >= 225, "waiting is %06x", waiting);
	}
}

UNIT_TEST(palette, parses_colours)
{
	static const char *const bad[] = { "", "#fff", "#12345g", "red", "rgb(1,2)", "rgb(1,2,3,4)", "rgb(256,0,0)" };
	rgb colour = 0;
	CU_ASSERT(rgb_parse(slice_from("#01aB0f"), &colour) && colour == 0x01ab0f);
	CU_ASSERT(rgb_parse(slice_from("rgb(1, 2,255)"), &colour) && colour == 0x0102ff);
	for (size_t i = 0; i < ARRAY_LEN(bad); i++)
		UNIT_CHECK(!rgb_parse(slice_from(bad[i]), &colour), "'%s' was accepted", bad[i]);
}
