#include "collapse/perf/block.h"

#include "base/scan.h"

#define LANE_COUNT 16
#define BLOCK_SIZE_MAX ((size_t)1 << 20)

/* The last lines of a block, and what they gave. */
struct step {
	uint32_t bytes;
	node_id stack;
	uint32_t unknown_frames;
};

/* A thread's latest block, which stays in the input's buffer until that is filled again. */
struct lane {
	struct slice block;
	uint64_t fills;
	VECTOR(struct step) steps; /* for no lines, one line, two lines... */
};

struct block_reader {
	struct line_memo *memo;
	struct perf_names *names;
	struct sink *sink;
	struct lane lanes[LANE_COUNT];
};

struct block_reader *block_reader_new(struct line_memo *memo, struct perf_names *names, struct sink *sink)
{
	struct block_reader *reader = mem_alloc(1, sizeof(*reader));
	*reader = (struct block_reader){ .memo = memo, .names = names, .sink = sink };
	return reader;
}

void block_reader_free(struct block_reader *reader)
{
	for (size_t i = 0; reader && i < LANE_COUNT; i++)
		mem_free(reader->lanes[i].steps.items);
	mem_free(reader);
}

void block_reader_forget(struct block_reader *reader)
{
	for (size_t i = 0; i < LANE_COUNT; i++)
		reader->lanes[i].steps.count = 0;
}

/* The tabbed lines at the start of the input, with their newlines. Returns as block_reader_read does. */
static int find_block(struct input *in, struct slice *block)
{
	for (size_t scanned = 0;;) {
		struct slice window = input_window(in);
		if (window.len && window.ptr[0] != '\t')
			return 0;
		scanned += scan_tabbed_lines(slice_skip(window, scanned));
		if (likely(scanned < window.len)) {
			*block = slice_take(window, scanned + 1);
			struct slice after = slice_trim_left(slice_skip(window, block->len));
			return slice_starts_with(after, "\n");
		}
		if (in->at_end || window.len > BLOCK_SIZE_MAX)
			return 0;
		if (input_fill(in, window.len + 1) < 0)
			return -1;
		scanned -= scanned > 0;
	}
}

/* Keep the steps for the whole lines with which both blocks end. */
static void keep_shared_steps(struct lane *lane, const struct input *in, struct slice block, node_id root)
{
	if (!lane->steps.count || lane->fills != in->fills || lane->steps.items[0].stack != root) {
		lane->steps.count = 0;
		VECTOR_PUSH(lane->steps, (struct step){ .stack = root });
	} else {
		size_t shared = scan_common_suffix(block, lane->block);
		if (shared && shared < block.len && block.ptr[block.len - shared - 1] != '\n')
			shared--;
		while (lane->steps.items[lane->steps.count - 1].bytes > shared)
			lane->steps.count--;
	}
	lane->block = block;
	lane->fills = in->fills;
}

int block_reader_read(struct block_reader *reader, struct input *in, unsigned thread, struct perf_sample *sample)
{
	struct slice block;
	int status = find_block(in, &block);
	if (status <= 0)
		return status;

	struct lane *lane = &reader->lanes[thread % LANE_COUNT];
	keep_shared_steps(lane, in, block, sample->stack);
	struct step step = lane->steps.items[lane->steps.count - 1];
	while (step.bytes < block.len) {
		struct slice rest = slice_take(block, block.len - step.bytes - 1);
		const char *newline = slice_find_last_byte(rest, '\n');
		struct slice line = newline ? slice_between(newline + 1, slice_end(rest)) : rest;
		struct perf_named named;
		if (!line_memo_resolve(reader->memo, reader->names, line, sample->in_java, &named))
			return 0;
		for (uint32_t i = 0; i < named.count; i++)
			step.stack = sink_child(reader->sink, step.stack, named.frames[i]);
		step.bytes += (uint32_t)line.len + 1;
		step.unknown_frames += named.is_unknown;
		VECTOR_PUSH(lane->steps, step);
	}

	sample->stack = step.stack;
	sample->frames = (uint32_t)lane->steps.count - 1;
	sample->unknown_frames = step.unknown_frames;
	input_consume(in, block.len, sample->frames);
	return 1;
}
