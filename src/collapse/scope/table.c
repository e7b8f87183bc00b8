/* The table that fg_scope_print and similar timers print, in microseconds, amid a program's other output. */
#include <strings.h>

#include "collapse/count.h"
#include "collapse/format.h"

enum column { AVG, MIN, MAX, TOTAL, CALLS, NUMBER_COLUMNS };

static const char *const headings[] = { "avg", "min", "max", "total", "cnt", "tag" };

struct table_row {
	uint32_t tag; /* in `tags` */
	struct span_totals totals;
	uint64_t mean_ns;
};

struct table_reader {
	struct sink *sink;
	bool weighs_calls, has_rows;
	uint64_t tables; /* in the current input */
	struct strtab tags;
	VECTOR(struct table_row) rows; /* of its latest table */
};

/* A table that was copied from a web page is padded with no-break spaces. */
static struct slice trim(struct slice text)
{
	do
		text = slice_trim(text);
	while (slice_eat(&text, "\xc2\xa0") || slice_chop(&text, "\xc2\xa0"));
	return text;
}

static bool is_heading(struct slice line)
{
	if (!slice_find_byte(line, '|'))
		return false;
	line = trim(line);
	slice_eat(&line, "|");
	for (size_t i = 0; i < ARRAY_LEN(headings); i++) {
		struct slice cell = trim(slice_next_field(&line, '|'));
		/* Output that lacked its newline may come before the first. */
		struct slice word = i ? slice_next_word(&cell) : slice_last_word(&cell);
		size_t len = strlen(headings[i]);
		if (word.len < len || (i && word.len > len) ||
		    strncasecmp(slice_end(word) - len, headings[i], len) != 0)
			return false;
	}
	return true;
}

static enum probe_answer table_probe(struct probe probe)
{
	for (struct slice line; probe_next_line(&probe, &line);)
		if (is_heading(line) && !probe_is_folded(line))
			return PROBE_CERTAIN;
	return PROBE_NO;
}

static void *table_reader_new(const void *opts, struct sink *sink)
{
	(void)opts;
	struct table_reader *reader = mem_alloc(1, sizeof(*reader));
	reader->sink = sink;
	return reader;
}

static void table_reader_free(void *self)
{
	struct table_reader *reader = self;
	strtab_release(&reader->tags);
	mem_free(reader->rows.items);
	mem_free(reader);
}

/* "12.5", "12,5" or "1.2k", times `scale` and rounded. These timers do not group digits, so a comma marks decimals.
 * Returns as count_parse does. */
static int parse_number(struct input *in, struct slice cell, uint64_t scale, uint64_t *value)
{
	if (slice_chop(&cell, "k") || slice_chop(&cell, "K"))
		scale *= 1000;
	else if (slice_chop(&cell, "M"))
		scale *= 1000000;
	return count_parse_decimal(in, trim(cell), scale, value);
}

/* Rules and the program's own lines are not rows. */
static bool is_like_row(struct slice line)
{
	size_t bars = 0, numbers = 0;
	for (; bars < NUMBER_COLUMNS && slice_find_byte(line, '|'); bars++) {
		struct slice cell = trim(slice_next_field(&line, '|'));
		numbers += cell.len && is_digit(cell.ptr[0]);
	}
	return numbers >= 2;
}

/* The total of a recursive tag lacks its inner calls, which its avg has. Less than a tenth more is only rounding. */
static uint64_t nested_time(const struct table_row *row)
{
	uint64_t all_ns, total_ns = row->totals.total_ns;
	if (__builtin_mul_overflow(row->mean_ns, row->totals.count, &all_ns) || all_ns < total_ns)
		return 0;
	return all_ns - total_ns > total_ns / 10 ? all_ns - total_ns : 0;
}

static int add_series(struct sink *sink, struct slice tag, const struct table_row *row)
{
	struct span_series *series = trace_series(sink_trace(sink), "scope", tag);
	struct span_totals totals = row->totals;
	totals.total_ns += nested_time(row);
	if (!span_series_add(series, totals))
		return count_refuse(sink_input(sink));
	series->nested_ns += nested_time(row);
	return 0;
}

