#include "record/sampler.h"
#include "record/tracee.h"
#include "record/tracer.h"

/* As much as perf events give. The machine's unwinder completes deeper stacks from live memory. */
#define STACK_COPY_SIZE 65536
#define CODE_CHECK_INTERVAL_NS 100000000
/* libunwind may take this long to fill its cache for a process, and then this long for each sample. */
#define WALK_ALLOWANCE_NS 5000000
#define WALK_BUDGET_NS 100000

/* Nothing tells a tracer of mmap, so the mappings are compared from time to time: often while the process is young. */
static void check_code(struct tracer *tracer, struct traced_thread *thread)
{
	struct traced_process *process = thread->process;
	uint64_t now_ns = clock_now_ns(), interval_ns = (now_ns - process->started_ns) / 2;
	process->next_code_check_ns =
		now_ns + (interval_ns < CODE_CHECK_INTERVAL_NS ? interval_ns : CODE_CHECK_INTERVAL_NS);

	uint64_t fingerprint = task_code_fingerprint(&thread->task);
	if (!fingerprint || fingerprint == process->code_fingerprint)
		return;
	process->code_fingerprint = fingerprint;
	process->samples_in_this_code = 0;
	machine_scan_process(tracer->machine, process->pid);
	remote_unwinder_free(process->unwinder);
	process->unwinder = NULL;
}

void tracer_copy_stack(struct tracer *tracer, struct traced_thread *thread, struct snapshot *snapshot)
{
	const struct unwind_registers *registers = &snapshot->registers;
	snapshot->addresses.count = snapshot->stack.count = 0;
	MEM_RESERVE(snapshot->stack.items, snapshot->stack.capacity, STACK_COPY_SIZE);
	if (registers->known)
		snapshot->stack.count = task_read_memory(thread->task.tid, registers->value[HOST_STACK_POINTER],
		                                         snapshot->stack.items, STACK_COPY_SIZE);
	if (clock_now_ns() >= thread->process->next_code_check_ns ||
	    !machine_is_mapped(tracer->machine, thread->process->pid, registers->pc))
		check_code(tracer, thread);
}

bool tracer_walk(struct tracer *tracer, struct traced_thread *thread, struct snapshot *snapshot)
{
	struct traced_process *process = thread->process;
	if (!snapshot->stack.count)
		return false;
	if (!process->unwinder)
		process->unwinder = remote_unwinder_new(process->pid);
	if (!remote_unwinder_walk(process->unwinder, thread->task.tid, snapshot))
		return false;
	for (size_t i = 0; i < snapshot->addresses.count; i++) {
		if (!machine_is_mapped(tracer->machine, process->pid, snapshot->addresses.items[i])) {
			check_code(tracer, thread);
			break;
		}
	}
	return true;
}

static uint64_t own_cpu_ns(void)
{
	struct timespec used;
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
	return clock_ns_of(used);
}

void tracer_walk_if_cheap(struct tracer *tracer, struct traced_thread *thread, struct snapshot *snapshot)
{
	struct traced_process *process = thread->process;
	if (process->walks_ns > WALK_ALLOWANCE_NS + process->walks * WALK_BUDGET_NS)
		return;
	uint64_t start_ns = own_cpu_ns();
	process->walks += tracer_walk(tracer, thread, snapshot);
	process->walks_ns += own_cpu_ns() - start_ns;
}

static struct raw_sample sample_of(const struct traced_thread *thread, const struct snapshot *snapshot)
{
	struct raw_sample sample = {
		.pid = thread->process->pid,
		.tid = thread->task.tid,
		.time_ns = clock_now_ns(),
		.has_time = true,
		.event = SAMPLER_CLOCK_EVENT,
		.arch = HOST_ARCH,
	};
	if (snapshot->addresses.count) {
		sample.user = (struct address_list){ snapshot->addresses.items, snapshot->addresses.count };
	} else if (snapshot->registers.known) {
		sample.registers = &snapshot->registers;
		sample.stack = (struct slice){ snapshot->stack.items, snapshot->stack.count };
	} else {
		sample.user = (struct address_list){ &snapshot->registers.pc, snapshot->registers.pc != 0 };
		sample.user_is_truncated = true;
	}
	return sample;
}

void tracer_add_cpu_time(struct tracer *tracer, struct traced_thread *thread, const struct snapshot *snapshot,
                         uint64_t cpu_ns)
{
	struct raw_sample sample = sample_of(thread, snapshot);
	sample.period = cpu_ns;
	uint64_t truncated = machine_counts(tracer->machine)->stack_ends[STACK_TRUNCATED];
	if (!tracer->has_failed && machine_sample(tracer->machine, &sample) < 0)
		tracer->has_failed = true;
	if (machine_counts(tracer->machine)->stack_ends[STACK_TRUNCATED] != truncated)
		check_code(tracer, thread); /* a caller may be in a library that has just been loaded */
}

void tracer_begin_wait(struct tracer *tracer, struct traced_thread *thread, const struct snapshot *snapshot)
{
	struct raw_sample sample = sample_of(thread, snapshot);
	sample.is_waiting = true;
	machine_block(tracer->machine, &sample);
	thread->is_blocked = true;
	thread->blocked_sp = snapshot->registers.value[HOST_STACK_POINTER];
}

void tracer_end_wait(struct tracer *tracer, struct traced_thread *thread)
{
	if (thread->is_blocked && !tracer->has_failed &&
	    machine_unblock(tracer->machine, thread->task.tid, clock_now_ns()) < 0)
		tracer->has_failed = true;
	thread->is_blocked = thread->is_going_back = false;
}
