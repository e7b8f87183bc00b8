#include "render/flame/embedded-samples.h"

#include "base/home.h"

/* What many samples have in common. */
struct origin {
	thread_id thread;
	labels_id labels;
	uint32_t metric, has_time;
};

struct writer {
	const struct embedded_samples *samples;
	const struct profile *profile;
	const struct embedded_numbers *numbers;
	struct embedded_text *text;
	struct strtab texts, origins;
	uint32_t latest_origins[256]; /* by the low bits of the thread */
	struct buffer path;

	/* Only what a sample uses is written. Each of these gives a number from 1, or 0, by an id. */
	uint32_t *of_file, *of_module, *of_thread, *of_labels;
	uint32_t *variant_of; /* by frames_index: the frame's place among those of its function */
	uint32_t *stack_of;   /* by node: its number */
};

/* The positions from 0 to `count`, sorted by a key. Those of the key k are from ends[k - 1] up to ends[k]. */
struct groups {
	uint32_t *members, *ends;
};

static bool says_more(const struct profile *profile)
{
	bool has_more = profile->frames->details.count || profile->frames->modules.count || profile->metric_count > 1;
	for (size_t i = 0; !has_more && i < profile->log.samples.count; i++) {
		const struct sample *sample = &profile->log.samples.items[i];
		has_more = sample->has_time || sample->thread || sample->labels || sample->count;
	}
	return has_more && !profile->differential;
}

void embedded_samples_init(struct embedded_samples *samples, const struct projection *projection)
{
	const struct profile *profile = projection->source;
	*samples = (struct embedded_samples){ .projection = projection };
	if (!says_more(profile))
		return;
	samples->list = profile_samples(profile, &samples->room);
	samples->is_used = mem_alloc(profile->node_count, sizeof(bool));
	for (size_t i = 0; i < samples->list->count; i++) {
		const struct sample *sample = &samples->list->items[i];
		samples->is_used[sample->stack] = true;
		samples->has_spans |= sample->span_ns != 0;
		samples->has_fractions |= sample->weight.nanos != 0;
		if (samples->step_ns != 1)
			samples->step_ns = number_gcd(sample->time_ns, samples->step_ns);
		if (sample->span_ns)
			samples->step_ns = number_gcd(sample->span_ns, samples->step_ns);
	}
	for (size_t node = profile->node_count; --node;)
		samples->is_used[profile->nodes[node].parent] |= samples->is_used[node];
}

void embedded_samples_release(struct embedded_samples *samples)
{
	mem_free(samples->room.items);
	mem_free(samples->is_used);
}

static void groups_release(struct groups *groups)
{
	mem_free(groups->members);
	mem_free(groups->ends);
}

/* Positions whose key is UINT32_MAX are left out. */
static struct groups group_by(const uint32_t *keys, size_t count, size_t key_count)
{
	struct groups groups = { mem_resize(NULL, count + 1, sizeof(uint32_t)),
		                 mem_alloc(key_count + 1, sizeof(uint32_t)) };
	for (size_t i = 0; i < count; i++)
		if (keys[i] != UINT32_MAX)
			groups.ends[keys[i] + 1]++;
	for (size_t key = 1; key < key_count; key++)
		groups.ends[key] += groups.ends[key - 1];
	for (size_t i = 0; i < count; i++)
		if (keys[i] != UINT32_MAX)
			groups.members[groups.ends[keys[i]]++] = (uint32_t)i;
	return groups;
}

static uint32_t start_of(const struct groups *groups, size_t key)
{
	return key ? groups->ends[key - 1] : 0;
}

static void put(struct writer *writer, uint64_t number)
{
	embedded_put_number(writer->text, number);
}

static uint32_t number_of_text(struct writer *writer, struct slice text)
{
	return text.len ? 1 + strtab_intern(&writer->texts, text) : 0;
}

static uint32_t number_of_path(struct writer *writer, struct slice path)
{
	writer->path.len = 0;
	home_hide(&writer->path, path);
	return number_of_text(writer, buffer_slice(&writer->path));
}

static void write_metrics(struct writer *writer)
{
	embedded_open(writer->text, EMBEDDED_METRICS);
	for (size_t i = 0; i < writer->profile->metric_count; i++) {
		const struct metric *metric = &writer->profile->metrics[i];
		put(writer, number_of_text(writer, slice_from(metric->name)));
		put(writer, number_of_text(writer, slice_from(metric->unit)));
		put(writer, (metric_has_counts(metric) ? EMBEDDED_METRIC_HAS_COUNTS : 0) |
		                    (metric->counts_are_shown ? EMBEDDED_METRIC_COUNTS_ARE_SHOWN : 0));
	}
	embedded_close(writer->text);
}

static void write_modules(struct writer *writer)
{
	const struct frames *frames = writer->profile->frames;
	embedded_open(writer->text, EMBEDDED_MODULES);
	for (size_t id = 1, count = 0; id <= frames->modules.count; id++) {
		if (!writer->of_module[id])
			continue;
		writer->of_module[id] = (uint32_t)++count;
		put(writer, number_of_path(writer, frames->modules.items[id - 1].path));
		put(writer, number_of_text(writer, frames->modules.items[id - 1].build_id));
	}
	embedded_close(writer->text);
}

