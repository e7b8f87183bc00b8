/* One step of a walk, from a frame to its caller: by a rule (step.c), or without one (guess.c). */
#ifndef FG_UNWIND_STEP_H
#define FG_UNWIND_STEP_H

#include "unwind/rules.h"

/* What stays the same during a walk. */
struct walk {
	const struct arch_facts *arch;
	const struct space *space;
	struct rule_cache *rules;
	struct stack_memory *memory;
	const struct mapping *latest; /* found by walk_mapping; may be NULL */
};

struct cursor {
	struct unwind_registers registers; /* the stack pointer is always known */
	uint64_t pc_slot;                  /* where on the stack the pc was found, or 0 */
	bool is_interrupted;               /* the pc is not a return address */
	bool sp_is_lower_bound;            /* a frame pointer led here, which on aarch64 does not give the sp */
};

/* A step that fails leaves the cursor as it was. */
enum step {
	STEP_DONE,
	STEP_AT_ROOT,
	STEP_NEEDS_MEMORY,
	STEP_NEEDS_REGISTER,
	STEP_FAILED,
	STEP_DECLINED, /* only from a guide */
};

/* Knows frames that no rule describes, such as a JIT's. `depth` counts from the innermost, 0. */
struct walk_guide {
	enum step (*step)(struct walk_guide *guide, struct walk *walk, struct cursor *cursor, size_t depth);
};

static inline uint64_t cursor_address(const struct cursor *cursor)
{
	return cursor->registers.pc - !cursor->is_interrupted;
}

static inline uint64_t cursor_sp(const struct walk *walk, const struct cursor *cursor)
{
	return cursor->registers.value[walk->arch->sp];
}

/* NULL if there is no code at the address. */
const struct mapping *walk_mapping(struct walk *walk, uint64_t address);
/* Never NULL. */
const struct frame_rule *walk_rule(struct walk *walk, uint64_t address);
/* Without the signature that pointer authentication may have added. */
uint64_t walk_strip_signature(const struct walk *walk, uint64_t return_address);

/* For any kind of rule; RULE_NONE fails. */
enum step step_by_rule(struct walk *walk, const struct frame_rule *rule, struct cursor *cursor);
/* For a RULE_FRAME whose CFA is known by other means. */
enum step step_from_cfa(struct walk *walk, const struct frame_rule *rule, uint64_t cfa, struct cursor *cursor);
enum step step_over_signal(struct walk *walk, struct cursor *cursor);
/* Move to a caller whose other registers have been set. The stack must grow, and the pc must be code. */
enum step step_to(struct walk *walk, uint64_t pc, uint64_t pc_slot, uint64_t sp, struct cursor *cursor);

/* For code without a rule: by the frame pointer, the link register, or a checked search for the return address. */
enum step guess_without_rule(struct walk *walk, struct cursor *cursor);
/* For a rule that needs a register whose value is unknown. */
enum step guess_without_register(struct walk *walk, const struct frame_rule *rule, struct cursor *cursor);

#endif
