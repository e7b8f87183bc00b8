/* A call tree copied from Instruments. Tabs part the total, the self time, perhaps an icon, and the indented name. */
#include "collapse/trees/call-tree.h"

static bool is_header(struct slice line)
{
	return (slice_starts_with(line, "Weight\tSelf") || slice_starts_with(line, "Running Time\tSelf")) &&
	       (slice_ends_with(line, "\tSymbol Name") || slice_ends_with(line, "\tSymbol Names"));
}

/* "1.25 s"; old versions give milliseconds without a unit. Returns as count_parse does. */
static int parse_time(struct input *in, struct slice text, uint64_t *time_ns)
{
	static const struct {
		const char *name;
		uint64_t ns;
	} units[] = {
		{ "", NS_PER_MS },
		{ "ns", 1 },
		{ "us", 1000 },
		{ "\u00b5s", 1000 },
		{ "\u03bcs", 1000 },
		{ "ms", NS_PER_MS },
		{ "s", NS_PER_MS * 1000 },
		{ "min", NS_PER_MS * 60000 },
		{ "h", NS_PER_MS * 3600000 },
	};
	size_t len = 0;
	while (len < text.len && (is_digit(text.ptr[len]) || text.ptr[len] == '.' || text.ptr[len] == ','))
		len++;
	struct slice rest = slice_skip(text, len);
	if (!slice_eat(&rest, "\u00a0"))
		slice_eat(&rest, "\u202f");
	struct slice unit = slice_next_word(&rest);
	for (size_t i = 0; i < ARRAY_LEN(units); i++)
		if (slice_is(unit, units[i].name))
			return count_parse_decimal(in, slice_take(text, len), units[i].ns, time_ns);
	return 0;
}

static int take_line(struct call_tree *tree, struct input *in, struct slice line)
{
	if (is_header(line)) {
		tree->has_header = true;
		return sink_unit(tree->sink, slice_from("ns"));
	}
	if (!tree->has_header)
		return 0;
	slice_next_field(&line, '\t');
	struct slice self = slice_trim(slice_next_field(&line, '\t'));
	const char *tab = slice_find_last_byte(line, '\t');
	struct call_row row = { .name = tab ? slice_between(tab + 1, slice_end(line)) : line };
	row.depth = call_tree_indent(&row.name);
	int status = row.name.len ? parse_time(in, self, &row.weight) : 0;
	if (!status)
		return call_tree_skip(tree, in, row.depth, "a total time, a self time and a name, parted by tabs");
	return status < 0 ? -1 : call_tree_add(tree, in, row);
}

static void *reader_new(const void *opts, struct sink *sink)
{
	static const struct call_tree_syntax syntax = { .header = "the columns Weight, Self Weight and Symbol Name",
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
	CALL_TREE_READER(reader_new),
};
