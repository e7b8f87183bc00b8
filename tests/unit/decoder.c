/* Records in, and the samples that a machine makes of them out. */
#include "perf/decoder.h"

#include <inttypes.h>

#include "perf-records.h"
#include "unit.h"

#define FIELDS (SAMPLE_IDENTIFIER | SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_PERIOD)

enum { CLOCK_ID = 11, SWITCH_ID = 12, SNAPSHOT_ID = 13, CHAIN_ID = 14, BPF_ID = 15 };

#define TRAILER(tid, time) pair(tid, tid), time, CLOCK_ID
#define SAMPLE(id, tid, time) RECORD(RECORD_SAMPLE, MISC_MODE_USER, id, 0x1800, pair(tid, tid), time, 1)
#define COMM(misc, tid, time, name) RECORD(RECORD_COMM, misc, pair(tid, tid), text(name), TRAILER(tid, time))
#define SWITCH(misc, tid, time) RECORD(RECORD_SWITCH, misc, TRAILER(tid, time))
#define TASK(type, misc, tid, parent, time)                                                                            \
	RECORD(type, misc, pair(tid, parent), pair(tid, parent), time, TRAILER(tid, time))
#define MAP(misc, tid, time, path)                                                                                     \
	RECORD(RECORD_MMAP, MISC_MODE_USER | (misc), pair(tid, tid), 0x1000, 0x1000, 0, text(path), TRAILER(tid, time))

/* Notes each sample as COMM:MODULE@TIME*PERIOD, with the module of its outermost frame. */
struct rig {
	struct stack_consumer consumer;
	struct diag diag;
	struct machine *machine;
	struct decoder *decoder;
	struct buffer seen;
	bool fails;
};

static int note_sample(struct stack_consumer *consumer, const struct sample_head *sample, struct place_list stack,
                       struct arena *notes)
{
	(void)notes;
	struct rig *rig = (struct rig *)consumer;
	struct slice module = stack.items[stack.count - 1]->codes[0].module;
	buffer_printf(&rig->seen, "%.*s:%.*s@%" PRIu64 "*%" PRIu64 " ", (int)sample->comm.len, sample->comm.ptr,
	              (int)module.len, module.ptr, sample->time_ns, sample->period);
	return rig->fails ? -1 : 0;
}

static void add_event(struct rig *rig, uint64_t id, uint64_t fields)
{
	struct event_layout layout = { .name = "cpu-clock",
		                       .sample_type = fields,
		                       .sample_id_all = true,
		                       .marks_waits = id == SWITCH_ID,
		                       .is_of_bpf = id == BPF_ID };
	decoder_add_id(rig->decoder, decoder_add_event(rig->decoder, &layout), id);
}

static void push(struct rig *rig, struct slice record)
{
	CU_ASSERT(decoder_push(rig->decoder, record));
}

/* Thread 5, "app", has /no/app mapped. */
static void rig_init(struct rig *rig)
{
	*rig = (struct rig){ .consumer.take = note_sample, .diag.quiet = true };
	rig->machine = machine_new(&(struct machine_opts){ 0 }, &rig->consumer, &rig->diag);
	rig->decoder = decoder_new(ARCH_X86_64, rig->machine);
	add_event(rig, CLOCK_ID, FIELDS);
	add_event(rig, SWITCH_ID, FIELDS);
	add_event(rig, SNAPSHOT_ID, FIELDS | SAMPLE_STACK_USER);
	add_event(rig, CHAIN_ID, FIELDS | SAMPLE_CALLCHAIN);
	add_event(rig, BPF_ID, FIELDS | SAMPLE_RAW);
	push(rig, COMM(0, 5, 0, "app"));
	push(rig, MAP(0, 5, 0, "/no/app"));
}

static void rig_release(struct rig *rig)
{
	machine_free(rig->machine);
	decoder_free(rig->decoder);
	buffer_release(&rig->seen);
}

static void expect(struct rig *rig, const char *samples)
{
	UNIT_CHECK(slice_is(buffer_slice(&rig->seen), samples), "expected '%s', found '%s'", samples,
	           buffer_string(&rig->seen));
	rig->seen.len = 0;
}

static void expect_at_end(struct rig *rig, const char *samples)
{
	CU_ASSERT(decoder_apply_until(rig->decoder, UINT64_MAX) == 0);
	expect(rig, samples);
}

UNIT_TEST(decoder, a_mapping_from_the_next_round_comes_in_time)
{
	CLEANUP(rig_release) struct rig rig;
	rig_init(&rig);
	push(&rig, SAMPLE(CLOCK_ID, 5, 30));
	push(&rig, SAMPLE(CLOCK_ID, 5, 10));
	CU_ASSERT(decoder_end_round(rig.decoder) == 0);
	expect(&rig, "");
	push(&rig, MAP(0, 5, 20, "/no/lib"));
	push(&rig, MAP(MISC_MMAP_DATA, 5, 35, "/no/db"));
	push(&rig, SAMPLE(CLOCK_ID, 5, 40));
	CU_ASSERT(decoder_end_round(rig.decoder) == 0);
	expect(&rig, "app:/no/app@10*1 app:/no/lib@30*1 ");
	expect_at_end(&rig, "app:/no/lib@40*1 ");
}

UNIT_TEST(decoder, forks_inherit_mappings_and_execs_drop_them)
{
	CLEANUP(rig_release) struct rig rig;
	rig_init(&rig);
	push(&rig, TASK(RECORD_FORK, 0, 6, 5, 10));
	push(&rig, SAMPLE(CLOCK_ID, 6, 20));
	push(&rig, COMM(MISC_COMM_EXEC, 6, 30, "new"));
	push(&rig, SAMPLE(CLOCK_ID, 6, 40));
	push(&rig, TASK(RECORD_FORK, MISC_FORK_EXEC, 7, 5, 50));
	push(&rig, SAMPLE(CLOCK_ID, 7, 60));
	expect_at_end(&rig, "app:/no/app@20*1 new:[unknown]@40*1 app:[unknown]@60*1 ");
}

