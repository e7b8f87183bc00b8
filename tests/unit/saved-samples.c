/* Whatever a sample has comes back from a picture and from pprof. */
#include <inttypes.h>

#include "collapse/read.h"
#include "render/export/pprof.h"
#include "render/flame/flame.h"
#include "unit.h"

#define ROUNDS 40
#define SAMPLES 40
#define MUTATIONS 60

static const struct sink_opts keeps_all = {
	.keeps_lines = true, .keeps_modules = true, .keeps_threads = true, .keeps_times = true, .keeps_metrics = true
};

static struct slice pick(uint64_t *state, const char *const *texts, size_t count)
{
	return slice_from(texts[unit_random(state) % count]);
}

static node_id random_stack(struct sink *sink, uint64_t *state)
{
	static const char *const names[] = { "a", "b_[k]", "<&>]]>", "\xff%41" }, *const paths[] = { "", "/s/a.c",
		                                                                                     " b é.c " };
	node_id stack = PROFILE_ROOT;
	for (uint64_t depth = unit_random(state) % 5; depth; depth--) {
		struct frame frame = { .function = sink_frame(sink, pick(state, names, ARRAY_LEN(names))),
			               .line = (uint32_t)(unit_random(state) % 3) };
		frame.file = sink_file(sink, pick(state, paths, ARRAY_LEN(paths)));
		frame.module = sink_module(sink, (struct module){ .path = pick(state, paths, ARRAY_LEN(paths)) });
		stack = sink_child(sink, stack, sink_detail(sink, frame));
	}
	return stack;
}

static struct model random_model(uint64_t *state, const char *weight)
{
	static const char *const names[] = { "main", "a b", "" };
	struct diag diag = { .quiet = true };
	struct sink_opts opts = keeps_all;
	opts.weight = weight;
	CLEANUP(sink_freep) struct sink *sink = sink_new(&opts, &diag);
	struct measure measures[] = { { slice_from("cpu"), slice_from("ns"), true, MEASURE_USUAL },
		                      { slice_from("misses:u"), slice_from("misses"), true, MEASURE_OTHER },
		                      { slice_from("heap"), slice_from("bytes"), false, MEASURE_OTHER } };
	metric_id metrics[ARRAY_LEN(measures)];
	sink_begin_input(sink, "in", NULL);
	sink_set_start(sink, 0);
	CU_ASSERT(sink_offer(sink, measures, ARRAY_LEN(measures), metrics) == 0);
	for (uint64_t i = 0; i < SAMPLES; i++) {
		size_t measure = unit_random(state) % ARRAY_LEN(measures);
		struct sample sample = { .count = measures[measure].has_counts ? 1 + unit_random(state) % 2 : 0,
			                 .metric = metrics[measure],
			                 .has_time = true };
		sample.weight = weight_of(6 << unit_random(state) % 3);
		sample.time_ns = (unit_random(state) % 1000 * SAMPLES + i) * 500;
		sample.span_ns = unit_random(state) % 2 * 1500;
		sample.stack = random_stack(sink, state);
		sample.thread =
			sink_thread(sink, (struct sampled_thread){ pick(state, names, ARRAY_LEN(names)),
		                                                   (int64_t)(i % 3) - 1, (int64_t)(i % 2) - 1 });
		struct label label = { slice_from("size"), slice_from(i % 2 ? "-12" : "big"),
			               slice_from(i % 2 ? "bytes" : ""), i % 2 };
		sample.labels = sink_labels(sink, (struct label_set){ &label, i % 5 < 2 });
		CU_ASSERT(sink_add(sink, &sample) == 0);
	}
	struct model model;
	CU_ASSERT(sink_take_model(sink, &model) == 0);
	return model;
}

static void add_text(struct buffer *text, struct slice field)
{
	buffer_add(text, field);
	buffer_add_byte(text, '|');
}

