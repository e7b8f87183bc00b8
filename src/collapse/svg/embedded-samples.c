#include "collapse/svg/embedded-samples.h"

struct stack {
	node_id in_sink;
	uint32_t in_tree;
};

struct origin {
	struct sample sample; /* all but its stack, time and amounts */
	uint32_t metric;      /* as the picture numbers them */
	uint64_t period;
};

struct reader {
	const struct embedded *embedded;
	struct embedded_tree *tree;
	struct sink *sink;
	struct embedded_digits digits;

	/* Texts, modules, threads and sets of labels count from 1, and these have an item for 0. */
	VECTOR(struct slice) texts;
	VECTOR(module_id) modules;
	VECTOR(thread_id) threads;
	VECTOR(labels_id) label_sets;

	struct arena bytes;
	VECTOR(struct measure) measures;
	metric_id metrics[METRICS_MAX];
	bool counts_are_shown[METRICS_MAX];
	VECTOR(frame_id) frames;
	VECTOR(size_t) first_frames, first_stacks; /* by name, and by node; with one more for the end */
	VECTOR(struct stack) stacks;
	VECTOR(struct label) labels;
	VECTOR(struct origin) origins;
	uint64_t time; /* of the last sample, in steps */
};

static void reader_release(struct reader *reader)
{
	void *lists[] = { reader->texts.items,        reader->modules.items,      reader->threads.items,
		          reader->label_sets.items,   reader->measures.items,     reader->frames.items,
		          reader->first_frames.items, reader->first_stacks.items, reader->stacks.items,
		          reader->labels.items,       reader->origins.items };
	for (size_t i = 0; i < ARRAY_LEN(lists); i++)
		mem_free(lists[i]);
	arena_release(&reader->bytes);
}

static int read_texts(struct reader *reader)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	VECTOR_PUSH(reader->texts, slice_from(""));
	for (struct slice lines = buffer_slice(&reader->embedded->parts[EMBEDDED_TEXTS]); lines.len;) {
		if (embedded_unescape(sink_input(reader->sink), slice_trim(slice_next_field(&lines, '\n')), &text) < 0)
			return -1;
		if (text.len)
			VECTOR_PUSH(reader->texts, arena_copy(&reader->bytes, buffer_slice(&text)));
	}
	return 0;
}

static int take_text(struct reader *reader, struct slice *text)
{
	uint32_t number;
	if (digits_index(&reader->digits, reader->texts.count, "a text that is not in <texts>", &number) < 0)
		return -1;
	*text = reader->texts.items[number];
	return 0;
}

static int read_each(struct reader *reader, enum embedded_part part, int (*read_one)(struct reader *))
{
	for (reader->digits = embedded_digits_of(reader->embedded, part, reader->sink); digits_remain(&reader->digits);)
		if (read_one(reader) < 0)
			return -1;
	return 0;
}

static int read_metric(struct reader *reader)
{
	struct measure measure = { .role = reader->measures.count ? MEASURE_OTHER : MEASURE_USUAL };
	uint64_t flags;
	if (take_text(reader, &measure.name) < 0 || take_text(reader, &measure.unit) < 0 ||
	    digits_number(&reader->digits, &flags) < 0)
		return -1;
	if (reader->measures.count == METRICS_MAX)
		return digits_refuse(&reader->digits, "has too many");
	measure.has_counts = flags & EMBEDDED_METRIC_HAS_COUNTS;
	reader->counts_are_shown[reader->measures.count] = flags & EMBEDDED_METRIC_COUNTS_ARE_SHOWN;
	if (flags & EMBEDDED_METRIC_COUNTS_ARE_SHOWN)
		measure.role = MEASURE_USUAL_COUNTS;
	VECTOR_PUSH(reader->measures, measure);
	return 0;
}

static int read_module(struct reader *reader)
{
	struct module module = { 0 };
	if (take_text(reader, &module.path) < 0 || take_text(reader, &module.build_id) < 0)
		return -1;
	VECTOR_PUSH(reader->modules, sink_module(reader->sink, module));
	return 0;
}

static int read_frame(struct reader *reader, frame_id function)
{
	uint32_t head, line = 0;
	struct slice file;
	if (digits_index(&reader->digits, reader->modules.count << EMBEDDED_KIND_BITS,
	                 "a module that is not in <modules>", &head) < 0 ||
	    take_text(reader, &file) < 0 ||
	    (file.len && digits_index(&reader->digits, UINT32_MAX, "a line above 2^32 - 2", &line) < 0))
		return -1;
	enum frame_kind kind = head % (1U << EMBEDDED_KIND_BITS);
	struct frame frame = { 0,
		               function,
		               reader->modules.items[head >> EMBEDDED_KIND_BITS],
		               sink_file(reader->sink, file),
		               line,
		               kind < FRAME_KINDS ? kind : FRAME_NATIVE };
	VECTOR_PUSH(reader->frames, sink_detail(reader->sink, frame));
	return 0;
}