UNIT_TEST(decoder, simpleperfs_samples_last_until_the_next_and_are_cut_where_the_thread_resumes)
{
	CLEANUP(rig_release) struct rig rig;
	rig_init(&rig);
	for (size_t event = 0; event < decoder_event_count(rig.decoder); event++)
		decoder_event(rig.decoder, event)->lasts_until_next = true;
	push(&rig, SAMPLE(CLOCK_ID, 5, 10));
	push(&rig, SAMPLE(SWITCH_ID, 5, 13));
	push(&rig, SWITCH(MISC_SWITCH_OUT | MISC_SWITCH_PREEMPTED, 5, 14));
	push(&rig, SWITCH(0, 5, 50));
	push(&rig, SAMPLE(CLOCK_ID, 5, 52));
	CU_ASSERT(decoder_apply_until(rig.decoder, UINT64_MAX) == 0);
	const char *seen = buffer_string(&rig.seen);
	UNIT_CHECK(strcmp(seen, "app:/no/app@10*3 app:/no/app@13*37 app:/no/app@50*2 ") == 0, "%s", seen);
}

#define PROMISE(tid, time, cookie)                                                                                     \
	RECORD(RECORD_SAMPLE, MISC_MODE_USER, CHAIN_ID, 0, pair(tid, tid), time, 1, 2, CHAIN_USER_DEFERRED, cookie)
#define CHAIN(tid, time, cookie)                                                                                       \
	RECORD(RECORD_DEFERRED_CHAIN, MISC_MODE_USER, cookie, 2, 0x9000, 0x1800, TRAILER(tid, time))

UNIT_TEST(decoder, a_deferred_chain_goes_to_the_samples_of_its_thread_and_cookie)
{
	CLEANUP(rig_release) struct rig rig;
	rig_init(&rig);
	push(&rig, TASK(RECORD_FORK, 0, 6, 5, 1));
	push(&rig, PROMISE(5, 10, 70));
	push(&rig, PROMISE(5, 11, 71));
	push(&rig, PROMISE(6, 12, 71));
	push(&rig, PROMISE(5, 13, 71));
	push(&rig, CHAIN(5, 14, 71));
	push(&rig, CHAIN(5, 15, 71));
	expect_at_end(&rig, "app:[unknown]@10*1 app:/no/app@11*1 app:/no/app@13*1 app:[unknown]@12*1 ");
	CU_ASSERT(decoder_counts(rig.decoder)->lost_chains == 2);
}

/* The field's size takes half a word, so all that follows is out of step. */
UNIT_TEST(decoder, a_wait_from_bpf_has_its_thread_period_and_chain_in_the_raw_field)
{
	CLEANUP(rig_release) struct rig rig;
	rig_init(&rig);
	push(&rig, RECORD(RECORD_SAMPLE, MISC_MODE_KERNEL, BPF_ID, 0, pair(0, 0), 10, 1, pair(52, 5), pair(5, 600),
	                  pair(0, 2), pair(0, (uint32_t)CHAIN_USER), pair(UINT32_MAX, 0x1800), 0, 0));
	expect_at_end(&rig, "app:/no/app@10*600 ");
	CU_ASSERT(strcmp(decoder_event(rig.decoder, 4)->name, "offcpu-time") == 0);
}

UNIT_TEST(decoder, bad_records_are_counted_and_unknown_kinds_passed_over)
{
	CLEANUP(rig_release) struct rig rig;
	rig_init(&rig);
	CU_ASSERT(!decoder_push(rig.decoder, SAMPLE(99, 5, 10)));
	CU_ASSERT(!decoder_push(rig.decoder, RECORD(RECORD_SAMPLE, 0, CLOCK_ID)));
	CU_ASSERT(!decoder_push(rig.decoder, slice_from("abc")));
	push(&rig, RECORD(60, 0, 0));
	push(&rig, RECORD(RECORD_THROTTLE, 0, 10, CLOCK_ID, CLOCK_ID, TRAILER(5, 10)));
	push(&rig, RECORD(RECORD_LOST, 0, CLOCK_ID, 3, TRAILER(5, 20)));
	expect_at_end(&rig, "");
	CU_ASSERT(decoder_counts(rig.decoder)->lost == 3);
	CU_ASSERT(decoder_counts(rig.decoder)->malformed == 3 && decoder_counts(rig.decoder)->throttles == 1);
}

UNIT_TEST(decoder, the_queue_is_bounded_without_rounds_and_a_failure_is_kept)
{
	enum { STACK_SIZE = 64000, HEAD_WORDS = 7 };
	static uint64_t words[HEAD_WORDS + STACK_SIZE / 8 + 1];
	memcpy(words, (uint64_t[HEAD_WORDS]){ 0, SNAPSHOT_ID, 0x1800, pair(5, 5), 10, 1, STACK_SIZE },
	       HEAD_WORDS * sizeof(*words));
	words[ARRAY_LEN(words) - 1] = STACK_SIZE;

	CLEANUP(rig_release) struct rig rig;
	rig_init(&rig);
	rig.fails = true;
	for (size_t size = 0; size <= DECODER_QUEUE_SIZE_MAX; size += STACK_SIZE)
		push(&rig, record_from_words(RECORD_SAMPLE, MISC_MODE_USER, words, sizeof(words)));
	expect(&rig, "app:/no/app@10*1 ");
	CU_ASSERT(decoder_apply_until(rig.decoder, UINT64_MAX) == -1);
	expect(&rig, "");
}
