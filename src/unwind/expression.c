#include "unwind/expression.h"

#include <dwarf.h>

#define DEPTH_MAX 32
#define STEPS_MAX 256
#define BRANCH_LEN 3 /* the opcode and its 16-bit distance */

struct evaluation {
	const struct expression_context *context;
	uint64_t stack[DEPTH_MAX];
	size_t depth;
	bool has_failed;
};

static void push(struct evaluation *run, uint64_t value)
{
	if (run->depth == DEPTH_MAX)
		run->has_failed = true;
	else
		run->stack[run->depth++] = value;
}

static uint64_t peek(struct evaluation *run, uint64_t from_top)
{
	if (from_top < run->depth)
		return run->stack[run->depth - 1 - from_top];
	run->has_failed = true;
	return 0;
}

static uint64_t pop(struct evaluation *run)
{
	uint64_t value = peek(run, 0);

	if (run->depth)
		run->depth--;
	return value;
}

static void push_register(struct evaluation *run, uint64_t number, uint64_t offset)
{
	const struct expression_context *context = run->context;
	uint64_t value = context->registers->pc;
	bool is_pc = number == context->arch->register_count; /* both architectures number it next */

	if (!is_pc && !registers_get(context->registers, number, &value))
		run->has_failed = true;
	push(run, value + offset);
}

static void dereference(struct evaluation *run, uint64_t size)
{
	uint64_t address = pop(run), word = 0;

	if (run->has_failed || size > WORD_SIZE || !stack_memory_read(run->context->memory, address, &word))
		run->has_failed = true;
	push(run, size < WORD_SIZE ? word & ((UINT64_C(1) << 8 * size) - 1) : word);
}

/* Move the top entry below the `count` - 1 entries under it. */
static void rotate(struct evaluation *run, size_t count)
{
	if (run->depth < count) {
		run->has_failed = true;
		return;
	}

	uint64_t *lowest = &run->stack[run->depth - count], top = lowest[count - 1];

	memmove(lowest + 1, lowest, (count - 1) * sizeof(*lowest));
	*lowest = top;
}

static uint64_t combine(struct evaluation *run, uint8_t atom, uint64_t left, uint64_t right)
{
	switch (atom) {
	case DW_OP_and:
		return left & right;
	case DW_OP_or:
		return left | right;
	case DW_OP_xor:
		return left ^ right;
	case DW_OP_plus:
		return left + right;
	case DW_OP_minus:
		return left - right;
	case DW_OP_mul:
		return left * right;
	case DW_OP_div:
		if (!right)
			break;
		return right == UINT64_MAX ? -left : (uint64_t)((int64_t)left / (int64_t)right);
	case DW_OP_mod:
		if (!right)
			break;
		return left % right;
	case DW_OP_shl:
		return right < 64 ? left << right : 0;
	case DW_OP_shr:
		return right < 64 ? left >> right : 0;
	case DW_OP_shra:
		return (int64_t)left >> MIN_OF(right, 63);
	case DW_OP_eq:
		return left == right;
	case DW_OP_ne:
		return left != right;
	case DW_OP_lt:
		return (int64_t)left < (int64_t)right;
	case DW_OP_le:
		return (int64_t)left <= (int64_t)right;
	case DW_OP_gt:
		return (int64_t)left > (int64_t)right;
	case DW_OP_ge:
		return (int64_t)left >= (int64_t)right;
	default:
		break;
	}
	run->has_failed = true;
	return 0;
}

static void apply(struct evaluation *run, const Dwarf_Op *op)
{
	uint64_t top;

	switch (op->atom) {
	case DW_OP_lit0 ... DW_OP_lit31:
		push(run, op->atom - DW_OP_lit0);
		break;
	case DW_OP_const1u ... DW_OP_consts:
		push(run, op->number);
		break;
	case DW_OP_breg0 ... DW_OP_breg31:
		push_register(run, op->atom - DW_OP_breg0, op->number);
		break;
	case DW_OP_bregx:
		push_register(run, op->number, op->number2);
		break;
	case DW_OP_call_frame_cfa:
		push(run, run->context->cfa);
		break;
	case DW_OP_deref:
		dereference(run, WORD_SIZE);
		break;
	case DW_OP_deref_size:
		dereference(run, op->number);
		break;
	case DW_OP_dup:
		push(run, peek(run, 0));
		break;
	case DW_OP_over:
		push(run, peek(run, 1));
		break;
	case DW_OP_pick:
		push(run, peek(run, op->number));
		break;
	case DW_OP_drop:
		pop(run);
		break;
	case DW_OP_swap:
		rotate(run, 2);
		break;
	case DW_OP_rot:
		rotate(run, 3);
		break;
	case DW_OP_plus_uconst:
		push(run, pop(run) + op->number);
		break;
	case DW_OP_neg:
		push(run, -pop(run));
		break;
	case DW_OP_not:
		push(run, ~pop(run));
		break;
	case DW_OP_abs:
		top = pop(run);
		push(run, (int64_t)top < 0 ? -top : top);
		break;
	case DW_OP_nop:
		break;
	default:
		top = pop(run);
		push(run, combine(run, op->atom, pop(run), top));
	}
}

/* The index of the operation that a branch leads to; past the last, that ends the expression. */
static size_t branch_target(struct evaluation *run, struct expression expression, const Dwarf_Op *branch)
{
	uint64_t offset = branch->offset + BRANCH_LEN + (int16_t)branch->number;

	for (size_t i = 0; i < expression.count; i++)
		if (expression.ops[i].offset == offset)
			return i;
	if ((int64_t)offset < (int64_t)expression.ops[expression.count - 1].offset)
		run->has_failed = true;
	return expression.count;
}

bool expression_evaluate(struct expression expression, const struct expression_context *context, uint64_t *result)
{
	struct evaluation run = { .context = context };

	for (size_t next = 0, steps = 0; next < expression.count && !run.has_failed; steps++) {
		const Dwarf_Op *op = &expression.ops[next++];

		if (steps == STEPS_MAX)
			return false;
		if (op->atom != DW_OP_skip && op->atom != DW_OP_bra)
			apply(&run, op);
		else if (op->atom == DW_OP_skip || pop(&run))
			next = branch_target(&run, expression, op);
	}
	*result = pop(&run);
	return !run.has_failed;
}
