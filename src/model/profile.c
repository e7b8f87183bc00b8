#include "model/profile.h"

#define FIRST_NODE_CAPACITY 256
/* Smaller arrays are copied when they grow, so they grow in fewer steps. */
#define QUICK_GROWTH_MAX ((size_t)1 << 20)

struct shared_frames {
	struct frames table;
	size_t users;
};

static struct profile *new_with_frames(struct shared_frames *frames)
{
	struct profile *profile = mem_alloc(1, sizeof(*profile));
	frames->users++;
	profile->frames = &frames->table;
	profile->node_capacity = FIRST_NODE_CAPACITY;
	profile->nodes = mem_alloc(profile->node_capacity, sizeof(*profile->nodes));
	profile->metrics[METRIC_SHOWN].self.whole = mem_alloc(profile->node_capacity, sizeof(uint64_t));
	profile->node_count = profile->metric_count = 1;
	return profile;
}

struct profile *profile_new(void)
{
	return new_with_frames(mem_alloc(1, sizeof(struct shared_frames)));
}

struct profile *profile_new_like(const struct profile *model)
{
	struct profile *profile = new_with_frames((struct shared_frames *)model->frames);
	profile->traits = model->traits;
	if (model->differential)
		profile_make_differential(profile);
	profile->metric_count = model->metric_count;
	for (size_t i = 0; i < model->metric_count; i++) {
		struct metric like = model->metrics[i];
		like.self = profile->metrics[i].self;
		like.total = weight_of(like.count = 0);
		profile->metrics[i] = like;
	}
	return profile;
}

void profile_free(struct profile *profile)
{
	if (!profile)
		return;
	struct shared_frames *frames = (struct shared_frames *)profile->frames;
	if (--frames->users == 0) {
		frames_release(&frames->table);
		mem_free(frames);
	}
	for (int metric = 0; metric < METRIC_COLUMNS; metric++)
		weight_column_release(&profile->metrics[metric].self);
	child_tables_release(&profile->child_tables);
	sample_log_release(&profile->log);
	mem_free(profile->noise);
	mem_free(profile->nodes);
	mem_free(profile);
}

void profile_freep(struct profile **profile)
{
	profile_free(*profile);
}

