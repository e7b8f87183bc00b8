/* HotSpot of Java RELEASE, with small structs. C++ calls an interpreted method, which calls a compiled one, in which an
 * inlined one calls a stub. */
#include "common.inc"

#define JIT(label) label+IMAGE_JIT_DISTANCE
#define SEGMENT 64
#if RELEASE < 20
#define PACKED(number) (number)
#else
#define PACKED(number) (number) + 1
#endif

	function _start
	function call_helper

	export samples
	sample JIT(in_stub), stack, stack_end
	sample JIT(in_compiled), compiled_frame, stack_end
	sample JIT(in_prologue), compiled_return-8, stack_end
	sample JIT(in_epilogue), compiled_return, stack_end, rbp=interpreted_fp
	sample JIT(deopt_handler), compiled_frame, stack_end
	sample JIT(in_interpreter), interpreted_sp, stack_end, rbp=interpreted_fp, r13=main_code+2
	sample JIT(in_adapter), compiled_frame-8, stack_end, rbp=interpreted_fp
	/* The stub has not said how much it has pushed. */
	sample JIT(stub_code), stack, stack_end
	/* All is looked at again, and a method has another name. */
	sample JIT(in_stub), stack, stack_end, flags=SAMPLE_IS_LATE, write=main_name, word=other_symbol
	.quad 0

stack:	.quad interpreted_fp, JIT(in_compiled)
compiled_frame:
	.quad JIT(in_compiled), 0, interpreted_fp
compiled_return:
	.quad JIT(in_interpreter)
interpreted_sp:
	.quad 0, main_code + 1, 0, 0, 0, 0, main, 0, entry_fp
interpreted_fp:
	.quad entry_fp, JIT(in_call_stub)
entry_fp:
	.quad 0, in_call_helper
	.quad 0, in__start, 0, 0
stack_end:

.macro variable name, value
	export \name
	.quad \value
.endm

	variable gHotSpotVMStructs, fields
	variable gHotSpotVMStructEntryArrayStride, 40
	variable gHotSpotVMStructEntryFieldNameOffset, 8
	variable gHotSpotVMStructEntryTypeStringOffset, 16
	variable gHotSpotVMStructEntryOffsetOffset, 24
	variable gHotSpotVMStructEntryAddressOffset, 32
	variable gHotSpotVMTypes, sizes
	variable gHotSpotVMTypeEntryArrayStride, 16
	variable gHotSpotVMTypeEntrySizeOffset, 8
/* The names come first, and an export that is missing reads as 0. */

.macro field owner, name, type, offset=0, address=0
	string "\owner"
	string \name
	string \type
	.quad \offset, \address
.endm

fields:	field Abstract_VM_Version, _vm_major_version, int, address=globals
	field CodeCache, _low_bound, address, address=globals+8
	field CodeCache, _high_bound, address, address=globals+16
	field CodeCache, _heaps, address, address=globals+24
	field StubRoutines, _call_stub_return_address, address, address=globals+32
	field GrowableArrayBase, _len, int, 0
	field "GrowableArray<int>", _data, address, 8
	field CodeHeap, _memory, int, 0
	field CodeHeap, _segmap, int, 16
	field CodeHeap, _log2_segment_size, int, 24
	field VirtualSpace, _low, address, 0
	field VirtualSpace, _high, address, 8
	field "HeapBlock::Header", _used, bool, 0
	field CodeBlob, _name, address, 0
	field CodeBlob, _size, int, 8
	field CodeBlob, _frame_size, int, 12
	field nmethod, _method, address, 32
	field nmethod, _compile_id, int, 40
	field nmethod, _stub_offset, int, 44
	field nmethod, _osr_entry_point, address, 48
	field nmethod, _orig_pc_offset, int, 56
	field nmethod, _scopes_pcs_offset, int, 60
#if RELEASE < 23
	field CodeBlob, _frame_complete_offset, int, 16
	field CodeBlob, _code_begin, address, 24
	field nmethod, _verified_entry_point, address, 64
	field CompiledMethod, _deopt_handler_begin, address, 72
	field CompiledMethod, _scopes_data_begin, address, 80
	field nmethod, _dependencies_offset, int, 88
