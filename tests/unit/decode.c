#include "io/decode.h"

#include <zlib.h>
#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

#include "base-fixtures.h"
#include "unit.h"

/* "a 1\n", as gzip and zstd pack it. */
#define GZIP_BODY "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\x4b\x54\x30\xe4\x02\x00"
#define GZIP GZIP_BODY "\x36\xe7\x1b\xbc\x04\x00\x00\x00"
#define ZSTD_BODY "\x28\xb5\x2f\xfd\x04\x58\x21\x00\x00\x61\x20\x31\x0a"
#define ZSTD ZSTD_BODY "\x91\x72\xc4\x35"

struct decode_case {
	const char *name;
	struct slice input;
	const char *text;    /* NULL: an error */
	const char *message; /* a part of it; a warning is an error under --strict */
};

static int decode_all(struct slice bytes, size_t piece_max, uint64_t seed, struct diag *diag, struct buffer *text)
{
	CLEANUP(input_freep) struct input *in = input_in_pieces(bytes, piece_max, seed, diag);
	if (decode_detect(in) < 0)
		return -1;
	decode_strip_colour(in);
	if (input_fill(in, SIZE_MAX) < 0)
		return -1;
	buffer_add(text, input_window(in));
	return 0;
}

static void check_case(const struct decode_case *row, size_t piece_max, bool strict)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	CLEANUP(messages_release) struct messages messages;
	messages_init(&messages);
	messages.diag.strict = strict;
	int result = decode_all(row->input, piece_max, 0, &messages.diag, &text);
	if (!row->text || (strict && row->message))
		UNIT_CHECK(result < 0, "%s: no error", row->name);
	else
		UNIT_CHECK(result == 0 && slice_is(buffer_slice(&text), row->text), "%s: got '%s'", row->name,
		           buffer_string(&text));
	if (row->message)
		UNIT_CHECK(messages_contain(&messages, row->message), "%s: reported '%s'", row->name, messages.text);
	else
		messages_expect(&messages, row->name, NULL);
}

UNIT_TEST(decode, cases)
{
	static const struct decode_case rows[] = {
		{ "empty", BYTES(""), .text = "" },
		{ "plain", BYTES("a 1\n"), .text = "a 1\n" },
		{ "gzip members", BYTES(GZIP GZIP), .text = "a 1\na 1\n" },
		{ "gzip padded", BYTES(GZIP "\0\0\0\0\0\0\0\0\0\0\0\0\0"), .text = "a 1\n" },
		{ "gzip and garbage", BYTES(GZIP "\0\0more"), "a 1\n", "in: the gzip data ends at byte 24" },
		{ "gzip cut", BYTES(GZIP_BODY), "a 1\n", "in: the gzip data is cut off at byte 16" },
		{ "gzip cut in a header", BYTES(GZIP "\x1f\x8b"), "a 1\n", "cut off at byte 26" },
		{ "gzip checksum", BYTES(GZIP_BODY "12345678"), NULL, "in: the gzip data is corrupt" },
#ifdef HAVE_ZSTD
		{ "zstd frames", BYTES(ZSTD ZSTD), .text = "a 1\na 1\n" },
		{ "zstd skippable frame", BYTES("\x50\x2a\x4d\x18\1\0\0\0x" ZSTD), .text = "a 1\n" },
		{ "zstd and garbage", BYTES(ZSTD "more"), "a 1\n", "in: the zstd data ends at byte 17" },
		{ "zstd cut", BYTES(ZSTD_BODY), "a 1\n", "in: the zstd data is cut off at byte 13" },
		{ "zstd checksum", BYTES(ZSTD_BODY "1234"), NULL, "in: the zstd data is corrupt" },
		{ "zstd --long=31", BYTES("\x28\xb5\x2f\xfd\x00\xa8\x01\0\0"), NULL, "zstd -dc --long=31 FILE | tool" },
#else
		{ "zstd", BYTES(ZSTD), NULL, "zstd -dc FILE | tool" },
#endif
		{ "xz", BYTES("\3757zXZ\0\0\4"), NULL, "xz -dc FILE | tool" },
		{ "bzip2", BYTES("BZh91AY&SY"), NULL, "bzip2 -dc FILE | tool" },
		{ "lz4", BYTES("\x04\x22\x4d\x18"), NULL, "lz4 -dc FILE | tool" },
		{ "zip", BYTES("PK\3\4"), NULL, "unzip -p FILE | tool" },
		{ "a name like bzip2's mark", BYTES("BZh9;a 1\n"), .text = "BZh9;a 1\n" },
		{ "only a mark", BYTES("\xff\xfe"), .text = "" },
		{ "UTF-16LE", BYTES("\xff\xfex\0\xe9\0\x3d\xd8\x25\xdd"), .text = "xé🔥" },
		{ "UTF-16BE", BYTES("\xfe\xff\0x\0\xe9\xd8\x3d\xdd\x25"), .text = "xé🔥" },
		{ "a lone surrogate", BYTES("\xff\xfex\0\x3d\xd8y\0"), NULL,
		  "in: the UTF-16 text is invalid at byte 4" },
		{ "a lone surrogate first", BYTES("\xfe\xff\xdd\x25\0x"), NULL, "invalid at byte 2" },
		{ "a pair first", BYTES("\xff\xfe\x3d\xd8\x25\xdd"), .text = "🔥" },
		{ "half a pair", BYTES("\xff\xfex\0\x3d\xd8"), "x", "in: the UTF-16 text is cut off" },
		{ "half a unit", BYTES("\xff\xfex\0y"), "x", "in: the UTF-16 text is cut off" },
		{ "colours", BYTES("\033[1;31ma\033[m \033[01m\033[K1\033[0m"), .text = "a 1" },
		{ "true colour and tput", BYTES("\033[38:2::1:2:3ma\033(B\033[m 1"), .text = "a 1" },
		{ "readline", BYTES("\033[?2004h$ cat\n\033[?2004l\ra 1"), .text = "$ cat\na 1" },
		{ "other escapes", BYTES("\033[2J\033[Ka\033\033[0m\033[1"), .text = "\033[2J\033[Ka\033\033[1" },
	};
	for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
		check_case(&rows[i], SIZE_MAX, false);
		check_case(&rows[i], 1, false);
		check_case(&rows[i], SIZE_MAX, true);
	}
}

