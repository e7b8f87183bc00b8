#include "record/perf/event-attr.h"

#include <errno.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "record/host.h"

#define SNAPSHOT_MAX 65528 /* the kernel's limit */
#define SNAPSHOTS_IN_RING_MIN 16

/* The general registers, the stack pointer and the program counter. */
static const uint64_t register_masks[] = { [ARCH_X86_64] = 0xff01ff, [ARCH_AARCH64] = 0x1ffffffff };
/* Of those, the ones that a call preserves. */
static const uint64_t preserved_masks[] = { [ARCH_X86_64] = 0xf001c2, [ARCH_AARCH64] = 0x1fff80000 };

int event_attr_open(const struct perf_event_attr *attr, pid_t tid, int cpu)
{
	struct perf_event_attr copy = *attr; /* the kernel may write to it */

	return (int)syscall(SYS_perf_event_open, &copy, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

int event_attr_try(struct perf_event_attr attr, pid_t tid, int cpu)
{
	attr.disabled = 1;
	int fd = event_attr_open(&attr, tid, cpu);
	if (fd < 0)
		return errno;
	close(fd);
	return 0;
}

struct perf_event_attr event_attr_idle(void)
{
	return (struct perf_event_attr){
		.size = sizeof(struct perf_event_attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.disabled = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
	};
}

struct perf_event_attr event_attr_sampled(const struct event_choice *choice, unsigned frequency_hz,
                                          const struct target *target)
{
	bool from_exec = target->is_command && !target->whole_system;

	return (struct perf_event_attr){
		.size = sizeof(struct perf_event_attr),
		.type = choice->type,
		.config = choice->config,
		.freq = frequency_hz && !choice->is_clock,
		.sample_period = choice->is_clock ? 1000000000 / frequency_hz : MAX_OF(frequency_hz, 1),
		.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
		               PERF_SAMPLE_CALLCHAIN | (choice->is_clock ? 0 : PERF_SAMPLE_PERIOD),
		.disabled = from_exec,
		.enable_on_exec = from_exec,
		.inherit = !target->whole_system,
		.exclude_user = !choice->user,
		.exclude_kernel = !choice->kernel,
		.exclude_callchain_kernel = !choice->kernel,
		.exclude_hv = !choice->user || !choice->kernel,
		.exclude_idle = choice->is_clock,
		.mmap = 1,
		.mmap2 = 1,
		.comm = 1,
		.comm_exec = 1,
		.task = 1,
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
	};
}

void event_attr_add_snapshots(struct perf_event_attr *attr, size_t ring_size)
{
	attr->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
	attr->sample_regs_user = register_masks[HOST_ARCH];
	attr->sample_stack_user = (uint32_t)MIN_OF(SNAPSHOT_MAX, ring_size / SNAPSHOTS_IN_RING_MIN);
	attr->exclude_callchain_user = 1;
}

struct perf_event_attr event_attr_wait_stacks(struct perf_event_attr attr, uint64_t period)
{
	attr.config = PERF_COUNT_SW_CONTEXT_SWITCHES;
	attr.sample_period = period;
	attr.exclude_kernel = attr.exclude_hv = attr.exclude_idle = 0;
	attr.mmap = attr.mmap2 = attr.comm = attr.comm_exec = attr.task = attr.context_switch = 0;
	return attr;
}

/* A copy of no size makes the registers count as those of a stack. */
struct perf_event_attr event_attr_wait_places(struct perf_event_attr sampled)
{
	struct perf_event_attr attr = event_attr_wait_stacks(sampled, 1);

	attr.wakeup_events = 0;
	attr.sample_type &= ~(uint64_t)PERF_SAMPLE_CALLCHAIN;
	attr.sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
	attr.sample_regs_user = preserved_masks[HOST_ARCH];
	attr.sample_stack_user = 0;
	return attr;
}
