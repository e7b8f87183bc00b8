#include "symbols/unwind/memory.h"

#define WINDOW_SIZE ((size_t)64 * 1024)
/* Enough for a stack of 8 MiB, and a bound on what damaged bytes can make a walk fetch. */
#define LIVE_READS_MAX 160
/* A frame's saved registers lie just below the return address, which is read first. */
#define WINDOW_MARGIN 256
#define SMALLEST_PAGE 4096

void stack_memory_release(struct stack_memory *memory)
{
	mem_free(memory->window_room);
}

void stack_memory_reset(struct stack_memory *memory, uint64_t sp, struct slice copy)
{
	*memory = (struct stack_memory){ .copy = { sp, copy }, .window_room = memory->window_room };
}

void stack_memory_allow_live(struct stack_memory *memory, struct live_memory live)
{
	if (!memory->window_room)
		memory->window_room = mem_alloc(WINDOW_SIZE, 1);
	memory->live = live;
	memory->live_reads_left = LIVE_READS_MAX;
}

static COLD void fetch_window(struct stack_memory *memory, uint64_t address)
{
	uint64_t start = address - MIN_OF(address % SMALLEST_PAGE, WINDOW_MARGIN);
	size_t len = memory->live.read(memory->live.pid, start, memory->window_room, WINDOW_SIZE);

	memory->live_reads_left--;
	memory->window = (struct stack_bytes){ start, { memory->window_room, len } };
}

bool stack_memory_read_live(struct stack_memory *memory, uint64_t address, uint64_t *word)
{
	if (stack_bytes_read(&memory->window, address, word))
		return true;
	if (memory->live_reads_left) {
		fetch_window(memory, address);
		if (stack_bytes_read(&memory->window, address, word))
			return true;
	}
	memory->has_missed = true;
	return false;
}
