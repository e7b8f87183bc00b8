/* Taking single records apart, and queueing them. */
#include "perf-records.h"
#include "perf/queue.h"
#include "perf/sample.h"
#include "unit.h"

#define SNAPSHOT (SAMPLE_IP | SAMPLE_REGS_USER | SAMPLE_STACK_USER)

static bool parse(const struct event_layout *layout, struct slice bytes, struct perf_record *record)
{
	struct record_header header;
	memcpy(&header, bytes.ptr, sizeof(header));
	return record_parse(layout, header, slice_skip(bytes, sizeof(header)), record);
}

static struct raw_sample sample_of(struct event_layout layout, enum arch arch, struct slice bytes,
                                   struct sample_room *room)
{
	struct perf_record record;
	layout.name = "cycles";
	CU_ASSERT(parse(&layout, bytes, &record));
	return sample_from_record(&record, &layout, arch, room);
}

static bool list_is(struct address_list list, size_t count, const uint64_t *addresses)
{
	return list.count == count && memcmp(list.items, addresses, count * sizeof(*addresses)) == 0;
}

UNIT_TEST(perf_record, every_field_is_stepped_over_and_no_prefix_passes)
{
	const struct event_layout layout = {
		.sample_type = 0x3fff | SAMPLE_IDENTIFIER,
		.read_format = READ_GROUP | READ_TIME_ENABLED | READ_ID | READ_LOST,
		.branch_sample_type = BRANCH_HW_INDEX,
		.user_register_mask = 0x180,
	};
	struct slice bytes =
		RECORD(RECORD_SAMPLE, MISC_MODE_USER, 77, 0x1000, pair(5, 6), 900, 0, 77, 0, 1, 250,
	               /* counters */ 2, 0, 0, 0, 0, 0, 0, 0, /* chain */ 1, CHAIN_USER, /* raw */ pair(4, 0),
	               /* branches */ 1, 0, 0, 0, 0, /* registers */ REGISTER_ABI_64, 0x7000, 0x1000,
	               /* stack */ 16, text("filled"), text("unused"), 6);
	struct perf_record record;
	CU_ASSERT(parse(&layout, bytes, &record));
	CU_ASSERT(record.pid == 5 && record.tid == 6 && record.time_ns == 900 && record.sample.period == 250);
	CU_ASSERT(slice_is(record.parts[PART_STACK], "filled"));
	CU_ASSERT(record_parts_size(&record) == 8 + 16 + 6);
	CU_ASSERT(record_event_id(&layout, RECORD_SAMPLE, slice_skip(bytes, 8)) == 77);
	for (size_t len = 8; len < bytes.len; len++)
		UNIT_CHECK(!parse(&layout, slice_take(bytes, len), &record), "%zu bytes passed", len);
}

UNIT_TEST(perf_record, counts_that_lie_are_refused)
{
	struct perf_record record;
	const struct event_layout chain = { .sample_type = SAMPLE_CALLCHAIN },
				  stack = { .sample_type = SAMPLE_STACK_USER };
	CU_ASSERT(!parse(&chain, RECORD(RECORD_SAMPLE, 0, (UINT64_C(1) << 61) + 1, 0), &record));
	CU_ASSERT(!parse(&stack, RECORD(RECORD_SAMPLE, 0, 8, 0, 9), &record));
	CU_ASSERT(parse(&stack, RECORD(RECORD_SAMPLE, 0, 0), &record));
}

UNIT_TEST(perf_record, chains_are_split_and_return_addresses_moved_back)
{
	CLEANUP(sample_room_release) struct sample_room room = { 0 };
	struct event_layout layout = { .sample_type = SAMPLE_IP | SAMPLE_CALLCHAIN, .fixed_period = 9 };
	struct slice bytes =
		RECORD(RECORD_SAMPLE, MISC_MODE_KERNEL, 10, 7, CHAIN_KERNEL, 10, 20, CHAIN_USER, 30, 40, 0);
	struct raw_sample sample = sample_of(layout, ARCH_X86_64, bytes, &room);
	CU_ASSERT(list_is(sample.kernel, 2, (uint64_t[]){ 10, 19 }) &&
	          list_is(sample.user, 3, (uint64_t[]){ 30, 39, 0 }));
	CU_ASSERT(sample.head.period == 9 && !sample.user_is_truncated && !sample.head.has_time);

	layout.chain_depth_max = 5;
	CU_ASSERT(sample_of(layout, ARCH_X86_64, bytes, &room).user_is_truncated);

	sample = sample_of(layout, ARCH_X86_64, RECORD(RECORD_SAMPLE, MISC_MODE_KERNEL, 10, 0), &room);
	CU_ASSERT(list_is(sample.kernel, 1, (uint64_t[]){ 10 }) && !sample.user.count);
}

