#include "record/perf/advice.h"

#include <errno.h>
#include <unistd.h>

#define NOTABLE_KERNEL_PERCENT 10
#define NOTABLE_KERNEL_NS 50000000

static const struct {
	const char *what;
	long highest_level; /* of perf_event_paranoid */
} needs[] = {
	[PERF_NEED_ANY] = { "perf events", 2 },
	[PERF_NEED_KERNEL] = { "perf events in the kernel", 1 },
	[PERF_NEED_WAITS] = { "perf events for --off-cpu", 1 },
	[PERF_NEED_SYSTEM] = { "system-wide perf events", 0 },
};

bool perf_error_is_refusal(int error)
{
	return error == EACCES || error == EPERM || error == ENOSYS;
}

void perf_advise(struct buffer *refusal, enum perf_need need, int error)
{
	long allowed = needs[need].highest_level;
	long level = system_setting("perf_event_paranoid", allowed);

	if (error == ENOSYS)
		buffer_add_string(refusal, "this kernel, emulator or sandbox has no perf events; they need a Linux "
		                           "kernel built with CONFIG_PERF_EVENTS");
	else if (level > allowed && error == EACCES && geteuid() != 0)
		buffer_printf(refusal,
		              "%s are closed to ordinary users, as kernel.perf_event_paranoid is %ld; use sudo, or "
		              "enable them with 'sudo sysctl kernel.perf_event_paranoid=%ld'",
		              needs[need].what, level, allowed);
	else
		buffer_printf(refusal,
		              "%s are refused by a security policy, such as a container's; enable them with "
		              "'docker run --cap-add PERFMON' or the like",
		              needs[need].what);
}

void perf_advise_on_process(struct buffer *refusal, pid_t pid)
{
	buffer_printf(refusal, "perf events are refused for process %d, which is another user's or protected; use sudo",
	              pid);
}

void perf_advise_on_kernel_time(struct cpu_times spent, struct diag *diag)
{
	if (spent.kernel_ns < NOTABLE_KERNEL_NS)
		return;
	double percent = 100.0 * (double)spent.kernel_ns / (double)(spent.kernel_ns + spent.user_ns);
	if (percent >= NOTABLE_KERNEL_PERCENT)
		diag_warn(diag,
		          "only user code was recorded, and %.0f%% of the CPU time was in the kernel; to see it, use "
		          "sudo or 'sudo sysctl kernel.perf_event_paranoid=%ld'",
		          percent, needs[PERF_NEED_KERNEL].highest_level);
}
