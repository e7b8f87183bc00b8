#include "render/export/speedscope.h"

#include <inttypes.h>
#include <stdlib.h>

#include "model/projection.h"
#include "model/speedscope-format.h"
#include "render/export/stack-batch.h"
#include "render/json.h"

struct entry {
	thread_id thread;
	node_id node;
	uint64_t time_ns;
	size_t position;
	struct weight weight;
};

typedef VECTOR(struct entry) entry_list;

static void write_field(struct json *json, const char *key, const char *value)
{
	json_key(json, key);
	json_key(json, value);
}

static void write_weight(struct json *json, struct weight weight)
{
	char text[NUMBER_TEXT_MAX];
	yajl_gen_number(json->generator, text, weight_format(text, weight));
}

/* Only names in a stack with weight are written, since a filter may have removed others on purpose. Returns the
 * nodes' links, with the indexes of the names. */
static struct stack_link *write_frames(struct json *json, const struct profile *profile)
{
	CLEANUP(mem_freep)
	uint32_t *numbers = mem_alloc(profile_function_count(profile), sizeof(*numbers)); /* from 1 */
	uint32_t count = 0;
	CLEANUP(weight_column_release) struct weight_column totals = profile_totals(profile, METRIC_SHOWN);
	json_key(json, "frames");
	yajl_gen_array_open(json->generator);
	for (node_id node = 1; node < profile->node_count; node++) {
		frame_id frame = profile->nodes[node].frame;
		if (numbers[frame] || weight_is_zero(weight_column_get(&totals, node)))
			continue;
		numbers[frame] = ++count;
		yajl_gen_map_open(json->generator);
		json_key(json, "name");
		json_text(json, profile_frame_name(profile, frame));
		yajl_gen_map_close(json->generator);
	}
	yajl_gen_array_close(json->generator);
	struct stack_link *links = mem_alloc(profile->node_count, sizeof(*links));
	for (node_id node = 1; node < profile->node_count; node++)
		links[node] =
			(struct stack_link){ numbers[profile->nodes[node].frame] - 1, profile->nodes[node].parent };
	return links;
}

static int compare_entries(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;
	if (a->thread != b->thread)
		return COMPARE(a->thread, b->thread);
	return a->time_ns != b->time_ns ? COMPARE(a->time_ns, b->time_ns) : COMPARE(a->position, b->position);
}

static entry_list list_entries(const struct projection *projection)
{
	const struct profile *source = projection->source;
	entry_list entries = { 0 };
	for (node_id node = 0; !source->log.samples.count && node < projection->profile->node_count; node++) {
		struct weight weight = profile_self(projection->profile, METRIC_SHOWN, node);
		if (!weight_is_zero(weight))
			VECTOR_PUSH(entries, (struct entry){ .node = node, .weight = weight });
	}
	for (size_t i = 0; i < source->log.samples.count; i++) {
		const struct sample *sample = &source->log.samples.items[i];
		struct entry entry = { sample->thread, projection_node(projection, sample->stack), sample->time_ns, i,
			               profile_weight_of(source, sample, METRIC_SHOWN) };
		if (!weight_is_zero(entry.weight))
			VECTOR_PUSH(entries, entry);
	}
	if (source->log.samples.count && entries.count)
		qsort(entries.items, entries.count, sizeof(*entries.items), compare_entries);
	return entries;
}

static void write_stack(struct json *json, const struct stack_link *links, const stack_batch *batch, size_t index)
{
	size_t depth = 0;
	while (batch->items[depth].of[index] != PROFILE_ROOT)
		depth++;
	yajl_gen_array_open(json->generator);
	while (depth--)
		write_weight(json, weight_of(links[batch->items[depth].of[index]].id));
	yajl_gen_array_close(json->generator);
}

