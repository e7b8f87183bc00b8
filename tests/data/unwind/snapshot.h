/* What the programs here write to their standard output, once for each sample: this header, little-endian, then the
 * words of `opinion`, then the bytes of both regions. */
#ifndef FG_TESTS_SNAPSHOT_H
#define FG_TESTS_SNAPSHOT_H

#include <stdint.h>
#include <ucontext.h>

#define SNAPSHOT_MARK UINT64_C(0x3170616e73676600) /* "\0fgsnap1" */

struct snapshot_header {
	uint64_t mark;
	uint64_t pc, registers[32]; /* by DWARF number */
	uint64_t opinion_count;     /* the pcs that libunwind found, innermost first */
	struct {
		uint64_t start, len;
	} regions[2]; /* the stack from its pointer upwards; the top of the main stack, which may be another */
};

/* Returns the stack pointer. */
static inline uint64_t snapshot_take_registers(struct snapshot_header *header, const ucontext_t *context)
{
	const mcontext_t *saved = &context->uc_mcontext;

	header->mark = SNAPSHOT_MARK;
#if defined(__x86_64__)
	static const int order[] = { REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP,
		                     REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15 };

	for (int i = 0; i < 16; i++)
		header->registers[i] = saved->gregs[order[i]];
	header->pc = saved->gregs[REG_RIP];
	return header->registers[7];
#elif defined(__aarch64__)
	for (int i = 0; i < 31; i++)
		header->registers[i] = saved->regs[i];
	header->pc = saved->pc;
	return header->registers[31] = saved->sp;
#else
	(void)saved;
	return 0;
#endif
}

#ifdef __x86_64__
#define TRAP() __asm__ volatile("int3; nop" ::: "memory")
#else
#define TRAP() __asm__ volatile("brk #0" ::: "memory")
#endif

/* Keeps a function a frame of its own. */
#ifdef __clang__
#define FRAME __attribute__((noinline))
#else
#define FRAME __attribute__((noipa))
#endif
#define NO_TAIL_CALL() __asm__ volatile("" ::: "memory")

#endif
