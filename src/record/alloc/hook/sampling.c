/* Which allocations are sampled, and what is said of them. Each byte has the same chance, so the gaps between samples
 * are exponential, and no rhythm of the program's can fall in step with them. */
#include <errno.h>
#include <link.h>
#include <math.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/uio.h>

#include "record/alloc/hook/hook.h"
#include "record/alloc/hook/post.h"

#define CHAINS_MIN ((uint64_t)1 << 15)
#define CHAINS_MAX ((uint64_t)1 << 22)
/* Chains stay short in a heap of up to this size. */
#define USUAL_HEAP_BYTES ((uint64_t)4 << 30)
#define TICKETS_AT_ONCE 4096
/* A stack whose top is further away is a coroutine's, of which as much is copied as perf events give. */
#define OWN_STACK_MAX ((uint64_t)8 << 20)
#define UNKNOWN_STACK_SIZE ((uint64_t)64 << 10)

/* The kernel zeroes this in a child, however that was made. It is changed under the mailbox's lock. */
struct life {
	pid_t pid;
	uint64_t born_ns;
	struct ticket *spare;
	size_t spare_count;
	struct ticket *_Atomic chains[];
};

static struct ticket *_Atomic no_chain;
struct hook hook = { .chains = &no_chain };
PER_THREAD int64_t hook_bytes_left;

static struct mailbox *box;
static struct life *life;
static PER_THREAD uint64_t random_state; /* 0 until the thread's first allocation */

static void *map(size_t size)
{
	void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	return pages == MAP_FAILED ? NULL : pages;
}

static void find_loader(void)
{
	const ElfW(Ehdr) *header = (const void *)getauxval(AT_BASE); /* NOLINT(performance-no-int-to-ptr) */
	hook.loader_start = (uintptr_t)header;
	for (size_t i = 0; header && i < header->e_phnum; i++) {
		const ElfW(Phdr) *segment = (const ElfW(Phdr) *)((const char *)header + header->e_phoff) + i;
		hook.loader_size = MAX_OF(hook.loader_size, segment->p_vaddr + segment->p_memsz);
	}
}

/* The loader may allocate before there is an environment. */
static void attach(void)
{
	static bool has_tried;
	if (has_tried || !environ)
		return;
	has_tried = true;
	struct mailbox *found = post_attach();
	if (!found)
		return;
	uint64_t count = CHAINS_MIN;
	while (count < CHAINS_MAX && count < USUAL_HEAP_BYTES / found->mean_bytes)
		count *= 2;
	size_t size = sizeof(*life) + count * sizeof(void *);
	life = map(size);
	if (!life || madvise(life, size, MADV_WIPEONFORK) < 0)
		return;
	find_loader();
	hook.chains = life->chains;
	hook.chain_mask = count - 1;
	box = found;
	box->was_loaded = true;
}

/* Else all children of one parent would sample the same bytes. */
static void forget_gap(void)
{
	hook_bytes_left = 0;
	random_state = 0;
}

static __attribute__((constructor)) void start(void)
{
	int error = errno;
	attach();
	pthread_atfork(NULL, NULL, forget_gap);
	if (box && !hook_is_first("malloc") && !atomic_exchange(&box->has_own_allocator, true))
		prctl(PR_GET_NAME, box->own_allocator_name);
	errno = error;
}

/* SplitMix64, but never 0. */
static uint64_t next_random(void)
{
	uint64_t bits = random_state += UINT64_C(0x9e3779b97f4a7c15);
	bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
	return (bits ^ bits >> 31) | 1;
}

/* -ln(bits / 2^64), to six places. The program may not have loaded libm, and is not made to. */
static double minus_log(uint64_t bits)
{
	int halvings = __builtin_clzll(bits);
	double rest = (double)(bits << halvings) * 0x1p-64, ratio = (1 - rest) / (1 + rest), power = ratio, sum = 0;
	for (int odd = 1; odd <= 11; odd += 2) {
		sum += power / odd;
		power *= ratio * ratio;
	}
	return halvings * M_LN2 + 2 * sum;
}

static int64_t next_gap(void)
{
	return box->mean_bytes == 1 ? 0 : 1 + (int64_t)(minus_log(next_random()) * (double)box->mean_bytes);
}

/* A handler that allocates or jumps away must not find the lock held. */
struct pause {
	sigset_t mask;
	int error;
};

static void pause_begin(struct pause *pause)
{
	pause->error = errno;
	sigset_t all;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &pause->mask);
}

static void pause_end(const struct pause *pause)
{
	pthread_sigmask(SIG_SETMASK, &pause->mask, NULL);
	errno = pause->error;
}

