#include "model/profile.h"

#include "base/buffer.h"

#define FIRST_NODE_CAPACITY 256
/* Smaller arrays are copied when they grow, so they grow in fewer steps. */
#define QUICK_GROWTH_MAX ((size_t)1 << 18)

struct shared_names {
	struct strtab table;
	size_t users;
};

static struct profile *new_with_names(struct shared_names *names, bool keeps_runs)
{
	struct profile *profile = mem_alloc(1, sizeof(*profile));
	names->users++;
	profile->names = &names->table;
	profile->keeps_runs = keeps_runs;
	profile->node_capacity = FIRST_NODE_CAPACITY;
	profile->nodes = mem_alloc(profile->node_capacity, sizeof(*profile->nodes));
	profile->self[COLUMN_VALUE].whole = mem_alloc(profile->node_capacity, sizeof(uint64_t));
	profile->node_count = 1;
	return profile;
}

struct profile *profile_new(bool keeps_runs)
{
	return new_with_names(mem_alloc(1, sizeof(struct shared_names)), keeps_runs);
}

struct profile *profile_new_like(const struct profile *model)
{
	struct profile *profile = new_with_names((struct shared_names *)model->names, model->keeps_runs);
	profile->traits = model->traits;
	if (model->differential)
		profile_make_differential(profile);
	return profile;
}

void profile_free(struct profile *profile)
{
	if (!profile)
		return;
	struct shared_names *names = (struct shared_names *)profile->names;
	if (--names->users == 0) {
		strtab_release(&names->table);
		mem_free(names);
	}
	for (int column = 0; column < COLUMN_COUNT; column++)
		weight_column_release(&profile->self[column]);
	intmap_release(&profile->later_children);
	mem_free(profile->runs.items);
	mem_free(profile->nodes);
	mem_free(profile);
}

void profile_freep(struct profile **profile)
{
	profile_free(*profile);
}

frame_id profile_frame(struct profile *profile, struct slice name)
{
	frame_id known = strtab_find(profile->names, name);
	if (likely(known != STRTAB_NONE))
		return known;
	if (!slice_find_byte(name, ';') && !slice_find_byte(name, '\n'))
		return strtab_intern(profile->names, name);

	CLEANUP(buffer_release) struct buffer safe = { 0 };
	buffer_add(&safe, name);
	for (size_t i = 0; i < safe.len; i++) {
		if (safe.data[i] == ';')
			safe.data[i] = ':';
		else if (safe.data[i] == '\n')
			safe.data[i] = ' ';
	}
	return strtab_intern(profile->names, buffer_slice(&safe));
}

struct slice profile_without_annotation(struct slice name)
{
	(void)(slice_chop(&name, "_[k]") || slice_chop(&name, "_[j]") || slice_chop(&name, "_[i]") ||
	       slice_chop(&name, "_[w]"));
	return name;
}

static COLD void grow_nodes(struct profile *profile)
{
	size_t capacity = profile->node_capacity * (profile->node_capacity < QUICK_GROWTH_MAX ? 4 : 2);
	/* Asking for more than can exist ends with the message about memory, before node ids would wrap. */
	profile->nodes =
		mem_resize(profile->nodes, capacity > UINT32_MAX ? SIZE_MAX : capacity, sizeof(*profile->nodes));
	for (struct weight_column *column = profile->self; column < profile->self + COLUMN_COUNT; column++) {
		if (column->whole)
			column->whole = mem_resize(column->whole, capacity, sizeof(*column->whole));
		if (column->nanos)
			column->nanos = mem_resize(column->nanos, capacity, sizeof(*column->nanos));
	}
	profile->node_capacity = capacity;
}

