/* How the time of a thread's waits is shared among the stacks that some of them had. */
#include "record/perf/ledger.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/hash.h"
#include "unit.h"

/* A stack is one address, and the sum is kept for each: [0] is for truncated ones. */
#define CALLERS 4

struct rig {
	struct stack_consumer consumer;
	struct diag diag;
	struct machine *machine;
	struct ledger ledger;
	double chance;
	uint64_t own_ns[CALLERS], runnable_ns[CALLERS];
};

static const struct sample_head head = { .event = { "clock", 5 }, .pid = 5, .tid = 5 };

static int add_up(struct stack_consumer *consumer, const struct sample_head *sample, struct place_list stack,
                  struct arena *notes)
{
	(void)notes;
	struct rig *rig = (struct rig *)consumer;
	bool is_runnable = slice_is(stack.items[0]->codes->function, PROFILE_RUNNABLE);
	(is_runnable ? rig->runnable_ns : rig->own_ns)[stack.items[stack.count - 1]->codes->address] += sample->period;
	return 0;
}

static void rig_init(struct rig *rig)
{
	*rig = (struct rig){ .consumer.take = add_up, .diag.quiet = true, .chance = 1 };
	rig->machine = machine_new(&(struct machine_opts){ 0 }, &rig->consumer, &rig->diag);
}

static void rig_release(struct rig *rig)
{
	ledger_release(&rig->ledger);
	machine_free(rig->machine);
}

/* Without a stack if `caller` is 0. Place 0 is a preemption. */
static void add(struct rig *rig, uint64_t place, uint64_t duration_ns, uint64_t caller)
{
	struct located_sample stack = machine_locate(
		rig->machine, &(struct raw_sample){ head, .user = { &caller, 1 }, .state = SAMPLE_WAITING });
	ledger_add(&rig->ledger, (struct stretch){ place ? SAMPLE_WAITING : SAMPLE_RUNNABLE, 1, duration_ns, place,
	                                           place, caller ? located_sample_copy(&stack) : NULL, rig->chance });
}

static void finish(struct rig *rig, uint64_t delay_ns)
{
	CU_ASSERT(ledger_settle(&rig->ledger, delay_ns, head, rig->machine) == 0);
	CU_ASSERT(ledger_close(&rig->ledger, head, rig->machine) == 0);
}

UNIT_TEST(ledger, the_stacks_of_a_kind_share_its_time)
{
	CLEANUP(rig_release) struct rig rig;
	rig_init(&rig);
	for (int i = 0; i < 400; i++)
		add(&rig, 7, 1000, i < 3 ? 1 : i == 3 ? 2 : 0);
	CU_ASSERT(ledger_settle(&rig.ledger, 0, head, rig.machine) == 0);
	CU_ASSERT(rig.own_ns[1] == 300000 && rig.own_ns[2] == 100000);
	add(&rig, 7, 1000, 0);
	finish(&rig, 0);
	CU_ASSERT(rig.own_ns[0] == 0 && rig.own_ns[2] == 101000);
}

UNIT_TEST(ledger, a_stack_that_was_unlikely_stands_for_more)
{
	CLEANUP(rig_release) struct rig rig;
	rig_init(&rig);
	add(&rig, 7, 1000, 1);
	rig.chance = 0.25;
	for (uint64_t i = 0; i < 4; i++)
		add(&rig, 7, 1000, i ? 0 : 2);
	finish(&rig, 0);
	CU_ASSERT(rig.own_ns[1] == 1000 && rig.own_ns[2] == 4000);
}

UNIT_TEST(ledger, a_wait_of_another_length_or_place_borrows_no_stack)
{
	CLEANUP(rig_release) struct rig rig;
	rig_init(&rig);
	add(&rig, 7, 1000, 1);
	add(&rig, 7, NS_PER_MS, 0);
	add(&rig, 8, 1000, 0);
	add(&rig, 0, 1000, 0);
	finish(&rig, 0);
	CU_ASSERT(rig.own_ns[1] == 1000 && rig.own_ns[0] == NS_PER_MS + 1000 && rig.runnable_ns[0] == 1000);
}

UNIT_TEST(ledger, delay_that_preemption_does_not_explain_follows_waking)
{
	CLEANUP(rig_release) struct rig rig;
	rig_init(&rig);
	add(&rig, 0, 5000, 1);
	add(&rig, 7, 10000, 2);
	add(&rig, 8, 10000, 3);
	finish(&rig, 11000);
	CU_ASSERT(rig.runnable_ns[1] == 5000 && rig.own_ns[1] == 0);
	CU_ASSERT(rig.runnable_ns[2] == 3000 && rig.own_ns[2] == 7000 && rig.runnable_ns[3] == 3000);
}

UNIT_TEST(ledger, running_waits_for_its_next_sample)
{
	CLEANUP(rig_release) struct rig rig;
	rig_init(&rig);
	for (uint64_t caller = 1; caller <= 2; caller++) {
		ledger_add(&rig.ledger, (struct stretch){ SAMPLE_RUNNING, .duration_ns = 300 * caller });
		CU_ASSERT(ledger_settle(&rig.ledger, 0, head, rig.machine) == 0);
		struct located_sample stack =
			machine_locate(rig.machine, &(struct raw_sample){ head, .user = { &caller, 1 } });
		stack.head.period = 1000;
		ledger_add(&rig.ledger,
		           (struct stretch){ SAMPLE_RUNNING, .duration_ns = 10, .stack = located_sample_copy(&stack) });
		CU_ASSERT(ledger_settle(&rig.ledger, 0, head, rig.machine) == 0);
	}
	ledger_add(&rig.ledger, (struct stretch){ SAMPLE_RUNNING, .duration_ns = 5 });
	finish(&rig, 0);
	CU_ASSERT(rig.own_ns[1] == 310 && rig.own_ns[2] == 615 && rig.own_ns[0] == 0);
}

UNIT_TEST(ledger, no_time_is_made_or_lost)
{
	CLEANUP(rig_release) struct rig rig;
	rig_init(&rig);
	uint64_t total_ns = 0, written_ns = 0, delay_ns = 0;
	for (uint64_t i = 0; i < 20000; i++) {
		uint64_t dice = hash_u64(i), duration_ns = dice >> (34 + dice % 29);
		add(&rig, dice >> 8 & 7, duration_ns, dice >> 12 & 63 ? 0 : 1 + i % 3);
		total_ns += duration_ns;
		delay_ns += duration_ns / 3;
		CU_ASSERT(i % 500 || ledger_settle(&rig.ledger, delay_ns, head, rig.machine) == 0);
	}
	finish(&rig, delay_ns);
	for (size_t caller = 0; caller < CALLERS; caller++)
		written_ns += rig.own_ns[caller] + rig.runnable_ns[caller];
	UNIT_CHECK(written_ns == total_ns, "%" PRIu64 " of %" PRIu64, written_ns, total_ns);
}
