/* scenes SCENE MAPS ask|alone: build a stack of a known shape and write snapshots of it, with or without libunwind's
 * opinion. The file MAPS gets a copy of /proc/self/maps. */
#define UNW_LOCAL_ONLY
#include <alloca.h>
#include <fcntl.h>
#include <libunwind.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "snapshot.h"

#define MAIN_STACK_LEN 32768
#define OPINION_MAX 4096
#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

extern char *__libc_stack_end;

static _Alignas(4096) char other_stack[1 << 18];
static const char *maps_path;
static volatile int asks_libunwind, is_stepping, unknown_len = 100;

/* Code without rules. `bare_leaf` spoils the frame pointer, as codecs do; `bare_caller` keeps a frame record. */
void bare_leaf(void);
void bare_caller(void (*callee)(void));
extern const char bare_caller_end[];
#ifdef __x86_64__
#define BARE_LEAF "push %rbp; push %rbx; push $0; mov $1, %ebp; int3; nop; ud2"
#define BARE_CALLER "push %rbp; mov %rsp, %rbp; push $0; push $0; call *%rdi; leave; ret"
#else
#define BARE_LEAF "sub sp, sp, #32; brk #0; nop"
#define BARE_CALLER "stp x29, x30, [sp, #-48]!; mov x29, sp; blr x0; ldp x29, x30, [sp], #48; ret"
#endif
#define BARE(name, code)                                                                                               \
	".text; .p2align 4; .globl " name "; .type " name ", %function; " name ": " code "; .size " name ", . - " name \
	";"
__asm__(BARE("bare_leaf", BARE_LEAF) BARE("bare_caller", BARE_CALLER) ".globl bare_caller_end; bare_caller_end: nop");

static void put(int fd, const void *bytes, size_t len)
{
	if (write(fd, bytes, len) != (ssize_t)len)
		_exit(1);
}

static void save_maps(void)
{
	static char text[4096];
	int from = open("/proc/self/maps", O_RDONLY), to = open(maps_path, O_WRONLY | O_TRUNC);

	for (ssize_t len; (len = read(from, text, sizeof(text))) > 0;)
		put(to, text, len);
}

static size_t ask_libunwind(uint64_t pc, uint64_t *opinion)
{
	unw_context_t context;
	unw_cursor_t cursor;
	unw_word_t ip;
	size_t count = 0;

	unw_getcontext(&context);
	unw_init_local(&cursor, &context);
	while (count < OPINION_MAX && unw_step(&cursor) > 0 && unw_get_reg(&cursor, UNW_REG_IP, &ip) == 0)
		if (count || ip == pc)
			opinion[count++] = ip;
	return count;
}

