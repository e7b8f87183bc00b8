/* A call tree copied from Instruments. Tabs part the total, the self weight, perhaps an icon, and the indented name.
 * That of Allocations has a count in place of the self weight. */
#include "collapse/trees/call-tree.h"

#define ALLOCATIONS_HEADER "Bytes Used\t"

enum quantity { TIME, CYCLES, BYTES };

struct instruments_state {
	enum quantity quantity;
	bool has_unit;
};

struct unit {
	const char *name;
	enum quantity quantity;
	uint64_t scale;
};

static const struct unit units[] = {
	{ "", TIME, NS_PER_MS }, /* in old versions */
	{ "ns", TIME, 1 },
	{ "us", TIME, 1000 },
	{ "\u00b5s", TIME, 1000 },
	{ "\u03bcs", TIME, 1000 },
	{ "ms", TIME, NS_PER_MS },
	{ "s", TIME, NS_PER_MS * 1000 },
	{ "min", TIME, NS_PER_MS * 60000 },
	{ "h", TIME, NS_PER_MS * 3600000 },
	{ "", CYCLES, 1 },
	{ "c", CYCLES, 1 },
	{ "cycle", CYCLES, 1 },
	{ "cycles", CYCLES, 1 },
	{ "kc", CYCLES, 1000 },
	{ "Kc", CYCLES, 1000 },
	{ "Mc", CYCLES, 1000000 },
	{ "Gc", CYCLES, 1000000000 },
	{ "Tc", CYCLES, 1000000000000 },
	{ "B", BYTES, 1 },
	{ "Byte", BYTES, 1 },
	{ "Bytes", BYTES, 1 },
	{ "bytes", BYTES, 1 },
	{ "KB", BYTES, 1 << 10 },
	{ "KiB", BYTES, 1 << 10 },
	{ "MB", BYTES, 1 << 20 },
	{ "MiB", BYTES, 1 << 20 },
	{ "GB", BYTES, 1 << 30 },
	{ "GiB", BYTES, 1 << 30 },
	{ "TB", BYTES, UINT64_C(1) << 40 },
	{ "TiB", BYTES, UINT64_C(1) << 40 },
};

static bool is_header(struct slice line)
{
	return (slice_starts_with(line, "Weight\tSelf") || slice_starts_with(line, "Running Time\tSelf") ||
	        slice_starts_with(line, ALLOCATIONS_HEADER)) &&
	       (slice_ends_with(line, "\tSymbol Name") || slice_ends_with(line, "\tSymbol Names"));
}

/* Cut "1.25 s  50.0%" down to its number, and return the unit's name. */
static struct slice chop_unit(struct slice *cell)
{
	size_t len = 0;
	while (len < cell->len && (is_digit(cell->ptr[len]) || cell->ptr[len] == '.' || cell->ptr[len] == ','))
		len++;
	struct slice rest = slice_skip(*cell, len);
	cell->len = len;
	if (!slice_eat(&rest, "\u00a0"))
		slice_eat(&rest, "\u202f");
	return slice_next_word(&rest);
}

static const struct unit *find_unit(struct slice name, enum quantity quantity)
{
	for (const struct unit *unit = units; unit < units + ARRAY_LEN(units); unit++)
		if (unit->quantity == quantity && slice_is(name, unit->name))
			return unit;
	return NULL;
}

/* The header of cycles is that of time, so the first row's total tells. */
static int state_unit(struct call_tree *tree, struct slice total)
{
	static const char *const names[] = { [TIME] = METRIC_UNIT_NS, [CYCLES] = "cycles", [BYTES] = "bytes" };
	struct instruments_state *state = tree->state;
	struct slice name = chop_unit(&total);
	if (state->has_unit || !total.len)
		return 0;
	if (state->quantity == TIME && name.len && find_unit(name, CYCLES))
		state->quantity = CYCLES;
	state->has_unit = true;
	return sink_unit(tree->sink, slice_from(names[state->quantity]));
}

/* Returns as count_parse does. */
static int parse_weight(struct input *in, struct slice cell, enum quantity quantity, struct call_row *row)
{
	if (slice_is(cell, "-"))
		return 1;
	const struct unit *unit = find_unit(chop_unit(&cell), quantity);
	if (!unit)
		return 0;
	row->rounding = unit->scale > 1 ? unit->scale / 100 + 1 : 0; /* there are two decimals */
	return count_parse_decimal(in, cell, unit->scale, &row->weight);
}

static int take_line(struct call_tree *tree, struct input *in, struct slice line)
{
	struct instruments_state *state = tree->state;
	if (is_header(line)) {
		tree->has_header = true;
		*state = (struct instruments_state){ .quantity = slice_starts_with(line, ALLOCATIONS_HEADER) ? BYTES
			                                                                                     : TIME };
		return 0;
	}
	if (!tree->has_header)
		return 0;
	struct slice total = slice_trim(slice_next_field(&line, '\t'));
	struct slice self = slice_trim(slice_next_field(&line, '\t'));
	const char *tab = slice_find_last_byte(line, '\t');
	struct call_row row = { .name = tab ? slice_between(tab + 1, slice_end(line)) : line,
		                .is_total = state->quantity == BYTES };
	row.depth = call_tree_indent(&row.name);
	if (row.name.len && state_unit(tree, total) < 0)
		return -1;
	int status = row.name.len ? parse_weight(in, row.is_total ? total : self, state->quantity, &row) : 0;
	if (!status)
		return call_tree_skip(tree, in, row.depth,
		                      row.is_total ? "a size, a count and a name, parted by tabs"
		                                   : "a total time, a self time and a name, parted by tabs");
	return status < 0 ? -1 : call_tree_add(tree, in, row);
}

static void *reader_new(const void *opts, struct sink *sink)
{
	static const struct call_tree_syntax syntax = { .header = "the columns Weight, Self Weight and Symbol Name",
		                                        .state_size = sizeof(struct instruments_state),
		                                        .take_line = take_line };
	return call_tree_new(&syntax, opts, sink);
}

static enum probe_answer recognise(struct probe probe)
{
	return probe_header(probe, is_header);
}

const struct format instruments_format = {
	.name = "instruments",
	.description = "a call tree from Instruments' Deep Copy",
	.probe = recognise,
	.has_no_break_spaces = true,
	CALL_TREE_READER(reader_new),
};
