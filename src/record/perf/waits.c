#include "record/perf/waits.h"

#include <errno.h>
#include <signal.h>

#include "record/perf/ledger.h"
#include "record/task.h"

#define PEEKED_STACK_BYTES ((size_t)256 << 10)
#define PEEKS_AT_ONCE 32
/* By then the decoder, which is at most two rounds behind, has given the last record of a thread that is gone. */
#define SETTLEMENTS_KEPT 3

/* What is turned off at more than so many switches between two settlements, and on again at half of that. On a virtual
 * machine, a stack costs the program about 4 µs, the registers 1.2, and the two records 1.5. */
static const struct saving {
	size_t event;
	uint64_t switches;
} savings[] = { { EVENT_EACH_STACK, 400 }, { EVENT_PLACES, 5000 } };

struct waiter {
	pid_t pid, tid;
	bool has_ended, is_away, is_unseen, is_unsettled;
	unsigned missed;     /* at so many settlements since its end */
	uint64_t running_ns; /* since when, unless it is away; 0 if that is not known */
	struct stretch wait; /* under way, or announced by a sample */
	struct unwind_registers registers;
	struct ledger ledger;
};

typedef VECTOR(struct waiter *) waiter_list;

struct waits {
	struct perf_feed *feed;
	const char *event;
	struct intmap by_tid; /* to the index, plus one; an id that comes back gets its old place */
	waiter_list all;
	waiter_list unseen;    /* were lately away without a stack */
	waiter_list unsettled; /* have had a wait since they were settled */
	uint64_t switches;     /* since then */
	bool is_off[EVENT_COUNT];
	bool needs_registers; /* the two that /proc shows were too few, as where there are frame pointers */
	bool weighs_work;     /* samples of work stand for all time on a CPU, and so take their weights from it */
	struct sample_room room;
	struct buffer stack, snapshot;
};

/* 0 if the thread is gone. */
static uint64_t delay_of(pid_t tid)
{
	struct task task;
	struct task_times times = { 0 };
	task_init(&task, tid);
	task_read_times(&task, &times);
	task_release(&task);
	return times.delay_ns;
}

static struct waiter *find(const struct waits *waits, pid_t tid)
{
	uint32_t index = intmap_get(&waits->by_tid, (uint32_t)tid);
	return index ? waits->all.items[index - 1] : NULL;
}

static void start_life(struct waiter *waiter, pid_t pid)
{
	waiter->pid = pid;
	waiter->has_ended = false;
	waiter->missed = 0;
	waiter->running_ns = 0;
	waiter->ledger.delay_ns = delay_of(waiter->tid);
}

static void keep(struct waits *waits, struct waiter *waiter)
{
	VECTOR_PUSH(waits->all, waiter);
	*intmap_put(&waits->by_tid, (uint32_t)waiter->tid) = (uint32_t)waits->all.count;
}

static void waiter_free(struct waiter *waiter)
{
	located_sample_free(waiter->wait.stack);
	ledger_release(&waiter->ledger);
	mem_free(waiter);
}

static struct waiter *waiter_of(struct waits *waits, pid_t pid, pid_t tid)
{
	struct waiter *waiter = find(waits, tid);
	if (waiter)
		return waiter;
	waiter = mem_alloc(1, sizeof(*waiter));
	waiter->tid = tid;
	keep(waits, waiter);
	start_life(waiter, pid);
	return waiter;
}

static struct sample_head head_of(const struct waits *waits, const struct waiter *waiter)
{
	return (struct sample_head){ .event = slice_from(waits->event),
		                     .pid = waiter->pid,
		                     .tid = waiter->tid,
		                     .has_time = true,
		                     .has_period = true };
}

static void enlist(waiter_list *list, struct waiter *waiter, bool *is_listed)
{
	if (!*is_listed)
		VECTOR_PUSH(*list, waiter);
	*is_listed = true;
}

