#include "collapse/svg/recover.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define NONE SIZE_MAX
/* How many boxes on either side of the likeliest caller are considered. */
#define NEIGHBOURS_MAX 32
#define WEIGHT_MAX_AS_DOUBLE 18446744073709549568.0

/* What is worked out about the box of the same index. */
struct kin {
	size_t caller, first_callee, next_sibling;
	struct weight self; /* the count, less those of the callees so far */
	double fine_right;
	node_id node;
	bool is_placed;
};

struct row {
	size_t begin, end;
};

struct recovery {
	const struct picture *picture;
	struct picture_box *boxes;
	struct kin *links;
	size_t count;
	double scale; /* length per unit of count */
	double step;  /* to which edges are rounded */
	size_t guessed, stray;
	bool is_approximate;
};

/* A box that could stand on several callers. */
struct doubt {
	struct weight count;
	size_t box;
};

static const struct picture_box *find_root(const struct picture *picture)
{
	const struct picture_box *root = NULL;
	for (size_t i = 0; i < picture->boxes.count; i++) {
		const struct picture_box *box = &picture->boxes.items[i];
		if (box->is_root && (!root || box->width > root->width))
			root = box;
	}
	return root;
}

static int compare_places(const void *first, const void *second)
{
	const struct picture_box *a = first, *b = second;
	if (a->y != b->y)
		return COMPARE(a->y, b->y);
	if (a->fine_left != b->fine_left)
		return COMPARE(a->fine_left, b->fine_left);
	return a->width != b->width ? COMPARE(a->width, b->width) : COMPARE(a->order, b->order);
}

static int compare_orders(const void *first, const void *second)
{
	const struct picture_box *a = first, *b = second;
	return a->y != b->y ? COMPARE(a->y, b->y) : COMPARE(a->order, b->order);
}

/* Sort by row and then from the left. `y` becomes the distance from the root, in the way that the graph grows. */
static void arrange(struct recovery *recovery, double root_y)
{
	struct picture_box *boxes = recovery->boxes;
	ptrdiff_t downward = 0;
	for (size_t i = 0; i < recovery->count; i++)
		downward += boxes[i].has_count ? COMPARE(boxes[i].y, root_y) : 0;
	for (size_t i = 0; i < recovery->count; i++)
		boxes[i].y = downward > 0 ? boxes[i].y - root_y : root_y - boxes[i].y;
	qsort(boxes, recovery->count, sizeof(*boxes), recovery->picture->is_ours ? compare_orders : compare_places);
}

static struct weight weight_near(double amount, bool is_whole)
{
	double thousandths = round(fmin(fmax(amount, 0), WEIGHT_MAX_AS_DOUBLE) * 1000);
	double whole = fmin(is_whole ? round(thousandths / 1000) : floor(thousandths / 1000), WEIGHT_MAX_AS_DOUBLE);
	uint32_t fraction = is_whole ? 0 : (uint32_t)fmod(thousandths, 1000);
	return (struct weight){ (uint64_t)whole, fraction * (WEIGHT_NANOS_PER_WHOLE / 1000) };
}

/* A tooltip rounds a count to a whole number and a time to three digits. It stands unless the width contradicts it. */
static void weigh(struct recovery *recovery, size_t index)
{
	struct picture_box *box = &recovery->boxes[index];
	double step = recovery->step, stated = weight_to_double(box->count);
	if (recovery->scale > 0 && !recovery->picture->has_exact_edges && !box->is_root) {
		double measured = box->width / recovery->scale, misfit = fabs(stated * recovery->scale - box->width);
		if (!box->has_count || (recovery->picture->counts_time && misfit > step)) {
			box->count = weight_near(measured, true);
			recovery->is_approximate = true;
		} else if (misfit > 2 * step && fabs(measured - stated) < 1) {
			box->count = weight_near(measured, false);
			recovery->is_approximate = true;
		}
	}
	double width = fmin(fmax(weight_to_double(box->count) * recovery->scale, box->width - step), box->width + step);
	recovery->links[index] = (struct kin){ .caller = NONE,
		                               .first_callee = NONE,
		                               .next_sibling = NONE,
		                               .self = box->count,
		                               .fine_right = box->fine_left + width };
}

static struct row row_from(const struct recovery *recovery, size_t begin)
{
	size_t end = begin;
	while (end < recovery->count && recovery->boxes[end].y == recovery->boxes[begin].y)
		end++;
	return (struct row){ begin, end };
}