UNIT_TEST(perf_record, registers_get_their_dwarf_numbers)
{
	CLEANUP(sample_room_release) struct sample_room room = { 0 };
	struct event_layout layout = { .sample_type = SNAPSHOT, .user_register_mask = 0xff0fff };
	struct slice bytes = RECORD(RECORD_SAMPLE, MISC_MODE_USER, 0, REGISTER_ABI_64, 0, 3, 2, 1, 4, 5, 6, 7, 0x1000,
	                            99, 99, 99, 8, 9, 10, 11, 12, 13, 14, 15, 0);
	CU_ASSERT(sample_of(layout, ARCH_X86_64, bytes, &room).registers == &room.registers);
	CU_ASSERT(room.registers.pc == 0x1000 && room.registers.known == 0xffff);
	for (unsigned number = 0; number < 16; number++)
		UNIT_CHECK(room.registers.value[number] == number, "register %u", number);

	layout.user_register_mask = UINT64_C(0xf) << 29;
	bytes = RECORD(RECORD_SAMPLE, MISC_MODE_USER, 0, REGISTER_ABI_64, 29, 30, 31, 0x2000, 0);
	CU_ASSERT(sample_of(layout, ARCH_AARCH64, bytes, &room).registers == &room.registers);
	CU_ASSERT(room.registers.pc == 0x2000 && room.registers.known == UINT32_C(7) << 29);
	CU_ASSERT(room.registers.value[29] == 29 && room.registers.value[30] == 30 && room.registers.value[31] == 31);
}

UNIT_TEST(perf_record, what_cannot_be_unwound_keeps_its_innermost_frame)
{
	CLEANUP(sample_room_release) struct sample_room room = { 0 };
	struct event_layout layout = { .sample_type = SNAPSHOT, .user_register_mask = 0x180 };
	const struct {
		enum arch arch;
		uint64_t abi;
	} cases[] = { { ARCH_X86_64, REGISTER_ABI_32 }, { ARCH_OTHER, REGISTER_ABI_64 } };
	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		struct slice bytes = RECORD(RECORD_SAMPLE, MISC_MODE_USER, 0x1000, cases[i].abi, 0x7000, 0x1000, 0);
		struct raw_sample sample = sample_of(layout, cases[i].arch, bytes, &room);
		UNIT_CHECK(!sample.registers && sample.user_is_truncated &&
		                   list_is(sample.user, 1, (uint64_t[]){ 0x1000 }),
		           "case %zu", i);
	}
}

UNIT_TEST(perf_record, the_queue_sorts_stably_and_reuses_its_memory)
{
	enum { ROUNDS = 50, PER_ROUND = 200, KEYS_PER_ROUND = 20 };
	static char stack[8000];
	CLEANUP(record_queue_release) struct record_queue queue = { 0 };
	uint64_t state = 1, latest_key = 0, popped = 0;
	pid_t arrival = 0, latest_arrival = -1;
	for (uint64_t round = 0; round <= ROUNDS; round++) {
		for (int i = 0; round < ROUNDS && i < PER_ROUND; i++) {
			struct perf_record record = { .pid = arrival++ };
			record.time_ns = 1 + round * KEYS_PER_ROUND + unit_random(&state) % KEYS_PER_ROUND;
			record.parts[PART_STACK] = (struct slice){ stack, 1 + unit_random(&state) % sizeof(stack) };
			memset(stack, (char)record.pid, sizeof(stack));
			record_queue_push(&queue, record.time_ns, &record);
		}
		CU_ASSERT(queue.size < 3 * sizeof(stack) * PER_ROUND);
		for (const struct perf_record *next; (next = record_queue_pop(&queue, round * KEYS_PER_ROUND));
		     popped++) {
			CU_ASSERT(next->time_ns > latest_key ||
			          (next->time_ns == latest_key && next->pid > latest_arrival));
			CU_ASSERT(slice_last(next->parts[PART_STACK]) == (char)next->pid);
			latest_key = next->time_ns;
			latest_arrival = next->pid;
		}
	}
	CU_ASSERT(popped == (uint64_t)arrival && queue.size == 0);
}

UNIT_TEST(perf_record, the_queue_takes_a_record_larger_than_its_blocks)
{
	static char stack[3 << 20];
	CLEANUP(record_queue_release) struct record_queue queue = { 0 };
	struct perf_record record = { .parts[PART_STACK] = { stack, sizeof(stack) } };
	stack[sizeof(stack) - 1] = 'z';
	record_queue_push(&queue, 1, &record);
	const struct perf_record *next = record_queue_pop(&queue, 1);
	CU_ASSERT(next && slice_equal(next->parts[PART_STACK], record.parts[PART_STACK]));
}