#else
	field CodeBlob, _frame_complete_offset, int16_t, 16
	field CodeBlob, _code_offset, int, 24
	field nmethod, _verified_entry_offset, u2, 64
	field nmethod, _deopt_handler_offset, int, 72
	field nmethod, _immutable_data, address, 80
	field nmethod, _scopes_data_offset, int, 88
#endif
#if RELEASE < 25
	field nmethod, _metadata_offset, int, 92
#else
	field CodeBlob, _mutable_data, address, 96
#endif
	field PcDesc, _pc_offset, int, 0
	field PcDesc, _scope_decode_offset, int, 4
	field Method, _constMethod, address, 0
	field ConstMethod, _constants, address, 0
	field ConstMethod, _flags, u2, 8
	field ConstMethod, _code_size, u2, 10
	field ConstMethod, _name_index, u2, 12
	field ConstantPool, _pool_holder, address, 0
	field ConstantPool, _source_file_name_index, u2, 8
	field Klass, _name, address, 0
	field Symbol, _length, u2, 0
	field Symbol, _body, bool, 2
	.quad 0

.macro size type, bytes
	string \type
	.quad \bytes
.endm

sizes:	size HeapBlock, 8
	size PcDesc, 8
	size ConstMethod, 14
	size ConstantPool, 8
	.quad 0

globals:
	.quad RELEASE, JIT(cache), JIT(cache_end), heaps, JIT(in_call_stub)
heaps:	.quad 1, . + 8, heap
heap:	.quad JIT(cache), JIT(cache_end), segment_map, 6
segment_map:
	.byte 0, 0, 0, 0, 0, 1, 2, 1, 0xff

.macro blob label, name, frame_words=0, complete=-1, segments=1
	.balign SEGMENT, 0
	.quad 1
\label:	string "\name"
	.long \segments * SEGMENT - 8, \frame_words, \complete, 0
#if RELEASE < 23
	.quad JIT(\label\()_code)
#else
	.quad \label\()_code - \label
#endif
.endm

	.balign SEGMENT, 0
cache:	blob interpreter, Interpreter
interpreter_code:
	nop
in_interpreter:
	nop

	blob adapters, "I2C/C2I adapters"
adapters_code:
in_adapter:
	nop

	blob call_stub, "StubRoutines (1)"
call_stub_code:
	call *%rsi
in_call_stub:
	nop

	blob stub, new_instance, 2, 1
stub_code:
	nop
in_stub:
	nop

	blob compiled, nmethod, 4, 5, 4
	.quad work
	.long 7, deopt_handler - compiled
	.quad 0
#if RELEASE < 23
	.long 0, places - compiled
	.quad JIT(compiled_code), JIT(deopt_handler), scopes
	.long scopes - compiled
#else
	.long 0, 0
	.quad 0, deopt_handler - compiled, places
	.long scopes - places
#endif
	.long metadata - compiled
	.quad metadata
compiled_code:
	push %rbp
in_prologue:
	sub $16, %rsp
	call stub_code
in_compiled:
	add $16, %rsp
	pop %rbp
in_epilogue:
	ret
deopt_handler:
	hlt
	.balign 8, 0
metadata:
	.quad work, leaf
places:	.long in_compiled - compiled_code, inlined - scopes
	.long deopt_handler - compiled_code, outer - scopes
scopes:	.byte 0
outer:	.byte PACKED(0), PACKED(1), PACKED(2)
inlined:
	.byte PACKED(outer - scopes), PACKED(2), PACKED(1)
	AT(cache, 9 * SEGMENT)
cache_end:

/* Four bytes of bytecode, each on a line of its own. */
.macro method name, index, line
	.balign 8, 0
\name:	.quad . + 8, pool
	.short 1, 4, \index
\name\()_code:
	.long 0
	.byte 0xff, PACKED(0), PACKED(2 * \line), 9, 9, 9, 0
.endm

	method main, 2, 10
	method work, 3, 20
	method leaf, 4, 30

.macro symbol label, text
\label:	.short 1f - . - 2
	.ascii "\text"
1:
.endm

	.balign 8, 0
pool:	.quad class, 1, file_symbol
main_name:
	.quad main_symbol, work_symbol, leaf_symbol
class:	.quad class_symbol
	symbol class_symbol, "app/Work+0x1000"
	symbol file_symbol, Work.java
	symbol main_symbol, main
	symbol work_symbol, work
	symbol leaf_symbol, leaf
	symbol other_symbol, other
