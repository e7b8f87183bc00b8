/* The perf.data reader, on a stored recording, on pipes made from it, and on every kind of damage to both. */
#include <stdlib.h>

#include "collapse/read.h"
#include "machine/options.h"
#include "perf-records.h"
#include "perf/cursor.h"
#include "unit.h"

#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

#define STORED_SAMPLES 11
#define MUTATIONS 1000
#define HEADER_SIZE 104

struct result {
	bool failed;
	uint64_t samples;
	char messages[2048];
};

struct stored {
	struct buffer file;
	struct slice attrs, data;
	uint64_t attr_entry_size;
};

static struct slice section_at(const struct buffer *file, struct cursor *cursor)
{
	uint64_t offset = cursor_u64(cursor);
	return (struct slice){ buffer_slice(file).ptr + offset, cursor_u64(cursor) };
}

static void stored_init(struct stored *stored)
{
	*stored = (struct stored){ 0 };
	struct diag diag = { .tool = "test" };
	CLEANUP(buffer_release) struct buffer path = { 0 };
	const char *top = getenv("srcdir"); /* make check sets it */
	buffer_printf(&path, "%s/tests/data/perf-data/app.data", top ? top : ".");
	CLEANUP(input_freep) struct input *in = input_open(buffer_string(&path), &diag);
	if (!in || input_fill(in, SIZE_MAX) < 0)
		abort();
	buffer_add(&stored->file, input_window(in));
	struct cursor header = { .rest = slice_skip(buffer_slice(&stored->file), 16) };
	stored->attr_entry_size = cursor_u64(&header);
	stored->attrs = section_at(&stored->file, &header);
	stored->data = section_at(&stored->file, &header);
}

static void stored_release(struct stored *stored)
{
	buffer_release(&stored->file);
}

static struct result read_bytes(struct slice bytes)
{
	struct result result = { 0 };
	struct diag diag = { .tool = "test", .stream = fmemopen(result.messages, sizeof(result.messages) - 1, "w") };
	CLEANUP(read_opts_release) struct read_opts opts;
	read_opts_init(&opts);
	opts.from = formats[format_find("perf-data")];
	CLEANUP(sink_freep) struct sink *sink = sink_new(&(struct sink_opts){ 0 }, &diag);
	CLEANUP(read_run_freep) struct read_run *run = read_run_new(&opts, sink);
	result.failed = read_run_add(run, input_from_bytes("in", bytes, &diag)) < 0;
	result.samples = sink_records(sink);
	fclose(diag.stream);
	CU_ASSERT(!result.failed || result.messages[0]);
	return result;
}

static void add_record(struct buffer *pipe, uint32_t type, struct slice first, struct slice second)
{
	struct record_header header = { type, 0, (uint16_t)(sizeof(header) + first.len + second.len) };
	buffer_add(pipe, (struct slice){ (const char *)&header, sizeof(header) });
	buffer_add(pipe, first);
	buffer_add(pipe, second);
}

static void start_pipe(struct buffer *pipe, const struct stored *stored)
{
	buffer_add(pipe, (struct slice){ "PERFILE2\x10\0\0\0\0\0\0\0", 16 });
	for (struct cursor entries = { .rest = stored->attrs }; entries.rest.len;) {
		struct slice attr = cursor_bytes(&entries, stored->attr_entry_size - 16);
		add_record(pipe, 64, attr, section_at(&stored->file, &entries));
	}
}

static void check_mutations(struct buffer *bytes)
{
	uint64_t state = 4;
	for (int round = 0; round < MUTATIONS; round++) {
		CLEANUP(buffer_release) struct buffer copy = { 0 };
		char *data = memcpy(buffer_reserve(&copy, bytes->len), buffer_slice(bytes).ptr, bytes->len);
		copy.len = bytes->len;
		for (int changes = 1 + round % 4; changes--;) {
			size_t at = unit_random(&state) % (round % 5 ? copy.len : HEADER_SIZE);
			data[at] = (char)(round % 3 ? unit_random(&state) : 0xff);
		}
		read_bytes(buffer_slice(&copy));
	}
}

