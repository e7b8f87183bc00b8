#include "record/remote-unwind.h"

#include <libunwind-ptrace.h>

#include "base/intmap.h"
#include "record/host.h"
#include "record/task.h"

/* libunwind takes microseconds for each frame. */
#define DEPTH_MAX 100
#define BLOCK_SIZE 4096
#define BLOCK_COUNT 8

enum { HAS_RULES = 1, HAS_NO_RULES };

struct remote_unwinder {
	unw_addr_space_t space;
	void *ptrace_info;
	struct intmap rules; /* by address: HAS_RULES or HAS_NO_RULES */
};

struct walk {
	pid_t tid;
	const struct snapshot *snapshot;
	uint64_t block_address[BLOCK_COUNT]; /* 0: not read */
	char (*blocks)[BLOCK_SIZE];
};

/* The accessors' own argument must be libunwind's ptrace state, which has no room for ours. */
static _Thread_local struct walk *current_walk;

void snapshot_release(struct snapshot *snapshot)
{
	mem_free(snapshot->stack.items);
	mem_free(snapshot->addresses.items);
	*snapshot = (struct snapshot){ 0 };
}

static bool is_in_copy(const struct snapshot *snapshot, uint64_t address, size_t size)
{
	uint64_t offset = address - snapshot->registers.value[HOST_STACK_POINTER];
	return offset <= snapshot->stack.count && size <= snapshot->stack.count - offset;
}

/* libunwind reads tables a word at a time, and would make a system call for each. */
static bool read_live_word(struct walk *walk, uint64_t address, unw_word_t *value)
{
	size_t offset = address % BLOCK_SIZE, slot = address / BLOCK_SIZE % BLOCK_COUNT;
	if (address < BLOCK_SIZE || offset + sizeof(*value) > BLOCK_SIZE)
		return task_read_memory(walk->tid, address, value, sizeof(*value)) == sizeof(*value);
	if (walk->block_address[slot] != address - offset) {
		walk->block_address[slot] = 0;
		if (task_read_memory(walk->tid, address - offset, walk->blocks[slot], BLOCK_SIZE) != BLOCK_SIZE)
			return false;
		walk->block_address[slot] = address - offset;
	}
	memcpy(value, walk->blocks[slot] + offset, sizeof(*value));
	return true;
}

static int access_memory(unw_addr_space_t space, unw_word_t address, unw_word_t *value, int is_write, void *info)
{
	(void)space, (void)info;
	const struct snapshot *snapshot = current_walk->snapshot;
	if (is_write)
		return -UNW_EINVAL;
	if (!is_in_copy(snapshot, address, sizeof(*value)))
		return read_live_word(current_walk, address, value) ? 0 : -UNW_EINVAL;
	memcpy(value, snapshot->stack.items + (address - snapshot->registers.value[HOST_STACK_POINTER]),
	       sizeof(*value));
	return 0;
}

/* On both processors libunwind numbers the general registers as DWARF does. */
static int access_register(unw_addr_space_t space, unw_regnum_t number, unw_word_t *value, int is_write, void *info)
{
	(void)space, (void)info;
	const struct unwind_registers *registers = &current_walk->snapshot->registers;
	if (is_write)
		return -UNW_EREADONLYREG;
	if (number == HOST_PC)
		*value = registers->pc;
	else if (number >= 0 && number < UNWIND_REGISTER_COUNT && registers->known >> number & 1)
		*value = registers->value[number];
	else
		return -UNW_EBADREG;
	return 0;
}

struct remote_unwinder *remote_unwinder_new(pid_t pid)
{
	unw_accessors_t accessors = _UPT_accessors;
	accessors.access_mem = access_memory;
	accessors.access_reg = access_register;

	struct remote_unwinder *unwinder = mem_alloc(1, sizeof(*unwinder));
	unwinder->ptrace_info = _UPT_create(pid);
	unwinder->space = unw_create_addr_space(&accessors, 0);
	if (unwinder->space)
		unw_set_caching_policy(unwinder->space, UNW_CACHE_GLOBAL);
	return unwinder;
}

void remote_unwinder_free(struct remote_unwinder *unwinder)
{
	if (!unwinder)
		return;
	if (unwinder->space)
		unw_destroy_addr_space(unwinder->space);
	if (unwinder->ptrace_info)
		_UPT_destroy(unwinder->ptrace_info);
	intmap_release(&unwinder->rules);
	mem_free(unwinder);
}

/* Without rules unw_step guesses, and may skip a caller or claim to have reached the start. */
static bool has_rules(struct remote_unwinder *unwinder, uint64_t address)
{
	uint32_t *known = intmap_put(&unwinder->rules, address);
	if (!*known) {
		unw_proc_info_t info;
		bool found = unw_get_proc_info_by_ip(unwinder->space, address, &info, unwinder->ptrace_info) == 0;
		*known = found ? HAS_RULES : HAS_NO_RULES;
	}
	return *known == HAS_RULES;
}

static bool walk_frames(struct remote_unwinder *unwinder, struct snapshot *snapshot)
{
	unw_cursor_t cursor;
	if (unw_init_remote(&cursor, unwinder->space, unwinder->ptrace_info) < 0)
		return false;
	for (size_t depth = 0; depth < DEPTH_MAX; depth++) {
		unw_word_t pc, stack_pointer;
		if (unw_get_reg(&cursor, UNW_REG_IP, &pc) < 0 || unw_get_reg(&cursor, UNW_REG_SP, &stack_pointer) < 0)
			return false;
		uint64_t address = depth ? pc - 1 : pc;
		if (!is_in_copy(snapshot, stack_pointer, 0) || !has_rules(unwinder, address) ||
		    unw_is_signal_frame(&cursor) > 0)
			return false;
		VECTOR_PUSH(snapshot->addresses, address);
		int step = unw_step(&cursor);
		if (step <= 0)
			return step == 0;
	}
	return false;
}

bool remote_unwinder_walk(struct remote_unwinder *unwinder, pid_t tid, struct snapshot *snapshot)
{
	char blocks[BLOCK_COUNT][BLOCK_SIZE];
	struct walk walk = { .tid = tid, .snapshot = snapshot, .blocks = blocks };
	snapshot->addresses.count = 0;
	current_walk = &walk;
	bool is_complete = unwinder->space && unwinder->ptrace_info && walk_frames(unwinder, snapshot);
	current_walk = NULL;
	if (!is_complete)
		snapshot->addresses.count = 0;
	return is_complete;
}
