/* Steps that no rule gives. A stack also holds the return addresses of calls that are long over, so a word that is
 * found by searching counts only if the rules lead on from it through several more calls. */
#include "unwind/calls.h"

#define SEARCH_LEN (1024 * WORD_SIZE)
#define CONFIRMING_STEPS 4

static enum step step_by_frame_pointer(struct walk *walk, struct cursor *cursor)
{
	uint64_t record, caller_fp, pc;

	if (!registers_get(&cursor->registers, walk->arch->fp, &record) || record % WORD_SIZE ||
	    record < cursor_sp(walk, cursor))
		return STEP_FAILED;
	if (!stack_memory_read(walk->memory, record, &caller_fp) ||
	    !stack_memory_read(walk->memory, record + WORD_SIZE, &pc))
		return STEP_NEEDS_MEMORY;
	if (step_to(walk, pc, record + WORD_SIZE, record + 2 * WORD_SIZE, cursor) != STEP_DONE)
		return STEP_FAILED;
	registers_set(&cursor->registers, walk->arch->fp, caller_fp);
	cursor->sp_is_lower_bound = walk->arch->link != NO_REGISTER;
	return STEP_DONE;
}

/* The kernel points the frame pointer at a copy of the interrupted frame pointer and link register. */
static bool is_at_signal_frame(struct walk *walk, const struct cursor *cursor)
{
	const struct arch_facts *arch = walk->arch;
	uint64_t sp = cursor_sp(walk, cursor), mark, fp, copy, saved;

	return arch->signal_mark && stack_memory_read(walk->memory, sp + arch->signal_mark_offset, &mark) &&
	       mark == arch->signal_mark && registers_get(&cursor->registers, arch->fp, &fp) &&
	       stack_memory_read(walk->memory, fp + WORD_SIZE, &copy) &&
	       stack_memory_read(walk->memory, sp + arch->signal_registers[arch->link], &saved) && copy == saved;
}

static bool is_confirmed(struct walk *walk, struct cursor cursor)
{
	for (unsigned steps = 0; steps < CONFIRMING_STEPS; steps++) {
		const struct frame_rule *rule = walk_rule(walk, cursor_address(&cursor));
		enum step step = step_by_rule(walk, rule, &cursor);

		if (step != STEP_DONE)
			return step == STEP_AT_ROOT ||
			       (steps > 0 && (rule->kind == RULE_NONE || step == STEP_NEEDS_MEMORY));
		if (!cursor.is_interrupted && call_site_before(walk, cursor.registers.pc).kind == SITE_NONE)
			return false;
	}
	return true;
}

/* Code without rules may have put anything in the frame pointer, after saving its caller's below the return address. */
static bool is_confirmed_with_saved_fp(struct walk *walk, uint64_t lowest_slot, struct cursor *caller)
{
	enum { PUSHES_MAX = 8 };
	uint64_t slot = caller->pc_slot, fp;

	for (unsigned i = 0; i < PUSHES_MAX && slot > lowest_slot; i++) {
		slot -= WORD_SIZE;
		if (!stack_memory_read(walk->memory, slot, &fp) || fp <= caller->pc_slot)
			continue;
		registers_set(&caller->registers, walk->arch->fp, fp);
		if (is_confirmed(walk, *caller))
			return true;
	}
	return false;
}

/* The first confirmed return address in the slots from `slot` up to `end`. */
static bool search(struct walk *walk, const struct cursor *cursor, uint64_t slot, uint64_t end, struct cursor *caller)
{
	for (uint64_t word; slot < end && stack_memory_read(walk->memory, slot, &word); slot += WORD_SIZE) {
		enum site_kind kind = call_site_before(walk, word).kind;

		if (kind == SITE_NONE || kind == SITE_UNSEEN)
			continue;
		*caller = *cursor;
		if (step_to(walk, word, slot, slot + WORD_SIZE, caller) == STEP_DONE &&
		    (is_confirmed(walk, *caller) || is_confirmed_with_saved_fp(walk, cursor_sp(walk, cursor), caller)))
			return true;
	}
	return false;
}

static bool calls_directly(struct walk *walk, const struct cursor *caller, enum rule_kind callee_kind)
{
	struct call_site site = call_site_before(walk, caller->registers.pc);

	return site.kind == SITE_DIRECT && walk_rule(walk, site.callee)->kind == callee_kind;
}

