#include "render/export/folded.h"

#include <stdlib.h>

#include "model/folded-syntax.h"

#define INSERTION_SORT_MAX 12

/* Work still to do. A node's own line and the lines of its callees are apart in sorted text, since "f.cold" comes
 * between "f" and "f;g", so each is a task. */
struct task {
	struct slice name;
	node_id node;
	bool is_callees;
	size_t prefix_len; /* of the callers' text */
};

typedef VECTOR(struct task) task_stack;

/* The byte that follows the first `len` of the name in the task's lines; -1 where the stack ends. */
static int byte_at(const struct task *task, size_t len)
{
	if (len < task->name.len)
		return (unsigned char)task->name.ptr[len];
	return task->is_callees ? ';' : -1;
}

/* Descending, because tasks are taken from the end. */
static int compare_tasks(const void *left, const void *right)
{
	const struct task *a = left, *b = right;
	size_t shared = MIN_OF(a->name.len, b->name.len);
	int order = a->node == b->node ? 0 : memcmp(b->name.ptr, a->name.ptr, shared);
	return order ? order : byte_at(b, shared) - byte_at(a, shared);
}

static void sort_tasks(struct task *tasks, size_t count)
{
	if (count > INSERTION_SORT_MAX) {
		qsort(tasks, count, sizeof(*tasks), compare_tasks);
		return;
	}
	for (size_t sorted = 1; sorted < count; sorted++) {
		struct task task = tasks[sorted];
		size_t at = sorted;
		for (; at && compare_tasks(&tasks[at - 1], &task) > 0; at--)
			tasks[at] = tasks[at - 1];
		tasks[at] = task;
	}
}

static void push_children(task_stack *tasks, const struct profile *profile, node_id parent, size_t prefix_len)
{
	size_t first = tasks->count;
	for (node_id node = profile->nodes[parent].first_child; node; node = profile->nodes[node].next_sibling) {
		struct slice name = profile_frame_name(profile, profile->nodes[node].frame);
		prefetch(&profile->nodes[profile->nodes[node].first_child]);
		if (profile->nodes[node].first_child)
			VECTOR_PUSH(*tasks, (struct task){ name, node, true, prefix_len });
		if (profile_has_self(profile, node))
			VECTOR_PUSH(*tasks, (struct task){ name, node, false, prefix_len });
	}
	if (tasks->count - first > 1)
		sort_tasks(tasks->items + first, tasks->count - first);
}

/* Add the name of `node` to `stack`, and go on through callees that are alone and end no stack: most are. Returns the
 * last node added. */
static node_id add_chain(struct buffer *stack, const struct profile *profile, node_id node)
{
	for (;;) {
		buffer_add(stack, profile_frame_name(profile, profile->nodes[node].frame));
		buffer_add_byte(stack, ';');
		node_id child = profile->nodes[node].first_child;
		if (!child || profile->nodes[child].next_sibling || profile_has_self(profile, child))
			return node;
		node = child;
	}
}

static void write_count(struct output *out, struct weight count)
{
	char *text = output_reserve(out, 1 + NUMBER_TEXT_MAX);
	text[0] = ' ';
	out->next += 1 + weight_format(text + 1, count);
}

static void write_counts(struct output *out, const struct profile *profile, node_id node)
{
	if (profile->differential)
		write_count(out, profile_self(profile, METRIC_BEFORE, node));
	write_count(out, profile_self(profile, METRIC_SHOWN, node));
	output_byte(out, '\n');
}

/* Whether every stack ends like "worker 12", so that the text would be read back as a differential. */
static bool seems_to_have_two_counts(const struct profile *profile)
{
	for (node_id node = 1; node < profile->node_count; node++) {
		if (!profile_has_self(profile, node))
			continue;
		struct slice name = slice_trim_right(profile_frame_name(profile, profile->nodes[node].frame));
		if (folded_take_count(&name, &(struct weight){ 0 }) != WEIGHT_VALID)
			return false;
	}
	return !profile_has_self(profile, PROFILE_ROOT);
}

static void write_settings(struct output *out, const struct profile *profile)
{
	const struct profile_traits *traits = &profile->traits;
	bool needs_counts = !profile->differential && seems_to_have_two_counts(profile);
	if (!profile_unit(profile)[0] && !traits->icicle && !traits->estimated && !needs_counts)
		return;
	output_byte(out, '#');
	if (profile_unit(profile)[0])
		output_printf(out, " unit=%s", profile_unit(profile));
	if (traits->icicle)
		output_string(out, " layout=icicle");
	if (traits->estimated)
		output_string(out, " estimated=1");
	if (needs_counts || profile->differential)
		output_string(out, needs_counts ? " counts=1" : " counts=2");
	output_printf(out, " version=%d 0\n", FOLDED_VERSION);
}

/* Such a line gets a blank before it: that changes the name, but the stack is not lost. */
static bool starts_like_comment(struct slice text)
{
	return slice_eat(&text, "#") && (!text.len || is_blank(text.ptr[0]));
}

void folded_write(struct output *out, const struct profile *profile, const struct folded_opts *opts)
{
	const struct profile *listed = opts->stacks_of ? opts->stacks_of : profile;
	if (!opts->plain && !profile_is_empty(profile))
		write_settings(out, profile);
	if (profile_has_self(listed, PROFILE_ROOT))
		write_counts(out, profile, PROFILE_ROOT);

	CLEANUP(buffer_release) struct buffer stack = { 0 };
	task_stack tasks = { 0 };
	push_children(&tasks, listed, PROFILE_ROOT, 0);
	while (tasks.count) {
		struct task task = tasks.items[--tasks.count];
		stack.len = task.prefix_len;
		if (task.is_callees) {
			node_id last = add_chain(&stack, listed, task.node);
			push_children(&tasks, listed, last, stack.len);
		} else {
			if (unlikely(starts_like_comment(stack.len ? buffer_slice(&stack) : task.name)))
				output_byte(out, ' ');
			output_write(out, buffer_slice(&stack));
			output_write(out, task.name);
			write_counts(out, profile, task.node);
		}
	}
	mem_free(tasks.items);
}
