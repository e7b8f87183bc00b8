#include "unwind/arch.h"

#include <endian.h>
#include <string.h>

#define CODE(bytes)                                                                                                    \
	{                                                                                                              \
		.ptr = (bytes), .len = sizeof(bytes) - 1                                                               \
	}

static bool has_code(struct slice code, uint64_t offset, struct slice wanted)
{
	return offset <= code.len && wanted.len <= code.len - offset &&
	       !memcmp(code.ptr + offset, wanted.ptr, wanted.len);
}

static uint32_t load_u32(const void *bytes)
{
	uint32_t value;

	memcpy(&value, bytes, sizeof(value));
	return le32toh(value);
}

/* The length of "call *OPERAND" without prefixes, from the two bytes after its opcode. */
static unsigned x86_indirect_call_len(uint8_t modrm, uint8_t sib)
{
	unsigned mode = modrm >> 6, base = modrm & 7, len = 2;

	if (mode == 3)
		return len;
	if (base == 4) {
		base = sib & 7;
		len++;
	}
	if (mode == 1)
		return len + 1;
	return mode == 2 || base == 5 ? len + 4 : len;
}

static struct call x86_call_before(struct slice code, uint64_t offset)
{
	enum { DIRECT_LEN = 5, LONGEST = 7 };

	if (offset < LONGEST || offset > code.len)
		return (struct call){ CALL_NONE, 0 };

	const uint8_t *end = (const uint8_t *)code.ptr + offset;
	int64_t distance = (int32_t)load_u32(end - 4);

	if (end[-DIRECT_LEN] == 0xe8 && offset + distance < code.len)
		return (struct call){ CALL_DIRECT, distance };
	for (unsigned len = 2; len <= LONGEST; len++) {
		const uint8_t *start = end - len;

		if (start[0] == 0xff && (start[1] & 0x38) == 0x10 &&
		    x86_indirect_call_len(start[1], len > 2 ? start[2] : 0) == len)
			return (struct call){ CALL_INDIRECT, 0 };
	}
	return (struct call){ CALL_NONE, 0 };
}

/* Each entry of 16 bytes is "jmp, push, jmp", and the last jump leads to the first, which is "push, jmp". */
static unsigned x86_pushed_by_plt(uint64_t plt_offset)
{
	if (plt_offset < 16)
		return plt_offset < 6 ? WORD_SIZE : 2 * WORD_SIZE;
	return plt_offset % 16 < 9 ? 0 : WORD_SIZE;
}

static int x86_pushed_at_edge(struct slice code, uint64_t offset)
{
	static const struct slice enter = CODE("\x55\x48\x89\xe5"); /* push %rbp; mov %rsp, %rbp */
	static const struct slice ret = CODE("\xc3");

	if (has_code(code, offset, enter) || has_code(code, offset, ret))
		return 0;
	return has_code(code, offset - 1, enter) ? (int)WORD_SIZE : -1;
}

/* The index of a register in the mcontext_t of a ucontext_t. */
#define X86_SAVED(index) (40 + 8 * (index))

static const struct arch_facts x86_64 = {
	.elf_machine = EM_X86_64,
	.sp = 7,
	.fp = 6,
	.link = NO_REGISTER,
	.register_count = 16,
	.callee_saved = 0xf048,                                        /* rbx, rbp, r12 to r15 */
	.signal_return = CODE("\x48\xc7\xc0\x0f\x00\x00\x00\x0f\x05"), /* mov $SYS_rt_sigreturn, %rax; syscall */
	.signal_pc = X86_SAVED(16),
	.signal_registers = { X86_SAVED(13), X86_SAVED(12), X86_SAVED(14), X86_SAVED(11), X86_SAVED(9), X86_SAVED(8),
	                      X86_SAVED(10), X86_SAVED(15), X86_SAVED(0), X86_SAVED(1), X86_SAVED(2), X86_SAVED(3),
	                      X86_SAVED(4), X86_SAVED(5), X86_SAVED(6), X86_SAVED(7) },
	.call_before = x86_call_before,
	.pushed_by_plt = x86_pushed_by_plt,
	.pushed_at_edge = x86_pushed_at_edge,
};

static struct call aarch64_call_before(struct slice code, uint64_t offset)
{
	if (offset < 4 || offset > code.len || offset % 4)
		return (struct call){ CALL_NONE, 0 };

	uint32_t instruction = load_u32(code.ptr + offset - 4);

	if (instruction >> 26 == 0x25) /* bl, with 26 signed bits that count instructions */
		return (struct call){ CALL_DIRECT, (int32_t)(instruction << 6) / 16 - 4 };
	if ((instruction & 0xfefff000) == 0xd63f0000) /* blr, and its forms that authenticate */
		return (struct call){ CALL_INDIRECT, 0 };
	return (struct call){ CALL_NONE, 0 };
}

/* Only the first entry, of 32 bytes, pushes; it starts by doing so. */
static unsigned aarch64_pushed_by_plt(uint64_t plt_offset)
{
	return plt_offset >= 4 && plt_offset < 32 ? 2 * WORD_SIZE : 0;
}

static int aarch64_pushed_at_edge(struct slice code, uint64_t offset)
{
	static const struct slice ret = CODE("\xc0\x03\x5f\xd6");

	return has_code(code, offset, ret) ? 0 : -1;
}

/* The frame is a siginfo_t of 128 bytes and a ucontext_t, which has x0 to x30, sp and pc from its byte 184. */
#define AARCH64_SAVED(index) (128 + 184 + 8 * (index))
#define AARCH64_SAVED_4(first)                                                                                         \
	AARCH64_SAVED(first), AARCH64_SAVED((first) + 1), AARCH64_SAVED((first) + 2), AARCH64_SAVED((first) + 3)

static const struct arch_facts aarch64 = {
	.elf_machine = EM_AARCH64,
	.sp = 31,
	.fp = 29,
	.link = 30,
	.register_count = 32,
	.callee_saved = 0x3ff80000, /* x19 to x29 */
	.signs_return_addresses = true,
	.signal_return = CODE("\x68\x11\x80\xd2\x01\x00\x00\xd4"), /* mov x8, #SYS_rt_sigreturn; svc #0 */
	.signal_pc = AARCH64_SAVED(32),
	.signal_registers = { AARCH64_SAVED_4(0), AARCH64_SAVED_4(4), AARCH64_SAVED_4(8), AARCH64_SAVED_4(12),
	                      AARCH64_SAVED_4(16), AARCH64_SAVED_4(20), AARCH64_SAVED_4(24), AARCH64_SAVED_4(28) },
	.signal_mark_offset = AARCH64_SAVED(35),
	.signal_mark = UINT64_C(0x0000021046508001), /* the size and magic number of the floating-point record */
	.call_before = aarch64_call_before,
	.pushed_by_plt = aarch64_pushed_by_plt,
	.pushed_at_edge = aarch64_pushed_at_edge,
};

const struct arch_facts *arch_facts_of(enum arch arch)
{
	if (arch == ARCH_X86_64)
		return &x86_64;
	return arch == ARCH_AARCH64 ? &aarch64 : NULL;
}

bool arch_is_signal_return(const struct arch_facts *arch, struct slice code, uint64_t offset)
{
	return has_code(code, offset, arch->signal_return);
}
