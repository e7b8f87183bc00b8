/* A node tells how many of its own samples were on each line, but not which, so they are dealt out evenly. Nothing
 * tells the line of a call, so a caller has only its file. */
#include "collapse/json/call-nodes.h"

#include <stdlib.h>

void call_nodes_release(struct call_nodes *nodes)
{
	strtab_release(&nodes->texts);
	mem_free(nodes->list.items);
	mem_free(nodes->children.items);
	mem_free(nodes->lines.items);
	mem_free(nodes->path.items);
	intmap_release(&nodes->positions);
	intmap_release(&nodes->parents);
	*nodes = (struct call_nodes){ .sink = nodes->sink };
}

uint32_t call_nodes_text(struct call_nodes *nodes, struct slice text)
{
	return text.len ? strtab_intern(&nodes->texts, text) + 1 : 0;
}

static struct slice text_of(const struct call_nodes *nodes, uint32_t text)
{
	return text ? strtab_get(&nodes->texts, text - 1) : slice_from("");
}

int call_nodes_index(struct call_nodes *nodes, size_t first, size_t count)
{
	for (size_t i = first; i < first + count; i++) {
		const struct call_node *node = &nodes->list.items[i];
		for (size_t child = 0; child < node->child_count; child++)
			*intmap_put(&nodes->parents, nodes->children.items[node->first_child + child]) =
				(uint32_t)i + 1;
		if (!node->has_id)
			continue;
		uint32_t *position = intmap_put(&nodes->positions, node->id);
		const struct call_node *twin = *position ? &nodes->list.items[*position - 1] : node;
		if (twin->function != node->function || twin->parent_id != node->parent_id)
			return diag_error(sink_diag(nodes->sink), "%s: two nodes have the id %u",
			                  sink_input(nodes->sink)->name, node->id);
		*position = (uint32_t)i + 1;
	}
	return 0;
}

int call_nodes_end_tree(struct call_nodes *nodes)
{
	size_t missing_count = nodes->missing_count;
	intmap_release(&nodes->positions);
	intmap_release(&nodes->parents);
	nodes->missing_count = 0;
	if (!missing_count)
		return 0;
	return input_damaged(
		sink_input(nodes->sink),
		"samples or frames that name a node which is not in the file: %zu; it is shown as [unknown]",
		missing_count);
}

static node_id missing_stack(struct call_nodes *nodes)
{
	nodes->missing_count++;
	return sink_child(nodes->sink, PROFILE_ROOT, sink_frame(nodes->sink, slice_from("[unknown]")));
}

frame_id call_frame(struct sink *sink, struct slice function, struct slice url, uint32_t line)
{
	CLEANUP(buffer_release) struct buffer name = { 0 };
	buffer_add(&name, function.len ? function : slice_from("(anonymous)"));
	if (!function.len && url.len) {
		buffer_add_byte(&name, ' ');
		buffer_add(&name, slice_basename(url));
		if (line)
			buffer_printf(&name, ":%u", line);
	}
	slice_eat(&url, "file://");
	return sink_detail(sink, (struct frame){ .function = sink_frame(sink, buffer_slice(&name)),
	                                         .file = sink_file(sink, url) });
}

static frame_id frame_of(const struct call_nodes *nodes, const struct call_node *node)
{
	return call_frame(nodes->sink, text_of(nodes, node->function), text_of(nodes, node->url), node->line);
}

static bool is_root(const struct call_nodes *nodes, const struct call_node *node)
{
	return slice_is(text_of(nodes, node->function), "(root)");
}

/* Give a stack to a node, and to those of its callers that have none yet. */
static int place_node(struct call_nodes *nodes, uint32_t position)
{
	node_id stack = PROFILE_ROOT;
	while (position && !nodes->list.items[position - 1].is_placed) {
		const struct call_node *node = &nodes->list.items[position - 1];
		if (nodes->path.count == nodes->list.count)
			return diag_error(sink_diag(nodes->sink), "%s: the node of '%s' is among its own callers",
			                  sink_input(nodes->sink)->name, DIAG_EXCERPT(text_of(nodes, node->function)));
		VECTOR_PUSH(nodes->path, position);
		position = node->has_parent_id ? intmap_get(&nodes->positions, node->parent_id) : node->holder;
		if (!position && node->has_id)
			position = intmap_get(&nodes->parents, node->id);
		if (!position && node->has_parent_id && node->parent_id != nodes->zero_id && !is_root(nodes, node))
			stack = missing_stack(nodes);
	}
	if (position)
		stack = nodes->list.items[position - 1].stack;
	while (nodes->path.count) {
		struct call_node *node = &nodes->list.items[nodes->path.items[--nodes->path.count] - 1];
		if (!is_root(nodes, node))
			stack = sink_child(nodes->sink, stack, frame_of(nodes, node));
		node->stack = stack;
		node->is_placed = true;
	}
	return 0;
}

