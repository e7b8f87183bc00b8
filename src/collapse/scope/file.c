/* The file that fg-scope.h writes: a line for each scope path. docs/fg-scope.md describes it. */
#include "base/intmap.h"
#include "collapse/count.h"
#include "collapse/format.h"
#include "collapse/scope/timeline.h"

#define SCOPE_VERSION 1
#define SCOPE_MARK "# fg-scope version="

struct scope_path {
	node_id node;
	uint32_t outer, first_inner, next_sibling; /* indexes of `paths`; 0: none, or the root */
	uint64_t self_ns;
	struct span_totals totals;
	struct span_series *series; /* NULL if none is kept */
};

struct scope_line {
	uint64_t id, parent;
	struct span_totals totals;
};

struct scope_reader {
	struct sink *sink;
	bool weighs_calls;
	VECTOR(struct scope_path) paths; /* the root first; empty outside a dump */
	struct intmap index_by_id;
	VECTOR(uint32_t) open_counts; /* by frame: how often it is on the path that add_totals is at */
	struct scope_timeline timeline;
	/* Of the current line. */
	struct buffer tag;
	VECTOR(struct duration_count) durations;
};

static enum probe_answer scope_probe(struct probe probe)
{
	for (struct slice line; probe_next_line(&probe, &line);)
		if (slice_starts_with(slice_trim(line), SCOPE_MARK))
			return PROBE_CERTAIN;
	return PROBE_NO;
}

static void *scope_reader_new(const void *opts, struct sink *sink)
{
	(void)opts;
	struct scope_reader *reader = mem_alloc(1, sizeof(*reader));
	reader->sink = sink;
	return reader;
}

static void scope_reader_free(void *self)
{
	struct scope_reader *reader = self;
	mem_free(reader->paths.items);
	mem_free(reader->open_counts.items);
	intmap_release(&reader->index_by_id);
	scope_timeline_release(&reader->timeline);
	buffer_release(&reader->tag);
	mem_free(reader->durations.items);
	mem_free(reader);
}

static bool parse_tag(struct slice text, struct buffer *tag)
{
	if (!slice_eat(&text, "\"") || !slice_chop(&text, "\"") || !text.len)
		return false;
	tag->len = 0;
	while (text.len) {
		uint64_t byte = (unsigned char)text.ptr[0];
		bool is_escape = slice_eat(&text, "\\x");
		if (is_escape && (text.len < 2 || !slice_hex_to_u64(slice_take(text, 2), &byte)))
			return false;
		buffer_add(tag, (struct slice){ &(char){ (char)byte }, 1 });
		text = slice_skip(text, is_escape ? 2 : 1);
	}
	return true;
}

/* Returns as count_parse does. */
static int parse_line(struct scope_reader *reader, struct slice text, struct scope_line *line)
{
	struct span_totals *totals = &line->totals;
	uint64_t *fields[] = { &line->id,         &line->parent,   &totals->count,
		               &totals->total_ns, &totals->min_ns, &totals->max_ns };
	for (size_t i = 0; i < ARRAY_LEN(fields); i++) {
		int status = count_parse(sink_input(reader->sink), slice_next_word(&text), fields[i]);
		if (status <= 0)
			return status;
	}
	reader->durations.count = 0;
	while ((text = slice_trim(text)).len && is_digit(text.ptr[0])) {
		struct duration_count bucket;
		struct slice word = slice_next_word(&text);
		if (!slice_to_u64(slice_next_field(&word, ':'), &bucket.duration_ns) ||
		    !slice_to_u64(word, &bucket.count))
			return 0;
		VECTOR_PUSH(reader->durations, bucket);
	}
	return line->id && line->id < UINT32_MAX && line->parent < UINT32_MAX && parse_tag(text, &reader->tag);
}

static struct span_series *add_durations(struct scope_reader *reader)
{
	struct span_series *series = trace_series(sink_trace(reader->sink), "scope", buffer_slice(&reader->tag));
	for (size_t i = 0; i < reader->durations.count; i++)
		VECTOR_PUSH(series->durations, reader->durations.items[i]);
	return series;
}