static int read_frames(struct reader *reader)
{
	reader->digits = embedded_digits_of(reader->embedded, EMBEDDED_FRAMES, reader->sink);
	VECTOR_PUSH(reader->first_frames, 0);
	for (size_t name = 0; name < reader->tree->functions.count; name++) {
		uint64_t count;
		if (digits_number(&reader->digits, &count) < 0)
			return -1;
		if (!count)
			return digits_refuse(&reader->digits, "has none for a name");
		while (count--)
			if (read_frame(reader, reader->tree->functions.items[name]) < 0)
				return -1;
		VECTOR_PUSH(reader->first_frames, reader->frames.count);
	}
	return digits_remain(&reader->digits) ? digits_refuse(&reader->digits, "has more names than <names>") : 0;
}

/* Of the tree's next node. */
static int read_stack(struct reader *reader, bool is_listed)
{
	uint32_t number = (uint32_t)reader->first_stacks.count - 1, caller = 0, frame = 0;
	const struct embedded_node *node = &reader->tree->nodes.items[number];
	const size_t *callers = &reader->first_stacks.items[node->parent],
		     *frames = &reader->first_frames.items[node->name];
	if (is_listed &&
	    (digits_index(&reader->digits, callers[1] - callers[0], "a caller that there is not", &caller) < 0 ||
	     digits_index(&reader->digits, frames[1] - frames[0], "a frame that is not in <frames>", &frame) < 0))
		return -1;
	node_id stack = sink_child(reader->sink, reader->stacks.items[callers[0] + caller].in_sink,
	                           reader->frames.items[frames[0] + frame]);
	VECTOR_PUSH(reader->stacks, (struct stack){ stack, number });
	return 0;
}

static void read_plain_nodes(struct reader *reader, size_t count)
{
	while (count--) {
		read_stack(reader, false);
		VECTOR_PUSH(reader->first_stacks, reader->stacks.count);
	}
}

static size_t nodes_left(const struct reader *reader)
{
	return reader->tree->nodes.count + 1 - reader->first_stacks.count;
}

static int read_listed_node(struct reader *reader)
{
	uint32_t plain;
	uint64_t count;
	if (digits_index(&reader->digits, nodes_left(reader), "a node that is not in <tree>", &plain) < 0 ||
	    digits_number(&reader->digits, &count) < 0)
		return -1;
	if (!count)
		return digits_refuse(&reader->digits, "has none for a node");
	read_plain_nodes(reader, plain);
	while (count--)
		if (read_stack(reader, true) < 0)
			return -1;
	VECTOR_PUSH(reader->first_stacks, reader->stacks.count);
	return 0;
}

static int read_stacks(struct reader *reader)
{
	VECTOR_PUSH(reader->stacks, (struct stack){ PROFILE_ROOT, 0 });
	VECTOR_PUSH(reader->first_stacks, 0);
	VECTOR_PUSH(reader->first_stacks, 1);
	if (read_each(reader, EMBEDDED_STACKS, read_listed_node) < 0)
		return -1;
	read_plain_nodes(reader, nodes_left(reader));
	return 0;
}

static int read_thread(struct reader *reader)
{
	struct slice name;
	uint64_t pid, tid;
	if (take_text(reader, &name) < 0 || digits_number(&reader->digits, &pid) < 0 ||
	    digits_number(&reader->digits, &tid) < 0)
		return -1;
	VECTOR_PUSH(reader->threads,
	            sink_thread(reader->sink, (struct sampled_thread){ name, (int64_t)(pid - 1), (int64_t)(tid - 1) }));
	return 0;
}

static int read_label_set(struct reader *reader)
{
	uint64_t count;
	if (digits_number(&reader->digits, &count) < 0)
		return -1;
	for (reader->labels.count = 0; count; count--) {
		struct label label;
		uint32_t unit;
		if (take_text(reader, &label.key) < 0 || take_text(reader, &label.value) < 0 ||
		    digits_index(&reader->digits, reader->texts.count + 1, "a text that is not in <texts>", &unit) < 0)
			return -1;
		label.is_number = unit > 0;
		label.unit = reader->texts.items[unit - label.is_number];
		VECTOR_PUSH(reader->labels, label);
	}
	VECTOR_PUSH(reader->label_sets,
	            sink_labels(reader->sink, (struct label_set){ reader->labels.items, reader->labels.count }));
	return 0;
}