static int add_row(struct table_reader *reader, const struct table_row *row)
{
	struct sink *sink = reader->sink;
	struct slice tag = strtab_get(&reader->tags, row->tag);
	struct span_totals totals = row->totals;
	sink_count_records(sink, 1);
	reader->has_rows = true;
	if (sink_wants(sink)->keeps_trace && totals.count && add_series(sink, tag, row) < 0)
		return -1;
	node_id node = sink_child(sink, PROFILE_ROOT, sink_frame(sink, tag));
	return sink_sample(sink, node, weight_of(reader->weighs_calls ? totals.count : totals.total_ns));
}

static int read_row(struct table_reader *reader, struct input *in, struct slice line)
{
	if (slice_eat(&line, "|"))
		slice_chop(&line, "|");
	if (!is_like_row(line))
		return 0;
	uint64_t values[NUMBER_COLUMNS];
	for (size_t i = 0; i < NUMBER_COLUMNS; i++) {
		struct slice cell = trim(slice_next_field(&line, '|'));
		int status = parse_number(in, cell, i == CALLS ? 1 : NS_PER_US, &values[i]);
		if (status < 0)
			return -1;
		if (!status)
			return input_malformed(in, "expected a number under '%s', found '%s'", headings[i],
			                       DIAG_EXCERPT(cell));
		if (i == CALLS && is_digit(slice_last(cell)) && !slice_all(cell, is_digit))
			return input_malformed(in, "expected a whole number with no separators under 'cnt', found '%s'",
			                       DIAG_EXCERPT(cell));
	}
	line = trim(line);
	if (!line.len)
		return input_malformed(in, "the row has no tag");
	struct span_totals totals = { values[CALLS], values[TOTAL], values[MIN], values[MAX] };
	VECTOR_PUSH(reader->rows, (struct table_row){ strtab_intern(&reader->tags, line), totals, values[AVG] });
	return 0;
}

/* A program that prints again repeats what it has counted so far, so summing its tables would invent time. */
static void begin_table(struct table_reader *reader)
{
	reader->rows.count = 0;
	reader->tables++;
}

static int end_input(struct table_reader *reader, struct input *in)
{
	if (reader->tables > 1)
		diag_warn(in->diag,
		          "%s: only the last of its %llu tables is read, since each includes those before it; "
		          "to sum several runs, give a file for each",
		          in->name, (unsigned long long)reader->tables);
	for (size_t i = 0; i < reader->rows.count; i++)
		if (add_row(reader, &reader->rows.items[i]) < 0)
			return -1;
	reader->rows.count = reader->tables = 0;
	return 0;
}

static int table_read(void *self, struct input *in)
{
	struct table_reader *reader = self;
	reader->weighs_calls = sink_weighs(reader->sink, "calls");
	if (sink_unit(reader->sink, slice_from(reader->weighs_calls ? "calls" : "ns")) < 0)
		return -1;
	struct slice line;
	int status;
	while ((status = input_next_line(in, &line)) > 0) {
		if (is_heading(line))
			begin_table(reader);
		else if (reader->tables && read_row(reader, in, trim(line)) < 0)
			return -1;
	}
	return status < 0 ? -1 : end_input(reader, in);
}

static int table_finish(void *self)
{
	struct table_reader *reader = self;
	if (reader->has_rows)
		diag_note(sink_diag(reader->sink),
		          "a timer's table does not say how scopes nest, so an inner scope's time is also in "
		          "the outer one's; FG_SCOPE_OUTPUT=FILE records the nesting");
	return 0;
}

const struct format scope_table_format = {
	.name = "scope-table",
	.description = "a timer's printed table, \"avg | min | max | total | cnt | tag\"",
	.probe = table_probe,
	.has_no_break_spaces = true,
	.reader_new = table_reader_new,
	.read = table_read,
	.finish = table_finish,
	.reader_free = table_reader_free,
};
