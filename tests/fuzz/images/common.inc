/* What the sources of all images use. */
#include "../image-format.h"

/* What follows is a field of a struct. Fields come in the order of their offsets. */
#define AT(object, offset) .org object + (offset);

/* The address of a string. */
.macro string text
	.pushsection .rodata.strings, "aMS", @progbits, 1
.Lstring\@:
	.asciz "\text"
	.popsection
	.quad .Lstring\@
.endm

.macro export name
	.globl \name
\name:
.endm

/* A C function with a frame of `size` bytes. Its one call returns to in_NAME. */
.macro function name, size=16
	.pushsection .text
	.type \name, @function
	export \name
	.cfi_startproc
	.ifc \name, _start
	.cfi_undefined %rip
	.endif
	sub $\size - 8, %rsp
	.cfi_def_cfa_offset \size
	call *%rax
in_\name:
	hlt
	.cfi_endproc
	.size \name, . - \name
	.popsection
.endm

.macro sample pc, sp, end, rbp=0, rax=0, r13=0, r14=0, flags=0, write=0, word=0
	.quad \pc, \sp, \end, \rbp, \rax, \r13, \r14, \flags, \write, \word
.endm

.data
.balign 8
