/* The DWARF expressions of frame rules, as libdw decodes them. */
#ifndef FG_UNWIND_EXPRESSION_H
#define FG_UNWIND_EXPRESSION_H

#include "unwind/memory.h"

struct expression {
	const Dwarf_Op *ops;
	size_t count;
};

struct expression_context {
	const struct arch_facts *arch;
	const struct unwind_registers *registers;
	struct stack_memory *memory;
	uint64_t cfa;
};

/* False if it needs a register or memory that is unknown, is malformed, or does not end soon. */
bool expression_evaluate(struct expression expression, const struct expression_context *context, uint64_t *result);

static inline bool registers_get(const struct unwind_registers *registers, uint64_t number, uint64_t *value)
{
	if (number >= UNWIND_REGISTER_COUNT || !(registers->known >> number & 1))
		return false;
	*value = registers->value[number];
	return true;
}

static inline void registers_set(struct unwind_registers *registers, unsigned number, uint64_t value)
{
	registers->value[number] = value;
	registers->known |= UINT32_C(1) << number;
}

static inline void registers_forget(struct unwind_registers *registers, unsigned number)
{
	registers->known &= ~(UINT32_C(1) << number);
}

#endif
