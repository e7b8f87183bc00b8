#include "image.h"

#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/clock.h"
#include "image-format.h"
#include "machine/machine.h"
#include "machine/runtimes/snapshots.h"

#define SAMPLES_MAX 16

enum { RAX = 0, RBP = 6, RSP = 7, R13 = 13, R14 = 14 };

struct image {
	struct stack_consumer consumer; /* first */
	struct buffer *stacks;
	size_t delivered;
	uint64_t now_ns;
	bool is_denied;
	char memory[IMAGE_PERIOD];
};

/* While there is one, it answers the two calls below, which the linker sends here. */
static struct image *current;

static bool read_memory(const struct image *image, uint64_t address, void *bytes, size_t size)
{
	if (address - IMAGE_BASE >= IMAGE_MEMORY_SIZE || size > IMAGE_BASE + IMAGE_MEMORY_SIZE - address)
		return false;
	for (size_t done = 0, len; done < size; done += len) {
		size_t at = (address + done) % IMAGE_PERIOD;
		len = MIN_OF(size - done, IMAGE_PERIOD - at);
		memcpy((char *)bytes + done, image->memory + at, len);
	}
	return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
__typeof__(process_vm_readv) __real_process_vm_readv, __wrap_process_vm_readv;
__typeof__(clock_gettime) __real_clock_gettime, __wrap_clock_gettime;

ssize_t __wrap_process_vm_readv(pid_t id, const struct iovec *here, unsigned long count, const struct iovec *there,
                                unsigned long count_there, unsigned long flags)
{
	if (!current)
		return __real_process_vm_readv(id, here, count, there, count_there, flags);
	size_t len = 0;
	for (size_t i = 0; i < count && !current->is_denied &&
	                   read_memory(current, (uintptr_t)there[i].iov_base, here[i].iov_base, here[i].iov_len);
	     i++)
		len += here[i].iov_len;
	if (len)
		return (ssize_t)len;
	errno = current->is_denied ? EPERM : EFAULT;
	return -1;
}

int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
	if (!current || clock != CLOCK_MONOTONIC)
		return __real_clock_gettime(clock, time);
	*time = (struct timespec){ (time_t)(current->now_ns / NS_PER_SECOND), (long)(current->now_ns % NS_PER_SECOND) };
	return 0;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static int take_stack(struct stack_consumer *consumer, const struct sample_head *head, struct place_list stack,
                      struct arena *notes)
{
	(void)head, (void)notes;
	struct image *image = (struct image *)consumer;
	image->delivered++;
	for (size_t i = stack.count; image->stacks && i--;)
		for (size_t j = stack.items[i]->count; j--;) {
			const struct code *code = &stack.items[i]->codes[j];
			buffer_add(image->stacks, code->function);
			if (code->line)
				buffer_printf(image->stacks, ":%u", code->line);
			buffer_add_byte(image->stacks, i || j ? ';' : '\n');
		}
	return 0;
}

static struct unwind_registers registers_of(const uint64_t *words)
{
	struct unwind_registers registers = { .pc = words[SAMPLE_PC], .known = UINT16_MAX };
	registers.value[RSP] = words[SAMPLE_SP];
	registers.value[RBP] = words[SAMPLE_RBP];
	registers.value[RAX] = words[SAMPLE_RAX];
	registers.value[R13] = words[SAMPLE_R13];
	registers.value[R14] = words[SAMPLE_R14];
	return registers;
}

static void take_sample(struct image *image, const uint64_t *words, struct snapshots *snapshots,
                        struct machine *machine)
{
	uint64_t sp = words[SAMPLE_SP], flags = words[SAMPLE_FLAGS];
	size_t len = (words[SAMPLE_STACK_END] - sp) % IMAGE_PERIOD;
	CLEANUP(mem_freep) char *copy = mem_alloc(len, 1);
	struct slice stack = { copy, read_memory(image, sp, copy, len) ? len : 0 };
	if (words[SAMPLE_WRITE_ADDRESS])
		memcpy(image->memory + words[SAMPLE_WRITE_ADDRESS] % IMAGE_PERIOD / WORD_SIZE * WORD_SIZE,
		       &words[SAMPLE_WRITE_WORD], WORD_SIZE);
	image->now_ns += flags & SAMPLE_IS_LATE ? NS_PER_SECOND : NS_PER_US;
	image->is_denied = flags & SAMPLE_IS_DENIED;

	struct unwind_registers registers = registers_of(words);
	pid_t pid = getpid(), tid = flags & SAMPLE_IS_AT_WORK ? pid : IMAGE_THREAD;
	CLEANUP(buffer_release) struct buffer snapshot = { 0 };
	snapshots_take(snapshots, &(struct runtime_moment){ pid, tid, ARCH_X86_64, &registers, { sp, stack } },
	               SNAPSHOT_OF_WORK, &snapshot);
	machine_sample(machine,
	               &(struct raw_sample){ { .event = slice_from("clock"), .pid = pid, .tid = tid, .period = 1 },
	                                     .arch = ARCH_X86_64,
	                                     .registers = &registers,
	                                     .stack = stack,
	                                     .snapshot = buffer_slice(&snapshot) });
}

void image_record(const char *path, struct slice bytes, struct buffer *stacks, struct diag *diag)
{
	struct image image = { { .take = take_stack }, stacks, .now_ns = NS_PER_SECOND };
	if (bytes.len)
		memcpy(image.memory, bytes.ptr, MIN_OF(bytes.len, IMAGE_PERIOD));
	current = &image;
	struct machine_opts opts = { .is_live = true,
		                     .naming = { .inlined_frames = true, .lines = true },
		                     .reads_runtimes = true };
	struct machine *machine = machine_new(&opts, &image.consumer, diag);
	struct snapshots *snapshots = snapshots_new();

	CLEANUP(buffer_release) struct buffer maps = { 0 };
	unsigned long long program = IMAGE_BASE, jit = program + IMAGE_JIT_DISTANCE;
	buffer_printf(&maps, "%llx-%llx r-xp 0 0:0 0 %s\n%llx-%llx rwxp 0 0:0 0\n", program, program + IMAGE_PERIOD,
	              path, jit, jit + IMAGE_PERIOD);
	machine_map_lines(machine, getpid(), buffer_slice(&maps));
	snapshots_map_lines(snapshots, getpid(), buffer_slice(&maps));

	size_t count = 0;
	uint64_t list = 0, words[SAMPLE_WORDS];
	read_memory(&image, IMAGE_BASE + offsetof(Elf64_Ehdr, e_entry), &list, sizeof(list));
	for (; count < SAMPLES_MAX && read_memory(&image, list + count * sizeof(words), words, sizeof(words)) &&
	       words[SAMPLE_PC];
	     count++)
		take_sample(&image, words, snapshots, machine);
	machine_finish(machine);
	snapshots_free(snapshots);
	machine_free(machine);
	current = NULL;
	if (image.delivered != count)
		abort();
}