static struct frame frame_at(const struct frames *frames, size_t index)
{
	return frames_get(
		frames,
		(frame_id)(index < frames->names.count ? index : FRAME_DETAILED + (index - frames->names.count)));
}

static void put_frame(struct writer *writer, struct frame frame)
{
	if (frame.file && !writer->of_file[frame.file])
		writer->of_file[frame.file] = number_of_path(writer, frames_file(writer->profile->frames, frame.file));
	put(writer, (uint64_t)writer->of_module[frame.module] << EMBEDDED_KIND_BITS | frame.kind);
	put(writer, writer->of_file[frame.file]);
	if (frame.file)
		put(writer, frame.line);
}

static void write_frames(struct writer *writer)
{
	const struct profile *profile = writer->profile;
	size_t count = frames_count(profile->frames);
	CLEANUP(mem_freep)
	uint32_t *names = memset(mem_resize(NULL, count, sizeof(*names)), 0xff, count * sizeof(*names));
	for (node_id node = 1; node < profile->node_count; node++)
		if (writer->samples->is_used[node])
			names[frames_index(profile->frames, profile->nodes[node].frame)] = 0;
	for (size_t i = 0; i < count; i++) {
		if (names[i])
			continue;
		struct frame frame = frame_at(profile->frames, i);
		names[i] = writer->numbers->of_name[frame.function];
		writer->of_module[frame.module] = frame.module != 0;
	}
	write_modules(writer);

	CLEANUP(groups_release) struct groups variants = group_by(names, count, writer->numbers->name_count);
	embedded_open(writer->text, EMBEDDED_FRAMES);
	for (size_t name = 0; name < writer->numbers->name_count; name++) {
		uint32_t first = start_of(&variants, name);
		put(writer, variants.ends[name] - first);
		for (uint32_t at = first; at < variants.ends[name]; at++) {
			writer->variant_of[variants.members[at]] = at - first;
			put_frame(writer, frame_at(profile->frames, variants.members[at]));
		}
	}
	embedded_close(writer->text);
}

/* Most nodes of the tree stand for one stack: the first frame of their name, on the first stack of their parent. */
static void write_stacks(struct writer *writer)
{
	const struct profile *profile = writer->profile;
	if (profile == writer->samples->projection->profile) {
		memcpy(writer->stack_of, writer->numbers->of_node, profile->node_count * sizeof(*writer->stack_of));
		return;
	}
	CLEANUP(mem_freep) uint32_t *in_tree = mem_resize(NULL, profile->node_count, sizeof(*in_tree));
	for (node_id node = 0; node < profile->node_count; node++)
		in_tree[node] = !node || writer->samples->is_used[node]
		                        ? writer->numbers->of_node[projection_node(writer->samples->projection, node)]
		                        : UINT32_MAX;
	CLEANUP(groups_release)
	struct groups stacks = group_by(in_tree, profile->node_count, writer->numbers->node_count);

	embedded_open(writer->text, EMBEDDED_STACKS);
	for (size_t number = 1, plain = 0; number < writer->numbers->node_count; number++) {
		uint32_t first = start_of(&stacks, number), count = stacks.ends[number] - first;
		for (uint32_t at = first; at < first + count; at++) {
			const struct profile_node *node = &profile->nodes[stacks.members[at]];
			uint32_t caller = writer->stack_of[node->parent] - start_of(&stacks, in_tree[node->parent]);
			uint32_t variant = writer->variant_of[frames_index(profile->frames, node->frame)];
			writer->stack_of[stacks.members[at]] = at;
			if (count == 1 && !caller && !variant) {
				plain++;
				continue;
			}
			if (at == first) {
				put(writer, plain);
				put(writer, count);
				plain = 0;
			}
			put(writer, caller);
			put(writer, variant);
		}
	}
	embedded_close(writer->text);
}

static void write_threads(struct writer *writer)
{
	const struct threads *threads = &writer->profile->log.threads;
	embedded_open(writer->text, EMBEDDED_THREADS);
	for (thread_id id = 1, count = 0; id <= threads->list.count; id++) {
		if (!writer->of_thread[id])
			continue;
		struct sampled_thread thread = threads_get(threads, id);
		writer->of_thread[id] = ++count;
		put(writer, number_of_text(writer, thread.name));
		put(writer, (uint64_t)thread.pid + 1);
		put(writer, (uint64_t)thread.tid + 1);
	}
	embedded_close(writer->text);
}

static void write_labels(struct writer *writer)
{
	const struct labels *labels = &writer->profile->log.labels;
	embedded_open(writer->text, EMBEDDED_LABELS);
	for (labels_id id = 1, count = 0; id <= labels->sets.count; id++) {
		if (!writer->of_labels[id])
			continue;
		struct label_set set = labels_get(labels, id);
		writer->of_labels[id] = ++count;
		put(writer, set.count);
		for (const struct label *label = set.items; label && label < set.items + set.count; label++) {
			put(writer, number_of_text(writer, label->key));
			put(writer, number_of_path(writer, label->value));
			put(writer, label->is_number ? 1 + number_of_text(writer, label->unit) : 0);
		}
	}
	embedded_close(writer->text);
}

