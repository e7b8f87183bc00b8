#include "record/perf/ledger.h"

#include "base/clock.h"
#include "base/hash.h"

/* Lengths fall into classes that grow fourfold from this, 16 µs. */
#define SHORTEST_CLASS_BITS 14
/* Every thread takes a moment to get going, which is not worth a frame beside each wait. */
#define NOTABLE_DELAY_PARTS 100

/* More time than this does not wait for a stack, since it would be shown far from when it was spent. */
#define CARRIED_MAX_NS (10 * NS_PER_MS)

struct stretch_kind {
	uint64_t pc;
	enum sample_state state;
	/* What has yet to be written. */
	uint64_t count, total_ns, start_ns;
	uint64_t sampled_ns;                    /* of running: the total at its latest stack */
	VECTOR(struct located_sample *) stacks; /* each with its own time and weight */
	struct located_sample *last;            /* serves when there are none */
};

void ledger_release(struct ledger *ledger)
{
	for (size_t i = 0; i < ledger->kinds.count; i++) {
		struct stretch_kind *kind = &ledger->kinds.items[i];
		while (kind->stacks.count)
			located_sample_free(kind->stacks.items[--kind->stacks.count]);
		mem_free(kind->stacks.items);
		located_sample_free(kind->last);
	}
	mem_free(ledger->kinds.items);
	intmap_release(&ledger->by_kind);
}

/* A thread is preempted anywhere, so those places tell nothing. */
static struct stretch_kind *kind_of(struct ledger *ledger, const struct stretch *stretch)
{
	bool is_blocked = stretch->state == SAMPLE_WAITING;
	uint64_t class = (uint64_t)(64 - __builtin_clzll(stretch->duration_ns >> SHORTEST_CLASS_BITS << 1 | 1)) / 2;
	uint64_t key[] = { stretch->state, stretch->state == SAMPLE_RUNNING ? 0 : class, is_blocked ? stretch->pc : 0,
		           is_blocked ? stretch->stack_pointer : 0 };
	uint32_t *index = intmap_put(&ledger->by_kind, hash_bytes((struct slice){ (const char *)key, sizeof(key) }));
	if (!*index) {
		VECTOR_PUSH(ledger->kinds, (struct stretch_kind){ key[2], .state = stretch->state });
		*index = (uint32_t)ledger->kinds.count;
	}
	return &ledger->kinds.items[*index - 1];
}

void ledger_add(struct ledger *ledger, struct stretch stretch)
{
	if (!stretch.duration_ns) {
		located_sample_free(stretch.stack);
		return;
	}
	struct stretch_kind *kind = kind_of(ledger, &stretch);
	if (!kind->count++)
		kind->start_ns = stretch.start_ns;
	kind->total_ns += stretch.duration_ns;
	if (stretch.state == SAMPLE_RUNNABLE)
		ledger->delay_ns += stretch.duration_ns;
	if (stretch.state == SAMPLE_WAITING) {
		ledger->blocked_count++;
		ledger->blocked_ns += stretch.duration_ns;
	}
	if (stretch.stack && stretch.state != SAMPLE_RUNNING) {
		stretch.stack->head.time_ns = stretch.start_ns;
		stretch.stack->head.period = (uint64_t)((double)stretch.duration_ns / stretch.chance);
		/* Among samples, one whose runtime was read too late counts only if there is no other. */
		if (stretch.stack->lacks_frames && stretch.chance < 1)
			stretch.stack->head.period = 1;
	}
	if (stretch.stack && stretch.state == SAMPLE_RUNNING) {
		stretch.stack->head.period = kind->total_ns - kind->sampled_ns;
		kind->sampled_ns = kind->total_ns;
	}
	if (stretch.stack)
		VECTOR_PUSH(kind->stacks, stretch.stack);
}

static int write_stack(struct located_sample *stack, uint64_t own_ns, uint64_t runnable_ns, bool is_wait,
                       struct machine *machine)
{
	if (is_wait)
		return machine_add_wait(machine, stack, own_ns, runnable_ns);
	stack->head.period = own_ns;
	return own_ns ? machine_add(machine, stack) : 0;
}

/* Takes its part out of `*amount`. */
static uint64_t share_of(uint64_t *amount, uint64_t part, uint64_t whole)
{
	uint64_t share = part == whole ? *amount : (uint64_t)((unsigned __int128)*amount * part / whole);
	*amount -= share;
	return share;
}

