/* The walk through a sample's copy of the stack. */
#include "unwind/calls.h"

struct unwinder {
	struct rule_cache *rules;
	VECTOR(uint64_t) addresses, stack_pointers;
};

/* Where threads and coroutines start in runtimes whose rules do not say so. */
static const char *const root_functions[] = {
	"__start_context", "__startcontext",      "__clone",        "_start",
	"runtime.goexit",  "runtime.goexit.abi0", "runtime.mstart", "runtime.mstart.abi0",
	"runtime.rt0_go",  "runtime.rt0_go.abi0",
};

struct unwinder *unwinder_new(void)
{
	struct unwinder *unwinder = mem_alloc(1, sizeof(*unwinder));

	unwinder->rules = rule_cache_new();
	return unwinder;
}

void unwinder_free(struct unwinder *unwinder)
{
	if (!unwinder)
		return;
	rule_cache_free(unwinder->rules);
	mem_free(unwinder->addresses.items);
	mem_free(unwinder->stack_pointers.items);
	mem_free(unwinder);
}

/* Such a function may not have called: its address was put where a return address would be. */
static COLD bool is_in_root_function(struct walk *walk, const struct cursor *cursor, uint64_t *address)
{
	struct symbol function;

	if (!function_at(walk, cursor->registers.pc, &function))
		return false;
	for (size_t i = 0; i < ARRAY_LEN(root_functions); i++) {
		if (function.name.len == strlen(root_functions[i]) &&
		    !memcmp(function.name.ptr, root_functions[i], function.name.len)) {
			if (!function.offset)
				*address = cursor->registers.pc;
			return true;
		}
	}
	return false;
}

/* Add the callers of the last address, which is the cursor's, until a step does not succeed. */
static FLATTEN enum step follow(struct unwinder *unwinder, struct walk *walk, struct cursor *cursor,
                                struct walk_guide *guide)
{
	const struct frame_rule *rule = NULL;
	uint64_t rule_address = 0;

	while (unwinder->addresses.count < UNWIND_DEPTH_MAX) {
		uint64_t *address = &unwinder->addresses.items[unwinder->addresses.count - 1];
		uint64_t pc = cursor->registers.pc;

		if (!rule || *address != rule_address) {
			rule_address = *address;
			rule = walk_rule(walk, rule_address);
		}

		enum step step = STEP_DECLINED;

		if (guide && (rule->kind == RULE_NONE || rule->kind == RULE_SWITCH))
			step = guide->step(guide, walk, cursor, unwinder->addresses.count - 1);
		if (likely(step == STEP_DECLINED))
			step = rule->kind == RULE_NONE ? guess_without_rule(walk, cursor)
			                               : step_by_rule(walk, rule, cursor);
		if (unlikely(step == STEP_NEEDS_REGISTER))
			step = guess_without_register(walk, rule, cursor);
		if (unlikely(step != STEP_DONE))
			return step != STEP_AT_ROOT && is_in_root_function(walk, cursor, address) ? STEP_AT_ROOT : step;
		if (unlikely(cursor->is_interrupted))
			*address = pc; /* a handler returns to the start of a function, not to after a call */
		VECTOR_PUSH(unwinder->addresses, cursor_address(cursor));
		if (guide)
			VECTOR_PUSH(unwinder->stack_pointers, cursor_sp(walk, cursor));
	}
	return STEP_FAILED;
}

static enum stack_end walk_stack(struct unwinder *unwinder, const struct unwind_request *request)
{
	struct stack_memory memory = { .copy.bytes = request->stack, .outer = request->outer };
	struct walk walk = { arch_facts_of(request->arch), request->space, unwinder->rules, &memory, NULL };
	struct cursor cursor = { .registers = request->registers, .is_interrupted = true };

	VECTOR_PUSH(unwinder->addresses, cursor.registers.pc);
	bool can_start = walk.arch && walk.space && registers_get(&cursor.registers, walk.arch->sp, &memory.copy.start);

	VECTOR_PUSH(unwinder->stack_pointers, memory.copy.start);
	if (!can_start)
		return STACK_TRUNCATED;

	enum step step = follow(unwinder, &walk, &cursor, request->guide);

	if (step == STEP_AT_ROOT)
		return STACK_COMPLETE;
	return step == STEP_NEEDS_MEMORY ? STACK_OUTGROWN : STACK_TRUNCATED;
}

struct unwound unwinder_walk(struct unwinder *unwinder, const struct unwind_request *request)
{
	unwinder->addresses.count = unwinder->stack_pointers.count = 0;

	enum stack_end end = walk_stack(unwinder, request);

	return (struct unwound){ unwinder->addresses.items, unwinder->addresses.count, end,
		                 unwinder->stack_pointers.items };
}