static double middle_of(const struct recovery *recovery, size_t box)
{
	return (recovery->boxes[box].fine_left + recovery->links[box].fine_right) / 2;
}

static struct row neighbours(const struct recovery *recovery, struct row row, double x)
{
	size_t low = row.begin, high = row.end;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (recovery->boxes[middle].fine_left <= x)
			low = middle + 1;
		else
			high = middle;
	}
	return (struct row){ low - MIN_OF(low - row.begin, NEIGHBOURS_MAX), MIN_OF(low + NEIGHBOURS_MAX, row.end) };
}

/* Whether the edges allow it, given how they were rounded. */
static bool could_call(const struct recovery *recovery, size_t caller, size_t callee)
{
	const struct picture_box *outer = &recovery->boxes[caller], *inner = &recovery->boxes[callee];
	double slack = recovery->step * 1.5;
	return recovery->links[caller].is_placed && inner->left >= outer->left - slack &&
	       inner->left + inner->width <= outer->left + outer->width + slack;
}

struct choice {
	size_t caller, candidates;
	bool is_tied;
};

/* The caller that has room for the count, and of those the one that has the box's middle furthest inside it. */
static struct choice choose_caller(const struct recovery *recovery, struct row callers, size_t box)
{
	struct choice choice = { .caller = NONE };
	double middle = middle_of(recovery, box), best_distance = 0;
	bool best_has_room = false;
	struct row near = neighbours(recovery, callers, middle);
	for (size_t i = near.begin; i < near.end; i++) {
		if (!could_call(recovery, i, box))
			continue;
		bool has_room = weight_compare(recovery->links[i].self, recovery->boxes[box].count) >= 0;
		double distance = fmax(recovery->boxes[i].fine_left - middle, middle - recovery->links[i].fine_right);
		int gain =
			has_room != best_has_room ? COMPARE(has_room, best_has_room) : COMPARE(best_distance, distance);
		if (!choice.candidates++ || gain > 0) {
			choice.caller = i;
			choice.is_tied = false;
			best_distance = distance;
			best_has_room = has_room;
		} else if (!gain) {
			choice.is_tied = true;
		}
	}
	return choice;
}

/* Rounded counts may add up to more than the caller's; the callee then gets what is left. */
static void attach(struct recovery *recovery, size_t box, size_t caller)
{
	struct kin *inner = &recovery->links[box], *outer = &recovery->links[caller];
	if (weight_compare(inner->self, outer->self) > 0) {
		inner->self = outer->self;
		recovery->is_approximate = true;
	}
	outer->self = weight_difference(outer->self, inner->self);
	inner->caller = caller;
	inner->is_placed = true;
}

static int compare_doubts(const void *first, const void *second)
{
	const struct doubt *a = first, *b = second;
	int order = weight_compare(b->count, a->count);
	return order ? order : COMPARE(a->box, b->box);
}

/* The clear cases go first and then the heaviest, so that the room they leave settles the thin ones. */
static void attach_by_place(struct recovery *recovery, struct row callers, struct row row)
{
	VECTOR(struct doubt) doubts = { 0 };
	for (size_t box = row.begin; box < row.end; box++) {
		struct choice choice = choose_caller(recovery, callers, box);
		if (choice.candidates == 1)
			attach(recovery, box, choice.caller);
		else if (choice.candidates)
			VECTOR_PUSH(doubts, (struct doubt){ recovery->boxes[box].count, box });
	}
	if (doubts.count)
		qsort(doubts.items, doubts.count, sizeof(*doubts.items), compare_doubts);
	for (size_t i = 0; i < doubts.count; i++) {
		struct choice choice = choose_caller(recovery, callers, doubts.items[i].box);
		attach(recovery, doubts.items[i].box, choice.caller);
		recovery->guessed += choice.is_tied;
	}
	mem_free(doubts.items);
}

/* In our own files the caller is the last box of its row before the callee. */
static void attach_by_order(struct recovery *recovery, struct row callers, struct row row)
{
	size_t caller = callers.begin;
	for (size_t box = row.begin; box < row.end; box++) {
		while (caller + 1 < callers.end && recovery->boxes[caller + 1].order < recovery->boxes[box].order)
			caller++;
		if (could_call(recovery, caller, box))
			attach(recovery, box, caller);
	}
}

