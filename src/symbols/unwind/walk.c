/* The walk through a sample's copy of the stack, and its completion where the copy is too short. */
#include "symbols/unwind/calls.h"
#include "symbols/unwind/history.h"

struct unwinder {
	struct rule_cache *rules;
	struct stack_memory memory;
	struct trail trail;
	VECTOR(uint64_t) addresses;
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
	stack_memory_release(&unwinder->memory);
	mem_free(unwinder->trail.items);
	mem_free(unwinder->addresses.items);
	mem_free(unwinder);
}

static void add_frame(const struct walk *walk, const struct cursor *cursor, struct trail *trail)
{
	VECTOR_PUSH(*trail, (struct trail_frame){ cursor_address(cursor), cursor_sp(walk, cursor), cursor->pc_slot,
	                                          cursor->is_interrupted });
}

/* Such a function may not have called: its address was put where a return address would be. */
static COLD bool is_in_root_function(struct walk *walk, const struct cursor *cursor, struct trail_frame *frame)
{
	struct symbol function;

	if (!function_at(walk, cursor->registers.pc, &function))
		return false;
	for (size_t i = 0; i < ARRAY_LEN(root_functions); i++) {
		if (function.name.len == strlen(root_functions[i]) &&
		    !memcmp(function.name.ptr, root_functions[i], function.name.len)) {
			if (!function.offset)
				frame->address = cursor->registers.pc;
			return true;
		}
	}
	return false;
}

/* Add the callers of the trail's last frame, which is the cursor's, until a step does not succeed. */
static FLATTEN enum step follow(struct walk *walk, struct cursor *cursor, struct trail *trail)
{
	const struct frame_rule *rule = NULL;
	uint64_t rule_address = 0;

	while (trail->count < UNWIND_DEPTH_MAX) {
		struct trail_frame *frame = &trail->items[trail->count - 1];
		uint64_t pc = cursor->registers.pc;

		if (!rule || frame->address != rule_address) {
			rule_address = frame->address;
			rule = walk_rule(walk, rule_address);
		}

		enum step step =
			rule->kind == RULE_NONE ? guess_without_rule(walk, cursor) : step_by_rule(walk, rule, cursor);

		if (unlikely(step == STEP_NEEDS_REGISTER))
			step = guess_without_register(walk, rule, cursor);
		if (unlikely(step != STEP_DONE))
			return step != STEP_AT_ROOT && is_in_root_function(walk, cursor, frame) ? STEP_AT_ROOT : step;
		if (unlikely(cursor->is_interrupted))
			frame->address = pc; /* a handler returns to the start of a function, not to after a call */
		add_frame(walk, cursor, trail);
	}
	return STEP_FAILED;
}

/* Whether the pcs of the frames from `first` to before `end` are still where the copy has them. */
static bool are_in_place(struct walk *walk, const struct trail *trail, size_t first, size_t end)
{
	for (size_t i = first; i < end; i++) {
		uint64_t slot = trail->items[i].pc_slot, then, now;

		if (slot && stack_bytes_read(&walk->memory->copy, slot, &then) &&
		    (!stack_memory_read_live(walk->memory, slot, &now) || now != then))
			return false;
	}
	return true;
}

/* When the copy has no return address to vouch for the callers, the code must not speak against them. */
static bool can_have_called(struct walk *walk, const struct trail_frame *caller, const struct trail_frame *callee)
{
	struct call_site site = call_site_before(walk, caller->address + 1);
	struct symbol function;

	return site.kind != SITE_DIRECT || !function_at(walk, callee->address, &function) ||
	       site.callee == callee->address - function.offset;
}

/* Live memory is newer than the sample. It is believed if the outermost frames that the copy has are still there, and
 * it leads on from them to the root. If those frames are known to be reached in several ways, all must still be there.
 */
static bool complete_live(struct walk *walk, const struct unwind_request *request, struct cursor *cursor,
                          struct trail *trail)
{
	size_t known = trail->count;
	struct trail_frame last = trail->items[known - 1];

	stack_memory_allow_live(walk->memory, request->live);
	if (!are_in_place(walk, trail, known - MIN_OF(known, MATCHING_FRAMES), known))
		return false;

	bool is_complete = follow(walk, cursor, trail) == STEP_AT_ROOT;

	if (is_complete && known == 1 && trail->count > known)
		is_complete = can_have_called(walk, &trail->items[known], &last);
	if (is_complete && request->history) {
		unwind_history_remember(request->history, trail);
		if (unwind_history_is_ambiguous(*request->history, &last))
			is_complete = are_in_place(walk, trail, 0, known);
	}
	if (!is_complete)
		trail->count = known;
	return is_complete;
}

static enum stack_end walk_stack(struct unwinder *unwinder, const struct unwind_request *request)
{
	struct walk walk = { arch_facts_of(request->arch), request->space, unwinder->rules, &unwinder->memory, NULL };
	struct cursor cursor = { .registers = request->registers, .is_interrupted = true };
	struct trail *trail = &unwinder->trail;
	uint64_t sp;

	if (!walk.arch || !walk.space || !registers_get(&cursor.registers, walk.arch->sp, &sp)) {
		VECTOR_PUSH(*trail, (struct trail_frame){ .address = cursor.registers.pc });
		return STACK_TRUNCATED;
	}
	stack_memory_reset(walk.memory, sp, request->stack);
	add_frame(&walk, &cursor, trail);

	enum step step = follow(&walk, &cursor, trail);

	if (step == STEP_AT_ROOT) {
		if (request->history)
			unwind_history_remember(request->history, trail);
		return STACK_COMPLETE;
	}
	if (step != STEP_NEEDS_MEMORY)
		return STACK_TRUNCATED;
	if (request->live.read && complete_live(&walk, request, &cursor, trail))
		return STACK_COMPLETED_LIVE;
	return request->history && unwind_history_join(*request->history, trail) ? STACK_JOINED : STACK_TRUNCATED;
}

struct unwound unwinder_walk(struct unwinder *unwinder, const struct unwind_request *request)
{
	const struct trail *trail = &unwinder->trail;

	unwinder->trail.count = 0;

	enum stack_end end = walk_stack(unwinder, request);

	MEM_RESERVE(unwinder->addresses.items, unwinder->addresses.capacity, trail->count);
	for (size_t i = 0; i < trail->count; i++)
		unwinder->addresses.items[i] = trail->items[i].address;
	return (struct unwound){ unwinder->addresses.items, trail->count, end };
}