static uint32_t origin_of(struct writer *writer, const struct sample *sample)
{
	struct origin origin = { sample->thread, sample->labels, sample->metric, sample->has_time };
	struct slice key = { (const char *)&origin, sizeof(origin) };
	uint32_t *latest = &writer->latest_origins[sample->thread % ARRAY_LEN(writer->latest_origins)];
	if (!writer->origins.count || memcmp(strtab_get(&writer->origins, *latest).ptr, key.ptr, sizeof(origin)) != 0)
		*latest = strtab_intern(&writer->origins, key);
	return *latest;
}

static void write_origins(struct writer *writer)
{
	embedded_open(writer->text, EMBEDDED_ORIGINS);
	for (uint32_t number = 0; number < writer->origins.count; number++) {
		struct origin origin;
		memcpy(&origin, strtab_get(&writer->origins, number).ptr, sizeof(origin));
		put(writer, writer->of_thread[origin.thread]);
		put(writer, writer->of_labels[origin.labels]);
		put(writer, 2 * origin.metric + origin.has_time);
	}
	embedded_close(writer->text);
}

static void write_samples(struct writer *writer)
{
	const struct embedded_samples *samples = writer->samples;
	VECTOR(uint64_t) periods = { 0 }; /* by origin: what each sample of the last that had a weight weighed */
	uint64_t step_ns = MAX_OF(samples->step_ns, 1), previous = 0;
	embedded_open(writer->text, EMBEDDED_SAMPLES);
	for (size_t i = 0; i < samples->list->count; i++) {
		const struct sample *sample = &samples->list->items[i];
		uint32_t origin = origin_of(writer, sample);
		while (origin >= periods.count)
			VECTOR_PUSH(periods, 0);
		writer->of_thread[sample->thread] = sample->thread != 0;
		writer->of_labels[sample->labels] = sample->labels != 0;
		uint64_t count = metric_has_counts(&writer->profile->metrics[sample->metric]) ? sample->count : 1;
		bool has_weight = sample->weight.nanos || sample->weight.whole != periods.items[origin] * count;

		put(writer, (uint64_t)origin << EMBEDDED_SAMPLE_FLAG_BITS |
		                    (count != 1 ? EMBEDDED_SAMPLE_HAS_COUNT : 0) |
		                    (has_weight ? EMBEDDED_SAMPLE_HAS_WEIGHT : 0));
		put(writer, writer->stack_of[sample->stack]);
		if (sample->has_time) {
			uint64_t change = sample->time_ns / step_ns - previous;
			put(writer, change << 1 ^ -(change >> 63));
			previous += change;
		}
		if (sample->has_time && samples->has_spans)
			put(writer, sample->span_ns / step_ns);
		if (count != 1)
			put(writer, count);
		if (has_weight) {
			embedded_put_weight(writer->text, sample->weight);
			periods.items[origin] = sample->weight.whole / MAX_OF(count, 1);
		}
	}
	embedded_close(writer->text);
	mem_free(periods.items);
}

void embedded_samples_write(const struct embedded_samples *samples, struct embedded_text *text,
                            const struct embedded_numbers *numbers)
{
	const struct profile *profile = samples->projection->source;
	CLEANUP(mem_freep) uint32_t *of_file = mem_alloc(profile->frames->files.count + 1, sizeof(uint32_t));
	CLEANUP(mem_freep) uint32_t *of_module = mem_alloc(profile->frames->modules.count + 1, sizeof(uint32_t));
	CLEANUP(mem_freep) uint32_t *of_thread = mem_alloc(profile->log.threads.list.count + 1, sizeof(uint32_t));
	CLEANUP(mem_freep) uint32_t *of_labels = mem_alloc(profile->log.labels.sets.count + 1, sizeof(uint32_t));
	CLEANUP(mem_freep) uint32_t *variant_of = mem_alloc(frames_count(profile->frames), sizeof(uint32_t));
	CLEANUP(mem_freep) uint32_t *stack_of = mem_alloc(profile->node_count, sizeof(uint32_t));
	struct writer writer = { samples,   profile,   numbers,   text,       .of_file = of_file,
		                 of_module, of_thread, of_labels, variant_of, stack_of };
	write_metrics(&writer);
	write_frames(&writer);
	write_stacks(&writer);
	write_samples(&writer);
	write_threads(&writer);
	write_labels(&writer);
	write_origins(&writer);
	embedded_open(text, EMBEDDED_TEXTS);
	for (uint32_t i = 0; i < writer.texts.count; i++)
		embedded_put_line(text, strtab_get(&writer.texts, i));
	embedded_close(text);
	strtab_release(&writer.texts);
	strtab_release(&writer.origins);
	buffer_release(&writer.path);
}
