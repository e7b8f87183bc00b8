#include "collapse/perf/block.h"

#include "collapse/perf/block-notes.h"

#define BLOCK_SIZE_MAX ((size_t)1 << 20)
#define CACHE_LINE_SIZE 64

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
	struct thread_lane lanes[BLOCK_LANES];
	struct scanned_lines lines;
	struct block_note *own_note;
};

struct block_reader *block_reader_new(struct line_memo *memo, struct sink *sink)
{
	struct block_reader *reader = mem_alloc(1, sizeof(*reader));
	reader->memo = memo;
	reader->sink = sink;
	reader->own_note = mem_resize(NULL, 1, block_note_size(SCAN_LINES_MAX));
	return reader;
}

void block_reader_free(struct block_reader *reader)
{
	for (size_t i = 0; i < BLOCK_LANES; i++)
		mem_free(reader->lanes[i].steps.items);
	mem_free(reader->own_note);
	mem_free(reader);
}

void block_reader_begin(struct block_reader *reader, struct input *in)
{
	for (size_t i = 0; i < BLOCK_LANES; i++)
		reader->lanes[i].steps.count = 0;
	input_read_ahead(in, block_notes_take);
}

/* Another thread's note on the block that starts the window, or NULL. */
static const struct block_note *take_note(struct input *in)
{
	while (in->notes.len) {
		const struct block_note *note = (const void *)in->notes.ptr;
		uint64_t offset = in->noted_offset + note->start;
		if (offset > in->offset)
			break;
		in->notes = slice_skip(in->notes, block_note_size(note->fresh));
		if (offset == in->offset)
			return note;
	}
	return NULL;
}

/* The lane's block, if its steps can serve a stack with this root. */
static struct slice earlier_block(const struct thread_lane *lane, const struct input *in, node_id root)
{
	bool serves = lane->steps.count && lane->fills == in->fills && lane->steps.items[0].stack == root;
	return serves ? lane->block : slice_from("");
}

static bool fits(const struct block_note *note, const struct thread_lane *lane, const struct input *in, node_id root)
{
	struct slice earlier = earlier_block(lane, in, root);
	return note->fresh == note->line_count ||
	       (earlier.len && input_window(in).ptr - earlier.ptr == note->start - note->earlier_start);
}

/* Returns as block_reader_read does. */
static int take_own_note(struct block_reader *reader, struct input *in, const struct thread_lane *lane, node_id root)
{
	for (;;) {
		struct slice window = input_window(in);
		enum block_shape shape =
			block_find(slice_take(window, MIN_OF(window.len, BLOCK_SIZE_MAX)), &reader->lines);
		if (likely(shape == BLOCK_FOUND)) {
			block_note_take(reader->own_note, window.ptr, &reader->lines, earlier_block(lane, in, root),
			                reader->memo);
			return 1;
		}
		if (shape == BLOCK_OTHER || in->at_end || window.len >= BLOCK_SIZE_MAX)
			return 0;
		if (input_fill(in, window.len * 2 + 1) < 0)
			return -1;
	}
}

static NOINLINE struct step add_any_line(struct block_reader *reader, struct slice block, const struct noted_line *line,
                                         bool in_java, struct step step)
{
	struct slice rest = slice_skip(block, line->start);
	struct perf_named named;
	if (!line_memo_resolve(reader->memo, (struct line_key){ line->hash, line->check },
	                       slice_next_field(&rest, '\n'), in_java, &named))
		return (struct step){ .stack = PROFILE_NOWHERE };
	for (uint32_t frame = 0; frame < named.count; frame++)
		step.stack = sink_child(reader->sink, step.stack, named.frames[frame]);
	step.unknown_frames += named.is_unknown;
	return step;
}

/* Add a step for each fresh line. Returns false if one of them is no frame. */
static FLATTEN bool add_steps(struct block_reader *reader, struct thread_lane *lane, const struct block_note *note,
                              bool in_java)
{
	struct step *steps = &lane->steps.items[note->line_count - note->fresh], step = *steps;
	for (const struct noted_line *line = note->lines + note->fresh; line != note->lines; *++steps = step) {
		line--;
		struct known_line known =
			line_memo_peek(reader->memo, (struct line_key){ line->hash, line->check }, in_java);
		if (likely(known.frame != FRAME_ABSENT)) {
			step.stack = sink_child(reader->sink, step.stack, known.frame);
			step.unknown_frames += known.is_unknown;
		} else if ((step = add_any_line(reader, lane->block, line, in_java, step)).stack == PROFILE_NOWHERE) {
			return false;
		}
	}
	return true;
}

static void fetch(struct slice bytes, size_t cache_lines)
{
	for (size_t at = 0; at < MIN_OF(bytes.len, cache_lines * CACHE_LINE_SIZE); at += CACHE_LINE_SIZE)
		prefetch(bytes.ptr + at);
}

/* What another core has written takes long to come. */
static void fetch_next_sample(const struct block_reader *reader, const struct input *in, const struct block_note *note)
{
	fetch(slice_skip(input_window(in), note->len), 3);
	if (!in->notes.len)
		return;
	const struct block_note *next = (const void *)in->notes.ptr;
	for (size_t i = next->fresh; i--;)
		line_memo_fetch(reader->memo, next->lines[i].hash);
	fetch(slice_skip(in->notes, block_note_size(next->fresh)), 8);
}

int block_reader_read(struct block_reader *reader, struct input *in, unsigned thread, struct perf_sample *sample)
{
	node_id root = sample->sample.stack;
	const struct block_note *note = take_note(in);
	struct thread_lane *lane = &reader->lanes[note ? note->lane : thread % BLOCK_LANES];
	if (note && fits(note, lane, in, root)) {
		fetch_next_sample(reader, in, note);
	} else {
		int status = take_own_note(reader, in, lane, root);
		if (status <= 0)
			return status;
		note = reader->own_note;
	}

	MEM_RESERVE(lane->steps.items, lane->steps.capacity, note->line_count + 1);
	lane->steps.items[0] = (struct step){ .stack = root };
	lane->block = slice_take(input_window(in), note->len);
	lane->fills = in->fills;
	lane->steps.count = add_steps(reader, lane, note, sample->in_java) ? note->line_count + 1 : 0;
	if (!lane->steps.count)
		return 0;
	struct step last = lane->steps.items[note->line_count];
	sample->sample.stack = last.stack;
	sample->frames = note->line_count;
	sample->unknown_frames = last.unknown_frames;
	input_consume(in, note->len, note->line_count);
	return 1;
}
