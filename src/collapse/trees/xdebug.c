/* Xdebug's function trace with trace_format=1: LEVEL, CALL, 0 or 1 for entry or exit, SECONDS, MEMORY, NAME, ... */
#include "collapse/count.h"
#include "collapse/format.h"

struct xdebug_opts {
	bool counts_leaves, weighs_time;
};

struct xdebug_call {
	uint64_t level;
	node_id stack;
};

struct xdebug {
	const struct xdebug_opts *opts;
	struct sink *sink;
	VECTOR(struct xdebug_call) calls; /* those that are open */
	uint64_t previous_ns;
	bool weighs_calls, counts_leaves;
	bool in_leaf; /* the innermost call has made no other */
};

struct xdebug_record {
	uint64_t level, time_ns;
	char kind;
	struct slice name;
};

/* Returns as count_parse does. */
static int parse_record(struct input *in, struct slice line, struct xdebug_record *record)
{
	if (!slice_to_u64(slice_next_word(&line), &record->level) || !slice_all(slice_next_word(&line), is_digit))
		return 0;
	struct slice kind = slice_next_word(&line);
	record->kind = slice_last(kind);
	if (slice_is(kind, "R") || slice_is(kind, "A"))
		return 1;
	struct slice seconds = slice_next_word(&line);
	if (!(slice_is(kind, "0") || slice_is(kind, "1")) || !slice_next_word(&line).len)
		return 0;
	line = slice_trim_left(line);
	record->name = slice_find_byte(line, '\t') ? slice_next_field(&line, '\t') : slice_next_word(&line);
	if (record->kind == '0' && !(record->name.len && line.len))
		return 0;
	return count_parse_decimal(in, seconds, NS_PER_SECOND, &record->time_ns);
}

static node_id open_stack(const struct xdebug *reader)
{
	return reader->calls.count ? reader->calls.items[reader->calls.count - 1].stack : PROFILE_ROOT;
}

static int add_at(struct xdebug *reader, node_id stack, uint64_t weight, uint64_t time_ns)
{
	return sink_add(
		reader->sink,
		&(struct sample){ .weight = weight_of(weight), .time_ns = time_ns, .stack = stack, .has_time = true });
}

/* The time since the last record belongs to the open stack. A step counts if it starts in --time-range. */
static int advance(struct xdebug *reader, uint64_t time_ns)
{
	uint64_t since_ns = reader->previous_ns;
	reader->previous_ns = time_ns;
	if (!reader->calls.count || reader->weighs_calls || reader->counts_leaves || time_ns <= since_ns)
		return 0;
	return add_at(reader, open_stack(reader), time_ns - since_ns, since_ns);
}

static int take_record(struct xdebug *reader, const struct xdebug_record *record)
{
	struct sink *sink = reader->sink;
	sink_count_records(sink, 1);
	bool is_kept = sink_keeps_time(sink, record->time_ns);
	if (advance(reader, record->time_ns) < 0)
		return -1;
	if (record->kind == '1' && reader->counts_leaves && reader->in_leaf && is_kept &&
	    add_at(reader, open_stack(reader), 1, record->time_ns) < 0)
		return -1;
	while (reader->calls.count && reader->calls.items[reader->calls.count - 1].level >= record->level)
		reader->calls.count--;
	reader->in_leaf = record->kind == '0';
	if (record->kind == '1')
		return 0;
	node_id stack = sink_child(sink, open_stack(reader), sink_frame(sink, record->name));
	VECTOR_PUSH(reader->calls, (struct xdebug_call){ record->level, stack });
	if (reader->weighs_calls && is_kept)
		return add_at(reader, stack, 1, record->time_ns);
	return sink_check_depth(sink, reader->calls.count);
}

static int take_line(struct xdebug *reader, struct input *in, struct slice line)
{
	struct xdebug_record record = { 0 };
	int status = parse_record(in, line, &record);
	if (status < 0)
		return -1;
	if (status)
		return is_digit(record.kind) ? take_record(reader, &record) : 0;
	if (slice_starts_with(line, "TRACE ")) {
		reader->calls.count = 0;
		reader->in_leaf = false;
		return 0;
	}
	if (!line.len || slice_starts_with(line, "Version:") || slice_starts_with(line, "File format:"))
		return 0;
	/* The closing line has only the time and memory. After exit(), calls are still open there. */
	struct slice rest = line;
	if (is_blank(line.ptr[0]) &&
	    (status = count_parse_decimal(in, slice_next_word(&rest), NS_PER_SECOND, &record.time_ns)))
		return status < 0 ? -1 : advance(reader, record.time_ns);
	return input_malformed(in, "expected a record of xdebug.trace_format=1, found '%s'", DIAG_EXCERPT(line));
}

static int xdebug_read(void *self, struct input *in)
{
	struct xdebug *reader = self;
	reader->calls.count = 0;
	reader->in_leaf = false;
	reader->weighs_calls = sink_weighs(reader->sink, "calls");
	reader->counts_leaves = reader->opts->counts_leaves && !reader->weighs_calls;
	if (sink_unit(reader->sink,
	              slice_from(reader->weighs_calls || reader->counts_leaves ? "calls" : METRIC_UNIT_NS)) < 0)
		return -1;
	struct slice line;
	int status;
	while ((status = input_next_line(in, &line)) > 0)
		if (take_line(reader, in, line) < 0)
			return -1;
	return status;
}

static bool is_header(struct slice line)
{
	return slice_starts_with(line, "TRACE START [") && slice_last(line) == ']';
}

static enum probe_answer xdebug_probe(struct probe probe)
{
	return probe_header(probe, is_header);
}

static void *xdebug_new(const void *opts, struct sink *sink)
{
	struct xdebug *reader = mem_alloc(1, sizeof(*reader));
	*reader = (struct xdebug){ .opts = opts, .sink = sink };
	return reader;
}

static void xdebug_free(void *self)
{
	struct xdebug *reader = self;
	mem_free(reader->calls.items);
	mem_free(reader);
}

static const struct cli_option xdebug_options[] = {
	{ CLI_OPTION("leaf-calls", NULL, cli_flag, struct xdebug_opts, counts_leaves), .letter = 'c',
	  .help = "count the calls that make no other, in place of time" },
	{ CLI_OPTION("self-time", NULL, cli_flag, struct xdebug_opts, weighs_time), .letter = 't',
	  .help = "weigh by time (the default)" },
	{ 0 },
};

const struct format xdebug_format = {
	.name = "xdebug",
	.description = "a PHP function trace of Xdebug, with trace_format=1",
	.probe = xdebug_probe,
	.options = xdebug_options,
	.opts_size = sizeof(struct xdebug_opts),
	.reader_new = xdebug_new,
	.read = xdebug_read,
	.reader_free = xdebug_free,
};