/* It takes over the stack. */
static void run_until(struct waits *waits, struct waiter *waiter, uint64_t time_ns, struct located_sample *stack)
{
	uint64_t start_ns =
		waiter->running_ns ? MIN_OF(waiter->running_ns, time_ns) : time_ns - (stack ? stack->head.period : 0);
	if (waits->weighs_work && !waiter->is_away) {
		ledger_add(&waiter->ledger,
		           (struct stretch){ SAMPLE_RUNNING, start_ns, time_ns - start_ns, .stack = stack });
		enlist(&waits->unsettled, waiter, &waiter->is_unsettled);
	}
	waiter->running_ns = time_ns;
}

static void leave(struct waits *waits, struct waiter *waiter, uint64_t time_ns, bool was_preempted)
{
	run_until(waits, waiter, time_ns, NULL);
	waits->switches++;
	waiter->is_away = true;
	waiter->wait.start_ns = time_ns;
	waiter->wait.state = was_preempted ? SAMPLE_RUNNABLE : SAMPLE_WAITING;
	if (!waiter->wait.stack && (waiter->wait.pc || !was_preempted))
		enlist(&waits->unseen, waiter, &waiter->is_unseen);
}

static void come_back(struct waits *waits, struct waiter *waiter, uint64_t time_ns)
{
	if (!waiter->is_away)
		return;
	waiter->wait.duration_ns = time_ns - MIN_OF(time_ns, waiter->wait.start_ns);
	double peek_chance = MIN_OF((double)waiter->wait.duration_ns / WAITS_LOOK_NS, 1);
	if (!waiter->wait.chance)
		waiter->wait.chance = peek_chance + (1 - peek_chance) / EVENT_SWITCHES_FOR_STACK;
	ledger_add(&waiter->ledger, waiter->wait);
	enlist(&waits->unsettled, waiter, &waiter->is_unsettled);
	waiter->wait = (struct stretch){ 0 };
	waiter->running_ns = time_ns;
	waiter->is_away = false;
}

static void note_place(struct waiter *waiter, const struct unwind_registers *registers)
{
	waiter->registers = *registers;
	waiter->wait.pc = registers->pc;
	waiter->wait.stack_pointer = registers->value[HOST_STACK_POINTER];
}

static void keep_stack(struct waits *waits, struct waiter *waiter, struct raw_sample sample)
{
	sample.state = SAMPLE_WAITING;
	struct located_sample located = machine_locate(waits->feed->machine, &sample);
	located_sample_free(waiter->wait.stack);
	waiter->wait.stack = located_sample_copy(&located);
}

static int settle(struct waits *waits, struct waiter *waiter)
{
	return ledger_settle(&waiter->ledger, waiter->ledger.blocked_count ? delay_of(waiter->tid) : 0,
	                     head_of(waits, waiter), waits->feed->machine);
}

static int close_ledger(struct waits *waits, struct waiter *waiter, uint64_t time_ns)
{
	run_until(waits, waiter, time_ns, NULL);
	int status = settle(waits, waiter) < 0
	                     ? -1
	                     : ledger_close(&waiter->ledger, head_of(waits, waiter), waits->feed->machine);
	ledger_release(&waiter->ledger);
	waiter->ledger = (struct ledger){ .delay_ns = waiter->ledger.delay_ns };
	return status;
}

static void hear_sample(struct waits *waits, struct waiter *waiter, const struct perf_record *record)
{
	const struct event_layout *layout = decoder_event(waits->feed->events.decoder, record->event);
	struct raw_sample sample = sample_from_record(record, layout, HOST_ARCH, &waits->room);
	if (record->event >= EVENT_SOME_STACKS) {
		keep_stack(waits, waiter, sample);
		waiter->wait.chance = record->event == EVENT_EACH_STACK ? 1 : waiter->wait.chance;
	} else if (record->event == EVENT_SAMPLED) {
		struct located_sample located = machine_locate(waits->feed->machine, &sample);
		run_until(waits, waiter, record->time_ns, located_sample_copy(&located));
	} else if (sample.registers) {
		note_place(waiter, sample.registers);
	}
}

