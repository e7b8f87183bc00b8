/* The processor that the recorder is built for. */
#ifndef FG_RECORD_HOST_H
#define FG_RECORD_HOST_H

#include "unwind/unwind.h"

/* Registers go by their DWARF numbers. */
#if defined(__x86_64__)
#define HOST_ARCH ARCH_X86_64
#define HOST_STACK_POINTER 7
#elif defined(__aarch64__)
#define HOST_ARCH ARCH_AARCH64
#define HOST_STACK_POINTER 31
#else
#error "fg-record supports x86-64 and aarch64; configure with --disable-record"
#endif

/* All that /proc shows of a thread that sleeps. */
static inline struct unwind_registers host_registers_at(uint64_t stack_pointer, uint64_t pc)
{
	return (struct unwind_registers){ .pc = pc,
		                          .value[HOST_STACK_POINTER] = stack_pointer,
		                          .known = UINT32_C(1) << HOST_STACK_POINTER };
}

#endif
