#include "collapse/perf/block.h"

#include "base/scan.h"

#define LANE_COUNT 16
#define BLOCK_SIZE_MAX ((size_t)1 << 20)

/* What the last lines of a block gave. */
struct step {
	node_id stack;
	uint32_t unknown_frames;
};

/* A thread's latest block, which stays in the input's buffer until that is filled again. */
struct thread_lane {
	struct slice block;
	uint64_t fills;
	VECTOR(struct step) steps; /* for no lines, one line, two lines... */
};

struct block_reader {
	struct line_memo *memo;
	struct sink *sink;
	struct thread_lane lanes[LANE_COUNT];
	struct scanned_lines lines;
	struct line_key keys[SCAN_LINES_MAX];
};

struct block_reader *block_reader_new(struct line_memo *memo, struct sink *sink)
{
	struct block_reader *reader = mem_alloc(1, sizeof(*reader));
	reader->memo = memo;
	reader->sink = sink;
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

/* Find the tabbed lines at the start of the input. Returns as block_reader_read does. */
static int find_block(struct input *in, struct scanned_lines *lines)
{
	for (;;) {
		struct slice window = input_window(in);
		if (window.len && window.ptr[0] != '\t')
			return 0;
		if (likely(scan_tabbed_lines(slice_take(window, MIN_OF(window.len, BLOCK_SIZE_MAX)), lines)))
			return slice_starts_with(slice_trim_left(slice_skip(window, lines->start[lines->count])), "\n");
		if (in->at_end || window.len >= BLOCK_SIZE_MAX)
			return 0;
		if (input_fill(in, window.len * 2 + 1) < 0)
			return -1;
	}
}

/* Keep the steps for the lines with which both blocks end, and return how many lines are left above those. */
static size_t keep_shared_steps(struct thread_lane *lane, const struct input *in, const struct scanned_lines *lines,
                                node_id root)
{
	struct slice block = slice_take(input_window(in), lines->start[lines->count]);
	size_t fresh = lines->count;
	if (lane->steps.count && lane->fills == in->fills && lane->steps.items[0].stack == root) {
		size_t differing = block.len - scan_common_suffix(block, lane->block);
		/* The newline above a line must be shared too, or the line might be the end of a longer one. */
		while (lines->start[fresh - 1] > differing)
			fresh--;
	}
	MEM_RESERVE(lane->steps.items, lane->steps.capacity, lines->count + 1);
	lane->steps.items[0] = (struct step){ .stack = root };
	lane->steps.count = lines->count - fresh + 1;
	lane->block = block;
	lane->fills = in->fills;
	return fresh;
}

static inline struct slice line_at(struct slice block, const struct scanned_lines *lines, size_t index)
{
	return slice_between(block.ptr + lines->start[index], block.ptr + lines->start[index + 1] - 1);
}

/* Add a step for each of the first `fresh` lines. Returns false if one of them is no frame. */
static FLATTEN bool add_steps(struct block_reader *reader, struct thread_lane *lane, size_t fresh, bool in_java)
{
	for (size_t i = fresh; i--;)
		reader->keys[i] = line_memo_prepare(reader->memo, line_at(lane->block, &reader->lines, i), in_java);

	struct step step = lane->steps.items[lane->steps.count - 1];
	for (size_t i = fresh; i--;) {
		struct perf_named named;
		if (!line_memo_resolve(reader->memo, reader->keys[i], line_at(lane->block, &reader->lines, i), in_java,
		                       &named))
			return false;
		for (uint32_t frame = 0; frame < named.count; frame++)
			step.stack = sink_child(reader->sink, step.stack, named.frames[frame]);
		step.unknown_frames += named.is_unknown;
		lane->steps.items[lane->steps.count++] = step;
	}
	return true;
}

int block_reader_read(struct block_reader *reader, struct input *in, unsigned thread, struct perf_sample *sample)
{
	int status = find_block(in, &reader->lines);
	if (status <= 0)
		return status;

	struct thread_lane *lane = &reader->lanes[thread % LANE_COUNT];
	if (!add_steps(reader, lane, keep_shared_steps(lane, in, &reader->lines, sample->sample.stack),
	               sample->in_java)) {
		lane->steps.count = 0;
		return 0;
	}
	struct step last = lane->steps.items[reader->lines.count];
	sample->sample.stack = last.stack;
	sample->frames = (uint32_t)reader->lines.count;
	sample->unknown_frames = last.unknown_frames;
	input_consume(in, lane->block.len, reader->lines.count);
	return 1;
}
