#include "record/perf/ledger.h"

#include "base/hash.h"

/* Lengths fall into classes that grow fourfold from this, 16 µs. */
#define SHORTEST_CLASS_BITS 14
/* Every thread takes a moment to get going, which is not worth a frame beside each wait. */
#define NOTABLE_DELAY_PARTS 100

struct wait_kind {
	uint64_t pc;
	bool was_preempted;
	/* What has yet to be written. */
	uint64_t count, total_ns, start_ns;
	VECTOR(struct located_sample *) stacks; /* each with its own wait's time and length */
	struct located_sample *last;            /* serves when there are none */
};

void ledger_release(struct ledger *ledger)
{
	for (size_t i = 0; i < ledger->kinds.count; i++) {
		struct wait_kind *kind = &ledger->kinds.items[i];
		while (kind->stacks.count)
			located_sample_free(kind->stacks.items[--kind->stacks.count]);
		mem_free(kind->stacks.items);
		located_sample_free(kind->last);
	}
	mem_free(ledger->kinds.items);
	intmap_release(&ledger->by_kind);
}

/* A thread is preempted anywhere, so those places tell nothing. */
static struct wait_kind *kind_of(struct ledger *ledger, const struct wait *wait)
{
	uint64_t class = (uint64_t)(64 - __builtin_clzll(wait->duration_ns >> SHORTEST_CLASS_BITS << 1 | 1)) / 2;
	uint64_t key[] = { class, wait->was_preempted ? UINT64_MAX : wait->pc,
		           wait->was_preempted ? 0 : wait->stack_pointer };
	uint32_t *index = intmap_put(&ledger->by_kind, hash_bytes((struct slice){ (const char *)key, sizeof(key) }));
	if (!*index) {
		VECTOR_PUSH(ledger->kinds, (struct wait_kind){ .pc = wait->was_preempted ? 0 : wait->pc,
		                                               .was_preempted = wait->was_preempted });
		*index = (uint32_t)ledger->kinds.count;
	}
	return &ledger->kinds.items[*index - 1];
}

void ledger_add(struct ledger *ledger, struct wait wait)
{
	if (!wait.duration_ns) {
		located_sample_free(wait.stack);
		return;
	}
	struct wait_kind *kind = kind_of(ledger, &wait);
	if (!kind->count++)
		kind->start_ns = wait.start_ns;
	kind->total_ns += wait.duration_ns;
	if (wait.was_preempted) {
		ledger->delay_ns += wait.duration_ns;
	} else {
		ledger->blocked_count++;
		ledger->blocked_ns += wait.duration_ns;
	}
	if (!wait.stack)
		return;
	wait.stack->head.time_ns = wait.start_ns;
	wait.stack->head.period = wait.duration_ns;
	VECTOR_PUSH(kind->stacks, wait.stack);
}

static int write_part(struct located_sample *stack, enum location_kind mark, uint64_t weight_ns,
                      struct machine *machine)
{
	stack->locations[0].kind = mark;
	stack->head.period = weight_ns;
	int status = weight_ns ? machine_add(machine, stack) : 0;
	stack->head.time_ns += weight_ns;
	return status;
}

/* Takes its part out of `*amount`. */
static uint64_t share_of(uint64_t *amount, uint64_t part, uint64_t whole)
{
	uint64_t share = part == whole ? *amount : (uint64_t)((unsigned __int128)*amount * part / whole);
	*amount -= share;
	return share;
}

static int write_kind(struct wait_kind *kind, uint64_t runnable_ns, struct machine *machine)
{
	if (!kind->stacks.count) {
		kind->last->head.time_ns = kind->start_ns;
		kind->last->head.period = kind->total_ns;
		VECTOR_PUSH(kind->stacks, kind->last);
		kind->last = NULL;
	}
	uint64_t seen_ns = 0, blocked_ns = kind->total_ns - runnable_ns;
	for (size_t i = 0; i < kind->stacks.count; i++)
		seen_ns += kind->stacks.items[i]->head.period;
	bool has_failed = false;
	for (size_t i = 0; i < kind->stacks.count; i++) {
		struct located_sample *stack = kind->stacks.items[i];
		uint64_t own_ns = stack->head.period;
		has_failed = has_failed ||
		             write_part(stack, MARK_WAITING, share_of(&blocked_ns, own_ns, seen_ns), machine) < 0 ||
		             write_part(stack, MARK_RUNNABLE, share_of(&runnable_ns, own_ns, seen_ns), machine) < 0;
		seen_ns -= own_ns;
		located_sample_free(kind->last);
		kind->last = stack;
	}
	kind->stacks.count = kind->count = kind->total_ns = 0;
	return has_failed ? -1 : 0;
}

int ledger_settle(struct ledger *ledger, uint64_t delay_ns, struct machine *machine)
{
	uint64_t woken_ns = delay_ns - MIN_OF(delay_ns, ledger->delay_ns), each_ns = 0;
	if (woken_ns * NOTABLE_DELAY_PARTS < ledger->blocked_ns)
		ledger->delay_ns += woken_ns;
	else if (ledger->blocked_count)
		each_ns = woken_ns / ledger->blocked_count;
	ledger->blocked_count = ledger->blocked_ns = 0;

	for (size_t i = 0; i < ledger->kinds.count; i++) {
		struct wait_kind *kind = &ledger->kinds.items[i];
		if (!kind->count || (!kind->stacks.count && !kind->last))
			continue;
		uint64_t late_ns =
			kind->was_preempted ? 0 : MIN_OF(MIN_OF(each_ns * kind->count, woken_ns), kind->total_ns);
		woken_ns -= late_ns;
		ledger->delay_ns += late_ns;
		if (write_kind(kind, kind->was_preempted ? kind->total_ns : late_ns, machine) < 0)
			return -1;
	}
	return 0;
}

int ledger_close(struct ledger *ledger, struct sample_head head, struct machine *machine)
{
	for (size_t i = 0; i < ledger->kinds.count; i++) {
		struct wait_kind *kind = &ledger->kinds.items[i];
		if (!kind->count)
			continue;
		head.time_ns = kind->start_ns;
		head.period = kind->total_ns;
		struct raw_sample sample = { head, .user = { &kind->pc, kind->pc != 0 }, .user_is_truncated = true,
			                     .is_waiting = true, .is_runnable = kind->was_preempted };
		struct located_sample located = machine_locate(machine, &sample);
		located.end = STACK_UNSEEN;
		if (machine_add(machine, &located) < 0)
			return -1;
	}
	return 0;
}
