/* CPython 3.RELEASE, in 3.14 without the global lock. The module calls C, which calls a function that calls itself. */
#include "common.inc"

#define FRAME_SIZE 96
#if RELEASE < 11
#define BYTECODE 176
#elif RELEASE == 11
#define BYTECODE 184
#else
#define BYTECODE 192
#endif

	function _start
	function _PyEval_EvalFrameDefault, FRAME_SIZE
	function PyEval_EvalFrameEx
	function take_gil
	function sort

	export samples
	sample in_take_gil, stack, stack_end
	sample in__PyEval_EvalFrameDefault, inner_call, stack_end
	sample in_take_gil, stack, outer_call
	/* The thread has run on. */
	sample in_take_gil, stack, stack_end, flags=SAMPLE_IS_AT_WORK, write=inner_call-8, word=0
	sample in__PyEval_EvalFrameDefault, inner_call, stack_end, write=inner_call+80, word=1
	.quad 0

/* What the interpreter keeps on the stack each time that it is entered. */
.macro entry name, outer, newest, caller, return
\name:
#if RELEASE == 10
	.quad 0, \outer
#elif RELEASE == 11
	.quad 0, \newest, \outer
#elif RELEASE >= 12
	.quad \newest, \caller
	AT(\name, 70) .byte 3
#endif
	AT(\name, FRAME_SIZE - 8) .quad \return
.endm

stack:	.quad 0, in__PyEval_EvalFrameDefault
	entry inner_call, outer_call, innermost, module, in_sort
	.quad 0, in__PyEval_EvalFrameDefault
	entry outer_call, 0, module, 0, in__start
	.quad 0, 0
stack_end:

/* `entry` is the struct that it is the first frame of. */
.macro frame name, code, offset, previous, entry=0
\name:
#if RELEASE == 9
	AT(\name, 24) .quad \previous, \code
	AT(\name, 104) .quad \offset
#elif RELEASE == 10
	AT(\name, 24) .quad \previous, \code
	AT(\name, 96) .quad \offset / 2
#elif RELEASE == 11
	AT(\name, 32) .quad \code, 0, \previous, \code + BYTECODE + \offset
	.ifnc \entry, 0
	AT(\name, 68) .byte 1
	.endif
	AT(\name, 72)
#else
	.quad \code
	.ifc \entry, 0
	.quad \previous
	.else
	.quad \entry
	.endif
	AT(\name, 56) .quad \code + BYTECODE + \offset, 0
#endif
.endm

	frame innermost, descend, 2, middle
	frame middle, descend, 2, outer
	frame outer, descend, 0, module, inner_call
	frame module, main, 4, 0, outer_call

.macro code name, text, first_line
\name:	.quad 0, PyCode_Type
#if RELEASE < 11
	AT(\name, 40) .long \first_line
	AT(\name, 104) .quad file, \text, lines
#else
#if RELEASE == 11
	AT(\name, 72) .long \first_line
#else
	AT(\name, 68) .long \first_line
#endif
	AT(\name, 112) .quad file, 0, \text, lines
	/* The list of the copies of its bytecode. */
	.quad . + 8, 1, \name + BYTECODE
#endif
.endm

	code descend, wide_name, 10
	code main, ascii_name, 1

/* Three instructions, each a line below the one before. */
lines:	AT(lines, 16) .quad 6
	AT(lines, 32)
#if RELEASE == 9
	.byte 0, 1, 2, 1, 2, 1
#elif RELEASE == 10
	.byte 2, 1, 2, 1, 2, 1
#else
	.byte 0xe8, 2, 0xd8, 0, 0xf0, 2
#endif

.macro text name, length, width, is_ascii
	.balign 8
\name:	AT(\name, 16) .quad \length, 0
#if RELEASE == 14
	.quad (\width << 2 | 1 << 5 | \is_ascii << 6) << 6
#else
	.quad \width << 2 | 1 << 5 | \is_ascii << 6
#endif
#if RELEASE < 12
	AT(\name, 72 - 24 * \is_ascii)
#else
	AT(\name, 56 - 16 * \is_ascii)
#endif
.endm

	text wide_name, 2, 2, 0
	.short 'f', 0x3bb
	text ascii_name, 8, 1, 1
	.ascii "<module>"
	text file, 12, 1, 1
	.ascii "/srv/work.py"

	.balign 8
	export PyCode_Type
	AT(PyCode_Type, 24) string code
	.quad BYTECODE

/* Another thread, which runs no Python, comes first in the list. */
idle:	.quad 0, thread
	.fill 22, 8, 0
thread:
#if RELEASE < 11
	AT(thread, 24) .quad innermost
	AT(thread, 48) .quad inner_call
	AT(thread, 176) .quad stack_end
#elif RELEASE == 11
	AT(thread, 56) .quad inner_call
	AT(thread, 152) .quad stack_end, IMAGE_THREAD
#else
	AT(thread, 56) .quad inner_call, innermost
	AT(thread, 136) .quad stack_end, IMAGE_THREAD
#endif

interpreter:
#if RELEASE < 11
	AT(interpreter, 8) .quad idle
#elif RELEASE == 11
	AT(interpreter, 16) .quad idle
#else
	AT(interpreter, 72) .quad idle
#endif

#if RELEASE == 9
	export PyFrame_GetBack
#elif RELEASE == 10
	export PyIter_Send
#else
	export Py_Version
	.quad 0x030000f0 | RELEASE << 16
#endif

	export _PyRuntime
#if RELEASE < 11
	AT(_PyRuntime, 32) .quad interpreter
#elif RELEASE < 13
	AT(_PyRuntime, 40) .quad interpreter
#else
/* These two describe their structs, which here are those of 3.12. */
#if RELEASE == 13
#define TELLS(in_13, in_14) AT(_PyRuntime, in_13) .quad
#else
#define TELLS(in_13, in_14) AT(_PyRuntime, in_14) .quad
#endif
	.ascii "xdebugpy"
	.quad 0x030000f0 | RELEASE << 16, RELEASE - 13, interpreter
	TELLS(40, 40) 24                          /* the first interpreter */
	TELLS(64, 64) 0, 72                       /* its next and its threads */
	TELLS(168, 192) 8, 0, 64, 136, 144        /* a thread's next, frame and ids */
	TELLS(232, 256) 8, 0, 56, 0, 70           /* a frame's caller, code, instruction and owner */
	TELLS(272, 304) 64                        /* its copy of the bytecode */
	TELLS(280, 320) 112, 0, 128, 136, 68      /* a code's file, name, lines and first line */
	TELLS(344, 384) BYTECODE, 144             /* its bytecode and the copies */
	TELLS(360, 408) 8, 0, 24                  /* an object's type, and that one's name */
	TELLS(520, 600) 16, 32, 0, 32, 16, 40     /* bytes and strings */
#endif