static COLD void grow_nodes(struct profile *profile)
{
	size_t capacity = profile->node_capacity * (profile->node_capacity < QUICK_GROWTH_MAX ? 4 : 2);
	/* Asking for more than can exist ends with the message about memory, before node ids would wrap. */
	profile->nodes =
		mem_resize(profile->nodes, capacity > INT32_MAX ? SIZE_MAX : capacity, sizeof(*profile->nodes));
	for (int metric = 0; metric < METRIC_COLUMNS; metric++) {
		struct weight_column *column = &profile->metrics[metric].self;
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
	for (int metric = 0; metric < METRIC_COLUMNS; metric++) {
		struct weight_column *column = &profile->metrics[metric].self;
		if (column->whole)
			column->whole[node] = 0;
		if (column->nanos)
			column->nanos[node] = 0;
	}
	return node;
}

/* Most nodes have one child, so a node's first child is found without hashing and is kept out of its table. */
static inline node_id find_child(const struct profile *profile, node_id parent, frame_id frame)
{
	const struct profile_node *node = &profile->nodes[parent];
	if (!node->first_child || profile->nodes[node->first_child].frame == frame)
		return node->first_child;
	return child_tables_get(&profile->child_tables, node->later_children, frame);
}

static NOINLINE node_id add_child(struct profile *profile, node_id parent, frame_id frame)
{
	node_id child = add_node(profile, parent, frame);
	struct profile_node *nodes = profile->nodes, *above = &nodes[parent];
	if (!above->first_child)
		return above->first_child = child;
	nodes[child].next_sibling = nodes[above->first_child].next_sibling;
	nodes[above->first_child].next_sibling = child;
	above->later_children = child_tables_add(&profile->child_tables, above->later_children, frame, child);
	return child;
}

node_id profile_child(struct profile *profile, node_id parent, frame_id frame)
{
	node_id child = find_child(profile, parent, frame);
	return child ? child : add_child(profile, parent, frame);
}

static inline void fetch_node(const struct profile *profile, node_id node)
{
	prefetch(&profile->nodes[node].frame);
	prefetch(&profile->nodes[node].later_children);
}

void profile_fetch_walks(const struct profile *profile, struct profile_walk *walks, size_t count)
{
	for (size_t left; count; count = left) {
		for (size_t i = 0; i < count; i++)
			fetch_node(profile, walks[i].from);
		for (size_t i = 0; i < count; i++) {
			fetch_node(profile, profile->nodes[walks[i].from].first_child);
			child_tables_fetch(&profile->child_tables, profile->nodes[walks[i].from].later_children);
		}
		left = 0;
		for (const struct profile_walk *walk = walks; walk < walks + count; walk++) {
			node_id child = walk->count > 1 ? find_child(profile, walk->from, *walk->frames) : 0;
			if (child)
				walks[left++] = (struct profile_walk){ child, walk->frames + 1, walk->count - 1 };
		}
	}
}

void profile_drop_index(struct profile *profile)
{
	child_tables_release(&profile->child_tables);
}

void profile_take_tree(struct profile *profile, struct profile *source)
{
	mem_free(profile->nodes);
	profile->nodes = source->nodes;
	profile->node_count = source->node_count;
	profile->node_capacity = source->node_capacity;
	profile->child_tables = source->child_tables;
	source->nodes = NULL;
	source->child_tables = (struct child_tables){ 0 };
	for (metric_id metric = 0; metric < profile_column_count(profile); metric++) {
		struct weight_column old = profile_take_column(profile, metric);
		weight_column_release(&old);
	}
}

struct weight_column profile_take_column(struct profile *profile, metric_id metric)
{
	struct weight_column old = profile->metrics[metric].self;
	profile->metrics[metric].self =
		(struct weight_column){ mem_alloc(profile->node_capacity, sizeof(uint64_t)), NULL };
	profile->metrics[metric].total = weight_of(0);
	return old;
}

void profile_make_differential(struct profile *profile)
{
	if (profile->differential)
		return;
	profile->metrics[METRIC_BEFORE] =
		(struct metric){ .self.whole = mem_alloc(profile->node_capacity, sizeof(uint64_t)) };
	profile->metric_count = METRIC_COLUMNS;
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

bool profile_add(struct profile *profile, node_id node, metric_id metric, struct weight weight)
{
	if (!weight_add(&profile->metrics[metric].total, weight))
		return false;
	if (profile->metrics[metric].self.whole)
		add_to_column(&profile->metrics[metric].self, profile->node_capacity, node, weight);
	return true;
}

static bool add_sample(struct profile *profile, const struct sample *sample)
{
	struct metric *metric = &profile->metrics[sample->metric];
	metric->lacks_counts |= !sample->count;
	return profile_add(profile, sample->stack, sample->metric, sample->weight) &&
	       !__builtin_add_overflow(metric->count, sample->count, &metric->count) &&
	       (!metric->counts_are_shown ||
	        profile_add(profile, sample->stack, METRIC_SHOWN, weight_of(sample->count)));
}

const sample_list *profile_samples(const struct profile *profile, sample_list *room)
{
	if (profile->log.samples.count)
		return &profile->log.samples;
	for (node_id node = 0; node < profile->node_count; node++) {
		for (metric_id metric = 0; metric < profile_column_count(profile); metric++) {
			struct weight weight = profile_self(profile, metric, node);
			if (!weight_is_zero(weight))
				VECTOR_PUSH(*room,
				            (struct sample){ .weight = weight, .stack = node, .metric = metric });
		}
	}
	return room;
}

static COLD void start_log(struct profile *profile)
{
	sample_list earlier = { 0 };
	profile_samples(profile, &earlier);
	for (size_t i = 0; i < earlier.count; i++)
		sample_log_add(&profile->log, earlier.items[i]);
	profile->metrics[METRIC_SHOWN].lacks_counts |= earlier.count > 0;
	mem_free(earlier.items);
}

bool profile_log(struct profile *profile, const struct sample *sample)
{
	if (weight_is_zero(sample->weight) && !sample->count)
		return true;
	if (unlikely(!profile->log.samples.count))
		start_log(profile);
	if (!add_sample(profile, sample))
		return false;
	sample_log_add(&profile->log, *sample);
	return true;
}

/* Weigh the samples of the log, and drop those whose stack is PROFILE_NOWHERE. */
static void add_logged(struct profile *profile)
{
	sample_list *samples = &profile->log.samples;
	size_t kept = 0;
	for (size_t i = 0; i < samples->count; i++)
		if (samples->items[i].stack != PROFILE_NOWHERE && add_sample(profile, &samples->items[i]))
			samples->items[kept++] = samples->items[i];
	samples->count = kept;
}

void profile_take_weights(struct profile *profile, struct profile *source, const node_id *destination)
{
	for (node_id node = 0; !source->log.samples.count && node < source->node_count; node++)
		for (metric_id metric = 0;
		     destination[node] != PROFILE_NOWHERE && metric < profile_column_count(source); metric++)
			profile_add(profile, destination[node], metric, profile_self(source, metric, node));

	profile->log = source->log;
	source->log = (struct sample_log){ 0 };
	for (size_t i = 0; i < profile->log.samples.count; i++)
		profile->log.samples.items[i].stack = destination[profile->log.samples.items[i].stack];
	add_logged(profile);
}

void profile_keep_samples(struct profile *profile, sample_test *passes, const void *context)
{
	sample_list *samples = &profile->log.samples;
	for (struct metric *metric = profile->metrics;
	     samples->count && metric < profile->metrics + profile->metric_count; metric++) {
		if (metric->self.whole)
			memset(metric->self.whole, 0, profile->node_count * sizeof(*metric->self.whole));
		if (metric->self.nanos)
			memset(metric->self.nanos, 0, profile->node_count * sizeof(*metric->self.nanos));
		metric->total = weight_of(0);
		metric->count = 0;
	}
	for (size_t i = 0; i < samples->count; i++)
		if (!passes(context, profile, &samples->items[i]))
			samples->items[i].stack = PROFILE_NOWHERE;
	add_logged(profile);
}

metric_id profile_find_metric(const struct profile *profile, const char *name)
{
	for (metric_id id = 0; id < profile->metric_count; id++)
		if (strcmp(profile->metrics[id].name, name) == 0)
			return id;
	return METRIC_NONE;
}

bool profile_is_wait(const struct profile *profile, node_id stack)
{
	struct slice leaf = stack ? profile_frame_name(profile, profile->nodes[stack].frame) : slice_from("");
	return slice_is(leaf, PROFILE_WAITING) || slice_is(leaf, PROFILE_RUNNABLE);
}

static void *copy_items(const void *items, size_t count, size_t item_size)
{
	return items ? memcpy(mem_resize(NULL, count, item_size), items, count * item_size) : NULL;
}

struct weight_column profile_totals(const struct profile *profile, metric_id metric)
{
	struct weight_column totals = {
		copy_items(profile->metrics[metric].self.whole, profile->node_count, sizeof(*totals.whole)),
		copy_items(profile->metrics[metric].self.nanos, profile->node_count, sizeof(*totals.nanos)),
	};
	for (size_t node = profile->node_count; totals.whole && node-- > 1;) {
		prefetch(&totals.whole[profile->nodes[node - MIN_OF(node, PROFILE_NODES_AHEAD)].parent]);
		add_to_column(&totals, profile->node_count, profile->nodes[node].parent,
		              weight_column_get(&totals, node));
	}
	return totals;
}
