/* Folded text: "frame;frame;frame COUNT" or, for a differential, "frame;frame BEFORE AFTER". */
#include <inttypes.h>

#include "collapse/prompt.h"
#include "collapse/stacks/folded-callers.h"
#include "model/folded-syntax.h"

/* This many good lines and no bad one settle the format. */
#define CERTAIN_LINES 8

enum counts { COUNTS_UNDECIDED, COUNTS_ONE, COUNTS_TWO };

/* "a;worker 12 30" has two counts only if every line of its input has. Until that is known, such lines wait here,
 * merged. */
struct held_line {
	node_id parent;
	uint32_t tail; /* "worker 12", in `tails` */
	struct weight before, after;
	bool before_overflowed;
};

/* A line that may have two counts, and the stack that it would then have. */
struct pair {
	node_id stack;
	uint64_t line;
};

/* It serves one input. */
struct folded_reader {
	struct sink *sink;
	enum counts counts;
	bool counts_are_stated;
	struct folded_callers *callers;
	struct strtab tails;
	VECTOR(struct held_line) held;
	struct intmap held_by_stack; /* to the index in `held`, plus one */
	VECTOR(struct pair) pairs;   /* in their order, the first for each stack */
	struct intmap pair_stacks;
	size_t pairs_in_a_row; /* it stays at CERTAIN_LINES */
};

static bool is_comment(struct slice line)
{
	return line.len && line.ptr[0] == '#' && (line.len == 1 || is_blank(line.ptr[1]));
}

static enum probe_answer folded_probe(struct probe probe)
{
	size_t good = 0, bad = 0, bad_above = 0;
	bool has_separator = false, has_lines = false, has_prompt = false;
	struct slice whole = probe.head;
	for (struct slice line; probe_next_line(&probe, &line);) {
		struct weight count;
		has_lines = true;
		if (!line.len || is_comment(line))
			continue;
		if (folded_take_count(&line, &count) != WEIGHT_NOT_A_NUMBER) {
			good++;
			has_separator = has_separator || slice_find_byte(line, ';');
		} else if (prompt_matches(line)) {
			has_prompt = true;
		} else {
			bad++;
			bad_above += !good;
		}
	}
	if (!has_lines) /* nothing, or one very long line */
		return slice_find_byte(whole, '\0') ? PROBE_NO : PROBE_POSSIBLE;
	if (has_prompt && !good)
		return PROBE_NO;
	if (good >= CERTAIN_LINES && !bad && has_separator)
		return PROBE_CERTAIN;
	/* Above lines that are plainly stacks, a banner may have any length. */
	return good >= bad - (has_separator ? bad_above : 0) ? PROBE_POSSIBLE : PROBE_NO;
}

static void folded_reader_release(struct folded_reader *reader)
{
	folded_callers_free(reader->callers);
	strtab_release(&reader->tails);
	mem_free(reader->held.items);
	intmap_release(&reader->held_by_stack);
	mem_free(reader->pairs.items);
	intmap_release(&reader->pair_stacks);
}

/* Empty names at the end of a stack are dropped. */
static node_id add_leaf(struct folded_reader *reader, node_id caller, struct slice name)
{
	struct sink *sink = reader->sink;
	if (name.len)
		return sink_child(sink, caller, folded_callers_leaf(reader->callers, name));
	while (caller != PROFILE_ROOT &&
	       !profile_frame_name(sink_profile(sink), sink_profile(sink)->nodes[caller].frame).len)
		caller = sink_profile(sink)->nodes[caller].parent;
	return caller;
}

static int refuse_large_count(struct input *in)
{
	return input_error(in, "a count or a sum is more than the limit of 2^64 - 1");
}

