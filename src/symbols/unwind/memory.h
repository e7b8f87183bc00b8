/* The stack as a walk sees it: the sample's copy and, once allowed, the thread's memory as it is now. */
#ifndef FG_SYMBOLS_UNWIND_MEMORY_H
#define FG_SYMBOLS_UNWIND_MEMORY_H

#include <endian.h>
#include <string.h>

#include "symbols/unwind/arch.h"

struct stack_bytes {
	uint64_t start;
	struct slice bytes;
};

/* Starts zeroed. */
struct stack_memory {
	struct stack_bytes copy, window;
	struct live_memory live;
	unsigned live_reads_left;
	bool has_missed; /* a word was asked for that is not at hand */
	char *window_room;
};

void stack_memory_release(struct stack_memory *memory);

/* Begin a sample, with only its copy. */
void stack_memory_reset(struct stack_memory *memory, uint64_t sp, struct slice copy);
void stack_memory_allow_live(struct stack_memory *memory, struct live_memory live);

/* The word as it is now, even if the copy has it. Read upwards: each miss fetches what lies above it. */
bool stack_memory_read_live(struct stack_memory *memory, uint64_t address, uint64_t *word);

static inline bool stack_bytes_read(const struct stack_bytes *stack, uint64_t address, uint64_t *word)
{
	uint64_t offset = address - stack->start;

	if (offset >= stack->bytes.len || stack->bytes.len - offset < WORD_SIZE)
		return false;
	memcpy(word, stack->bytes.ptr + offset, WORD_SIZE);
	*word = le64toh(*word);
	return true;
}

static inline bool stack_memory_read(struct stack_memory *memory, uint64_t address, uint64_t *word)
{
	return likely(stack_bytes_read(&memory->copy, address, word)) || stack_memory_read_live(memory, address, word);
}

#endif