/* Any sign of life ends a wait, so that it does not go on for ever when the switch back was lost. */
static int hear(void *context, const struct perf_record *record)
{
	struct waits *waits = context;
	bool is_switch = record->type == RECORD_SWITCH || record->type == RECORD_SWITCH_CPU_WIDE;
	bool is_ours = is_switch || (record->type == RECORD_SAMPLE && record->event != EVENT_SAMPLED);
	bool is_work = record->type == RECORD_SAMPLE && !is_ours;
	bool is_exec = record->type == RECORD_COMM && record->misc & MISC_COMM_EXEC;
	/* The idle task, 0, waits for nothing, nor does a thread that is so far gone that its id is -1. */
	if (record->tid <= 0 ||
	    !(is_ours || is_exec || is_work || record->type == RECORD_FORK || record->type == RECORD_EXIT))
		return is_ours;
	struct waiter *waiter = waiter_of(waits, record->pid, record->tid);
	if (waiter->has_ended && (record->type == RECORD_FORK || is_exec))
		start_life(waiter, record->pid);
	if (waiter->has_ended)
		return is_ours;
	come_back(waits, waiter, record->time_ns);
	waiter->has_ended = record->type == RECORD_EXIT;
	if (waiter->has_ended || is_exec)
		return close_ledger(waits, waiter, record->time_ns);
	is_ours |= is_work && waits->weighs_work;
	if (is_switch && record->misc & MISC_SWITCH_OUT)
		leave(waits, waiter, record->time_ns, record->misc & MISC_SWITCH_PREEMPTED);
	else if (is_switch)
		waiter->running_ns = record->time_ns;
	else if (is_ours)
		hear_sample(waits, waiter, record);
	return is_ours;
}

struct waits *waits_new(struct perf_feed *feed, const char *event)
{
	struct waits *waits = mem_alloc(1, sizeof(*waits));
	*waits = (struct waits){ feed, .event = event,
		                 .weighs_work = feed->events.choice.user && feed->events.choice.kernel };
	decoder_listen(feed->events.decoder, hear, waits);
	return waits;
}

void waits_free(struct waits *waits)
{
	if (!waits)
		return;
	for (size_t i = 0; i < waits->all.count; i++)
		waiter_free(waits->all.items[i]);
	mem_free(waits->all.items);
	mem_free(waits->unseen.items);
	mem_free(waits->unsettled.items);
	intmap_release(&waits->by_tid);
	sample_room_release(&waits->room);
	buffer_release(&waits->stack);
	buffer_release(&waits->snapshot);
	mem_free(waits);
}

/* A thread's switch back is recorded before it runs, so if none has come afterwards, the copy is of one stack. */
static int peek(struct waits *waits, struct waiter *waiter)
{
	struct stretch wait = waiter->wait;
	struct task_position position;
	if (!wait.pc && !task_read_position(waiter->tid, &position))
		return 0;
	struct unwind_registers registers =
		wait.pc ? waiter->registers : host_registers_at(position.stack_pointer, position.pc);
	uint64_t bottom = registers.value[HOST_STACK_POINTER];
	char *room = buffer_reserve(&waits->stack, PEEKED_STACK_BYTES);
	struct slice stack = { room, process_read_memory(waiter->tid, bottom, room, PEEKED_STACK_BYTES) };
	if (!stack.len)
		return 0;
	waits->snapshot.len = 0;
	ring_reader_snap(waits->feed->reader,
	                 &(struct runtime_moment){ waiter->pid, waiter->tid, HOST_ARCH, &registers, { bottom, stack } },
	                 &waits->snapshot);
	if (perf_feed_pump(waits->feed) < 0)
		return -1;
	if (!waiter->is_away || waiter->wait.start_ns != wait.start_ns)
		return 0;
	keep_stack(waits, waiter,
	           (struct raw_sample){ head_of(waits, waiter), .arch = HOST_ARCH, .registers = &registers,
	                                .stack = stack, .snapshot = buffer_slice(&waits->snapshot) });
	waits->needs_registers |= !wait.pc && waiter->wait.stack->end == STACK_TRUNCATED;
	return 0;
}

