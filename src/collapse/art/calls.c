#include "collapse/art/calls.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/intmap.h"

/* An exit may end this many calls whose own exits were lost. */
#define LOST_EXITS_MAX 256
#define CLOCKS_MAX 2

struct art_call {
	uint32_t method;
	node_id stack;
};

struct art_thread {
	uint32_t id;
	struct slice name;
	VECTOR(struct art_call) open;
	VECTOR(uint32_t) inherited; /* the methods that it left without entering them, innermost first */
	node_id base;               /* the stack below `open` */
	thread_id sampled;
	bool has_begun;
	uint64_t times_us[CLOCKS_MAX];
};

struct art_calls {
	struct sink *sink;
	VECTOR(struct art_thread) threads;
	struct intmap thread_numbers, method_numbers; /* from an id to 1 + an index, of `threads` and of `names` */
	struct intmap frames;                         /* from a method's id to 1 + a frame_id */
	struct strtab names;
	struct buffer name;
	int64_t pid;
	size_t clock_count;
	bool has_wall_clock;               /* it is the last */
	metric_id metrics[CLOCKS_MAX + 1]; /* of the clocks, and then of calls */
	uint64_t unnamed_count, unpaired_count, backward_count;
};

struct art_calls *art_calls_new(struct sink *sink)
{
	struct art_calls *calls = mem_alloc(1, sizeof(*calls));
	calls->sink = sink;
	return calls;
}

void art_calls_free(struct art_calls *calls)
{
	for (size_t i = 0; i < calls->threads.count; i++) {
		mem_free(calls->threads.items[i].open.items);
		mem_free(calls->threads.items[i].inherited.items);
	}
	mem_free(calls->threads.items);
	intmap_release(&calls->thread_numbers);
	intmap_release(&calls->method_numbers);
	intmap_release(&calls->frames);
	strtab_release(&calls->names);
	buffer_release(&calls->name);
	mem_free(calls);
}

static struct art_thread *find_thread(struct art_calls *calls, uint32_t id)
{
	uint32_t *number = intmap_put(&calls->thread_numbers, id);
	if (!*number) {
		VECTOR_PUSH(calls->threads, (struct art_thread){ .id = id, .name = slice_from("") });
		*number = (uint32_t)calls->threads.count;
	}
	return &calls->threads.items[*number - 1];
}

void art_calls_name_thread(struct art_calls *calls, uint32_t id, struct slice name)
{
	uint32_t number = strtab_intern(&calls->names, name);
	find_thread(calls, id)->name = strtab_get(&calls->names, number);
}

/* Dalvik parts packages with slashes. */
void art_calls_name_method(struct art_calls *calls, uint32_t id, struct slice class, struct slice name)
{
	calls->name.len = 0;
	while (class.len) {
		buffer_add(&calls->name, slice_next_field(&class, '/'));
		buffer_add_byte(&calls->name, '.');
	}
	buffer_add(&calls->name, name);
	*intmap_put(&calls->method_numbers, id) = 1 + strtab_intern(&calls->names, buffer_slice(&calls->name));
}

/* Returns how many calls end with the method's; 0 if it is not open. */
static size_t leave(struct art_thread *thread, uint32_t method)
{
	for (size_t ended = 1; ended <= MIN_OF(thread->open.count, LOST_EXITS_MAX + 1); ended++) {
		if (thread->open.items[thread->open.count - ended].method == method) {
			thread->open.count -= ended;
			return ended;
		}
	}
	return 0;
}

int art_calls_survey(struct art_calls *calls, const struct art_event *event)
{
	struct art_thread *thread = find_thread(calls, event->thread);
	if (event->is_entry)
		VECTOR_PUSH(thread->open, (struct art_call){ .method = event->method });
	else if (!thread->open.count)
		VECTOR_PUSH(thread->inherited, event->method);
	else
		calls->unpaired_count += leave(thread, event->method) != 1;
	return sink_check_depth(calls->sink, thread->open.count + thread->inherited.count);
}

int art_calls_begin(struct art_calls *calls, enum art_clock clock, int64_t pid)
{
	static const char *const first_clocks[] = {
		[ART_CLOCK_UNKNOWN] = "time",
		[ART_CLOCK_CPU] = METRIC_CPU,
		[ART_CLOCK_WALL] = METRIC_WALL,
		[ART_CLOCK_DUAL] = METRIC_CPU,
	};
	calls->pid = pid;
	calls->clock_count = clock == ART_CLOCK_DUAL ? 2 : 1;
	calls->has_wall_clock = clock == ART_CLOCK_DUAL || clock == ART_CLOCK_WALL;
	if (calls->has_wall_clock)
		sink_set_start(calls->sink, 0);
	struct measure measures[CLOCKS_MAX + 1] = {
		{ slice_from(first_clocks[clock]), slice_from(METRIC_UNIT_NS), false, MEASURE_USUAL },
		{ slice_from(METRIC_WALL), slice_from(METRIC_UNIT_NS), false, MEASURE_OTHER },
	};
	measures[calls->clock_count] =
		(struct measure){ slice_from("calls"), slice_from("calls"), false, MEASURE_OTHER };
	return sink_offer(calls->sink, measures, calls->clock_count + 1, calls->metrics);
}

