/* The source of stored-ARCH, whose output is stored-ARCH.snapshot. It needs no C library, so both stay small and can be
 * unwound on any machine. Built by GCC 12, for aarch64 also with -mbranch-protection=pac-ret+leaf and run by QEMU:
 *
 *	gcc -D_GNU_SOURCE -O2 -static -nostdlib -fno-stack-protector -Wl,-z,noseparate-code,-z,norelro stored.c
 */
#include <signal.h>
#include <sys/syscall.h>

#include "snapshot.h"

#define HAS_RESTORER 0x04000000

long kernel(long a, long b, long c, long d, long number);
void restorer(void);
void begin(uint64_t top);

/* Like musl's, this signal trampoline has no rules. */
#define FUNCTION(name, code)                                                                                           \
	".text; .globl " name "; .type " name ", %function; " name ":" code "; .size " name ", .-" name ";"
#define RULED(code) ".cfi_startproc;" code "; .cfi_endproc"
#ifdef __x86_64__
__asm__(FUNCTION("_start", RULED(".cfi_undefined rip; mov %rsp, %rdi; call begin; hlt")));
__asm__(FUNCTION("kernel", RULED("mov %rcx, %r10; mov %r8, %rax; syscall; ret")) "nop");
__asm__(FUNCTION("restorer", "mov $15, %rax; syscall"));
#else
__asm__(FUNCTION("_start", RULED(".cfi_undefined x30; mov x0, sp; bl begin; nop")));
__asm__(FUNCTION("kernel", RULED("mov x8, x4; svc #0; ret")) "nop");
__asm__(FUNCTION("restorer", "mov x8, #139; svc #0"));
#endif

static uint64_t stack_top;

static void on_trap(int number, siginfo_t *info, void *context)
{
	static struct snapshot_header header;
	uint64_t sp = snapshot_take_registers(&header, context);

	(void)number, (void)info;
	header.regions[0].start = sp;
	header.regions[0].len = stack_top - sp;
	kernel(1, (long)&header, sizeof(header), 0, SYS_write);
	kernel(1, (long)sp, (long)(stack_top - sp), 0, SYS_write);
	kernel(0, 0, 0, 0, SYS_exit);
}

FRAME static void leaf(void)
{
	TRAP();
}

FRAME static void handler(void)
{
	leaf();
	NO_TAIL_CALL();
}

FRAME static void interrupted(void)
{
	kernel(kernel(0, 0, 0, 0, SYS_getpid), SIGUSR1, 0, 0, SYS_kill);
	NO_TAIL_CALL();
}

static void handle(int number, long function)
{
	long action[] = { function, SA_SIGINFO | HAS_RESTORER, (long)restorer, 0 };

	kernel(number, (long)action, 0, sizeof(long), SYS_rt_sigaction);
}

void begin(uint64_t top)
{
	stack_top = top;
	handle(SIGTRAP, (long)on_trap);
	handle(SIGUSR1, (long)handler);
	interrupted();
	NO_TAIL_CALL();
}
