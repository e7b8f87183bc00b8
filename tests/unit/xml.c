#include "render/xml.h"

#include "render/assets.h"
#include "unit.h"

#define FFFD "\xef\xbf\xbd"

static const struct {
	const char *name, *text, *as_utf8, *as_ascii;
} escapes[] = {
	{ "markup", "<a b=\"c\">&'", "&lt;a b=&quot;c&quot;&gt;&amp;'", "&lt;a b=&quot;c&quot;&gt;&amp;'" },
	{ "white space", "a\t\r\n b", "a&#9;&#13;&#10; b", "a&#9;&#13;&#10; b" },
	{ "control", "a\x1b", "a" FFFD, "a&#65533;" },
	{ "valid", "é😀", "é😀", "&#233;&#128512;" },
	{ "cut sequence", "\xe2\x82", FFFD FFFD, "&#65533;&#65533;" },
	{ "surrogate", "\xed\xa0\x80", FFFD FFFD FFFD, "&#65533;&#65533;&#65533;" },
	{ "U+FFFE and U+FFFF", "\xef\xbf\xbe\xef\xbf\xbf", FFFD FFFD, "&#65533;&#65533;" },
};

UNIT_TEST(xml, escapes)
{
	CLEANUP(xml_release) struct xml xml = { 0 };
	for (size_t i = 0; i < ARRAY_LEN(escapes); i++) {
		struct slice text = slice_from(escapes[i].text);
		xml.ascii_only = false;
		UNIT_CHECK(slice_is(xml_escape(&xml, text), escapes[i].as_utf8), "%s in UTF-8", escapes[i].name);
		xml.ascii_only = true;
		UNIT_CHECK(slice_is(xml_escape(&xml, text), escapes[i].as_ascii), "%s in ASCII", escapes[i].name);
	}
}

UNIT_TEST(xml, unescapes_only_valid_references)
{
	static const char *const rows[][2] = {
		{ "&lt;&amp;lt;&apos;", "<&lt;'" },
		{ "&#65;&#xe9;&#x20AC;&#128512;", "Aé€😀" },
		{ "a&b=1&nbsp;&#;&#1;&#xd800;&#1114112;&#65", "a&b=1&nbsp;&#;&#1;&#xd800;&#1114112;&#65" },
	};
	for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
		CLEANUP(buffer_release) struct buffer text = { 0 };
		xml_unescape(&text, slice_from(rows[i][0]));
		UNIT_CHECK(slice_is(buffer_slice(&text), rows[i][1]), "%s gave %s", rows[i][0], buffer_string(&text));
	}
}

UNIT_TEST(xml, any_bytes_read_back_alike_in_every_encoding)
{
	uint64_t seed = 1;
	CLEANUP(xml_release) struct xml utf8 = { 0 };
	CLEANUP(xml_release) struct xml ascii = { .ascii_only = true };
	for (int round = 0; round < 2000; round++) {
		char bytes[24];
		for (size_t i = 0; i < sizeof(bytes); i++)
			bytes[i] = (char)unit_random(&seed);
		CLEANUP(buffer_release) struct buffer a = { 0 };
		CLEANUP(buffer_release) struct buffer b = { 0 };
		xml_unescape(&a, xml_escape(&utf8, (struct slice){ bytes, sizeof(bytes) }));
		xml_unescape(&b, xml_escape(&ascii, (struct slice){ bytes, sizeof(bytes) }));
		UNIT_CHECK(a.len >= sizeof(bytes) && slice_equal(buffer_slice(&a), buffer_slice(&b)), "round %d",
		           round);
	}
}

static bool is_ascii_text(char c)
{
	return (c >= ' ' && c <= '~') || c == '\t' || c == '\n';
}

UNIT_TEST(xml, the_viewer_fits_in_cdata)
{
	const struct slice assets[] = { asset_viewer_script, asset_viewer_style };
	for (size_t i = 0; i < ARRAY_LEN(assets); i++)
		UNIT_CHECK(slice_all(assets[i], is_ascii_text) && !slice_contains(assets[i], "]]>"), "asset %zu", i);
}
