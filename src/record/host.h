/* The processor that the recorder is built for. */
#ifndef FG_RECORD_HOST_H
#define FG_RECORD_HOST_H

#include "symbols/unwind.h"

/* Registers go by their DWARF numbers. */
#if defined(__x86_64__)
#define HOST_ARCH ARCH_X86_64
#define HOST_STACK_POINTER 7
#define HOST_PC 16
#elif defined(__aarch64__)
#define HOST_ARCH ARCH_AARCH64
#define HOST_STACK_POINTER 31
#define HOST_PC 32
#else
#error "fg-record supports x86-64 and aarch64; configure with --disable-record"
#endif

#endif
