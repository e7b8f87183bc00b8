/* Recognising packed input, and what the decompressors have in common. */
#include "io/decode.h"

#include <inttypes.h>

#include "io/decode-private.h"

#define NESTING_MAX 4

struct packing {
	const char *name;
	bool (*matches)(struct slice start);
	int (*push)(struct input *in);
	const char *command; /* unpacks what we cannot */
};

static bool is_xz(struct slice start)
{
	return slice_starts_with(start, "\3757zXZ");
}

/* "BZh" alone could start a function's name, so the level and the first block's mark must follow. */
static bool is_bzip2(struct slice start)
{
	return slice_eat(&start, "BZh") && start.len && is_digit(start.ptr[0]) &&
	       slice_starts_with(slice_skip(start, 1), "1AY&SY");
}

static bool is_lz4(struct slice start)
{
	return slice_starts_with(start, "\x04\x22\x4d\x18") || slice_starts_with(start, "\x02\x21\x4c\x18");
}

static bool is_zip(struct slice start)
{
	return slice_starts_with(start, "PK\x03\x04");
}

static const struct packing packings[] = {
	{ "gzip", decode_is_gzip, .push = decode_push_gzip },
	{ "zstd", decode_is_zstd, .push = decode_push_zstd },
	{ "xz", is_xz, .command = "xz -dc" },
	{ "bzip2", is_bzip2, .command = "bzip2 -dc" },
	{ "lz4", is_lz4, .command = "lz4 -dc" },
	{ "zip", is_zip, .command = "unzip -p" },
};

static const struct packing *find_packing(struct slice start)
{
	for (size_t i = 0; i < ARRAY_LEN(packings); i++)
		if (packings[i].matches(start))
			return &packings[i];
	return NULL;
}

int decode_detect(struct input *in)
{
	for (int depth = 0;; depth++) {
		if (input_fill(in, DECODE_MAGIC_MAX) < 0)
			return -1;
		const struct packing *packing = find_packing(input_window(in));
		if (!packing)
			return decode_is_utf16(input_window(in)) ? decode_push_utf16(in) : 0;
		if (!packing->push)
			return input_error(in, "this is packed with %s; unpack it first: %s FILE | %s", packing->name,
			                   packing->command, in->diag->tool);
		if (depth == NESTING_MAX)
			return input_error(in, "this is compressed more than %d times over; unpack it first",
			                   NESTING_MAX);
		if (packing->push(in) < 0)
			return -1;
	}
}

int decode_text(struct input *in)
{
	return decode_detect(in) < 0 ? -1 : decode_lone_returns(in);
}

int decode_next_member(struct input *packed, const char *format, bool (*is_member)(struct slice start))
{
	if (input_fill(packed, DECODE_MAGIC_MAX) < 0)
		return -1;
	if (is_member(input_window(packed)))
		return 1;

	uint64_t end = packed->offset;
	for (struct slice rest; (rest = input_window(packed)).len;) {
		for (size_t i = 0; i < rest.len; i++)
			if (rest.ptr[i])
				return input_damaged(packed,
				                     "the %s data ends at byte %" PRIu64 "; what follows is not read",
				                     format, end);
		input_consume(packed, rest.len, 0);
		if (input_fill(packed, 1) < 0)
			return -1;
	}
	return 0;
}

int decode_report_cut(struct input *packed, const char *format)
{
	packed->is_truncated = true;
	return input_damaged(packed, "the %s data is cut off at byte %" PRIu64 ", so the end of the profile is missing",
	                     format, packed->offset);
}

int decode_report_corrupt(struct input *packed, const char *format, const char *cause, const char *advice)
{
	return input_error(packed, "the %s data is corrupt near byte %" PRIu64 ": %s%s%s", format, packed->offset,
	                   cause, advice ? "; " : "", advice ? advice : "");
}
