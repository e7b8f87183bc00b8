/* A program of Go 1.RELEASE, whose goroutine leaves its stack in each of the ways that the runtime has. */
#include "common.inc"

#define FRAME_SIZE 24
#define FUNCTIONS 8
#define WRITES_SP 2
#if RELEASE == 16
#define INDEX(function, record) .quad function, record - index
#else
#define INDEX(function, record) .long function - text, record - index
#endif

.section .go.buildinfo, "a"
	.byte 0

.text
text:

/* The table's subsections are its header, names, values, index and records. */
.section .gopclntab, "a"
	.balign 8
#if RELEASE == 16
table:	.byte 0xfa
#elif RELEASE == 18
table:	.byte 0xf0
#else
table:	.byte 0xf1
#endif
	.byte 0xff, 0xff, 0xff, 0, 0, 1, 8
	.quad FUNCTIONS, 1
#if RELEASE > 16
	.quad text
#endif
	.quad names - table, units - table, files - table, values - table, index - table
units:	.long 0
files:	.asciz "/srv/main.go"
.subsection 1
names:	.byte 0
step_name:
	.asciz "main.step"
/* Each function is a byte, a call and a byte; the call is the one of main.step where that is inlined. */
.subsection 2
values:	.byte 0
frame_sizes:
	.byte 2 * (FRAME_SIZE - 8 + 1), 4, 0
one_file:
	.byte 2, 4, 0
lines:	.byte 2 * 11, 1, 2 * 10, 3, 0
inlined:
	.byte 0, 1, 2, 3, 0
.subsection 3
	.balign 8
index:

.macro go_function label, name, flags=0, tables=0
	.text
\label:	nop
	call *%rax
in_\label:
	hlt
	.section .gopclntab
	.subsection 1
\label\()_name:
	.asciz "\name"
	.subsection 3
	INDEX(\label, \label\()_record)
	.subsection 4
	.balign 8
#if RELEASE == 16
\label\()_record: .quad \label
#else
\label\()_record: .long \label - text
#endif
	.long \label\()_name - names, 0, 0, frame_sizes - values, one_file - values, lines - values, \tables, 0
#if RELEASE >= 20
	.long 0
#endif
	.byte 0, \flags, 0, 4
.endm

	go_function goexit, runtime.goexit
	go_function systemstack, runtime.systemstack, WRITES_SP
	go_function systemstack_switch, runtime.systemstack_switch
	go_function morestack, runtime.morestack, WRITES_SP
	go_function asmcgocall, runtime.asmcgocall, WRITES_SP
	go_function nanotime, runtime.nanotime1, WRITES_SP
	go_function collect, runtime.gcDrain
	go_function work, main.work, tables=3
	.long 0, 0, inlined - values
#if RELEASE == 16
	.balign 8
	.quad 0, 0, 0, calls
#else
	.long -1, -1, -1, 0
#endif
.subsection 3
	INDEX(text_end, index)
.text
text_end:
	function in_c

.section .noptrdata, "aw"
	.balign 8
module:	.quad table, names
	AT(module, 22 * 8) .quad text
	AT(module, 38 * 8) .quad calls, 0, calls

.data
#if RELEASE < 20
calls:	.long 0, 0, 0, step_name - names, 0, 0
#else
calls:	.long 0, step_name - names, 0, 0
#endif

	export samples
	sample in_work, work_frame, stack_end, r14=goroutine
	sample in_collect, system_stack, system_end, r14=system
	/* C has no register for the goroutine. */
	sample in_in_c, c_stack, system_end
	sample in_nanotime, clock_stack, system_end, rbp=work_frame-16, r14=system
	sample in_morestack, clock_stack, system_end, r14=system, write=goroutine+64, word=in_work
	/* The thread has run on. */
	sample in_collect, system_stack, system_end, r14=system, write=system_stack+24, word=1
	.quad 0

system_stack:
	.quad 0, 0, in_systemstack, 0, 0, 0
c_stack:
	.quad 0, in_asmcgocall, 64, goroutine
clock_stack:
	.quad 0, 0, 0
system_end:

stack:	.quad 0, 0, in_work
work_frame:
	.quad 0, 0, in_work
	.quad 0, 0, in_goexit, 0
stack_end:

.macro goroutine name, low, high, sp=0, pc=0
\name:	.quad \low, \high
	AT(\name, 48) .quad thread, \sp, \pc
.endm

	goroutine goroutine, stack, stack_end, stack, in_systemstack_switch
	goroutine system, system_stack, system_end
thread:	.quad system
	AT(thread, 80) .quad system
	AT(thread, 192) .quad goroutine