UNIT_TEST(decode, finds_colour)
{
	CU_ASSERT(decode_has_colour(slice_from("a\033\033[1;32mb")));
	CU_ASSERT(!decode_has_colour(slice_from("a[1m \033[K \033[1")));
}

static void pack_gzip(struct buffer *bytes)
{
	struct buffer packed = { 0 };
	z_stream stream = { .next_in = (Bytef *)bytes->data, .avail_in = (uInt)bytes->len };
	CU_ASSERT(deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY) == Z_OK);
	stream.avail_out = (uInt)deflateBound(&stream, bytes->len);
	stream.next_out = (Bytef *)buffer_reserve(&packed, stream.avail_out);
	CU_ASSERT(deflate(&stream, Z_FINISH) == Z_STREAM_END);
	packed.len = stream.total_out;
	deflateEnd(&stream);
	buffer_release(bytes);
	*bytes = packed;
}

static void pack_zstd_if_built(struct buffer *bytes)
{
#ifdef HAVE_ZSTD
	struct buffer packed = { 0 };
	size_t bound = ZSTD_compressBound(bytes->len);
	packed.len = ZSTD_compress(buffer_reserve(&packed, bound), bound, bytes->data, bytes->len, 1);
	buffer_release(bytes);
	*bytes = packed;
#else
	(void)bytes;
#endif
}

UNIT_TEST(decode, nesting_is_bounded)
{
	CLEANUP(buffer_release) struct buffer bytes = { 0 };
	buffer_add_string(&bytes, "a 1\n");
	for (int depth = 0; depth < 4; depth++)
		pack_gzip(&bytes);
	check_case(&(struct decode_case){ "four deep", buffer_slice(&bytes), .text = "a 1\n" }, SIZE_MAX, false);
	pack_gzip(&bytes);
	check_case(&(struct decode_case){ "five deep", buffer_slice(&bytes), NULL, "more than 4 times" }, SIZE_MAX,
	           false);
}

/* Random text as it is saved, and as it should be read. */
static void make_text(uint64_t *random, size_t size, bool wide, struct buffer *saved, struct buffer *clean)
{
	static const struct {
		const char *clean, *narrow;
		struct slice wide;
	} parts[] = {
		{ "x;y\n", "x;y\n", BYTES("x\0;\0y\0\n\0") },
		{ "€", "€", BYTES("\xac\x20") },
		{ "🔥", "🔥", BYTES("\x3d\xd8\x25\xdd") },
		{ "", "\033[1m", BYTES("\033\0[\0\x31\0m\0") },
		{ "", "\033[m\033[K", BYTES("\033\0[\0m\0\033\0[\0K\0") },
		{ "\033[J", "\033[J", BYTES("\033\0[\0J\0") },
	};
	buffer_add_string(saved, wide ? "\xff\xfe" : "");
	while (saved->len < size) {
		size_t part = unit_random(random) % ARRAY_LEN(parts);
		buffer_add(saved, wide ? parts[part].wide : slice_from(parts[part].narrow));
		buffer_add_string(clean, parts[part].clean);
	}
}

UNIT_TEST(decode, same_bytes_however_the_input_is_split)
{
	static const size_t piece_maxima[] = { 1, 7, 5000, SIZE_MAX };
	for (unsigned seed = 0; seed < 32; seed++) {
		CLEANUP(buffer_release) struct buffer saved = { 0 };
		CLEANUP(buffer_release) struct buffer clean = { 0 };
		uint64_t random = seed;
		make_text(&random, seed < 8 ? 400000 : unit_random(&random) % 3000, seed & 1, &saved, &clean);
		if (seed & 2)
			pack_gzip(&saved);
		if (seed & 4)
			pack_zstd_if_built(&saved);
		for (size_t i = 0; i < ARRAY_LEN(piece_maxima); i++) {
			CLEANUP(buffer_release) struct buffer text = { 0 };
			struct diag diag = { .tool = "tool", .strict = true };
			int result = decode_all(buffer_slice(&saved), piece_maxima[i], seed, &diag, &text);
			UNIT_CHECK(result == 0 && slice_equal(buffer_slice(&text), buffer_slice(&clean)),
			           "seed %u, pieces of up to %zu bytes", seed, piece_maxima[i]);
		}
	}
}