static frame_id frame_of(struct art_calls *calls, uint32_t method)
{
	uint32_t *frame = intmap_put(&calls->frames, method);
	if (!*frame) {
		uint32_t number = intmap_get(&calls->method_numbers, method);
		calls->unnamed_count += !number;
		*frame = 1 + sink_frame(calls->sink,
		                        number ? strtab_get(&calls->names, number - 1) : slice_from("[unknown]"));
	}
	return *frame - 1;
}

static void begin_thread(struct art_calls *calls, struct art_thread *thread, const struct art_event *event)
{
	struct sink *sink = calls->sink;
	calls->name.len = 0;
	buffer_printf(&calls->name, "[thread %" PRIu32 "]", thread->id);
	struct frame root = { .function =
		                      sink_frame(sink, thread->name.len ? thread->name : buffer_slice(&calls->name)),
		              .kind = FRAME_THREAD };
	thread->base = sink_child(sink, PROFILE_ROOT, sink_detail(sink, root));
	for (size_t i = thread->inherited.count; i--;)
		thread->base = sink_child(sink, thread->base, frame_of(calls, thread->inherited.items[i]));
	thread->sampled = sink_thread(sink, (struct sampled_thread){ thread->name, calls->pid, thread->id });
	thread->open.count = 0;
	thread->has_begun = true;
	for (size_t clock = 0; clock < calls->clock_count; clock++)
		thread->times_us[clock] = event->times_us[clock];
}

static struct sample sample_now(const struct art_calls *calls, const struct art_thread *thread)
{
	return (struct sample){ .stack = thread->open.count ? thread->open.items[thread->open.count - 1].stack
		                                            : thread->base,
		                .thread = thread->sampled,
		                .time_ns = thread->times_us[calls->clock_count - 1] * NS_PER_US,
		                .has_time = calls->has_wall_clock };
}

/* The time since the thread's last event belongs to its stack. Clocks wrap around after 71 minutes. */
static int advance(struct art_calls *calls, struct art_thread *thread, const struct art_event *event)
{
	struct sample sample = sample_now(calls, thread);
	for (size_t clock = 0; clock < calls->clock_count; clock++) {
		uint32_t step_us = event->times_us[clock] - (uint32_t)thread->times_us[clock];
		calls->backward_count += step_us > INT32_MAX;
		if (!step_us || step_us > INT32_MAX)
			continue;
		thread->times_us[clock] += step_us;
		sample.metric = calls->metrics[clock];
		sample.weight = weight_of(step_us * NS_PER_US);
		sample.span_ns = calls->has_wall_clock && clock + 1 == calls->clock_count ? sample.weight.whole : 0;
		if (sink_add(calls->sink, &sample) < 0)
			return -1;
	}
	return 0;
}

int art_calls_add(struct art_calls *calls, const struct art_event *event)
{
	struct art_thread *thread = find_thread(calls, event->thread);
	if (!thread->has_begun)
		begin_thread(calls, thread, event);
	if (advance(calls, thread, event) < 0)
		return -1;
	if (!event->is_entry) {
		if (thread->open.count)
			leave(thread, event->method);
		else
			thread->base = sink_profile(calls->sink)->nodes[thread->base].parent;
		return 0;
	}
	struct sample call = sample_now(calls, thread);
	call.stack = sink_child(calls->sink, call.stack, frame_of(calls, event->method));
	call.metric = calls->metrics[calls->clock_count];
	call.weight = weight_of(1);
	VECTOR_PUSH(thread->open, (struct art_call){ event->method, call.stack });
	return sink_add(calls->sink, &call);
}

static int report(const struct art_calls *calls, uint64_t count, const char *what)
{
	return count ? input_damaged(sink_input(calls->sink), "%s: %" PRIu64, what, count) : 0;
}

int art_calls_end(const struct art_calls *calls)
{
	if (calls->unnamed_count) /* whole traces have some */
		diag_warn(sink_diag(calls->sink),
		          "%s: methods that the trace does not name, shown as [unknown]: %" PRIu64,
		          sink_input(calls->sink)->name, calls->unnamed_count);
	if (report(calls, calls->unpaired_count, "exits that are not of the method that was entered last") < 0)
		return -1;
	return report(calls, calls->backward_count,
	              "steps of a clock that go back, or over 35 minutes on, and weigh nothing");
}
