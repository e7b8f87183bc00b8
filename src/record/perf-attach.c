#include "record/perf-attach.h"

#include <errno.h>
#include <unistd.h>

#include "record/perf-advice.h"
#include "record/task.h"

#define THREAD_SCANS_MAX 16
#define BIRTH_RECORD_DELAY_US 1000 /* a thread shows in /proc just before its birth is recorded */
#define BLOCKED_STACK_BYTES ((size_t)256 * 1024)

/* Add the threads that `covered` lacks, and count them. Returns 0 or an errno. */
static int add_threads(struct perf_feed *feed, const struct id_list *tids, struct intmap *covered, size_t *added)
{
	for (size_t i = 0; i < tids->count; i++) {
		perf_feed_drain(feed);
		if (intmap_get(covered, (uint64_t)tids->items[i]))
			continue;
		*intmap_put(covered, (uint64_t)tids->items[i]) = 1;
		int error = event_set_add(&feed->events, tids->items[i]);
		if (error && error != ESRCH)
			return error;
		*added += !error;
	}
	return 0;
}

/* Threads are born meanwhile. One whose birth is recorded has inherited the events, and must not get them twice. */
static int attach_to_process(struct perf_feed *feed, pid_t pid)
{
	struct intmap covered = { 0 };
	struct id_list tids = { 0 };
	size_t added = 0;
	int error = 0;

	feed->new_threads = &covered;
	for (int scan = 0; scan < THREAD_SCANS_MAX && !error; scan++) {
		size_t added_before = added;

		system_threads(pid, &tids);
		if (scan > 0)
			usleep(BIRTH_RECORD_DELAY_US);
		error = add_threads(feed, &tids, &covered, &added);
		if (scan > 0 && added == added_before)
			break;
	}
	feed->new_threads = NULL;
	intmap_release(&covered);
	mem_free(tids.items);
	if (error || !added)
		return error ? error : ESRCH;
	machine_scan_process(feed->machine, pid);
	return 0;
}

static int attach_to_system(struct perf_feed *feed)
{
	struct id_list pids = { 0 };
	int error = event_set_add(&feed->events, EVENT_SET_ALL_THREADS);

	if (error)
		return error;
	system_processes(&pids);
	for (size_t i = 0; i < pids.count; i++) {
		machine_scan_process(feed->machine, pids.items[i]);
		perf_feed_drain(feed);
	}
	mem_free(pids.items);
	return 0;
}

int perf_attach(struct perf_feed *feed, const struct target *target, struct buffer *refusal, struct diag *diag)
{
	int error;

	if (target->whole_system)
		error = attach_to_system(feed);
	else if (target->is_command)
		error = event_set_add(&feed->events, target->pid);
	else
		error = attach_to_process(feed, target->pid);

	if (!error)
		return 0;
	if (error == EMFILE)
		return diag_error(diag, "too many open files: each thread takes one for each CPU; raise 'ulimit -Hn'");
	if (target->whole_system)
		return diag_error(diag, "cannot sample the whole system: %s", strerror(error));
	if (!perf_error_is_refusal(error))
		return diag_error(diag, "cannot sample process %d: %s", target->pid, strerror(error));
	perf_advise_on_process(refusal, target->pid);
	return -1;
}

static void start_wait(struct perf_feed *feed, pid_t pid, pid_t tid, const char *event)
{
	struct unwind_registers registers = { .known = UINT32_C(1) << HOST_STACK_POINTER };

	if (!task_read_position(tid, &registers.value[HOST_STACK_POINTER], &registers.pc))
		return;
	CLEANUP(buffer_release) struct buffer stack = { 0 };
	char *copy = buffer_reserve(&stack, BLOCKED_STACK_BYTES);
	stack.len = task_read_memory(tid, registers.value[HOST_STACK_POINTER], copy, BLOCKED_STACK_BYTES);
	struct raw_sample sample = {
		.pid = pid,
		.tid = tid,
		.time_ns = feed->drained_ns,
		.has_time = true,
		.event = event,
		.arch = HOST_ARCH,
		.registers = &registers,
		.stack = buffer_slice(&stack),
	};

	machine_block(feed->machine, &sample);
}

int perf_attach_waits(struct perf_feed *feed, pid_t pid, const char *event)
{
	struct id_list tids = { 0 };
	int status = 0;

	system_threads(pid, &tids);
	for (size_t i = 0; i < tids.count && status == 0; i++) {
		status = perf_feed_pump(feed); /* so that no earlier switch ends the wait */
		start_wait(feed, pid, tids.items[i], event);
	}
	mem_free(tids.items);
	return status;
}
