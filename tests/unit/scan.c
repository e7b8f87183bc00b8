#include "base/scan.h"
#include "base/mem.h"
#include "unit.h"

#define LEN_MAX 200

UNIT_TEST(scan, finds_the_one_difference)
{
	for (size_t len = 1; len < LEN_MAX; len++) {
		CLEANUP(mem_freep) char *left = mem_alloc(len, 1);
		CLEANUP(mem_freep) char *right = mem_alloc(len, 1);
		struct slice a = { left, len }, b = { right, len };
		UNIT_CHECK(scan_common_prefix(a, slice_skip(b, 1)) == len - 1, "equal starts of %zu", len);
		UNIT_CHECK(scan_common_suffix(slice_skip(a, 1), b) == len - 1, "equal ends of %zu", len);
		for (size_t at = 0; at < len; at++) {
			right[at] = 'x';
			UNIT_CHECK(scan_common_prefix(a, b) == at && scan_common_prefix_portable(a, b) == at,
			           "prefix %zu of %zu", at, len);
			UNIT_CHECK(scan_common_suffix(a, b) == len - at - 1 &&
			                   scan_common_suffix_portable(a, b) == len - at - 1,
			           "suffix %zu of %zu", at, len);
			right[at] = 0;
		}
	}
}

#define LINE_LEN 5

/* Whether a scan found `count` lines of LINE_LEN bytes, or failed if `count` is 0. */
static bool found_lines(bool found, const struct scanned_lines *lines, size_t count)
{
	for (size_t i = 0; found && i <= lines->count; i++)
		if (lines->start[i] != i * LINE_LEN)
			return false;
	return found ? lines->count == count : count == 0;
}

static void check_tabbed_lines(size_t len, size_t changed_at)
{
	static struct scanned_lines lines;
	CLEANUP(mem_freep) char *bytes = mem_alloc(len, 1);
	for (size_t i = 0; i < len; i++)
		bytes[i] = "\tabc\n"[i % LINE_LEN];
	bytes[changed_at] = 'x';
	struct slice text = { bytes, len };
	size_t count = changed_at / LINE_LEN <= SCAN_LINES_MAX ? changed_at / LINE_LEN : 0;
	UNIT_CHECK(found_lines(scan_tabbed_lines(text, &lines), &lines, count), "byte %zu of %zu", changed_at, len);
	UNIT_CHECK(found_lines(scan_tabbed_lines_portable(text, &lines), &lines, count), "byte %zu of %zu", changed_at,
	           len);
}

UNIT_TEST(scan, finds_tabbed_lines)
{
	for (size_t len = 1; len < LEN_MAX; len++)
		for (size_t at = 0; at < len; at += LINE_LEN)
			check_tabbed_lines(len, at);
	for (size_t count = SCAN_LINES_MAX - 100; count < SCAN_LINES_MAX + 100; count++)
		check_tabbed_lines(count * LINE_LEN + LEN_MAX, count * LINE_LEN);
}
