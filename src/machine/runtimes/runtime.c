#include "machine/runtimes/runtime.h"

#include <limits.h>

#include "symbols/elf-file.h"

uint64_t runtime_changes_end(const struct runtime_sample *sample, uint64_t start, uint64_t end)
{
	uint64_t first = (MAX_OF(start, sample->stack_start) - sample->stack_start) / WORD_SIZE;
	uint64_t word = (MAX_OF(end, sample->stack_start) - sample->stack_start) / WORD_SIZE;
	for (word = MIN_OF(word, sample->changes.len * CHAR_BIT); word > first; word--)
		if (sample->changes.ptr[(word - 1) / CHAR_BIT] >> (word - 1) % CHAR_BIT & 1)
			return sample->stack_start + word * WORD_SIZE;
	return start;
}

void runtime_take_spare(struct runtime_sample *sample)
{
	runtime_frame_list old = sample->frames;
	sample->frames = sample->spare;
	sample->spare = old;
	sample->spare.count = 0;
}

uint64_t runtime_export(const struct runtime_instance *instance, const char *name)
{
	uint64_t address = elf_file_export(binary_elf(instance->binary), name);
	return address ? address + instance->bias : 0;
}
