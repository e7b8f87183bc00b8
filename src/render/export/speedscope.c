#include "render/export/speedscope.h"

#include <inttypes.h>
#include <stdlib.h>

#include "model/projection.h"
#include "model/speedscope-format.h"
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

/* Only names in a stack with weight are written, since a filter may have removed others on purpose. Returns, by frame
 * id, each one's index plus one. */
static uint32_t *write_frames(struct json *json, const struct profile *profile)
{
	uint32_t *numbers = mem_alloc(profile_function_count(profile), sizeof(*numbers)), count = 0;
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
	return numbers;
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
	const struct profile *profile =
		projection->source->log.samples.count ? projection->source : projection->profile;
	sample_list room = { 0 };
	const sample_list *samples = profile_samples(profile, &room);
	entry_list entries = { 0 };
	for (size_t i = 0; i < samples->count; i++) {
		const struct sample *sample = &samples->items[i];
		struct entry entry = { sample->thread,
			               room.count ? sample->stack : projection_node(projection, sample->stack),
			               sample->time_ns, i, profile_weight_of(profile, sample, METRIC_SHOWN) };
		if (!weight_is_zero(entry.weight))
			VECTOR_PUSH(entries, entry);
	}
	if (entries.count)
		qsort(entries.items, entries.count, sizeof(*entries.items), compare_entries);
	mem_free(room.items);
	return entries;
}

static void write_samples(struct json *json, const struct profile *profile, const uint32_t *numbers,
                          const struct entry *entries, size_t count)
{
	VECTOR(uint32_t) stack = { 0 };
	json_key(json, "samples");
	yajl_gen_array_open(json->generator);
	for (size_t i = 0; i < count; i++) {
		for (node_id node = entries[i].node; node != PROFILE_ROOT; node = profile->nodes[node].parent)
			VECTOR_PUSH(stack, numbers[profile->nodes[node].frame] - 1);
		yajl_gen_array_open(json->generator);
		while (stack.count)
			write_weight(json, weight_of(stack.items[--stack.count]));
		yajl_gen_array_close(json->generator);
	}
	yajl_gen_array_close(json->generator);
	mem_free(stack.items);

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
static size_t write_thread(struct json *json, const struct projection *projection, const uint32_t *numbers,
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
	write_samples(json, projection->profile, numbers, entries, own);
	yajl_gen_map_close(json->generator);
	return own;
}

/* speedscope opens the heaviest. */
static void write_profiles(struct json *json, const struct projection *projection, const uint32_t *numbers)
{
	entry_list entries = list_entries(projection);
	struct weight total, most = { 0 };
	size_t done = 0, heaviest = 0;
	json_key(json, "profiles");
	yajl_gen_array_open(json->generator);
	for (size_t number = 0; !number || done < entries.count; number++) {
		done += write_thread(json, projection, numbers, done ? entries.items + done : entries.items,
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
	CLEANUP(mem_freep) uint32_t *numbers = write_frames(&json, projection.profile);
	yajl_gen_map_close(json.generator);
	write_profiles(&json, &projection, numbers);
	yajl_gen_map_close(json.generator);
	output_byte(out, '\n');
	return 0;
}