static void write_samples(struct json *json, const struct stack_link *links, const struct entry *entries, size_t count)
{
	stack_batch batch = { 0 };
	json_key(json, "samples");
	yajl_gen_array_open(json->generator);
	for (size_t first = 0; first < count; first += STACK_BATCH_SIZE) {
		size_t size = MIN_OF(count - first, (size_t)STACK_BATCH_SIZE);
		struct stack_level stacks = { 0 };
		for (size_t i = 0; i < size; i++)
			stacks.of[i] = entries[first + i].node;
		stack_batch_follow(&batch, links, stacks);
		for (size_t i = 0; i < size; i++)
			write_stack(json, links, &batch, i);
	}
	yajl_gen_array_close(json->generator);
	mem_free(batch.items);

	json_key(json, "weights");
	yajl_gen_array_open(json->generator);
	for (size_t i = 0; i < count; i++)
		write_weight(json, entries[i].weight);
	yajl_gen_array_close(json->generator);
}

static void write_name(struct json *json, const struct threads *threads, thread_id id)
{
	struct sampled_thread thread = threads_get(threads, id);
	CLEANUP(buffer_release) struct buffer name = { 0 };
	buffer_add(&name, thread.name);
	buffer_add_string(&name, name.len ? " (" : "(");
	if (thread.pid >= 0)
		buffer_printf(&name, "%" PRId64, thread.pid);
	buffer_add_byte(&name, '/');
	if (thread.tid >= 0)
		buffer_printf(&name, "%" PRId64, thread.tid);
	buffer_add_byte(&name, ')');
	json_key(json, "name");
	json_text(json, id ? buffer_slice(&name) : slice_from(SPEEDSCOPE_NO_THREAD));
}

static const char *unit_of(const struct profile *profile)
{
	if (profile_is_time(profile))
		return "nanoseconds";
	return strcmp(profile_unit(profile), "bytes") == 0 ? "bytes" : "none";
}

/* Write the profile of the thread of the first of `count` entries, and return how many it has. */
static size_t write_thread(struct json *json, const struct projection *projection, const struct stack_link *links,
                           const struct entry *entries, size_t count, struct weight *total)
{
	size_t own = 0;
	for (*total = weight_of(0); own < count && entries[own].thread == entries[0].thread; own++)
		*total = weight_sum(*total, entries[own].weight);
	yajl_gen_map_open(json->generator);
	write_field(json, "type", "sampled");
	write_name(json, &projection->source->log.threads, count ? entries[0].thread : 0);
	write_field(json, "unit", unit_of(projection->profile));
	json_key(json, "startValue");
	write_weight(json, weight_of(0));
	json_key(json, "endValue");
	write_weight(json, *total);
	write_samples(json, links, entries, own);
	yajl_gen_map_close(json->generator);
	return own;
}

/* speedscope opens the heaviest. */
static void write_profiles(struct json *json, const struct projection *projection, const struct stack_link *links)
{
	entry_list entries = list_entries(projection);
	struct weight total, most = { 0 };
	size_t done = 0, heaviest = 0;
	json_key(json, "profiles");
	yajl_gen_array_open(json->generator);
	for (size_t number = 0; !number || done < entries.count; number++) {
		done += write_thread(json, projection, links, done ? entries.items + done : entries.items,
		                     entries.count - done, &total);
		if (weight_compare(total, most) > 0) {
			most = total;
			heaviest = number;
		}
	}
	yajl_gen_array_close(json->generator);
	if (heaviest) {
		json_key(json, "activeProfileIndex");
		write_weight(json, weight_of(heaviest));
	}
	mem_free(entries.items);
}

int speedscope_write(struct output *out, const struct profile *profile, struct diag *diag)
{
	if (profile->differential)
		return diag_error(diag, "a speedscope file cannot hold the two counts of a differential");
	CLEANUP(projection_release) struct projection projection = projection_of(profile);
	CLEANUP(json_release) struct json json;
	json_init(&json, out, false);
	yajl_gen_map_open(json.generator);
	write_field(&json, "$schema", "https://www.speedscope.app/file-format-schema.json");
	write_field(&json, "exporter", SPEEDSCOPE_EXPORTER PACKAGE_VERSION);
	json_key(&json, "shared");
	yajl_gen_map_open(json.generator);
	CLEANUP(mem_freep) struct stack_link *links = write_frames(&json, projection.profile);
	yajl_gen_map_close(json.generator);
	write_profiles(&json, &projection, links);
	yajl_gen_map_close(json.generator);
	output_byte(out, '\n');
	return 0;
}
