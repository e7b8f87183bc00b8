/* Properties of reading and writing, on seeded random captures. */
#include <stdlib.h>

#include "../fuzz/pieces.h"
#include "collapse/perf/header-cache.h"
#include "collapse/read.h"
#include "render/export/folded.h"
#include "unit.h"

#define ROUNDS 20
#define DEPTH_MAX 12

/* Append the folded form of `text` to `folded`. */
static void collapse(const struct buffer *text, size_t chunk, struct buffer *folded)
{
	struct diag diag = { .tool = "test", .quiet = true, .strict = true };
	CLEANUP(read_opts_release) struct read_opts opts;
	read_opts_init(&opts);
	CLEANUP(sink_freep) struct sink *sink = sink_new(&(struct sink_opts){ 0 }, &diag);
	CLEANUP(read_run_freep) struct read_run *run = read_run_new(&opts, sink);
	struct input *in = input_in_pieces(buffer_slice(text), chunk, PIECES_EVEN, &diag);
	CU_ASSERT(read_run_add(run, in) == 0 && read_run_finish(run) == 0);

	CLEANUP(output_freep) struct output *out = output_to_buffer(folded);
	folded_write(out, sink_profile(sink), &(struct folded_opts){ .plain = true });
	output_flush(out);
}

struct capture {
	struct buffer script;     /* as perf prints it */
	struct buffer reindented; /* with blanks for tabs, which keeps it off the fast path */
	struct buffer folded;     /* a line for each sample */
};

static void capture_release(struct capture *capture)
{
	buffer_release(&capture->script);
	buffer_release(&capture->reindented);
	buffer_release(&capture->folded);
}

/* Each stack grows from a part of the one before. Names and addresses end alike, to tempt the comparison of blocks. */
static struct capture make_capture(uint64_t seed, size_t samples)
{
	static const char *const names[] = { "f", "ff", "f.cold", "f g", "f<int>", "g" };
	struct capture capture = { 0 };
	size_t stack[DEPTH_MAX] = { 0 }, depth = 0;
	while (samples--) {
		size_t wanted = unit_random(&seed) % DEPTH_MAX;
		for (depth = unit_random(&seed) % (MIN_OF(depth, wanted) + 1); depth < wanted; depth++)
			stack[depth] = unit_random(&seed) % (ARRAY_LEN(names) * 3);
		unsigned thread = unit_random(&seed) % 40, period = 1 + unit_random(&seed) % 1000;

		buffer_printf(&capture.script, "t%u %u 1.0: %u cycles:\n", thread % 3, thread, period);
		buffer_printf(&capture.folded, "t%u", thread % 3);
		for (size_t i = 0; i < depth; i++) {
			size_t inner = stack[depth - 1 - i];
			buffer_printf(&capture.script, "\t%.*s %s+0x1 (/app)\n", (int)(1 + inner % 3), "aaa",
			              names[inner / 3]);
			buffer_printf(&capture.folded, ";%s", names[stack[i] / 3]);
		}
		buffer_add_byte(&capture.script, '\n');
		buffer_printf(&capture.folded, " %u\n", period);
	}
	buffer_add(&capture.reindented, buffer_slice(&capture.script));
	for (size_t i = 0; i < capture.reindented.len; i++)
		if (capture.reindented.data[i] == '\t')
			capture.reindented.data[i] = ' ';
	return capture;
}

static bool collapses_to(const struct buffer *text, size_t chunk, const struct buffer *expected)
{
	CLEANUP(buffer_release) struct buffer got = { 0 };
	collapse(text, chunk, &got);
	return slice_equal(buffer_slice(&got), buffer_slice(expected));
}

UNIT_TEST(collapse, every_path_and_split_gives_the_same_stacks)
{
	for (unsigned seed = 1; seed <= ROUNDS; seed++) {
		CLEANUP(capture_release) struct capture capture = make_capture(seed, 1500);
		CLEANUP(buffer_release) struct buffer expected = { 0 };
		collapse(&capture.folded, SIZE_MAX, &expected);
		UNIT_CHECK(collapses_to(&capture.script, SIZE_MAX, &expected), "fast path, seed %u", seed);
		UNIT_CHECK(collapses_to(&capture.script, (size_t)seed * seed, &expected), "split, seed %u", seed);
		UNIT_CHECK(collapses_to(&capture.reindented, SIZE_MAX, &expected), "general path, seed %u", seed);
		UNIT_CHECK(collapses_to(&expected, seed, &expected), "round trip, seed %u", seed);
	}
}