static void on_trap(int number, siginfo_t *info, void *context)
{
	static uint64_t opinion[OPINION_MAX];
	struct snapshot_header header = { 0 };
	uint64_t sp = snapshot_take_registers(&header, context), main_top = (uintptr_t)__libc_stack_end + 64;
	uint64_t other = (uintptr_t)other_stack;

	(void)number, (void)info;
	if (asks_libunwind)
		header.opinion_count = ask_libunwind(header.pc, opinion);
	header.regions[0].start = sp;
	header.regions[0].len = (sp - other < sizeof(other_stack) ? other + sizeof(other_stack) : main_top) - sp;
	header.regions[1].len = is_stepping ? 0 : MAIN_STACK_LEN;
	header.regions[1].start = main_top - header.regions[1].len;
	put(1, &header, sizeof(header));
	put(1, opinion, header.opinion_count * sizeof(*opinion));
	for (int i = 0; i < 2; i++)
		put(1, (const void *)header.regions[i].start, header.regions[i].len); /* NOLINT(*-int-to-ptr) */
	if (!is_stepping) {
		save_maps();
		_exit(0);
	}
#ifdef __x86_64__
	((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] |= 0x100; /* the trap flag */
#endif
}

FRAME static void leaf(void)
{
	TRAP();
}

FRAME static void variable_frame(void)
{
	KEEP(memset(alloca(unknown_len), 0, unknown_len));
	leaf();
	NO_TAIL_CALL();
}

FRAME static void realigned_frame(void (*callee)(void))
{
	_Alignas(64) char aligned[64];

	KEEP(aligned);
	KEEP(alloca(unknown_len));
	callee();
	NO_TAIL_CALL();
}

FRAME static void recurse(int depth) /* NOLINT(misc-no-recursion) */
{
	char room[192];

	KEEP(room);
	depth > 1 ? recurse(depth - 1) : leaf();
	NO_TAIL_CALL();
}

FRAME static int compare(const void *a, const void *b)
{
	if (!is_stepping)
		leaf();
	return *(const char *)a - *(const char *)b;
}

FRAME static void sort(void)
{
	char letters[] = "cab";

	qsort(letters, 3, 1, compare);
	NO_TAIL_CALL();
}

FRAME static void handler(int number)
{
	(void)number;
	leaf();
	NO_TAIL_CALL();
}

FRAME static void interrupted(int flags)
{
	sigaltstack(&(stack_t){ .ss_sp = other_stack, .ss_size = sizeof(other_stack) }, NULL);
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = handler, .sa_flags = flags }, NULL);
	raise(SIGUSR1);
	NO_TAIL_CALL();
}

FRAME static void *worker(void *unused)
{
	leaf();
	return unused;
}

static void start_thread(void)
{
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	pthread_attr_setstack(&attributes, other_stack, sizeof(other_stack));
	if (pthread_create(&thread, &attributes, worker, NULL) == 0)
		pthread_join(thread, NULL);
}

FRAME static void through_bare(void)
{
	bare_caller(leaf);
	NO_TAIL_CALL();
}

FRAME static void through_jit(void)
{
	size_t len = (uintptr_t)bare_caller_end - (uintptr_t)bare_caller;
	char *code = mmap(NULL, len, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	memcpy(code, (const void *)bare_caller, len);
	__builtin___clear_cache(code, code + len);
	((void (*)(void (*)(void)))code)(leaf);
	NO_TAIL_CALL();
}

/* Trap after every instruction: in prologues, epilogues, the PLT and the loader's lazy binding. */
FRAME static void step_through(void)
{
#ifdef __x86_64__
	save_maps();
	is_stepping = 1;
	TRAP();
	realigned_frame(sort);
	_exit(0);
#endif
}

/* The loader runs the constructors of libraries, and these, from its entry code. */
FRAME static void before_main(int argc, char **argv)
{
	if (argc != 4)
		_exit(2);
	alarm(60);
	maps_path = argv[2];
	asks_libunwind = !strcmp(argv[3], "ask");
	sigaction(SIGTRAP, &(struct sigaction){ .sa_sigaction = on_trap, .sa_flags = SA_SIGINFO }, NULL);
	if (!strcmp(argv[1], "loader"))
		leaf();
	NO_TAIL_CALL();
}
__attribute__((section(".preinit_array"), used)) static void (*const run_first)(int, char **) = before_main;

int main(int argc, char **argv)
{
	const char *scene = argv[argc - 3];

	if (!strcmp(scene, "variable"))
		variable_frame();
	else if (!strcmp(scene, "realigned"))
		realigned_frame(variable_frame);
	else if (!strcmp(scene, "deep"))
		recurse(2000);
	else if (!strcmp(scene, "callback"))
		sort();
	else if (!strcmp(scene, "signal"))
		interrupted(0);
	else if (!strcmp(scene, "alternate"))
		interrupted(SA_ONSTACK);
	else if (!strcmp(scene, "thread"))
		start_thread();
	else if (!strcmp(scene, "jit"))
		through_jit();
	else if (!strcmp(scene, "bare-caller"))
		through_bare();
	else if (!strcmp(scene, "bare-leaf"))
		realigned_frame(bare_leaf);
	else if (!strcmp(scene, "steps"))
		step_through();
	return 2;
}
