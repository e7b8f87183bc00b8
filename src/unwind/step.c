#include "unwind/step.h"

const struct mapping *walk_mapping(struct walk *walk, uint64_t address)
{
	const struct mapping *mapping = walk->latest;

	if (mapping && address >= mapping->start && address < mapping->end)
		return mapping;
	mapping = space_find(walk->space, address);
	if (mapping)
		walk->latest = mapping;
	return mapping;
}

const struct frame_rule *walk_rule(struct walk *walk, uint64_t address)
{
	static const struct frame_rule none = { .kind = RULE_NONE };
	const struct mapping *mapping = walk_mapping(walk, address);

	return mapping && mapping->binary ? rule_cache_get(walk->rules, walk->arch, mapping, address) : &none;
}

/* The signature takes the bits that addresses do not use, and kernels are built with addresses of 39 to 52 bits. */
uint64_t walk_strip_signature(const struct walk *walk, uint64_t return_address)
{
	const struct space *space = walk->space;

	if (!walk->arch->signs_return_addresses || !space->mappings.count)
		return return_address;
	return return_address &
	       UINT64_MAX >> __builtin_clzll((space->mappings.items[space->mappings.count - 1].end - 1) | 1);
}

static NOINLINE enum step evaluate(struct walk *walk, const struct recipe *recipe, const struct cursor *cursor,
                                   uint64_t cfa, uint64_t *value)
{
	struct expression_context context = { walk->arch, &cursor->registers, walk->memory, cfa };

	walk->memory->has_missed = false;
	if (expression_evaluate(recipe->expression, &context, value))
		return STEP_DONE;
	return walk->memory->has_missed ? STEP_NEEDS_MEMORY : STEP_FAILED;
}

/* `slot` becomes the address that the value has or would have come from, or 0. */
static inline enum step fetch(struct walk *walk, const struct recipe *recipe, const struct cursor *cursor, uint64_t cfa,
                              uint64_t *value, uint64_t *slot)
{
	*slot = 0;
	if (likely(recipe->kind == RECIPE_AT_CFA)) {
		*slot = cfa + recipe->offset;
	} else if (recipe->kind == RECIPE_REGISTER) {
		if (!registers_get(&cursor->registers, recipe->base, value))
			return STEP_NEEDS_REGISTER;
		*value += recipe->offset;
		return STEP_DONE;
	} else {
		bool is_value = recipe->kind == RECIPE_EXPRESSION;
		enum step step = evaluate(walk, recipe, cursor, cfa, is_value ? value : slot);

		if (is_value || step != STEP_DONE)
			return step;
	}
	return stack_memory_read(walk->memory, *slot, value) ? STEP_DONE : STEP_NEEDS_MEMORY;
}

/* Only an interrupted function can be without a frame, so every walk moves up the stack and ends. */
static bool can_return_to(struct walk *walk, const struct cursor *cursor, uint64_t pc, uint64_t sp)
{
	uint64_t callee_sp = cursor_sp(walk, cursor);

	return (sp > callee_sp || (sp == callee_sp && cursor->is_interrupted)) && walk_mapping(walk, pc - 1);
}

static void move(struct walk *walk, uint64_t pc, uint64_t pc_slot, uint64_t sp, bool is_interrupted,
                 struct cursor *cursor)
{
	cursor->registers.pc = pc;
	cursor->registers.value[walk->arch->sp] = sp;
	cursor->pc_slot = pc_slot;
	cursor->is_interrupted = is_interrupted;
	cursor->sp_is_lower_bound = false;
	if (!is_interrupted && walk->arch->link != NO_REGISTER)
		registers_forget(&cursor->registers, walk->arch->link);
}

enum step step_to(struct walk *walk, uint64_t pc, uint64_t pc_slot, uint64_t sp, struct cursor *cursor)
{
	pc = walk_strip_signature(walk, pc);
	/* The code that a signal handler returns to may be the first of its mapping. */
	if (!can_return_to(walk, cursor, pc, sp) && !can_return_to(walk, cursor, pc + 1, sp))
		return STEP_FAILED;
	move(walk, pc, pc_slot, sp, false, cursor);
	return STEP_DONE;
}

