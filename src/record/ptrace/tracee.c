#include "record/ptrace/tracee.h"

#include <elf.h>
#include <errno.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "machine/procfs.h"
#include "record/system.h"

#define GET_RSEQ_CONFIGURATION 0x420f

/* The system call takes integers where the C library's wrapper wants pointers. */
static long request(long what, pid_t tid, uintptr_t address, uintptr_t data)
{
	return syscall(SYS_ptrace, what, (long)tid, address, data);
}

int tracee_seize(pid_t tid)
{
	uintptr_t options = PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC |
	                    PTRACE_O_TRACEEXIT | PTRACE_O_TRACESYSGOOD;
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

void tracee_resume(pid_t tid, int signal, bool stop_at_calls)
{
	request(stop_at_calls ? PTRACE_SYSCALL : PTRACE_CONT, tid, 0, (uintptr_t)signal);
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

bool tracee_read_signal(pid_t tid, siginfo_t *info)
{
	*info = (siginfo_t){ 0 };
	return request(PTRACE_GETSIGINFO, tid, 0, (uintptr_t)info) == 0;
}

bool tracee_read_state(pid_t tid, struct tracee_state *state)
{
	*state = (struct tracee_state){ 0 };
	struct iovec room = { &state->raw, sizeof(state->raw) };
	if (request(PTRACE_GETREGSET, tid, NT_PRSTATUS, (uintptr_t)&room) < 0)
		return false;
	state->is_native = room.iov_len == sizeof(state->raw);
	return true;
}

void tracee_write_state(pid_t tid, const struct tracee_state *state)
{
	struct user_regs_struct raw = state->raw;
	struct iovec room = { &raw, sizeof(raw) };
	request(PTRACE_SETREGSET, tid, NT_PRSTATUS, (uintptr_t)&room);
}

uint64_t tracee_swap_mask(pid_t tid, uint64_t mask)
{
	uint64_t former = 0;
	request(PTRACE_GETSIGMASK, tid, sizeof(former), (uintptr_t)&former);
	request(PTRACE_SETSIGMASK, tid, sizeof(mask), (uintptr_t)&mask);
	return former;
}

bool tracee_write_words(pid_t tid, uint64_t address, const uint64_t *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (request(PTRACE_POKEDATA, tid, address + i * sizeof(*words), words[i]) < 0)
			return false;
	return true;
}

bool tracee_is_in_sequence(pid_t tid, uint64_t pc)
{
	uint64_t area = 0, sequence = 0;
	struct {
		uint64_t flags, start, size;
	} bounds = { 0 };
	if (request(GET_RSEQ_CONFIGURATION, tid, sizeof(area), (uintptr_t)&area) > 0 && area)
		process_read_memory(tid, area + sizeof(uint64_t), &sequence, sizeof(sequence));
	if (sequence)
		process_read_memory(tid, sequence, &bounds, sizeof(bounds));
	return pc - bounds.start < bounds.size;
}

#if defined(__x86_64__)

#define NARROW_PC_INDEX 12
#define CALL_INSTRUCTION "\x0f\x05"
#define VDSO_SEARCH_SIZE 8192

static void convert_registers(const struct user_regs_struct *raw, struct unwind_registers *registers)
{
	*registers = (struct unwind_registers){
		.pc = raw->rip,
		.value = { raw->rax, raw->rdx, raw->rcx, raw->rbx, raw->rsi, raw->rdi, raw->rbp, raw->rsp, raw->r8,
		           raw->r9, raw->r10, raw->r11, raw->r12, raw->r13, raw->r14, raw->r15, raw->rip },
		.known = (1U << 17) - 1,
	};
}

bool tracee_is_in_call(pid_t tid, const struct tracee_state *state)
{
	(void)tid;
	return state->is_native && (int64_t)state->raw.orig_rax >= 0;
}

/* The block starts with its own address. Go uses the register for something else. */
uint64_t tracee_thread_block(pid_t tid, const struct tracee_state *state)
{
	uint64_t first_word = 0;
	if (state->is_native && state->raw.fs_base)
		process_read_memory(tid, state->raw.fs_base, &first_word, sizeof(first_word));
	return first_word == state->raw.fs_base ? first_word : 0;
}

/* The vDSO has one for the clocks that it cannot read itself, and all of it is executable. */
uint64_t tracee_find_instruction(pid_t tid)
{
	CLEANUP(buffer_release) struct buffer vector = { 0 };
	Elf64_auxv_t entry = { 0 };
	procfs_read(tid, tid, "auxv", &vector);
	for (size_t at = 0; entry.a_type != AT_SYSINFO_EHDR; at += sizeof(entry)) {
		if (at + sizeof(entry) > vector.len)
			return 0;
		memcpy(&entry, vector.data + at, sizeof(entry));
	}
	char code[VDSO_SEARCH_SIZE];
	size_t size = process_read_memory(tid, entry.a_un.a_val, code, sizeof(code));
	const char *found = slice_find((struct slice){ code, size }, CALL_INSTRUCTION);
	return found ? entry.a_un.a_val + (uint64_t)(found - code) : 0;
}

/* The instruction leaves its return address in rcx, which the older 'int 0x80', with its other numbers, does not. */
bool tracee_last_call(const struct tracee_state *state, struct task_call *call)
{
	const struct user_regs_struct *raw = &state->raw;
	*call = (struct task_call){ raw->orig_rax, { raw->rdi, raw->rsi, raw->rdx, raw->r10, raw->r8, raw->r9 } };
	return state->is_native && (int64_t)raw->orig_rax >= 0 && raw->rcx == raw->rip;
}

int64_t tracee_result(const struct tracee_state *state)
{
	return (int64_t)state->raw.rax;
}

void tracee_set_result(struct tracee_state *state, int64_t result)
{
	state->raw.rax = (uint64_t)result;
}

void tracee_forget_call(struct tracee_state *state)
{
	state->raw.orig_rax = TASK_NO_CALL;
}

void tracee_aim_call(struct tracee_state *state, uint64_t instruction, const struct task_call *call)
{
	struct user_regs_struct *raw = &state->raw;
	tracee_forget_call(state);
	raw->rip = instruction ? instruction : raw->rip - strlen(CALL_INSTRUCTION);
	raw->rax = call->number;
	raw->rdi = call->arguments[0];
	raw->rsi = call->arguments[1];
	raw->rdx = call->arguments[2];
	raw->r10 = call->arguments[3];
	raw->r8 = call->arguments[4];
	raw->r9 = call->arguments[5];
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
bool tracee_is_in_call(pid_t tid, const struct tracee_state *state)
{
	uint32_t code[2] = { 0 };
	if (state->is_native)
		process_read_memory(tid, state->raw.pc - sizeof(code[0]), code, sizeof(code));
	return code[0] == SVC_INSTRUCTION || code[1] == SVC_INSTRUCTION;
}

uint64_t tracee_thread_block(pid_t tid, const struct tracee_state *state)
{
	uint64_t block = 0;
	struct iovec room = { &block, sizeof(block) };
	if (state->is_native)
		request(PTRACE_GETREGSET, tid, NT_ARM_TLS, (uintptr_t)&room);
	return block;
}

uint64_t tracee_find_instruction(pid_t tid)
{
	(void)tid;
	return 0;
}

bool tracee_last_call(const struct tracee_state *state, struct task_call *call)
{
	(void)state;
	*call = (struct task_call){ .number = TASK_NO_CALL };
	return false;
}

int64_t tracee_result(const struct tracee_state *state)
{
	return (int64_t)state->raw.regs[0];
}

void tracee_set_result(struct tracee_state *state, int64_t result)
{
	state->raw.regs[0] = (uint64_t)result;
}

void tracee_forget_call(struct tracee_state *state)
{
	(void)state;
}

void tracee_aim_call(struct tracee_state *state, uint64_t instruction, const struct task_call *call)
{
	(void)state, (void)instruction, (void)call;
}

#endif

void tracee_unwind_registers(const struct tracee_state *state, struct unwind_registers *registers)
{
	if (state->is_native) {
		convert_registers(&state->raw, registers);
		return;
	}
	uint32_t narrow[NARROW_PC_INDEX + 1];
	memcpy(narrow, &state->raw, sizeof(narrow));
	*registers = (struct unwind_registers){ .pc = narrow[NARROW_PC_INDEX] };
}
