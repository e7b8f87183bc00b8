#include "perf/sample.h"

#include "perf/cursor.h"

enum { NO_NUMBER = -1, PROGRAM_COUNTER = -2 };
enum { X86_64_STACK_POINTER = 7, AARCH64_STACK_POINTER = 31, AARCH64_PC_BIT = 32 };

void sample_room_release(struct sample_room *room)
{
	mem_free(room->kernel.items);
	mem_free(room->user.items);
}

/* The DWARF number of the register that a bit of perf's mask selects. */
static int dwarf_number(enum arch arch, unsigned bit)
{
	/* ax, bx, cx, dx, si, di, bp, sp and ip; then come the flags and segments, and from bit 16 r8 to r15. */
	static const int x86_64_first[] = { 0, 3, 2, 1, 4, 5, 6, 7, PROGRAM_COUNTER };

	if (arch == ARCH_X86_64 && bit < ARRAY_LEN(x86_64_first))
		return x86_64_first[bit];
	if (arch == ARCH_X86_64 && bit >= 16 && bit < 24)
		return (int)bit - 8;
	if (arch == ARCH_AARCH64 && bit <= AARCH64_PC_BIT)
		return bit == AARCH64_PC_BIT ? PROGRAM_COUNTER : (int)bit;
	return NO_NUMBER;
}

/* Returns whether a walk can start from them. */
static bool read_registers(struct slice values, uint64_t mask, enum arch arch, struct unwind_registers *registers)
{
	struct cursor cursor = { .rest = values };
	registers->pc = 0;
	registers->known = 0;
	for (; mask && cursor.rest.len; mask &= mask - 1) {
		int number = dwarf_number(arch, (unsigned)__builtin_ctzll(mask));
		uint64_t value = cursor_u64(&cursor);
		if (number == PROGRAM_COUNTER) {
			registers->pc = value;
		} else if (number != NO_NUMBER) {
			registers->value[number] = value;
			registers->known |= UINT32_C(1) << number;
		}
	}
	return registers->known >> (arch == ARCH_X86_64 ? X86_64_STACK_POINTER : AARCH64_STACK_POINTER) & 1;
}

static void add_address(struct sample_room *room, uint64_t owner, uint64_t address)
{
	if (owner == CHAIN_KERNEL)
		VECTOR_PUSH(room->kernel, address);
	else if (owner == CHAIN_USER)
		VECTOR_PUSH(room->user, address);
}

/* Returns false if the user part was left for a later record. */
static bool split_chain(struct slice chain, uint64_t owner, struct sample_room *room)
{
	bool is_return_address = false;
	for (struct cursor cursor = { .rest = chain }; cursor.rest.len;) {
		uint64_t address = cursor_u64(&cursor);
		if (address >= CHAIN_MARKER_MIN)
			owner = address;
		else
			add_address(room, owner, address - (is_return_address && address));
		is_return_address = address < CHAIN_MARKER_MIN;
	}
	return owner != CHAIN_USER_DEFERRED;
}

/* The snapshot of a 32-bit process, or of an architecture that we cannot unwind, yields only the innermost frame. */
static void take_snapshot(const struct perf_record *record, const struct event_layout *layout, struct sample_room *room,
                          struct raw_sample *sample)
{
	struct unwind_registers *registers = &room->registers;
	if (read_registers(record->parts[PART_REGISTERS], layout->user_register_mask, sample->arch, registers) &&
	    record->sample.register_abi == REGISTER_ABI_64) {
		sample->registers = registers;
		sample->stack = record->parts[PART_STACK];
		sample->snapshot = record->parts[PART_SNAPSHOT];
	} else if (!room->user.count) {
		sample->user_is_truncated = true;
		if (registers->pc)
			add_address(room, CHAIN_USER, registers->pc);
	}
}

/* The sample's own address comes first, once. simpleperf puts markers in place of addresses that it has dropped. */
static void split_simpleperf_chain(const struct perf_record *record, uint64_t owner, struct sample_room *room)
{
	add_address(room, owner, record->sample.ip);
	bool is_first = true;
	for (struct cursor cursor = { .rest = record->parts[PART_CHAIN] }; cursor.rest.len;) {
		uint64_t address = cursor_u64(&cursor);
		if (address >= CHAIN_MARKER_MIN)
			owner = address == CHAIN_KERNEL || address == CHAIN_USER ? address : owner;
		else if (!is_first || address != record->sample.ip)
			add_address(room, owner, address);
		is_first &= address >= CHAIN_MARKER_MIN;
	}
}

struct raw_sample sample_from_record(const struct perf_record *record, const struct event_layout *layout,
                                     enum arch arch, struct sample_room *room)
{
	struct raw_sample sample = {
		.head = { .pid = record->pid,
		          .tid = record->tid,
		          .time_ns = record->time_ns,
		          .has_time = record->has_time,
		          .period = layout->ignores_period ? 1 : record->sample.period,
		          .has_period = true,
		          .event = slice_from(layout->name) },
		.arch = arch,
	};
	uint64_t owner = (record->misc & MISC_MODE_MASK) == MISC_MODE_KERNEL ? CHAIN_KERNEL : CHAIN_USER;
	room->kernel.count = room->user.count = 0;
	if (layout->is_of_simpleperf)
		split_simpleperf_chain(record, owner, room);
	else
		sample.user_is_truncated = !split_chain(record->parts[PART_CHAIN], owner, room);
	if (layout->chain_depth_max && room->user.count)
		sample.user_is_truncated |= room->kernel.count + room->user.count == layout->chain_depth_max;
	if (layout->sample_type & SAMPLE_STACK_USER && record->sample.register_abi != REGISTER_ABI_NONE)
		take_snapshot(record, layout, room, &sample);
	if (!room->kernel.count && !room->user.count && !sample.registers && layout->sample_type & SAMPLE_IP)
		add_address(room, owner, record->sample.ip);

	sample.kernel = (struct address_list){ room->kernel.items, room->kernel.count };
	sample.user = (struct address_list){ room->user.items, room->user.count };
	return sample;
}