static int hold(struct folded_reader *reader, struct held_line line)
{
	uint32_t unmerged = 0, *place = &unmerged;
	if (!sink_wants(reader->sink)->keeps_order)
		place = intmap_put(&reader->held_by_stack, intmap_pair(line.parent, line.tail));
	if (!*place) {
		VECTOR_PUSH(reader->held, line);
		*place = (uint32_t)reader->held.count;
		return 0;
	}
	struct held_line *known = &reader->held.items[*place - 1];
	known->before_overflowed |= !weight_add(&known->before, line.before);
	return weight_add(&known->after, line.after) ? 0 : refuse_large_count(sink_input(reader->sink));
}

static int decide(struct folded_reader *reader, enum counts counts)
{
	struct sink *sink = reader->sink;
	reader->counts = counts;
	for (size_t i = 0; i < reader->held.count; i++) {
		const struct held_line *line = &reader->held.items[i];
		struct slice leaf = strtab_get(&reader->tails, line->tail);
		int status;
		if (counts == COUNTS_ONE) {
			status = sink_sample(sink, add_leaf(reader, line->parent, leaf), line->after);
		} else if (line->before_overflowed) {
			status = refuse_large_count(sink_input(sink));
		} else {
			folded_take_count(&leaf, &(struct weight){ 0 });
			status =
				sink_sample_pair(sink, add_leaf(reader, line->parent, leaf), line->before, line->after);
		}
		if (status < 0)
			return -1;
	}
	reader->held.count = 0;
	return 0;
}

static void note_pair(struct folded_reader *reader, node_id stack)
{
	uint32_t *is_known = intmap_put(&reader->pair_stacks, stack);
	if (*is_known)
		return;
	*is_known = true;
	VECTOR_PUSH(reader->pairs, (struct pair){ stack, sink_input(reader->sink)->line });
	reader->pairs_in_a_row++;
}

/* A differential and a plain profile that were joined into one input look like names that end in numbers. What gives
 * them away is a row of different such names, or one that is also there without its number. */
static void warn_of_pairs(const struct folded_reader *reader, struct input *in)
{
	size_t count = reader->pairs.count, first = 0;
	if (reader->pairs_in_a_row == CERTAIN_LINES)
		first = count - CERTAIN_LINES;
	else
		while (first < count && !profile_has_self(sink_profile(reader->sink), reader->pairs.items[first].stack))
			first++;
	if (first < count)
		diag_warn(in->diag,
		          "%s:%" PRIu64
		          ": this line seems to have two counts, but others have one, so the first is read as "
		          "part of a name; keep a differential apart, or add the line '# counts=1 0'",
		          in->name, reader->pairs.items[first].line);
}

static COLD int refuse_count(struct input *in, struct slice line, enum weight_syntax syntax)
{
	struct slice rest = line, count = slice_last_word(&rest);
	if (syntax == WEIGHT_TOO_LARGE)
		return refuse_large_count(in);
	if (syntax == WEIGHT_AMBIGUOUS)
		return input_malformed(in, "the comma in '%s' could mark decimals or thousands; use a point or nothing",
		                       DIAG_EXCERPT(count));
	if (in->line_is_cut)
		return input_malformed(in, "the last line is cut off before its count");
	return input_malformed(in, "expected a count at the end of the line, found '%s'", DIAG_EXCERPT(count));
}