static int write_kind(struct stretch_kind *kind, uint64_t runnable_ns, struct machine *machine)
{
	if (!kind->stacks.count) {
		kind->last->head.time_ns = kind->start_ns;
		kind->last->head.period = kind->total_ns;
		VECTOR_PUSH(kind->stacks, kind->last);
		kind->last = NULL;
	}
	uint64_t seen_ns = 0, rest_ns = kind->total_ns - runnable_ns;
	for (size_t i = 0; i < kind->stacks.count; i++)
		seen_ns += kind->stacks.items[i]->head.period;
	bool has_failed = false;
	for (size_t i = 0; i < kind->stacks.count; i++) {
		struct located_sample *stack = kind->stacks.items[i];
		uint64_t part_ns = stack->head.period, own_ns = share_of(&rest_ns, part_ns, seen_ns);
		has_failed = has_failed || write_stack(stack, own_ns, share_of(&runnable_ns, part_ns, seen_ns),
		                                       kind->state != SAMPLE_RUNNING, machine) < 0;
		seen_ns -= part_ns;
		located_sample_free(kind->last);
		kind->last = stack;
	}
	kind->stacks.count = kind->count = kind->total_ns = kind->sampled_ns = 0;
	return has_failed ? -1 : 0;
}

/* A thread is preempted where it runs. */
static bool borrow_from_running(struct ledger *ledger, struct stretch_kind *kind)
{
	const struct located_sample *running = NULL;
	for (size_t i = 0; i < ledger->kinds.count && kind->state == SAMPLE_RUNNABLE; i++) {
		const struct stretch_kind *other = &ledger->kinds.items[i];
		if (other->state == SAMPLE_RUNNING)
			running = other->stacks.count ? other->stacks.items[0] : other->last;
	}
	if (!running)
		return false;
	struct located_sample marked = *running;
	CLEANUP(mem_freep) struct location *locations = mem_alloc(++marked.location_count, sizeof(*locations));
	memcpy(locations + 1, running->locations, running->location_count * sizeof(*locations));
	marked.locations = locations;
	located_sample_free(kind->last);
	kind->last = located_sample_copy(&marked);
	return true;
}

static int write_truncated(struct stretch_kind *kind, struct sample_head head, struct machine *machine)
{
	head.time_ns = kind->start_ns;
	head.period = kind->total_ns;
	kind->count = kind->total_ns = 0;
	struct raw_sample sample = { head, .user = { &kind->pc, kind->pc != 0 }, .user_is_truncated = true,
		                     .state = kind->state };
	struct located_sample located = machine_locate(machine, &sample);
	located.end = STACK_UNSEEN;
	return machine_add(machine, &located);
}

int ledger_settle(struct ledger *ledger, uint64_t delay_ns, struct sample_head head, struct machine *machine)
{
	uint64_t woken_ns = delay_ns - MIN_OF(delay_ns, ledger->delay_ns), each_ns = 0;
	if (woken_ns * NOTABLE_DELAY_PARTS < ledger->blocked_ns)
		ledger->delay_ns += woken_ns;
	else if (ledger->blocked_count)
		each_ns = woken_ns / ledger->blocked_count;
	ledger->blocked_count = ledger->blocked_ns = 0;

	for (size_t i = 0; i < ledger->kinds.count; i++) {
		struct stretch_kind *kind = &ledger->kinds.items[i];
		bool is_wait = kind->state != SAMPLE_RUNNING;
		if (!kind->stacks.count &&
		    !(kind->count && is_wait && (borrow_from_running(ledger, kind) || kind->last))) {
			if (is_wait && kind->total_ns > CARRIED_MAX_NS && write_truncated(kind, head, machine) < 0)
				return -1;
			continue;
		}
		uint64_t late_ns = kind->state == SAMPLE_WAITING
		                           ? MIN_OF(MIN_OF(each_ns * kind->count, woken_ns), kind->total_ns)
		                           : 0;
		woken_ns -= late_ns;
		ledger->delay_ns += late_ns;
		if (write_kind(kind, kind->state == SAMPLE_RUNNABLE ? kind->total_ns : late_ns, machine) < 0)
			return -1;
	}
	return 0;
}

int ledger_close(struct ledger *ledger, struct sample_head head, struct machine *machine)
{
	for (size_t i = 0; i < ledger->kinds.count; i++) {
		struct stretch_kind *kind = &ledger->kinds.items[i];
		if (kind->count &&
		    (kind->last ? write_kind(kind, 0, machine) : write_truncated(kind, head, machine)) < 0)
			return -1;
	}
	return 0;
}