static struct ticket *issue_ticket(void *block)
{
	struct ticket *_Atomic *chain = hook_chain_of(block);
	struct ticket *ticket = *chain;
	while (ticket && ticket->block)
		ticket = ticket->next;
	if (!ticket) {
		if (!life->spare_count && (life->spare = map(TICKETS_AT_ONCE * sizeof(*ticket))))
			life->spare_count = TICKETS_AT_ONCE;
		if (!life->spare_count)
			return NULL;
		ticket = &life->spare[--life->spare_count];
		ticket->next = *chain;
		*chain = ticket;
	}
	ticket->block = block;
	return ticket;
}

static void address(struct letter *letter, enum letter_kind kind, size_t size, const struct ticket *ticket)
{
	*letter = (struct letter){ .size = (uint32_t)size,
		                   .kind = kind,
		                   .tid = (pid_t)syscall(SYS_gettid),
		                   .time_ns = clock_now_ns(),
		                   .ticket = (uintptr_t)ticket };
	if (!life->pid) {
		life->pid = getpid();
		life->born_ns = letter->time_ns;
		hook.has_new_code = true;
	}
	letter->pid = life->pid;
	letter->born_ns = life->born_ns;
}

/* Those that a caller may rely on. */
static ALWAYS_INLINE void capture(struct unwind_registers *registers)
{
	uint64_t *value = registers->value;
#if defined(__x86_64__)
	__asm__ volatile("mov %%rbx, 24(%1); mov %%rbp, 48(%1); mov %%rsp, 56(%1); mov %%r12, 96(%1);"
	                 "mov %%r13, 104(%1); mov %%r14, 112(%1); mov %%r15, 120(%1); lea 0(%%rip), %0; nop"
	                 : "=&a"(registers->pc)
	                 : "D"(value)
	                 : "memory");
	registers->known = 0xf0c8;
#else
	__asm__ volatile("stp x19, x20, [%1, 152]; stp x21, x22, [%1, 168]; stp x23, x24, [%1, 184];"
	                 "stp x25, x26, [%1, 200]; stp x27, x28, [%1, 216]; stp x29, x30, [%1, 232];"
	                 "mov %0, sp; str %0, [%1, 248]; adr %0, ."
	                 : "=&r"(registers->pc)
	                 : "r"(value)
	                 : "memory");
	registers->known = 0xfff80000;
#endif
}

/* A thread's descriptor lies at the top of its stack, and the kernel's random bytes at that of the first. */
static size_t stack_size_above(uint64_t pointer)
{
	uint64_t to_descriptor = (uintptr_t)pthread_self() - pointer, to_first = getauxval(AT_RANDOM) - pointer;
	uint64_t size = MIN_OF(to_descriptor, to_first);
	return (size > OWN_STACK_MAX ? UNKNOWN_STACK_SIZE : MIN_OF(size, MAILBOX_STACK_MAX)) & ~(uint64_t)7;
}

/* The kernel makes the copy, since it stops where memcpy would crash. */
static NOINLINE void send_allocation(void *block, size_t bytes)
{
	char *frame = __builtin_frame_address(0);
	size_t room = stack_size_above((uintptr_t)frame) + 512; /* this frame is smaller */
	struct allocation_letter *letter = (void *)post_begin(box, sizeof(*letter) + room);
	if (!letter)
		return;
	capture(&letter->registers);
	uint64_t pointer = letter->registers.value[HOST_STACK_POINTER];
	struct iovec from = { frame - ((uintptr_t)frame - pointer), room }, to = { letter + 1, room };
	ssize_t copied = process_vm_readv((pid_t)syscall(SYS_gettid), &to, 1, &from, 1, 0);
	address(&letter->head, LETTER_ALLOCATED, sizeof(*letter) + (size_t)MAX_OF(copied, 0) / 8 * 8,
	        issue_ticket(block));
	prctl(PR_GET_NAME, letter->head.thread_name);
	letter->bytes = bytes;
	letter->head.has_new_code = atomic_exchange(&hook.has_new_code, false);
	letter->head.is_awaited = letter->head.has_new_code || box->wants_stillness;
	post_end(box, &letter->head);
}

void hook_sample(void *block, size_t size)
{
	struct pause pause;
	pause_begin(&pause);
	attach();
	if (!box || box->is_closed) {
		hook_bytes_left = environ ? INT64_MAX : 0;
	} else {
		if (!random_state) {
			random_state = clock_now_ns() ^ (uintptr_t)&random_state << 16;
			hook_bytes_left = next_gap() - (int64_t)size;
		}
		if (hook_bytes_left <= 0) {
			hook_bytes_left = next_gap();
			send_allocation(block, size);
		}
	}
	pause_end(&pause);
}

void hook_release(struct ticket *ticket)
{
	struct pause pause;
	pause_begin(&pause);
	struct letter *letter = box->is_closed ? NULL : post_begin(box, sizeof(*letter));
	if (letter) {
		address(letter, LETTER_FREED, sizeof(*letter), ticket);
		post_end(box, letter);
	}
	ticket->block = NULL;
	pause_end(&pause);
}