/* The list keeps its order, so that each has its turn. */
static int peek_at_most(struct waits *waits, size_t limit)
{
	size_t kept = 0, listed = waits->unseen.count;
	for (size_t i = 0; i < waits->unseen.count; i++) { /* it grows meanwhile */
		struct waiter *waiter = waits->unseen.items[i];
		bool lacks_stack = waiter->is_away && !waiter->wait.stack;
		bool is_due = i < listed && limit;
		waiter->is_unseen = lacks_stack && !is_due;
		if (waiter->is_unseen)
			waits->unseen.items[kept++] = waiter;
		limit -= lacks_stack && is_due;
		if (lacks_stack && is_due && peek(waits, waiter) < 0)
			return -1;
	}
	waits->unseen.count = kept;
	return 0;
}

static void turn(struct waits *waits, size_t event, bool is_on)
{
	is_on |= event == EVENT_PLACES && waits->needs_registers;
	if (waits->is_off[event] == is_on)
		event_set_switch(&waits->feed->events, event, is_on);
	waits->is_off[event] = !is_on;
}

int waits_peek(struct waits *waits)
{
	for (size_t i = 0; i < ARRAY_LEN(savings); i++)
		if (waits->switches > savings[i].switches)
			turn(waits, savings[i].event, false);
	return peek_at_most(waits, PEEKS_AT_ONCE);
}

/* /proc gives only two registers, and only of a thread that sleeps. */
static void start_wait(struct waits *waits, pid_t pid, pid_t tid, uint64_t time_ns)
{
	struct task_position position;
	if (find(waits, tid) || !task_read_position(tid, &position))
		return;
	struct waiter *waiter = waiter_of(waits, pid, tid);
	struct unwind_registers registers = host_registers_at(position.stack_pointer, position.pc);
	note_place(waiter, &registers);
	leave(waits, waiter, time_ns, false);
}

int waits_attach(struct waits *waits, const struct id_list *pids)
{
	struct id_list family = { 0 }, tids = { 0 };
	int status = perf_feed_pump(waits->feed);
	system_family(pids, &family);
	for (size_t member = 0; member < family.count; member++) {
		system_threads(family.items[member], &tids);
		for (size_t i = 0; i < tids.count; i++)
			start_wait(waits, family.items[member], tids.items[i], waits->feed->drained_ns);
	}
	mem_free(family.items);
	mem_free(tids.items);
	waits->switches = 0;
	return status < 0 ? -1 : peek_at_most(waits, SIZE_MAX);
}

/* A thread still switches after its exit was recorded. Forgotten too soon, it would be taken for a new one, whose last
 * wait never ends. */
static void forget_the_gone(struct waits *waits)
{
	size_t count = waits->all.count, kept = 0;
	for (size_t i = 0; i < count; i++) {
		struct waiter *waiter = waits->all.items[i];
		if (waiter->has_ended && (waiter->missed || (kill(waiter->tid, 0) < 0 && errno == ESRCH)))
			waiter->missed++;
		if (waiter->missed > SETTLEMENTS_KEPT && !waiter->is_unseen)
			waiter_free(waiter);
		else
			waits->all.items[kept++] = waiter;
	}
	if (kept == count)
		return;
	intmap_release(&waits->by_tid);
	for (waits->all.count = 0; waits->all.count < kept;)
		keep(waits, waits->all.items[waits->all.count]);
}

int waits_settle(struct waits *waits)
{
	for (size_t i = 0; i < waits->unsettled.count; i++) {
		waits->unsettled.items[i]->is_unsettled = false;
		if (settle(waits, waits->unsettled.items[i]) < 0)
			return -1;
	}
	for (size_t i = 0; i < ARRAY_LEN(savings); i++)
		if (waits->switches < savings[i].switches / 2)
			turn(waits, savings[i].event, true);
	waits->unsettled.count = waits->switches = 0;
	forget_the_gone(waits);
	return 0;
}

int waits_close(struct waits *waits, uint64_t end_ns)
{
	for (size_t i = 0; i < waits->all.count; i++) {
		come_back(waits, waits->all.items[i], end_ns);
		if (!waits->all.items[i]->has_ended && close_ledger(waits, waits->all.items[i], end_ns) < 0)
			return -1;
	}
	return 0;
}
