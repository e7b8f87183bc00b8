/* The call tree, depth first and heaviest first. Programs get a row for each node. People get an outline:
 *
 *     main → run            a chain of frames with one callee and no weight of their own
 *     ├─ parse
 *     │  → lex              the only callee that is shown
 *     └─ draw */
#include <math.h>
#include <stdlib.h>

#include "analysis/tables/tables.h"
#include "base/printable.h"
#include "model/projection.h"

#define SHOWN_PERCENT_MIN 1
#define FIGURES_WIDTH 30
#define CHAIN_WIDTH_MIN 30
#define GUIDE_WIDTH 3

enum { DEPTH, FUNCTION, SELF, TOTAL, TOTAL_PERCENT, TOTAL_BEFORE, TOTAL_CHANGE, END };

static const struct table_column columns[] = {
	[DEPTH] = { "depth", "depth", .type = CELL_NUMBER },
	[FUNCTION] = { "function", "function", .type = CELL_TEXT },
	[SELF] = { "self", "self", CELL_AMOUNT, .drop_rank = 1 },
	[TOTAL] = { "total", "total", CELL_AMOUNT, .drop_rank = 2 },
	[TOTAL_PERCENT] = { "total_percent", "total%", CELL_PERCENT, .decimals = 2 },
	[TOTAL_BEFORE] = { "total_before", "before", CELL_AMOUNT, .differential = true, .drop_rank = 3 },
	[TOTAL_CHANGE] = { "total_change", "change", CELL_AMOUNT, .differential = true, .is_change = true },
	[END] = { 0 },
};

enum position { AT_TOP, ONLY, AMONG, LAST };

struct visit {
	node_id node;
	struct slice name;
	struct weight total;
	enum position position;
	size_t guides_len, level; /* of those that its callers leave open */
};

/* It makes the rows for programs, and then outlives the walk. */
struct tree {
	struct row_maker maker;
	struct projection reversed; /* zeroed, unless it shows callers */
	const struct profile *profile;
	struct weight_column totals[METRIC_COLUMNS];
	VECTOR(node_id) node_of_row;
};

struct walk {
	struct table *table;
	const struct table_source *source;
	struct tree *tree;
	VECTOR(struct visit) pending;
	struct buffer guides, text;
	bool has_hidden;
};

static struct weight total_of(const struct tree *tree, metric_id metric, node_id node)
{
	return tree->totals[metric].whole ? weight_column_get(&tree->totals[metric], node) : weight_of(0);
}

static double percent_of(const struct tree *tree, metric_id metric, node_id node)
{
	return weight_percent(total_of(tree, metric, node), profile_total(tree->profile, metric));
}

/* Rising, because visits are taken from the end. */
static int compare_visits(const void *left, const void *right)
{
	const struct visit *a = left, *b = right;
	int order = weight_compare(a->total, b->total);
	return order ? order : slice_compare(b->name, a->name);
}

static void push_callees(struct walk *walk, node_id parent, size_t level)
{
	const struct tree *tree = walk->tree;
	const struct profile_node *nodes = tree->profile->nodes;
	size_t first = walk->pending.count;
	for (node_id node = nodes[parent].first_child; node; node = nodes[node].next_sibling) {
		double percent = fmax(percent_of(tree, METRIC_SHOWN, node), percent_of(tree, METRIC_BEFORE, node));
		bool is_hidden = walk->source->text_width && percent < SHOWN_PERCENT_MIN;
		walk->has_hidden |= is_hidden && percent > 0;
		if (percent > 0 && !is_hidden)
			VECTOR_PUSH(walk->pending,
			            (struct visit){ node, profile_frame_name(tree->profile, nodes[node].frame),
			                            total_of(tree, METRIC_SHOWN, node),
			                            parent == PROFILE_ROOT ? AT_TOP : AMONG, walk->guides.len, level });
	}
	size_t count = walk->pending.count - first;
	if (count > 1)
		qsort(walk->pending.items + first, count, sizeof(struct visit), compare_visits);
	if (count && parent != PROFILE_ROOT)
		walk->pending.items[first].position = count == 1 ? ONLY : LAST;
}

/* Among callers, it is the function at the top whose own weight is shared out. */
static struct weight self_of(const struct tree *tree, node_id first, node_id last)
{
	if (!tree->reversed.profile)
		return profile_self(tree->profile, METRIC_SHOWN, last);
	return tree->profile->nodes[first].depth == 1 ? total_of(tree, METRIC_SHOWN, first) : weight_of(0);
}

/* Of a chain. */
static void fill_figures(struct cell *row, const struct tree *tree, node_id first, node_id last)
{
	struct weight total = total_of(tree, METRIC_SHOWN, first), before = total_of(tree, METRIC_BEFORE, first);
	row[SELF] = cell_weight(self_of(tree, first, last));
	row[TOTAL] = cell_weight(total);
	row[TOTAL_PERCENT] = cell_double(percent_of(tree, METRIC_SHOWN, first));
	if (tree->profile->differential) {
		row[TOTAL_BEFORE] = cell_weight(before);
		row[TOTAL_CHANGE] = cell_change(before, total);
	}
}

/* The callee that has all of the node's weight, or 0. */
static node_id heir_of(const struct tree *tree, node_id parent)
{
	const struct profile_node *nodes = tree->profile->nodes;
	for (node_id node = nodes[parent].first_child; node; node = nodes[node].next_sibling)
		if (!weight_compare(total_of(tree, METRIC_SHOWN, node), total_of(tree, METRIC_SHOWN, parent)) &&
		    !weight_compare(total_of(tree, METRIC_BEFORE, node), total_of(tree, METRIC_BEFORE, parent)))
			return node;
	return 0;
}