/* With `counts_apart`, the counts that are shown have left their samples, as pprof keeps them. */
static void describe(const struct profile *profile, struct buffer *text, bool counts_apart)
{
	for (size_t i = 0; i < profile->log.samples.count; i++) {
		const struct sample *sample = &profile->log.samples.items[i];
		const struct metric *metric = &profile->metrics[sample->metric];
		struct sampled_thread thread = threads_get(&profile->log.threads, sample->thread);
		struct label_set labels = labels_get(&profile->log.labels, sample->labels);
		if (counts_apart && sample->metric == METRIC_SHOWN)
			continue;
		buffer_printf(text,
		              "%s %s %" PRIu64 " x%" PRIu64 " @%" PRIu64 "+%" PRIu64 " %s %" PRId64 "/%" PRId64 " ",
		              metric->name, metric->unit, sample->weight.whole,
		              counts_apart && metric->counts_are_shown ? 0 : sample->count, sample->time_ns,
		              sample->span_ns, thread.name.ptr, thread.pid, thread.tid);
		for (size_t at = 0; at < labels.count; at++)
			buffer_printf(text, "%s=%s %s %d ", labels.items[at].key.ptr, labels.items[at].value.ptr,
			              labels.items[at].unit.ptr, labels.items[at].is_number);
		for (node_id node = sample->stack; node; node = profile->nodes[node].parent) {
			struct frame frame = frames_get(profile->frames, profile->nodes[node].frame);
			add_text(text, frames_name(profile->frames, frame.function));
			add_text(text, frames_file(profile->frames, frame.file));
			add_text(text,
			         frame.module ? profile->frames->modules.items[frame.module - 1].path : slice_from(""));
			buffer_printf(text, "%u;", frame.line);
		}
	}
	buffer_printf(text, "%" PRIu64 " %s", profile_total(profile, METRIC_SHOWN).whole, profile_unit(profile));
}

/* Its profile is NULL if the bytes are refused, which must come with a message. */
static struct model read_back(const struct buffer *bytes)
{
	struct diag diag = { .tool = "test", .quiet = true, .stream = tmpfile() };
	struct model model = { 0 };
	CLEANUP(read_opts_release) struct read_opts opts;
	read_opts_init(&opts);
	CLEANUP(sink_freep) struct sink *sink = sink_new(&keeps_all, &diag);
	CLEANUP(read_run_freep) struct read_run *run = read_run_new(&opts, sink);
	bool failed = read_run_add(run, input_from_bytes("in", buffer_slice(bytes), &diag)) < 0 ||
	              sink_take_model(sink, &model) < 0;
	CU_ASSERT(diag.stream && failed == (ftell(diag.stream) > 0));
	if (diag.stream)
		fclose(diag.stream);
	return model;
}

static void damage_samples(struct buffer *svg, uint64_t *state)
{
	const char *start = slice_find(buffer_slice(svg), "<metrics>"),
		   *end = slice_find(buffer_slice(svg), "</profile>");
	CU_ASSERT(start && end);
	for (int i = 0; start && end && i < MUTATIONS; i++) {
		char *byte = &svg->data[(size_t)(start - svg->data) + unit_random(state) % (size_t)(end - start)],
		     original = *byte;
		*byte = (char)('?' + unit_random(state) % 64);
		CLEANUP(model_release) struct model damaged = read_back(svg);
		*byte = original;
	}
}

static void check_round_trips(bool is_picture)
{
	for (uint64_t round = 0; round < ROUNDS; round++) {
		uint64_t state = round;
		struct diag diag = { .tool = "test" };
		CLEANUP(model_release) struct model model = random_model(&state, round % 2 ? "samples" : NULL);
		CLEANUP(buffer_release) struct buffer bytes = { 0 }, before = { 0 }, after = { 0 };
		CLEANUP(output_freep) struct output *out = output_to_buffer(&bytes);
		CU_ASSERT((is_picture ? flame_write(out, model.profile, &(struct flame_opts){ 0 }, &diag)
		                      : pprof_write(out, model.profile, &diag)) == 0);
		CU_ASSERT(output_commit(out) == 0);

		CLEANUP(model_release) struct model again = read_back(&bytes);
		describe(model.profile, &before, !is_picture && round % 2);
		if (again.profile)
			describe(again.profile, &after, !is_picture && round % 2);
		UNIT_CHECK(slice_equal(buffer_slice(&before), buffer_slice(&after)), "round %d", (int)round);
		if (is_picture && round < ROUNDS / 4)
			damage_samples(&bytes, &state);
	}
}

UNIT_TEST(saved_samples, come_back_from_a_picture_and_damage_is_survived)
{
	check_round_trips(true);
}

UNIT_TEST(saved_samples, come_back_from_pprof)
{
	check_round_trips(false);
}