enum step step_from_cfa(struct walk *walk, const struct frame_rule *rule, uint64_t cfa, struct cursor *cursor)
{
	uint64_t values[UNWIND_REGISTER_COUNT], pc, pc_slot, slot, sp = cursor_sp(walk, cursor);
	uint32_t found = 0, lost = 0;
	enum step step = fetch(walk, &rule->return_address, cursor, cfa, &pc, &pc_slot);

	if (step != STEP_DONE)
		return step;
	for (const struct recipe *saved = rule->saved; saved < rule->saved + rule->saved_count; saved++) {
		/* An epilogue has already restored what lies below the stack pointer. */
		if (saved->kind == RECIPE_AT_CFA && cfa + saved->offset < sp)
			continue;
		step = fetch(walk, saved, cursor, cfa, &values[saved->target], &slot);
		if (likely(step == STEP_DONE))
			found |= UINT32_C(1) << saved->target;
		else if (!slot || slot >= sp)
			lost |= UINT32_C(1) << saved->target;
	}
	if (rule->is_signal)
		move(walk, pc, pc_slot, cfa, true, cursor);
	else if (step_to(walk, pc, pc_slot, cfa, cursor) != STEP_DONE)
		return STEP_FAILED;
	cursor->registers.known = (cursor->registers.known | found) & ~lost;
	for (; found; found &= found - 1)
		cursor->registers.value[__builtin_ctz(found)] = values[__builtin_ctz(found)];
	return STEP_DONE;
}

enum step step_over_signal(struct walk *walk, struct cursor *cursor)
{
	const struct arch_facts *arch = walk->arch;
	uint64_t frame = cursor_sp(walk, cursor), value;
	struct cursor interrupted = { .pc_slot = frame + arch->signal_pc, .is_interrupted = true };

	for (unsigned number = 0; number < arch->register_count; number++) {
		if (!stack_memory_read(walk->memory, frame + arch->signal_registers[number], &value))
			return STEP_NEEDS_MEMORY;
		registers_set(&interrupted.registers, number, value);
	}
	if (!stack_memory_read(walk->memory, interrupted.pc_slot, &interrupted.registers.pc))
		return STEP_NEEDS_MEMORY;
	if (!walk_mapping(walk, interrupted.registers.pc))
		return STEP_FAILED;
	*cursor = interrupted;
	return STEP_DONE;
}

/* The frame pointer points at where the rule says that the caller's is saved. */
static enum step cfa_from_frame_pointer(const struct walk *walk, const struct frame_rule *rule,
                                        const struct cursor *cursor, uint64_t *cfa)
{
	for (const struct recipe *saved = rule->saved; saved < rule->saved + rule->saved_count; saved++) {
		if (saved->target == walk->arch->fp && saved->kind == RECIPE_AT_CFA &&
		    registers_get(&cursor->registers, walk->arch->fp, cfa)) {
			*cfa -= saved->offset;
			return STEP_DONE;
		}
	}
	return STEP_NEEDS_REGISTER;
}

enum step step_by_rule(struct walk *walk, const struct frame_rule *rule, struct cursor *cursor)
{
	uint64_t cfa, slot;
	enum step step;

	if (unlikely(rule->kind != RULE_FRAME)) {
		if (rule->kind == RULE_SIGNAL_RETURN)
			return step_over_signal(walk, cursor);
		return rule->kind == RULE_ROOT ? STEP_AT_ROOT : STEP_FAILED;
	}
	if (unlikely(cursor->sp_is_lower_bound) && rule->cfa.base != walk->arch->fp)
		step = cfa_from_frame_pointer(walk, rule, cursor, &cfa);
	else
		step = fetch(walk, &rule->cfa, cursor, 0, &cfa, &slot);
	return step == STEP_DONE ? step_from_cfa(walk, rule, cfa, cursor) : step;
}
