#include "render/export/speedscope.h"

#include "render/json.h"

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
	uint32_t *numbers = mem_alloc(profile->names->count, sizeof(*numbers)), count = 0;
	CLEANUP(weight_column_release) struct weight_column totals = profile_totals(profile, COLUMN_VALUE);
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

static void write_samples(struct json *json, const struct profile *profile, const uint32_t *numbers)
{
	VECTOR(uint32_t) stack = { 0 };
	json_key(json, "samples");
	yajl_gen_array_open(json->generator);
	for (node_id leaf = 0; leaf < profile->node_count; leaf++) {
		if (!profile_has_self(profile, leaf))
			continue;
		for (node_id node = leaf; node != PROFILE_ROOT; node = profile->nodes[node].parent)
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
	for (node_id leaf = 0; leaf < profile->node_count; leaf++)
		if (profile_has_self(profile, leaf))
			write_weight(json, profile_self(profile, COLUMN_VALUE, leaf));
	yajl_gen_array_close(json->generator);
}

static const char *unit_of(const struct profile *profile)
{
	if (profile_is_time(profile))
		return "nanoseconds";
	return strcmp(profile->traits.unit, "bytes") == 0 ? "bytes" : "none";
}

int speedscope_write(struct output *out, const struct profile *profile, struct diag *diag)
{
	if (profile->differential)
		return diag_error(diag, "a speedscope file cannot hold the two counts of a differential");
	CLEANUP(json_release) struct json json;
	json_init(&json, out, false);
	yajl_gen_map_open(json.generator);
	write_field(&json, "$schema", "https://www.speedscope.app/file-format-schema.json");
	write_field(&json, "exporter", "fg-tools@" PACKAGE_VERSION);
	json_key(&json, "shared");
	yajl_gen_map_open(json.generator);
	CLEANUP(mem_freep) uint32_t *numbers = write_frames(&json, profile);
	yajl_gen_map_close(json.generator);

	json_key(&json, "profiles");
	yajl_gen_array_open(json.generator);
	yajl_gen_map_open(json.generator);
	write_field(&json, "type", "sampled");
	write_field(&json, "name", "profile");
	write_field(&json, "unit", unit_of(profile));
	json_key(&json, "startValue");
	write_weight(&json, weight_of(0));
	json_key(&json, "endValue");
	write_weight(&json, profile->total[COLUMN_VALUE]);
	write_samples(&json, profile, numbers);
	yajl_gen_map_close(json.generator);
	yajl_gen_array_close(json.generator);
	yajl_gen_map_close(json.generator);
	output_byte(out, '\n');
	return 0;
}