/* Returns the row of the root. */
static struct row attach_all(struct recovery *recovery)
{
	size_t first = 0;
	while (recovery->boxes[first].y < 0)
		first++;
	struct row roots = row_from(recovery, first);
	for (size_t i = roots.begin; i < roots.end; i++)
		recovery->links[i].is_placed = recovery->boxes[i].is_root;
	for (struct row callers = roots, row; callers.end < recovery->count; callers = row) {
		row = row_from(recovery, callers.end);
		(recovery->picture->is_ours ? attach_by_order : attach_by_place)(recovery, callers, row);
	}
	for (size_t i = recovery->count; i--;) {
		struct kin *link = &recovery->links[i];
		recovery->stray += !link->is_placed && recovery->boxes[i].has_count;
		if (link->caller != NONE) {
			link->next_sibling = recovery->links[link->caller].first_callee;
			recovery->links[link->caller].first_callee = i;
		}
	}
	return roots;
}

static int add_self(struct sink *sink, struct kin *link, struct weight amount)
{
	if (weight_compare(amount, link->self) > 0)
		amount = link->self;
	link->self = weight_difference(link->self, amount);
	return weight_is_zero(amount) ? 0 : sink_sample(sink, link->node, amount);
}

/* From left to right, with self weight where the gaps are, so that a flame chart keeps its order. */
static int add_tree(struct recovery *recovery, struct sink *sink, size_t root)
{
	double x = recovery->boxes[root].fine_left;
	for (size_t box = root; box != NONE;) {
		struct kin *link = &recovery->links[box];
		size_t next = link->first_callee;
		if (next == NONE) {
			if (add_self(sink, link, link->self) < 0)
				return -1;
			x = link->fine_right;
			box = link->caller;
			continue;
		}
		const struct picture_box *callee = &recovery->boxes[next];
		double gap = callee->fine_left - x;
		if (gap > recovery->step && recovery->scale > 0 &&
		    add_self(sink, link, weight_near(gap / recovery->scale, true)) < 0)
			return -1;
		if (sink_check_depth(sink, sink_depth(sink, link->node) + 1) < 0)
			return -1;
		frame_id frame = sink_frame(sink, strtab_get(&recovery->picture->names, callee->name));
		recovery->links[next].node = sink_child(sink, link->node, frame);
		link->first_callee = recovery->links[next].next_sibling;
		x = callee->fine_left;
		box = next;
	}
	return 0;
}

static int report(const struct recovery *recovery, struct input *in)
{
	if (recovery->picture->is_differential)
		diag_warn(in->diag, "%s: the picture of a differential holds only the counts after the change",
		          in->name);
	if (recovery->is_approximate || recovery->picture->counts_time)
		diag_warn(in->diag, "%s: the picture has rounded figures, so the counts are approximate", in->name);
	if (recovery->guessed)
		diag_warn(in->diag, "%s: frames too thin to tell their caller for certain: %zu", in->name,
		          recovery->guessed);
	if (recovery->stray)
		return input_damaged(in, "frames that stand on no caller and are left out: %zu", recovery->stray);
	return 0;
}

int recover_stacks(struct picture *picture, struct sink *sink)
{
	const struct picture_box *root = find_root(picture);
	if (!root)
		return diag_error(sink_diag(sink),
		                  "%s: this SVG is not a flame graph: it has no frame like 'all (123 samples, 100%%)'",
		                  sink_input(sink)->name);
	if (picture->unit.len && sink_unit(sink, buffer_slice(&picture->unit)) < 0)
		return -1;

	CLEANUP(mem_freep) struct kin *links = mem_alloc(picture->boxes.count, sizeof(*links));
	struct recovery recovery = {
		.picture = picture,
		.boxes = picture->boxes.items,
		.links = links,
		.count = picture->boxes.count,
		.scale = weight_is_zero(root->count) ? 0 : root->width / weight_to_double(root->count),
		.step = picture->has_exact_edges ? root->width * DBL_EPSILON
		                                 : pow(10, -(double)MAX_OF(picture->decimals, picture->is_ours)),
	};
	arrange(&recovery, root->y);
	for (size_t i = 0; i < recovery.count; i++)
		weigh(&recovery, i);
	struct row roots = attach_all(&recovery);
	sink_count_records(sink, recovery.count);
	for (size_t i = roots.begin; i < roots.end; i++)
		if (links[i].is_placed && add_tree(&recovery, sink, i) < 0)
			return -1;
	return report(&recovery, sink_input(sink));
}