static int read_stack(struct folded_reader *reader, struct input *in, struct slice line)
{
	struct sink *sink = reader->sink;
	struct weight before, after;
	enum weight_syntax syntax = folded_take_count(&line, &after);
	if (unlikely(syntax != WEIGHT_VALID))
		return refuse_count(in, line, syntax);

	node_id caller;
	if (folded_callers_walk(reader->callers, &line, &caller) < 0)
		return -1;
	struct slice leaf = line;
	bool ends_in_number = folded_take_count(&leaf, &before) == WEIGHT_VALID;
	if (!reader->counts_are_stated && reader->pairs_in_a_row < CERTAIN_LINES) {
		if (ends_in_number)
			note_pair(reader, add_leaf(reader, caller, leaf));
		else
			reader->pairs_in_a_row = 0;
	}
	bool has_two = ends_in_number && reader->counts != COUNTS_ONE;
	if (!has_two && in->line_is_cut && reader->counts != COUNTS_ONE &&
	    (reader->counts == COUNTS_TWO || reader->held.count >= CERTAIN_LINES))
		return input_malformed(in, "the last line is cut off before its second count");

	sink_count_records(sink, 1);
	if (has_two && reader->counts == COUNTS_TWO)
		return sink_sample_pair(sink, add_leaf(reader, caller, leaf), before, after);
	if (has_two)
		return hold(reader,
		            (struct held_line){ caller, strtab_intern(&reader->tails, line), before, after, false });
	if (reader->counts == COUNTS_TWO)
		return input_error(in, "this line has one count, but the input says counts=2");
	if (reader->counts == COUNTS_UNDECIDED && decide(reader, COUNTS_ONE) < 0)
		return -1;
	return sink_sample(sink, add_leaf(reader, caller, line), after);
}

static int read_setting(struct folded_reader *reader, struct input *in, struct slice key, struct slice value)
{
	uint64_t number = 0;
	slice_to_u64(value, &number);

	if (slice_is(key, "unit") && value.len && !slice_is(value, "samples"))
		return sink_unit(reader->sink, value);
	if (slice_is(key, "counts") && (number == 1 || number == 2)) {
		enum counts stated = number == 1 ? COUNTS_ONE : COUNTS_TWO;
		if (reader->counts != COUNTS_UNDECIDED && reader->counts != stated)
			return input_error(in, "counts=%s disagrees with the lines before it", DIAG_EXCERPT(value));
		reader->counts_are_stated = true;
		return decide(reader, stated);
	}
	if (slice_is(key, "version") && number > FOLDED_VERSION)
		return input_damaged(in, "folded text of version %s is read as version %d; a newer release knows it",
		                     DIAG_EXCERPT(value), FOLDED_VERSION);
	sink_add_traits(reader->sink,
	                (struct profile_traits){ .icicle = slice_is(key, "layout") && slice_is(value, "icicle"),
	                                         .estimated = slice_is(key, "estimated") && number == 1 });
	return 0;
}

/* "# key=value key=value 0". The zero makes other tools take it for an empty stack; their diff tools add another. */
static int read_comment(struct folded_reader *reader, struct input *in, struct slice line)
{
	if (!slice_is(slice_last_word(&line), "0"))
		return 0;
	for (struct slice word; (word = slice_next_word(&line)).len;) {
		struct slice key = slice_next_field(&word, '=');
		if (read_setting(reader, in, key, word) < 0)
			return -1;
	}
	return 0;
}

static int end_input(struct folded_reader *reader, struct input *in)
{
	const struct profile *profile = sink_profile(reader->sink);
	if (reader->counts == COUNTS_ONE && !reader->counts_are_stated)
		warn_of_pairs(reader, in);
	if (reader->held.count && !profile->differential && !profile_is_empty(profile))
		return diag_error(
			in->diag,
			"%s: every line has two counts (before and after), and cannot be merged with stacks that have "
			"one; if the first number is part of a name, add the line '# counts=1 0'",
			in->name);
	return decide(reader, COUNTS_TWO);
}

static int folded_read(void *sink, struct input *in)
{
	CLEANUP(folded_reader_release)
	struct folded_reader reader = { .sink = sink, .callers = folded_callers_new(sink) };
	struct slice line;
	int status;
	while ((status = input_next_line_until(in, folded_callers_next_newline(reader.callers, in), &line)) > 0)
		if (line.len &&
		    (is_comment(line) ? read_comment(&reader, in, line) : read_stack(&reader, in, line)) < 0)
			return -1;
	return status < 0 ? -1 : end_input(&reader, in);
}

const struct format folded_format = {
	.name = "folded",
	.description = "folded stacks, one \"frame;frame;frame COUNT\" a line",
	.probe = folded_probe,
	.starts_lines_with_names = true,
	.read = folded_read,
};
