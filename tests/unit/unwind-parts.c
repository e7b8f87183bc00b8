#include <dwarf.h>

#include "unit.h"
#include "unwind/expression.h"

#define SP 0x1000
#define OP(name, ...)                                                                                                  \
	{                                                                                                              \
		.atom = DW_OP_##name, __VA_ARGS__                                                                      \
	}

static const struct expression_case {
	const char *name;
	Dwarf_Op ops[10];
	uint64_t result; /* 0: it fails */
} expression_cases[] = {
	{ "GNU ld's PLT",
	  { OP(breg7, .number = 8), OP(breg16), OP(lit15), OP(and), OP(lit11), OP(ge), OP(lit3), OP(shl), OP(plus) },
	  SP + 16 },
	{ "memory", { OP(breg7, .number = 8), OP(deref) }, 0x0807060504030201 },
	{ "part of a word", { OP(breg7, .number = 8), OP(deref_size, .number = 2) }, 0x0201 },
	{ "order of operands", { OP(lit9), OP(lit2), OP(minus) }, 7 },
	{ "rotation", { OP(lit1), OP(lit2), OP(lit9), OP(rot), OP(drop), OP(minus) }, 8 },
	{ "division that overflows",
	  { OP(const8s, .number = 1ULL << 63), OP(const1s, .number = -1ULL), OP(div) },
	  1ULL << 63 },
	{ "branch",
	  { OP(lit5), OP(lit1, .offset = 1), OP(bra, .number = 1, .offset = 2), OP(lit7, .offset = 5),
	    OP(nop, .offset = 6) },
	  5 },
	{ "endless loop", { OP(skip, .number = -3ULL) }, 0 },
	{ "endless growth", { OP(lit1), OP(skip, .number = -4ULL, .offset = 1) }, 0 },
	{ "division by zero", { OP(lit1), OP(lit0), OP(div) }, 0 },
	{ "too few operands", { OP(lit1), OP(plus) }, 0 },
	{ "unknown register", { OP(breg3, .number = 1) }, 0 },
	{ "past the copy", { OP(breg7, .number = 9), OP(deref) }, 0 },
	{ "unknown operation", { OP(lit1), OP(lit1), OP(fbreg) }, 0 },
};

UNIT_TEST(unwind, expressions)
{
	struct unwind_registers registers = { .pc = 0x200b, .value[7] = SP, .known = 1U << 7 };
	struct stack_memory memory = { .copy = { SP, slice_from("........\1\2\3\4\5\6\7\10") } };
	struct expression_context context = { arch_facts_of(ARCH_X86_64), &registers, &memory, 0 };

	for (size_t i = 0; i < ARRAY_LEN(expression_cases); i++) {
		const struct expression_case *row = &expression_cases[i];
		struct expression expression = { row->ops, 0 };
		uint64_t result;

		while (row->ops[expression.count].atom)
			expression.count++;

		bool has_result = expression_evaluate(expression, &context, &result);

		UNIT_CHECK(row->result ? has_result && result == row->result : !has_result, "%s", row->name);
	}
}