static int read_origin(struct reader *reader)
{
	uint32_t thread, labels, metric;
	if (digits_index(&reader->digits, reader->threads.count, "a thread that is not in <threads>", &thread) < 0 ||
	    digits_index(&reader->digits, reader->label_sets.count, "labels that are not in <labels>", &labels) < 0 ||
	    digits_index(&reader->digits, 2 * reader->measures.count, "a metric that is not in <metrics>", &metric) < 0)
		return -1;
	struct sample sample = { .thread = reader->threads.items[thread],
		                 .labels = reader->label_sets.items[labels],
		                 .metric = reader->metrics[metric / 2],
		                 .has_time = metric % 2 };
	if (sample.has_time)
		sink_set_start(reader->sink, 0);
	VECTOR_PUSH(reader->origins, (struct origin){ sample, metric / 2, 0 });
	return 0;
}

static int read_time(struct reader *reader, struct sample *sample)
{
	uint64_t change, span = 0, step_ns = MAX_OF(reader->embedded->step_ns, 1);
	if (digits_number(&reader->digits, &change) < 0 ||
	    (reader->embedded->has_spans && digits_number(&reader->digits, &span) < 0))
		return -1;
	reader->time += change >> 1 ^ -(change & 1);
	if (__builtin_mul_overflow(reader->time, step_ns, &sample->time_ns) ||
	    __builtin_mul_overflow(span, step_ns, &sample->span_ns))
		return digits_refuse(&reader->digits, "has a time above 2^64 - 1 ns");
	return 0;
}

static int read_sample(struct reader *reader)
{
	struct embedded_digits *digits = &reader->digits;
	uint32_t head, stack;
	if (digits_index(digits, reader->origins.count << EMBEDDED_SAMPLE_FLAG_BITS,
	                 "an origin that is not in <origins>", &head) < 0 ||
	    digits_index(digits, reader->stacks.count, "a stack that there is not", &stack) < 0)
		return -1;
	struct origin *origin = &reader->origins.items[head >> EMBEDDED_SAMPLE_FLAG_BITS];
	struct sample sample = origin->sample;
	uint64_t count = 1;
	if ((sample.has_time && read_time(reader, &sample) < 0) ||
	    ((head & EMBEDDED_SAMPLE_HAS_COUNT) && digits_number(digits, &count) < 0))
		return -1;
	sample.weight = weight_of(origin->period * count);
	if (head & EMBEDDED_SAMPLE_HAS_WEIGHT) {
		if (digits_weight(digits, &sample.weight) < 0)
			return -1;
		origin->period = sample.weight.whole / MAX_OF(count, 1);
	}
	sample.count = reader->measures.items[origin->metric].has_counts ? count : 0;
	sample.stack = reader->stacks.items[stack].in_sink;

	struct weight shown =
		origin->metric ? weight_of(reader->counts_are_shown[origin->metric] ? count : 0) : sample.weight;
	if (embedded_tree_pay(&reader->tree->nodes.items[reader->stacks.items[stack].in_tree], METRIC_SHOWN, shown,
	                      digits) < 0)
		return -1;
	sink_count_records(reader->sink, 1);
	return sink_add(reader->sink, &sample);
}

int embedded_samples_read(const struct embedded *embedded, struct embedded_tree *tree, struct sink *sink)
{
	CLEANUP(reader_release) struct reader reader = { .embedded = embedded, .tree = tree, .sink = sink };
	VECTOR_PUSH(reader.modules, 0);
	VECTOR_PUSH(reader.threads, 0);
	VECTOR_PUSH(reader.label_sets, 0);
	sink_set_bucket(sink, embedded->bucket_ns);
	if (read_texts(&reader) < 0 || read_each(&reader, EMBEDDED_METRICS, read_metric) < 0 ||
	    sink_offer(sink, reader.measures.items, reader.measures.count, reader.metrics) < 0 ||
	    read_each(&reader, EMBEDDED_MODULES, read_module) < 0 || read_frames(&reader) < 0 ||
	    read_stacks(&reader) < 0 || read_each(&reader, EMBEDDED_THREADS, read_thread) < 0 ||
	    read_each(&reader, EMBEDDED_LABELS, read_label_set) < 0 ||
	    read_each(&reader, EMBEDDED_ORIGINS, read_origin) < 0 ||
	    read_each(&reader, EMBEDDED_SAMPLES, read_sample) < 0)
		return -1;
	return embedded_tree_check_paid(tree, &reader.digits);
}