static uint32_t *open_count(struct scope_reader *reader, uint32_t path)
{
	frame_id frame = sink_profile(reader->sink)->nodes[reader->paths.items[path].node].frame;
	while (reader->open_counts.count <= frame)
		VECTOR_PUSH(reader->open_counts, 0);
	return &reader->open_counts.items[frame];
}

/* The time of a scope within one of its own name is already in that one's total. Lines come in any order, so it takes a
 * walk through the tree to know which those are. */
static int add_totals(struct scope_reader *reader)
{
	struct scope_path *paths = reader->paths.items;
	for (uint32_t at = paths[0].first_inner; at;) {
		if ((*open_count(reader, at))++ && paths[at].series)
			paths[at].series->nested_ns += paths[at].totals.total_ns;
		if (paths[at].series && !span_series_add(paths[at].series, paths[at].totals))
			return count_refuse(sink_input(reader->sink));
		uint32_t next = paths[at].first_inner;
		for (; at && !next; at = paths[at].outer) {
			(*open_count(reader, at))--;
			next = paths[at].next_sibling;
		}
		at = next;
	}
	return 0;
}

static int read_path(struct scope_reader *reader, struct input *in, struct slice text)
{
	struct sink *sink = reader->sink;
	struct scope_line line = { 0 };
	int status = parse_line(reader, text, &line);
	if (status < 0)
		return -1;
	if (!status)
		return input_malformed(in, "expected six numbers, a histogram and a quoted tag, found '%s'",
		                       DIAG_EXCERPT(text));
	uint32_t parent = line.parent ? intmap_get(&reader->index_by_id, line.parent) : 0;
	if (line.parent && !parent)
		return input_malformed(in, "its outer scope, number %u, is not among the lines above",
		                       (unsigned)line.parent);
	if (intmap_get(&reader->index_by_id, line.id))
		return input_malformed(in, "scope number %u is given twice", (unsigned)line.id);
	struct scope_path *outer = &reader->paths.items[parent];
	if (parent && line.totals.total_ns > outer->self_ns)
		return input_malformed(in, "'%s' takes more time than its outer scope has left",
		                       DIAG_EXCERPT(buffer_slice(&reader->tag)));
	if (sink_check_depth(sink, sink_depth(sink, outer->node) + 1) < 0)
		return -1;

	if (parent)
		outer->self_ns -= line.totals.total_ns;
	node_id node = sink_child(sink, outer->node, sink_frame(sink, buffer_slice(&reader->tag)));
	struct scope_path path = { .node = node,
		                   .outer = parent,
		                   .next_sibling = outer->first_inner,
		                   .self_ns = line.totals.total_ns,
		                   .totals = line.totals,
		                   .series = sink_wants(sink)->keeps_trace && line.totals.count ? add_durations(reader)
		                                                                                : NULL };
	outer->first_inner = (uint32_t)reader->paths.count;
	*intmap_put(&reader->index_by_id, line.id) = outer->first_inner;
	VECTOR_PUSH(reader->paths, path);
	sink_count_records(sink, 1);
	return 0;
}

/* PID TID EARLIER_CALLS "NAME" */
static int read_thread(struct scope_reader *reader, struct input *in, struct slice text)
{
	struct slice rest = text;
	struct sampled_thread thread = { .pid = thread_parse_id(slice_next_word(&rest)) };
	thread.tid = thread_parse_id(slice_next_word(&rest));
	uint64_t earlier_calls;
	if (!slice_to_u64(slice_next_word(&rest), &earlier_calls) || !parse_tag(slice_trim(rest), &reader->tag))
		return input_malformed(in, "expected a thread's two ids, a count and a quoted name, found '%s'",
		                       DIAG_EXCERPT(text));
	thread.name = buffer_slice(&reader->tag);
	scope_timeline_add_thread(&reader->timeline, reader->sink, thread, earlier_calls > 0);
	return 0;
}