static inline node_id add_node(struct profile *profile, node_id parent, frame_id frame)
{
	if (unlikely(profile->node_count == profile->node_capacity))
		grow_nodes(profile);
	node_id node = (node_id)profile->node_count++;
	profile->nodes[node] =
		(struct profile_node){ .parent = parent, .frame = frame, .depth = profile->nodes[parent].depth + 1 };
	for (struct weight_column *column = profile->self; column < profile->self + COLUMN_COUNT; column++) {
		if (column->whole)
			column->whole[node] = 0;
		if (column->nanos)
			column->nanos[node] = 0;
	}
	return node;
}

/* Most nodes have one child, so a node's first child is found without hashing and is kept out of the map. */
node_id profile_child(struct profile *profile, node_id parent, frame_id frame)
{
	node_id first = profile->nodes[parent].first_child;
	if (!first) {
		first = add_node(profile, parent, frame);
		profile->nodes[parent].first_child = first;
		return first;
	}
	if (profile->nodes[first].frame == frame)
		return first;

	node_id *child = intmap_put(&profile->later_children, intmap_pair(parent, frame));
	if (!*child) {
		*child = add_node(profile, parent, frame);
		profile->nodes[*child].next_sibling = profile->nodes[first].next_sibling;
		profile->nodes[first].next_sibling = *child;
	}
	return *child;
}

void profile_make_differential(struct profile *profile)
{
	if (!profile->differential)
		profile->self[COLUMN_BEFORE].whole = mem_alloc(profile->node_capacity, sizeof(uint64_t));
	profile->differential = true;
}

static inline void add_to_column(struct weight_column *column, size_t capacity, node_id node, struct weight amount)
{
	if (likely(!amount.nanos)) {
		column->whole[node] += amount.whole;
		return;
	}
	if (!column->nanos)
		column->nanos = mem_alloc(capacity, sizeof(*column->nanos));
	struct weight sum = weight_sum(weight_column_get(column, node), amount);
	column->whole[node] = sum.whole;
	column->nanos[node] = sum.nanos;
}

static void add_to_runs(struct profile *profile, node_id node, const struct weight weight[COLUMN_COUNT])
{
	if (weight_is_zero(weight[COLUMN_VALUE]) && weight_is_zero(weight[COLUMN_BEFORE]))
		return;
	if (!profile->runs.count || profile->runs.items[profile->runs.count - 1].node != node)
		VECTOR_PUSH(profile->runs, (struct profile_run){ .node = node });
	struct profile_run *run = &profile->runs.items[profile->runs.count - 1];
	for (int column = 0; column < COLUMN_COUNT; column++)
		run->weight[column] = weight_sum(run->weight[column], weight[column]);
}

bool profile_add(struct profile *profile, node_id node, const struct weight weight[COLUMN_COUNT])
{
	struct weight total = profile->total[COLUMN_VALUE];
	if (!weight_add(&total, weight[COLUMN_VALUE]))
		return false;
	if (profile->differential) {
		if (!weight_add(&profile->total[COLUMN_BEFORE], weight[COLUMN_BEFORE]))
			return false;
		add_to_column(&profile->self[COLUMN_BEFORE], profile->node_capacity, node, weight[COLUMN_BEFORE]);
	}
	profile->total[COLUMN_VALUE] = total;
	add_to_column(&profile->self[COLUMN_VALUE], profile->node_capacity, node, weight[COLUMN_VALUE]);
	if (profile->keeps_runs)
		add_to_runs(profile, node, weight);
	return true;
}

static void *copy_items(const void *items, size_t count, size_t item_size)
{
	return items ? memcpy(mem_resize(NULL, count, item_size), items, count * item_size) : NULL;
}

struct weight_column profile_totals(const struct profile *profile, enum profile_column column)
{
	struct weight_column totals = {
		copy_items(profile->self[column].whole, profile->node_count, sizeof(*totals.whole)),
		copy_items(profile->self[column].nanos, profile->node_count, sizeof(*totals.nanos)),
	};
	for (size_t node = profile->node_count; totals.whole && node-- > 1;)
		add_to_column(&totals, profile->node_count, profile->nodes[node].parent,
		              weight_column_get(&totals, node));
	return totals;
}