UNIT_TEST(perf_data, every_prefix_gives_what_it_holds_and_says_so)
{
	CLEANUP(stored_release) struct stored stored;
	stored_init(&stored);
	size_t data_begin = (size_t)(stored.data.ptr - stored.file.data);
	uint64_t samples = 0;
	for (size_t len = 8; len < stored.file.len; len++) {
		struct result result = read_bytes(slice_take(buffer_slice(&stored.file), len));
		UNIT_CHECK(result.failed == (len < data_begin) && strstr(result.messages, "cut off") &&
		                   result.samples - samples <= 1,
		           "%zu bytes: %s", len, result.messages);
		samples = result.samples;
	}
	CU_ASSERT(samples == STORED_SAMPLES && read_bytes(buffer_slice(&stored.file)).samples == samples);
}

UNIT_TEST(perf_data, damage_to_a_file_is_survived)
{
	CLEANUP(stored_release) struct stored stored;
	stored_init(&stored);
	check_mutations(&stored.file);
}

UNIT_TEST(perf_data, a_pipe_steps_over_payloads_and_reports_losses)
{
	CLEANUP(stored_release) struct stored stored;
	CLEANUP(buffer_release) struct buffer pipe = { 0 };
	stored_init(&stored);
	start_pipe(&pipe, &stored);
	buffer_add(&pipe, RECORD(66, 0, pair(8, 0)));
	buffer_add_string(&pipe, "tracing!");
	buffer_add(&pipe, RECORD(71, 0, 3));
	buffer_add_string(&pipe, "aux");
	buffer_add(&pipe, stored.data);
	buffer_add(&pipe, RECORD(RECORD_LOST, 0, 0, STORED_SAMPLES, 0, 0, 0));
	buffer_add(&pipe, RECORD(RECORD_LOST_SAMPLES, 0, STORED_SAMPLES, 0, 0, 0));

	struct result result = read_bytes(buffer_slice(&pipe));
	CU_ASSERT(!result.failed && result.samples == STORED_SAMPLES);
	UNIT_CHECK(strstr(result.messages, "samples (50.0%)") && strstr(result.messages, "hardware trace") &&
	                   !strstr(result.messages, "byte"),
	           "%s", result.messages);
	check_mutations(&pipe);
}

#ifdef HAVE_ZSTD

/* As perf does: one frame that is never closed, in pieces that ignore where records end. */
static void add_compressed(struct buffer *pipe, uint32_t type, struct slice data)
{
	enum { PIECE = 333 };
	ZSTD_CStream *stream = ZSTD_createCStream();
	while (data.len) {
		char packed[4 * PIECE] = { 0 };
		ZSTD_inBuffer from = { data.ptr, MIN_OF(data.len, PIECE), 0 };
		ZSTD_outBuffer to = { packed, sizeof(packed), 0 };
		CU_ASSERT(ZSTD_compressStream2(stream, &to, &from, ZSTD_e_flush) == 0);
		data = slice_skip(data, from.size);
		uint64_t size = to.pos;
		if (type == 81)
			add_record(pipe, type, slice_from(""), (struct slice){ packed, size });
		else
			add_record(pipe, type, (struct slice){ (const char *)&size, 8 },
			           (struct slice){ packed, (size + 7) / 8 * 8 });
		buffer_add(pipe, RECORD(68, 0, 0));
	}
	ZSTD_freeCStream(stream);
}

UNIT_TEST(perf_data, records_may_straddle_compressed_ones_of_both_types)
{
	CLEANUP(stored_release) struct stored stored;
	stored_init(&stored);
	for (uint32_t type = 81; type <= 83; type += 2) {
		CLEANUP(buffer_release) struct buffer pipe = { 0 };
		start_pipe(&pipe, &stored);
		add_compressed(&pipe, type, stored.data);
		struct result result = read_bytes(buffer_slice(&pipe));
		UNIT_CHECK(!result.failed && result.samples == STORED_SAMPLES && !strstr(result.messages, "byte"),
		           "type %u: %s", type, result.messages);
		check_mutations(&pipe);
	}
}

#endif

UNIT_TEST(perf_data, it_takes_every_option_of_the_text_format)
{
	for (const struct cli_option *wanted = perf_options; wanted->name; wanted++) {
		const struct cli_option *own = formats[format_find("perf-data")]->options;
		while (own->name && strcmp(own->name, wanted->name) != 0)
			own++;
		UNIT_CHECK(own->parse == wanted->parse && own->offset == wanted->offset, "--%s", wanted->name);
	}
}