/* Returns the sum of the counts, and whether the stacks are in strictly rising order. */
static uint64_t sum_lines(const struct buffer *folded, bool *is_sorted)
{
	uint64_t sum = 0, count = 0;
	*is_sorted = true;
	for (struct slice rest = buffer_slice(folded), previous = { 0 }; rest.len; sum += count) {
		struct slice stack = slice_next_field(&rest, '\n');
		CU_ASSERT(slice_to_u64(slice_last_word(&stack), &count));
		*is_sorted &= slice_compare(previous, slice_trim_right(stack)) < 0;
		previous = slice_trim_right(stack);
	}
	return sum;
}

UNIT_TEST(collapse, shards_merge_sorted_and_lose_nothing)
{
	for (unsigned seed = 1; seed <= ROUNDS; seed++) {
		CLEANUP(buffer_release) struct buffer whole = { 0 };
		CLEANUP(buffer_release) struct buffer shards = { 0 };
		CLEANUP(buffer_release) struct buffer merged = { 0 };
		uint64_t weight = 0;
		bool is_sorted;
		for (unsigned shard = 0; shard < 3; shard++) {
			CLEANUP(capture_release) struct capture capture = make_capture(seed * 3 + shard, 200);
			buffer_add(&whole, buffer_slice(&capture.script));
			collapse(&capture.script, SIZE_MAX, &shards);
			weight += sum_lines(&capture.folded, &is_sorted);
		}
		collapse(&shards, SIZE_MAX, &merged);
		UNIT_CHECK(collapses_to(&whole, SIZE_MAX, &merged), "seed %u", seed);
		UNIT_CHECK(sum_lines(&merged, &is_sorted) == weight && is_sorted, "seed %u", seed);
	}
}

static bool are_same_fields(const struct perf_header *a, const struct perf_header *b)
{
	return slice_equal(a->head.comm, b->head.comm) && slice_equal(a->pid, b->pid) && slice_equal(a->tid, b->tid) &&
	       slice_equal(a->head.event, b->head.event) && a->head.time_ns == b->head.time_ns &&
	       a->head.period == b->head.period;
}

UNIT_TEST(collapse, a_cached_header_is_what_parsing_gives)
{
	static const char *const lines[] = { "worker 7 12/13 [001] 5.000100: 250 r01c4:u:",
		                             "idle -2 5.000001: 1 cycles:", "idle -1 5.000001: 1 cycles:",
		                             "a 1.5: 77   9.25: cpu-clock:" };
	size_t hits = 0;
	for (uint64_t round = 0, state = 1; round < 20000; round++) {
		char text[64];
		struct slice line = { text,
			              (size_t)snprintf(text, sizeof(text), "%s", lines[round % ARRAY_LEN(lines)]) };
		struct header_cache cache = { 0 };
		struct perf_header cached, parsed;
		CU_ASSERT(perf_parse_header(line, &parsed) == HEADER_SAMPLE);
		header_cache_put(&cache, line, &parsed);
		text[unit_random(&state) % line.len] = "0129 :.-/x"[unit_random(&state) % 10];
		if (!header_cache_get(&cache, line, &cached))
			continue;
		hits++;
		UNIT_CHECK(perf_parse_header(line, &parsed) == HEADER_SAMPLE && are_same_fields(&cached, &parsed), "%s",
		           text);
	}
	CU_ASSERT(hits > 1000);
}

UNIT_TEST(collapse, more_addresses_than_the_memo_holds)
{
	CLEANUP(buffer_release) struct buffer script = { 0 };
	CLEANUP(buffer_release) struct buffer expected = { 0 };
	for (unsigned i = 0; i < 400000; i++)
		buffer_printf(&script, "app 1 1.0: cycles:\n\t1 leaf (/app)\n\t%x f%u (/app)\n\n", i, i % 2);
	buffer_add_string(&expected, "app;f0;leaf 200000\napp;f1;leaf 200000\n");
	CU_ASSERT(collapses_to(&script, SIZE_MAX, &expected));
}