/* For assembly code. A call to a function that has rules is an old one, unless that function jumped here. */
static bool step_by_search(struct walk *walk, uint64_t end, bool has_alternative, struct cursor *cursor)
{
	struct cursor first, next;

	if (!search(walk, cursor, cursor_sp(walk, cursor), end, &first))
		return false;
	if (calls_directly(walk, &first, RULE_FRAME)) {
		if (search(walk, cursor, first.pc_slot + WORD_SIZE, end, &next) &&
		    calls_directly(walk, &next, RULE_NONE))
			first = next;
		else if (has_alternative)
			return false;
	}
	*cursor = first;
	return true;
}

static bool step_at_edge(struct walk *walk, const struct mapping *mapping, struct cursor *cursor)
{
	const struct arch_facts *arch = walk->arch;
	struct slice code = rule_cache_code(walk->rules, arch, mapping->binary);
	int pushed = arch->pushed_at_edge(code, mapping_file_offset(mapping, cursor->registers.pc));
	uint64_t sp = cursor_sp(walk, cursor) + pushed, pc;

	if (pushed < 0)
		return false;
	if (arch->link != NO_REGISTER)
		return registers_get(&cursor->registers, arch->link, &pc) &&
		       step_to(walk, pc, 0, sp, cursor) == STEP_DONE;
	return stack_memory_read(walk->memory, sp, &pc) && step_to(walk, pc, sp, sp + WORD_SIZE, cursor) == STEP_DONE;
}

/* Once a function has made a call, the link register points into itself. So if it points at code with rules, that is
 * the caller; and unless the frame record says the same, the function has made none of its own. */
static bool step_by_link(struct walk *walk, const struct cursor *by_fp, struct cursor *cursor)
{
	uint64_t pc;

	if (!registers_get(&cursor->registers, walk->arch->link, &pc))
		return false;
	pc = walk_strip_signature(walk, pc);
	if ((by_fp && by_fp->registers.pc == pc) || walk_rule(walk, pc - 1)->kind == RULE_NONE ||
	    step_to(walk, pc, 0, cursor_sp(walk, cursor), cursor) != STEP_DONE)
		return false;
	cursor->sp_is_lower_bound = true;
	return true;
}

NOINLINE enum step guess_without_rule(struct walk *walk, struct cursor *cursor)
{
	const struct mapping *mapping = walk_mapping(walk, cursor_address(cursor));
	bool is_in_file = mapping && mapping->binary;

	if (is_at_signal_frame(walk, cursor))
		return step_over_signal(walk, cursor);
	if (is_in_file && cursor->is_interrupted && step_at_edge(walk, mapping, cursor))
		return STEP_DONE;

	struct cursor by_fp = *cursor;
	enum step step = step_by_frame_pointer(walk, &by_fp);
	bool has_fp = step == STEP_DONE;

	if (walk->arch->link != NO_REGISTER) {
		if (step_by_link(walk, has_fp ? &by_fp : NULL, cursor))
			return STEP_DONE;
	} else if (is_in_file && (!has_fp || cursor->is_interrupted) &&
	           rule_cache_code(walk->rules, walk->arch, mapping->binary).len) {
		/* A leaf that leaves the frame pointer alone has its return address below the frame that it points at.
		 */
		if (step_by_search(walk, has_fp ? by_fp.pc_slot : cursor_sp(walk, cursor) + SEARCH_LEN, has_fp, cursor))
			return STEP_DONE;
	}
	if (has_fp)
		*cursor = by_fp;
	return step;
}

NOINLINE enum step guess_without_register(struct walk *walk, const struct frame_rule *rule, struct cursor *cursor)
{
	uint64_t address = cursor_address(cursor), sp = cursor_sp(walk, cursor), word;
	struct symbol function;

	if (rule->return_address.kind != RECIPE_AT_CFA || !function_at(walk, address, &function))
		return STEP_FAILED;
	for (uint64_t slot = sp; slot - sp < SEARCH_LEN; slot += WORD_SIZE) {
		if (!stack_memory_read(walk->memory, slot, &word))
			return STEP_NEEDS_MEMORY;

		struct call_site site = call_site_before(walk, walk_strip_signature(walk, word));
		struct cursor caller = *cursor;

		if (site.kind != SITE_INDIRECT &&
		    (site.kind != SITE_DIRECT || site.callee != address - function.offset))
			continue;
		if (step_from_cfa(walk, rule, slot - rule->return_address.offset, &caller) != STEP_DONE ||
		    !is_confirmed(walk, caller))
			continue;
		if (site.kind == SITE_INDIRECT)
			break; /* it may be this call or an old one, and a match further up would be an outer call */
		*cursor = caller;
		return STEP_DONE;
	}
	return STEP_FAILED;
}
