#include "machine/to-sink.h"

#include "machine/fold.h"
#include "machine/names.h"

struct feeder {
	struct stack_consumer consumer;
	struct sink *sink;
	struct perf_fold *fold;
	struct perf_names *names;
};

static int take(struct stack_consumer *consumer, const struct sample_head *head, struct place_list stack,
                struct arena *notes)
{
	struct feeder *feeder = (struct feeder *)consumer;
	struct perf_sample open;
	int kept = perf_fold_begin(feeder->fold, head, &open);
	if (kept <= 0)
		return kept;

	for (size_t i = stack.count; i--;) {
		struct place *place = stack.items[i];
		if (!place->note[open.in_java])
			place->note[open.in_java] = perf_named_copy(
				perf_names_resolve(feeder->names, place->codes, place->count, open.in_java), notes);
		const struct perf_named *named = place->note[open.in_java];
		for (uint32_t frame = 0; frame < named->count; frame++)
			open.sample.stack = sink_child(feeder->sink, open.sample.stack, named->frames[frame]);
		open.frames += place->count;
		open.unknown_frames += named->is_unknown;
	}
	return perf_fold_add(feeder->fold, &open);
}

static void feeder_free(struct stack_consumer *consumer)
{
	struct feeder *feeder = (struct feeder *)consumer;
	perf_names_free(feeder->names);
	perf_fold_free(feeder->fold);
	mem_free(feeder);
}

struct stack_consumer *stacks_to_sink(const struct perf_opts *opts, const struct binary_opts *naming, struct sink *sink)
{
	struct feeder *feeder = mem_alloc(1, sizeof(*feeder));
	*feeder = (struct feeder){
		.consumer = { .take = take, .free = feeder_free },
		.sink = sink,
		.fold = perf_fold_new(opts, sink),
		.names = perf_names_new(opts, naming->full_names, sink),
	};
	sink_excuse_lines(sink, true);
	return &feeder->consumer;
}

void stacks_to_sink_expect_waits(struct stack_consumer *consumer)
{
	perf_fold_expect_waits(((struct feeder *)consumer)->fold);
}

void stacks_to_sink_expect_simpleperf(struct stack_consumer *consumer)
{
	perf_fold_expect_simpleperf(((struct feeder *)consumer)->fold);
}

void stacks_to_sink_report(const struct stack_consumer *consumer)
{
	perf_fold_report(((const struct feeder *)consumer)->fold);
}
