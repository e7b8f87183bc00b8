/* What the unwinder knows about each architecture: its registers, its signal frames and a few of its instructions. */
#ifndef FG_UNWIND_ARCH_H
#define FG_UNWIND_ARCH_H

#include "unwind/unwind.h"

#define WORD_SIZE UINT64_C(8)
#define NO_REGISTER UINT8_MAX

enum call_kind {
	CALL_NONE,
	CALL_INDIRECT,
	CALL_DIRECT,
};

struct call {
	enum call_kind kind;
	int64_t distance; /* of a direct call: from the return address to the callee */
};

/* Registers have their DWARF numbers. The functions take a whole file as `code`, and any offset. */
struct arch_facts {
	uint16_t elf_machine;
	uint8_t sp, fp;
	uint8_t link; /* where a call leaves the return address, or NO_REGISTER if it is pushed */
	uint8_t register_count;
	uint32_t callee_saved; /* a bit for each register */
	bool signs_return_addresses;

	/* The code that a signal handler returns to, and where it finds the interrupted registers, from its sp. */
	struct slice signal_return;
	uint16_t signal_pc, signal_registers[UNWIND_REGISTER_COUNT];
	/* A word by which a signal frame is known when that code cannot be read; 0 if there is none. */
	uint16_t signal_mark_offset;
	uint64_t signal_mark;

	/* The instruction that ends at `offset`. */
	struct call (*call_before)(struct slice code, uint64_t offset);
	/* How many bytes a lazily bound PLT has pushed when it is about to run the instruction at `plt_offset`. */
	unsigned (*pushed_by_plt)(uint64_t plt_offset);
	/* The same for a function, if the instruction shows that it is building or has left its frame; else -1. */
	int (*pushed_at_edge)(struct slice code, uint64_t offset);
};

/* NULL for ARCH_OTHER. */
const struct arch_facts *arch_facts_of(enum arch arch);

bool arch_is_signal_return(const struct arch_facts *arch, struct slice code, uint64_t offset);

#endif