static node_id stack_at_line(struct call_nodes *nodes, const struct call_node *node, uint32_t line)
{
	if (is_root(nodes, node))
		return node->stack;
	const struct profile *profile = sink_profile(nodes->sink);
	struct frame frame = frames_get(profile->frames, profile->nodes[node->stack].frame);
	frame.line = line;
	return sink_child(nodes->sink, profile->nodes[node->stack].parent, sink_detail(nodes->sink, frame));
}

/* Steps of about the golden section that have no factor in common with the ticks visit each of them once. */
static node_id deal_line(struct call_nodes *nodes, struct call_node *node)
{
	if (!node->line_count)
		return node->stack;
	const struct call_line *lines = &nodes->lines.items[node->first_line];
	uint64_t ticks = lines[node->line_count - 1].ticks_end;
	if (!node->tick_step)
		for (node->tick_step = ticks / 8 * 5 + 1; number_gcd(node->tick_step, ticks) != 1;)
			node->tick_step++;
	size_t low = 0, high = node->line_count - 1;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (lines[middle].ticks_end <= node->next_tick)
			low = middle + 1;
		else
			high = middle;
	}
	node->next_tick = (node->next_tick + node->tick_step) % ticks;
	return stack_at_line(nodes, node, lines[low].line);
}

int call_nodes_stack(struct call_nodes *nodes, uint32_t id, uint32_t line, node_id *stack)
{
	uint32_t position = intmap_get(&nodes->positions, id);
	if (!position) {
		*stack = missing_stack(nodes);
		return 0;
	}
	if (place_node(nodes, position) < 0)
		return -1;
	struct call_node *node = &nodes->list.items[position - 1];
	*stack = line ? stack_at_line(nodes, node, line) : deal_line(nodes, node);
	return 0;
}

static int compare_samples(const void *left, const void *right)
{
	const struct call_sample *a = left, *b = right;
	return a->time_ns != b->time_ns ? COMPARE(a->time_ns, b->time_ns) : COMPARE(a->order, b->order);
}

int call_nodes_resolve(struct call_nodes *nodes, struct call_sample *samples, size_t count, int64_t end_ns,
                       uint64_t usual_ns)
{
	qsort(samples, count, sizeof(*samples), compare_samples);
	if (!usual_ns && count > 1)
		usual_ns = (uint64_t)(samples[count - 1].time_ns - samples[0].time_ns) / (count - 1);
	for (size_t i = 0; i < count; i++) {
		struct call_sample *sample = &samples[i];
		if (i + 1 < count)
			sample->length_ns = (uint64_t)(sample[1].time_ns - sample->time_ns);
		else
			sample->length_ns =
				end_ns > sample->time_ns ? (uint64_t)end_ns - (uint64_t)sample->time_ns : usual_ns;
		if (call_nodes_stack(nodes, sample->node, sample->line, &sample->stack) < 0)
			return -1;
	}
	return 0;
}

static int emit_hits(struct call_nodes *nodes, const struct call_node *node)
{
	uint64_t dealt = 0;
	for (size_t i = 0; i < node->line_count; i++) {
		struct call_line line = nodes->lines.items[node->first_line + i];
		uint64_t hits = MIN_OF(line.ticks_end, node->hits) - dealt;
		dealt += hits;
		if (sink_sample(nodes->sink, stack_at_line(nodes, node, line.line), weight_of(hits)) < 0)
			return -1;
	}
	return sink_sample(nodes->sink, node->stack, weight_of(node->hits - dealt));
}

int call_nodes_emit_hits(struct call_nodes *nodes)
{
	for (size_t i = 0; i < nodes->list.count; i++)
		if (nodes->list.items[i].hits &&
		    (place_node(nodes, (uint32_t)i + 1) < 0 || emit_hits(nodes, &nodes->list.items[i]) < 0))
			return -1;
	return 0;
}