static void end_line(struct walk *walk, struct cell *row)
{
	row[FUNCTION] = cell_text(arena_copy(&walk->table->texts, buffer_slice(&walk->text)));
	walk->text.len = 0;
}

/* A chain that is too long goes on in rows without figures. */
static void add_chain(struct walk *walk, struct visit visit)
{
	static const char *const guides[] = { [AT_TOP] = "", [ONLY] = "", [AMONG] = "│  ", [LAST] = "   " };
	const char *arrow = walk->source->shows_callers ? "← " : "→ ";
	const char *const marks[] = { [AT_TOP] = "", [ONLY] = arrow, [AMONG] = "├─ ", [LAST] = "└─ " };
	walk->guides.len = visit.guides_len;
	buffer_add(&walk->text, buffer_slice(&walk->guides));
	buffer_add_string(&walk->text, marks[visit.position]);
	buffer_add(&walk->text, visit.name);
	buffer_add_string(&walk->guides, guides[visit.position]);
	size_t level = visit.level + (visit.position >= AMONG), taken = FIGURES_WIDTH + level * GUIDE_WIDTH;
	size_t room = MAX_OF(walk->source->text_width, taken + CHAIN_WIDTH_MIN) - taken,
	       used = printable_width(visit.name) + 2;

	const struct tree *tree = walk->tree;
	node_id last = visit.node;
	for (node_id heir; (heir = heir_of(tree, last));)
		last = heir;
	struct cell *row = table_add_row(walk->table);
	fill_figures(row, tree, visit.node, last);
	for (node_id node = visit.node; node != last;) {
		node = heir_of(tree, node);
		struct slice name = profile_frame_name(tree->profile, tree->profile->nodes[node].frame);
		size_t width = printable_width(name) + GUIDE_WIDTH;
		used += width;
		if (used > room) {
			end_line(walk, row);
			row = table_add_row(walk->table);
			buffer_add(&walk->text, buffer_slice(&walk->guides));
			used = width;
		} else {
			buffer_add_byte(&walk->text, ' ');
		}
		buffer_add_string(&walk->text, arrow);
		buffer_add(&walk->text, name);
	}
	end_line(walk, row);
	push_callees(walk, last, level);
}

static void add_node(struct walk *walk, struct visit visit)
{
	VECTOR_PUSH(walk->tree->node_of_row, visit.node);
	push_callees(walk, visit.node, 0);
}

static void fill_row(const struct row_maker *maker, size_t index, struct cell *row)
{
	const struct tree *tree = (const struct tree *)maker;
	node_id node = tree->node_of_row.items[index];
	row[DEPTH] = cell_u64(tree->profile->nodes[node].depth);
	row[FUNCTION] = cell_text(profile_frame_name(tree->profile, tree->profile->nodes[node].frame));
	fill_figures(row, tree, node, node);
}

static void tree_free(struct row_maker *maker)
{
	struct tree *tree = (struct tree *)maker;
	projection_release(&tree->reversed);
	for (int metric = 0; metric < METRIC_COLUMNS; metric++)
		weight_column_release(&tree->totals[metric]);
	mem_free(tree->node_of_row.items);
	mem_free(tree);
}

/* An outline needs them only down to half of what it shows, which leaves room for any rounding. */
static struct projection find_callers(const struct table_source *source)
{
	double least[METRIC_COLUMNS] = { 0 };
	for (metric_id metric = 0; source->text_width && metric < METRIC_COLUMNS; metric++)
		least[metric] = weight_to_double(profile_total(source->functions, metric)) * SHOWN_PERCENT_MIN / 200;
	return projection_reversed(source->functions, least);
}

static struct tree *tree_new(const struct table_source *source)
{
	struct tree *tree = mem_alloc(1, sizeof(*tree));
	tree->maker = (struct row_maker){ fill_row, tree_free };
	if (source->shows_callers)
		tree->reversed = find_callers(source);
	tree->profile = source->shows_callers ? tree->reversed.profile : source->functions;
	for (metric_id metric = 0; metric < profile_column_count(source->functions); metric++)
		tree->totals[metric] = profile_totals(tree->profile, metric);
	return tree;
}

static void add_rows(struct table *table, const struct table_source *source)
{
	struct walk walk = { table, source, .tree = tree_new(source) };
	push_callees(&walk, PROFILE_ROOT, 0);
	while (walk.pending.count)
		(source->text_width ? add_chain : add_node)(&walk, walk.pending.items[--walk.pending.count]);

	if (source->shows_callers)
		table->title = "Functions and their callers";
	buffer_printf(&walk.text, "%s%s", source->functions->traits.estimated ? TABLE_NOTE_ESTIMATED " " : "",
	              walk.has_hidden ? "Calls under 1% are left out; --format tsv has them all." : "");
	table->note = arena_copy(&table->texts, buffer_slice(&walk.text)).ptr;
	if (!table->rows.count && walk.has_hidden)
		table_add_row(table)[FUNCTION] = cell_text(slice_from("(nothing reaches 1%)"));
	if (source->text_width)
		tree_free(&walk.tree->maker);
	else
		table_set_maker(table, &walk.tree->maker, walk.tree->node_of_row.count);
	mem_free(walk.pending.items);
	buffer_release(&walk.guides);
	buffer_release(&walk.text);
}

const struct table_kind table_tree = { "tree",   "Call tree",           "stacks",          columns,
	                               add_rows, .is_on_request = true, .is_ordered = true };
