/* The stack as a walk sees it: only what was copied with the sample. Memory that is read later may be another call's.
 */
#ifndef FG_UNWIND_MEMORY_H
#define FG_UNWIND_MEMORY_H

#include <endian.h>
#include <string.h>

#include "unwind/arch.h"

struct stack_memory {
	struct stack_bytes copy, outer;
	bool has_missed; /* a word was asked for that is not at hand */
};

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
	if (likely(stack_bytes_read(&memory->copy, address, word)) || stack_bytes_read(&memory->outer, address, word))
		return true;
	memory->has_missed = true;
	return false;
}

#endif
