#include "collapse/simpleperf/reports.h"

#include <inttypes.h>

#include "base/intmap.h"
#include "machine/fold.h"
#include "machine/names.h"

typedef VECTOR(frame_id) frame_list;

struct named_stack {
	frame_list frames; /* innermost first */
	uint32_t unknown_frames;
};

/* A thread's latest sample, whose length is not known yet. */
struct held_sample {
	struct sample_head head;
	struct named_stack stack;
	bool is_waiting;
};

struct simpleperf_reports {
	struct sink *sink;
	struct perf_fold *fold;
	struct perf_names *names;
	struct named_stack next;
	bool has_waits;
	VECTOR(struct held_sample) held;
	struct intmap held_by_tid;
	struct strtab thread_names;
};

void *simpleperf_reports_new(const void *opts, struct sink *sink)
{
	struct simpleperf_reports *reports = mem_alloc(1, sizeof(*reports));
	*reports = (struct simpleperf_reports){ .sink = sink,
		                                perf_fold_new(opts, sink),
		                                perf_names_new(opts, false, sink) };
	perf_fold_expect_simpleperf(reports->fold);
	return reports;
}

void simpleperf_begin(struct simpleperf_reports *reports, bool has_waits)
{
	for (size_t i = 0; i < reports->held.count; i++)
		mem_free(reports->held.items[i].stack.frames.items);
	reports->held.count = 0;
	intmap_release(&reports->held_by_tid);
	reports->has_waits = has_waits;
}

int simpleperf_reports_finish(void *self)
{
	struct simpleperf_reports *reports = self;
	perf_fold_report(reports->fold);
	return 0;
}

void simpleperf_reports_free(void *self)
{
	struct simpleperf_reports *reports = self;
	simpleperf_begin(reports, false);
	mem_free(reports->held.items);
	mem_free(reports->next.frames.items);
	strtab_release(&reports->thread_names);
	perf_names_free(reports->names);
	perf_fold_free(reports->fold);
	mem_free(reports);
}

void simpleperf_add_frame(struct simpleperf_reports *reports, struct slice symbol, struct slice path, uint64_t address)
{
	struct code code = { .function = symbol.len ? symbol : slice_from(CODE_UNKNOWN),
		             .module = path.len && !slice_is(path, "unknown") ? path : slice_from(CODE_UNKNOWN),
		             .address = address };
	if (slice_is(path, "[kernel.kallsyms]") || slice_ends_with(path, ".ko"))
		code.kind = FRAME_KERNEL;
	else if (slice_starts_with(path, "[JIT "))
		code.kind = FRAME_JIT;
	struct perf_named named = perf_names_resolve(reports->names, &code, 1, false);
	for (uint32_t i = named.count; i--;)
		VECTOR_PUSH(reports->next.frames, named.frames[i]);
	reports->next.unknown_frames += named.is_unknown;
}

void simpleperf_drop_frames(struct simpleperf_reports *reports)
{
	reports->next.frames.count = reports->next.unknown_frames = 0;
}

static int add(struct simpleperf_reports *reports, const struct sample_head *head, const struct named_stack *stack,
               bool is_waiting)
{
	struct perf_sample open;
	int kept = perf_fold_begin(reports->fold, head, &open);
	if (kept <= 0)
		return kept;
	for (size_t i = stack->frames.count; i--;)
		open.sample.stack = sink_child(reports->sink, open.sample.stack, stack->frames.items[i]);
	if (is_waiting)
		open.sample.stack = sink_child(reports->sink, open.sample.stack,
		                               sink_frame(reports->sink, slice_from(PROFILE_WAITING)));
	open.frames = (uint32_t)stack->frames.count;
	open.unknown_frames = stack->unknown_frames;
	return perf_fold_add(reports->fold, &open);
}

static int add_until(struct simpleperf_reports *reports, struct held_sample *held, uint64_t time_ns)
{
	if (time_ns <= held->head.time_ns)
		return 0;
	held->head.period = time_ns - held->head.time_ns;
	int status = add(reports, &held->head, &held->stack, held->is_waiting);
	held->head.time_ns = time_ns;
	return status;
}

int simpleperf_resume(struct simpleperf_reports *reports, int64_t tid, uint64_t time_ns)
{
	uint32_t index = intmap_get(&reports->held_by_tid, (uint64_t)tid);
	if (!index || !reports->held.items[index - 1].is_waiting)
		return 0;
	int status = add_until(reports, &reports->held.items[index - 1], time_ns);
	reports->held.items[index - 1].is_waiting = false;
	return status;
}

static int hold(struct simpleperf_reports *reports, const struct sample_head *head)
{
	uint32_t *index = intmap_put(&reports->held_by_tid, (uint64_t)head->tid);
	sink_count_records(reports->sink, 1);
	sink_keeps_time(reports->sink, head->time_ns); /* the first tells where the recording starts */
	if (*index && add_until(reports, &reports->held.items[*index - 1], head->time_ns) < 0)
		return -1;
	if (!*index) {
		VECTOR_PUSH(reports->held, (struct held_sample){ 0 });
		*index = (uint32_t)reports->held.count;
	}
	struct held_sample *held = &reports->held.items[*index - 1];
	struct named_stack spare = held->stack;
	*held = (struct held_sample){ *head, reports->next, slice_is(head->event, SIMPLEPERF_SWITCH_EVENT) };
	reports->next = spare;
	uint32_t name = strtab_intern(&reports->thread_names, head->comm);
	held->head.comm = strtab_get(&reports->thread_names, name);
	held->head.event = slice_from(SIMPLEPERF_TIME_EVENT);
	return 0;
}

int simpleperf_add_sample(struct simpleperf_reports *reports, const struct sample_head *head)
{
	int status = reports->has_waits ? hold(reports, head) : add(reports, head, &reports->next, false);
	simpleperf_drop_frames(reports);
	return status;
}

void simpleperf_warn_of_loss(const struct input *in, uint64_t lost_samples)
{
	if (lost_samples)
		diag_warn(in->diag,
		          "%s: simpleperf lost %" PRIu64
		          " samples; record with larger buffers (-m) or a lower rate (-f)",
		          in->name, lost_samples);
}
