#include "record/tracee.h"

#include <elf.h>
#include <errno.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <unistd.h>

#include "record/system.h"
#include "record/task.h"

/* The system call takes integers where the C library's wrapper wants pointers. */
static long request(long what, pid_t tid, uintptr_t address, uintptr_t data)
{
	return syscall(SYS_ptrace, what, (long)tid, address, data);
}

int tracee_seize(pid_t tid)
{
	uintptr_t options = PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC |
	                    PTRACE_O_TRACEEXIT;
	return request(PTRACE_SEIZE, tid, 0, options) < 0 ? errno : 0;
}

static const char *refusal_remedy(bool is_our_child)
{
	long scope = system_setting("yama/ptrace_scope", 0);
	if (scope == 3)
		return "kernel.yama.ptrace_scope is 3, which forbids ptrace until the next boot; enable perf events";
	if (scope == 2 && geteuid())
		return "kernel.yama.ptrace_scope is 2; use sudo, or run 'sudo sysctl kernel.yama.ptrace_scope=0'";
	if (is_our_child)
		return "a security policy forbids ptrace; start a container with --cap-add SYS_PTRACE";
	if (scope == 1 && geteuid())
		return "kernel.yama.ptrace_scope is 1; start the program with 'fg-record -- COMMAND', use sudo, or run "
		       "'sudo sysctl kernel.yama.ptrace_scope=0'";
	return "it is another user's or privileged, or a security policy forbids ptrace; use sudo, or start a "
	       "container with --cap-add SYS_PTRACE";
}

int tracee_report_refusal(pid_t tid, int error, bool is_our_child, struct diag *diag)
{
	struct task_status status;
	task_peek_status(tid, &status);
	if (error == ESRCH || status.state == 'Z')
		return diag_error(diag, "cannot trace process %d: it has ended", tid);
	if (status.tracer)
		return diag_error(diag,
		                  "cannot trace process %d: process %d already traces it; end that debugger or tracer, "
		                  "or use --sampler perf",
		                  tid, status.tracer);
	return diag_error(diag, "cannot trace process %d: %s: %s", tid, strerror(error), refusal_remedy(is_our_child));
}

bool tracee_interrupt(pid_t tid)
{
	return request(PTRACE_INTERRUPT, tid, 0, 0) == 0;
}

/* These fail only for a thread that has just been killed, which waitpid goes on to report. */

void tracee_resume(pid_t tid, int signal)
{
	request(PTRACE_CONT, tid, 0, (uintptr_t)signal);
}

void tracee_stay_stopped(pid_t tid)
{
	request(PTRACE_LISTEN, tid, 0, 0);
}

pid_t tracee_former_tid(pid_t tid)
{
	unsigned long former = (unsigned long)tid;
	request(PTRACE_GETEVENTMSG, tid, 0, (uintptr_t)&former);
	return (pid_t)former;
}

/* Returns their size, which is smaller for a 32-bit thread, or 0. */
static size_t get_registers(pid_t tid, struct user_regs_struct *raw)
{
	*raw = (struct user_regs_struct){ 0 };
	struct iovec room = { raw, sizeof(*raw) };
	return request(PTRACE_GETREGSET, tid, NT_PRSTATUS, (uintptr_t)&room) < 0 ? 0 : room.iov_len;
}

#if defined(__x86_64__)

#define NARROW_PC_INDEX 12
/* The kernel's ERESTARTNOHAND: restart the call, or fail with EINTR if a handler runs. */
#define RESTART_UNLESS_HANDLED 514

static void convert_registers(const struct user_regs_struct *raw, struct unwind_registers *registers)
{
	*registers = (struct unwind_registers){
		.pc = raw->rip,
		.value = { raw->rax, raw->rdx, raw->rcx, raw->rbx, raw->rsi, raw->rdi, raw->rbp, raw->rsp, raw->r8,
		           raw->r9, raw->r10, raw->r11, raw->r12, raw->r13, raw->r14, raw->r15, raw->rip },
		.known = (1U << 17) - 1,
	};
}

static bool is_in_system_call(pid_t tid, const struct user_regs_struct *raw)
{
	(void)tid;
	return (int64_t)raw->orig_rax >= 0;
}

/* Calls that have done nothing when they fail with EINTR. Those on sockets fail so only under a timeout. */
static bool is_safe_to_repeat(uint64_t call)
{
	static const uint16_t calls[] = {
		SYS_epoll_wait,     SYS_epoll_pwait, SYS_rt_sigtimedwait, SYS_semop,    SYS_semtimedop,
		SYS_io_getevents,   SYS_accept,      SYS_accept4,         SYS_recvfrom, SYS_recvmsg,
		SYS_recvmmsg,       SYS_sendto,      SYS_sendmsg,         SYS_sendmmsg, SYS_read,
		SYS_readv,          SYS_write,       SYS_writev,
#ifdef SYS_epoll_pwait2
		SYS_epoll_pwait2,
#endif
#ifdef SYS_io_uring_enter
		SYS_io_uring_enter,
#endif
	};
	for (size_t i = 0; i < ARRAY_LEN(calls); i++)
		if (calls[i] == call)
			return true;
	return false;
}

void tracee_hide_interruption(pid_t tid)
{
	struct user_regs_struct raw;
	if (get_registers(tid, &raw) == sizeof(raw) && (int64_t)raw.rax == -EINTR && is_safe_to_repeat(raw.orig_rax))
		request(PTRACE_POKEUSER, tid, offsetof(struct user, regs.rax), (uintptr_t)-RESTART_UNLESS_HANDLED);
}

#else

#define NARROW_PC_INDEX 15
#define SVC_INSTRUCTION 0xd4000001

static void convert_registers(const struct user_regs_struct *raw, struct unwind_registers *registers)
{
	*registers = (struct unwind_registers){ .pc = raw->pc, .known = UINT32_MAX };
	memcpy(registers->value, raw->regs, sizeof(raw->regs));
	registers->value[HOST_STACK_POINTER] = raw->sp;
}

/* The pc is after the instruction, or back on it if the call is to be restarted. */
static bool is_in_system_call(pid_t tid, const struct user_regs_struct *raw)
{
	uint32_t code[2] = { 0 };
	task_read_memory(tid, raw->pc - sizeof(code[0]), code, sizeof(code));
	return code[0] == SVC_INSTRUCTION || code[1] == SVC_INSTRUCTION;
}

void tracee_hide_interruption(pid_t tid)
{
	(void)tid;
}

#endif

bool tracee_read_registers(pid_t tid, struct unwind_registers *registers, bool *in_system_call)
{
	struct user_regs_struct raw;
	size_t size = get_registers(tid, &raw);
	if (size == sizeof(raw)) {
		convert_registers(&raw, registers);
		*in_system_call = is_in_system_call(tid, &raw);
		return true;
	}
	uint32_t narrow[NARROW_PC_INDEX + 1];
	memcpy(narrow, &raw, sizeof(narrow));
	*registers = (struct unwind_registers){ .pc = narrow[NARROW_PC_INDEX] };
	*in_system_call = false;
	return size != 0;
}
