/* Named stacks into the sink. */
#include "machine/fold.h"
#include "machine/stacks.h"

struct stack_folder {
	struct stack_consumer consumer;
	struct sink *sink;
	struct perf_fold *fold;
	struct perf_names *names;
};

/* The note on a place. */
struct place_frames {
	bool is_unknown;
	uint32_t count;
	frame_id frames[]; /* outermost first */
};

static const struct place_frames *frames_of(struct stack_folder *folder, const struct place *place, bool in_java,
                                            struct arena *notes)
{
	VECTOR(frame_id) frames = { 0 };
	bool is_unknown = false;
	for (uint32_t i = place->count; i--;) {
		struct perf_named named = perf_names_resolve(folder->names, &place->frames[i], in_java);
		is_unknown |= named.is_unknown;
		for (uint32_t piece = 0; piece < named.count; piece++)
			VECTOR_PUSH(frames, named.frames[piece]);
	}
	struct place_frames *note = arena_alloc(notes, sizeof(*note) + frames.count * sizeof(frame_id));
	*note = (struct place_frames){ is_unknown, (uint32_t)frames.count };
	for (size_t i = 0; i < frames.count; i++)
		note->frames[i] = frames.items[i];
	mem_free(frames.items);
	return note;
}

static struct slice format_id(char *text, pid_t id)
{
	return id < 0 ? slice_from("-1") : (struct slice){ text, number_format(text, (uint64_t)id) };
}

static int folder_take(struct stack_consumer *consumer, const struct named_sample *named, struct arena *notes)
{
	struct stack_folder *folder = (struct stack_folder *)consumer;
	char pid[NUMBER_TEXT_MAX], tid[NUMBER_TEXT_MAX];
	struct perf_head head = {
		.comm = named->comm,
		.pid = format_id(pid, named->pid),
		.tid = format_id(tid, named->tid),
		.event = slice_from(named->event),
		.has_time = named->has_time,
		.has_period = true,
		.time_ns = named->time_ns,
		.period = named->period,
	};
	struct perf_sample sample;
	int kept = perf_fold_begin(folder->fold, &head, &sample);
	if (kept <= 0)
		return kept;

	for (size_t i = named->place_count; i--;) {
		struct place *place = named->places[i];
		if (!place->note[sample.in_java])
			place->note[sample.in_java] = frames_of(folder, place, sample.in_java, notes);
		const struct place_frames *note = place->note[sample.in_java];
		for (uint32_t frame = 0; frame < note->count; frame++)
			sample.stack = sink_child(folder->sink, sample.stack, note->frames[frame]);
		sample.frames += place->count;
		sample.unknown_frames += note->is_unknown;
	}
	return perf_fold_add(folder->fold, &sample);
}

static void folder_free(struct stack_consumer *consumer)
{
	struct stack_folder *folder = (struct stack_folder *)consumer;
	perf_names_free(folder->names);
	perf_fold_free(folder->fold);
	mem_free(folder);
}

struct stack_consumer *stack_folder_new(const struct perf_opts *opts, struct sink *sink)
{
	struct stack_folder *folder = mem_alloc(1, sizeof(*folder));
	*folder = (struct stack_folder){
		.consumer = { .take = folder_take, .free = folder_free },
		.sink = sink,
		.fold = perf_fold_new(opts, sink),
		.names = perf_names_new(opts, sink),
	};
	return &folder->consumer;
}

void stack_folder_report(const struct stack_consumer *folder)
{
	perf_fold_report(((const struct stack_folder *)folder)->fold);
}
