/* From a thread's registers and a copy of its stack to the addresses of its callers, by the frame rules of its
 * binaries. Any supported architecture can be unwound on any other. */
#ifndef FG_UNWIND_UNWIND_H
#define FG_UNWIND_UNWIND_H

#include "unwind/space.h"

enum arch { ARCH_OTHER, ARCH_X86_64, ARCH_AARCH64 };

#define UNWIND_REGISTER_COUNT 32

struct unwind_registers {
	uint64_t pc;
	uint64_t value[UNWIND_REGISTER_COUNT]; /* by DWARF number: the stack pointer is 7 on x86-64, 31 on aarch64 */
	uint32_t known;                        /* a bit for each value */
};

struct stack_bytes {
	uint64_t start;
	struct slice bytes;
};

struct walk_guide;

struct unwind_request {
	enum arch arch;
	struct unwind_registers registers;
	struct slice stack;       /* the bytes from the stack pointer upwards */
	struct stack_bytes outer; /* under a handler on an alternate stack: the interrupted one, at the same moment */
	const struct space *space;
	struct walk_guide *guide; /* may be NULL */
};

enum stack_end {
	STACK_COMPLETE,  /* it reached the start of the thread */
	STACK_OUTGROWN,  /* its outermost frames lie beyond the copy */
	STACK_UNCOPIED,  /* the copy is empty: the stack pointer was in no page, as in the middle of exec */
	STACK_TRUNCATED, /* frames are missing for another reason */
	STACK_UNSEEN,    /* there is no frame at all */
	STACK_END_COUNT,
};

/* Innermost first. Each address lies within the instruction to be named: return addresses have had 1 taken off. */
struct unwound {
	const uint64_t *addresses;
	size_t count;
	enum stack_end end;
	const uint64_t *stack_pointers; /* of each frame; only if the walk had a guide */
};

struct unwinder;

struct unwinder *unwinder_new(void);
void unwinder_free(struct unwinder *unwinder);

/* The addresses last until the next call. There are at most UNWIND_DEPTH_MAX. */
#define UNWIND_DEPTH_MAX 20000
struct unwound unwinder_walk(struct unwinder *unwinder, const struct unwind_request *request);

#endif
