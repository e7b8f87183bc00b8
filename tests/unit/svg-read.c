/* Properties of the SVG reader, on seeded random profiles. */
#include "collapse/read.h"
#include "render/flame/embedded-profile.h"
#include "render/flame/flame.h"
#include "unit.h"

#define ROUNDS 40
#define MUTATIONS 50

static struct profile *random_profile(uint64_t *state, bool is_plain)
{
	static const char *const names[] = { "a", "b (1 x, 2%)", "<&>]]>", "all", "é", "%41\t\1\xff " };
	struct profile *profile = profile_new();
	profile->log.keeps_order = !is_plain && unit_random(state) % 2;
	if (!is_plain && unit_random(state) % 2)
		profile_make_differential(profile);
	for (int sample = 0; sample < 30; sample++) {
		node_id node = PROFILE_ROOT;
		for (uint64_t depth = unit_random(state) % 6; depth; depth--) {
			const char *name = names[unit_random(state) % (ARRAY_LEN(names) - is_plain)];
			node = profile_child(profile, node, profile_frame(profile, slice_from(name)));
		}
		for (metric_id metric = 0; metric <= profile->differential; metric++) {
			struct sample added = { .stack = node, .metric = metric };
			added.weight.whole = 1 + (unit_random(state) >> (is_plain ? 57 : 6 + unit_random(state) % 58));
			added.weight.nanos = is_plain ? 0 : (uint32_t)(unit_random(state) % WEIGHT_NANOS_PER_WHOLE);
			profile_log(profile, &added);
		}
	}
	return profile;
}

static void embed(const struct profile *profile, struct buffer *svg)
{
	CLEANUP(output_freep) struct output *out = output_to_buffer(svg);
	output_string(out, "<svg>\n");
	CLEANUP(projection_release) struct projection functions = projection_of(profile);
	mem_free(embedded_profile_write(out, &functions).items);
	output_string(out, "</svg>\n");
	output_flush(out);
}

static void draw(const struct profile *profile, struct buffer *svg)
{
	struct diag diag = { .tool = "test", .quiet = true };
	CLEANUP(output_freep) struct output *out = output_to_buffer(svg);
	CU_ASSERT(flame_write(out, profile, &(struct flame_opts){ .no_script = true }, &diag) == 0);
	output_flush(out);
}

/* NULL if it is refused, which must come with a message. */
static struct profile *read_svg(const struct buffer *svg, bool keeps_order)
{
	struct diag diag = { .tool = "test", .quiet = true, .stream = tmpfile() };
	CLEANUP(read_opts_release) struct read_opts opts;
	read_opts_init(&opts);
	opts.from = formats[format_find("svg")];
	CLEANUP(sink_freep) struct sink *sink = sink_new(&(struct sink_opts){ .keeps_order = keeps_order }, &diag);
	CLEANUP(read_run_freep) struct read_run *run = read_run_new(&opts, sink);
	bool failed = read_run_add(run, input_from_bytes("in", buffer_slice(svg), &diag)) < 0;
	CU_ASSERT(diag.stream && failed == (ftell(diag.stream) > 0));
	if (diag.stream)
		fclose(diag.stream);
	struct model model = { 0 };
	return failed || sink_take_model(sink, &model) < 0 ? NULL : model.profile;
}

/* The embedded form is canonical, so it serves to compare profiles, runs and all. */
static bool are_equal(const struct profile *a, const struct profile *b)
{
	CLEANUP(buffer_release) struct buffer first = { 0 };
	CLEANUP(buffer_release) struct buffer second = { 0 };
	embed(a, &first);
	embed(b, &second);
	return slice_equal(buffer_slice(&first), buffer_slice(&second));
}

static void check_round_trips(void (*write)(const struct profile *, struct buffer *), bool is_plain)
{
	for (uint64_t round = 0; round < ROUNDS; round++) {
		uint64_t state = round;
		CLEANUP(profile_freep) struct profile *profile = random_profile(&state, is_plain);
		CLEANUP(buffer_release) struct buffer svg = { 0 };
		write(profile, &svg);
		CLEANUP(profile_freep) struct profile *copy = read_svg(&svg, profile->log.keeps_order);
		UNIT_CHECK(copy && are_equal(profile, copy), "round %d", (int)round);

		for (int i = 0; i < MUTATIONS; i++) {
			char *byte = &svg.data[unit_random(&state) % svg.len], original = *byte;
			*byte = (char)('0' + unit_random(&state) % 79);
			profile_free(read_svg(&svg, true));
			*byte = original;
		}
	}
}

UNIT_TEST(svg_read, embedded_profiles_come_back_and_damage_is_survived)
{
	check_round_trips(embed, false);
}

UNIT_TEST(svg_read, drawn_frames_come_back_and_damage_is_survived)
{
	check_round_trips(draw, true);
}