/* ID START_NS DURATION_NS */
static int read_call(struct scope_reader *reader, struct input *in, struct slice text)
{
	struct slice rest = text;
	uint64_t id;
	struct span span;
	if (!slice_to_u64(slice_next_word(&rest), &id) || !slice_to_u64(slice_next_word(&rest), &span.start_ns) ||
	    !slice_to_u64(slice_trim(rest), &span.duration_ns) || in->line_is_cut)
		return input_malformed(in, "expected a call's scope, start and duration, found '%s'",
		                       DIAG_EXCERPT(text));
	uint32_t path = intmap_get(&reader->index_by_id, id);
	if (!path || !scope_timeline_add_call(&reader->timeline, path, span))
		return input_malformed(in, "the call's %s is not among the lines above", path ? "thread" : "scope");
	return 0;
}

/* Only now is each path's self time known. */
static int end_dump(struct scope_reader *reader, struct input *in, bool is_whole)
{
	if (!reader->paths.count)
		return 0;
	CLEANUP(mem_freep) struct scope_weight *weights = mem_alloc(reader->paths.count, sizeof(*weights));
	for (size_t i = 1; i < reader->paths.count; i++) {
		const struct scope_path *path = &reader->paths.items[i];
		weights[i] =
			(struct scope_weight){ path->node, reader->weighs_calls ? path->totals.count : path->self_ns,
			                       !path->first_inner };
	}
	if (scope_timeline_give(&reader->timeline, reader->sink, weights, reader->paths.count, reader->weighs_calls) <
	    0)
		return -1;
	if (add_totals(reader) < 0)
		return -1;
	const struct sample_choice *choice = &sink_wants(reader->sink)->choice;
	if (sink_wants(reader->sink)->keeps_trace && !sink_wants(reader->sink)->keeps_timeline &&
	    (choice->time_range.given || sample_choice_names_threads(choice)))
		diag_warn(in->diag,
		          "%s: the spans table is of the whole run and all threads; only stacks can be chosen",
		          in->name);
	reader->paths.count = 0;
	intmap_release(&reader->index_by_id);
	return is_whole ? 0 : input_damaged(in, "cut off before the line '# end'; scopes may be missing");
}

static int begin_dump(struct scope_reader *reader, struct input *in, struct slice version)
{
	uint64_t number;
	if (!slice_to_u64(slice_next_word(&(struct slice){ version.ptr, version.len }), &number) ||
	    number != SCOPE_VERSION)
		return input_error(in, "this release reads scope files of version %d, not '%s'", SCOPE_VERSION,
		                   DIAG_EXCERPT(version));
	if (end_dump(reader, in, false) < 0)
		return -1;
	VECTOR_PUSH(reader->paths, (struct scope_path){ .node = PROFILE_ROOT });
	return 0;
}

static int read_line(struct scope_reader *reader, struct input *in, struct slice line)
{
	if (slice_eat(&line, SCOPE_MARK))
		return begin_dump(reader, in, line);
	if (slice_is(line, "# end"))
		return end_dump(reader, in, true);
	if (reader->paths.count && slice_eat(&line, "#thread "))
		return read_thread(reader, in, line);
	if (reader->paths.count && slice_eat(&line, "#call "))
		return read_call(reader, in, line);
	if (!line.len || line.ptr[0] == '#')
		return 0;
	if (reader->paths.count)
		return read_path(reader, in, line);
	int status = parse_line(reader, line, &(struct scope_line){ 0 });
	return status > 0 ? input_malformed(in, "a scope that is not between '" SCOPE_MARK "1' and '# end'") : status;
}

static int scope_read(void *self, struct input *in)
{
	struct scope_reader *reader = self;
	reader->weighs_calls = sink_weighs(reader->sink, "calls");
	if (sink_unit(reader->sink, slice_from(reader->weighs_calls ? "calls" : "ns")) < 0)
		return -1;
	struct slice line;
	int status;
	while ((status = input_next_line(in, &line)) > 0)
		if (read_line(reader, in, slice_trim(line)) < 0)
			return -1;
	return status < 0 ? -1 : end_dump(reader, in, false);
}

const struct format scope_format = {
	.name = "scope",
	.description = "the file that fg-scope.h writes to $FG_SCOPE_OUTPUT",
	.probe = scope_probe,
	.reader_new = scope_reader_new,
	.read = scope_read,
	.reader_free = scope_reader_free,
};
