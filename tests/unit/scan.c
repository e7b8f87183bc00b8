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

UNIT_TEST(scan, finds_the_end_of_tabbed_lines)
{
	for (size_t len = 1; len < LEN_MAX; len++) {
		CLEANUP(mem_freep) char *bytes = mem_alloc(len, 1);
		struct slice text = { bytes, len };
		for (size_t at = 0; at < len; at++) {
			for (size_t i = 0; i < len; i++)
				bytes[i] = "\n\tabc"[i % 5];
			size_t newline = at - at % 5, expected = at % 5 == 1 ? newline : len;
			bytes[at] = 'x';
			UNIT_CHECK(scan_tabbed_lines(text) == expected && scan_tabbed_lines_portable(text) == expected,
				   "byte %zu of %zu", at, len);
		}
	}
}
