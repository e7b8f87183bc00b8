#include "record/perf/event-set.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "record/perf/advice.h"
#include "record/perf/event-attr.h"
#include "record/perf/tracepoints.h"

#define KIB ((size_t)1024)
#define CALL_CHAIN_BYTES 1200 /* about the most that the rest of a sample takes */
#define RING_MAX (4096 * KIB)
#define RING_FOR_BURSTS (KIB * KIB * 32)
#define RING_FOR_FRAME_POINTERS (512 * KIB)
#define RING_MIN (64 * KIB)
#define ALL_RINGS_MAX (KIB * KIB * 128)
/* A second's stacks of waits, on all CPUs together and at least on each. */
#define WAIT_STACKS_HZ 8000
#define WAIT_STACKS_HZ_MIN 100
#define FORMAT_LOST (1U << 4) /* PERF_FORMAT_LOST, which older headers lack */

static void close_rings(struct event_set *set)
{
	for (size_t i = 0; i < set->rings.count; i++) {
		ring_unmap(&set->rings.items[i]);
		close(set->rings.items[i].fd);
	}
	set->rings.count = 0;
}

/* Idle events on ourselves own the rings, so that none hangs up when a sampled thread ends. Returns 0 or an errno. */
static int open_rings_of_size(struct event_set *set, const struct id_list *cpus, size_t size, size_t rationed_parts)
{
	struct perf_event_attr attr = event_attr_idle();

	attr.watermark = 1;
	attr.wakeup_watermark = (uint32_t)(size / 4);
	close_rings(set);
	set->cpu_count = cpus->count;
	for (size_t i = 0; i < cpus->count * (rationed_parts ? 2 : 1); i++) {
		int cpu = cpus->items[i % cpus->count], fd = event_attr_open(&attr, 0, cpu);
		bool is_rationed = i >= cpus->count;

		if (fd < 0)
			return errno;
		VECTOR_PUSH(set->rings, (struct ring){ .cpu = cpu, .fd = fd });
		if (is_rationed)
			set->rings.items[i].record_ns =
				NS_PER_SECOND / MAX_OF(WAIT_STACKS_HZ / cpus->count, WAIT_STACKS_HZ_MIN);
		if (!ring_map(&set->rings.items[i], is_rationed ? MAX_OF(size / rationed_parts, RING_MIN) : size))
			return errno;
	}
	return 0;
}

/* The rings are locked memory, of which a user may have little. */
static int open_rings(struct event_set *set, const struct id_list *cpus, const struct sampler_opts *opts,
                      struct buffer *refusal, struct diag *diag)
{
	bool snapshots = opts->call_graph != CALL_GRAPH_FP;
	size_t size = set->choice.has_bursts       ? RING_FOR_BURSTS
	              : snapshots || opts->off_cpu ? RING_MAX
	                                           : RING_FOR_FRAME_POINTERS;

	while (size > RING_FOR_FRAME_POINTERS && size * cpus->count > ALL_RINGS_MAX)
		size /= 2;
	for (; size >= RING_MIN; size /= 2) {
		int error = open_rings_of_size(set, cpus, size, !opts->off_cpu ? 0 : snapshots ? 2 : size);

		if (!error)
			return 0;
		if (error != EPERM && error != ENOMEM)
			return diag_error(diag, "cannot make a buffer for perf events: %s", strerror(error));
	}
	buffer_add_string(refusal, "no locked memory is left for perf events; end other recordings, or raise "
	                           "'ulimit -l' or 'sudo sysctl kernel.perf_event_mlock_kb'");
	return -1;
}

static unsigned allowed_frequency(unsigned wanted_hz, struct diag *diag)
{
	long limit = system_setting("perf_event_max_sample_rate", 100000);

	if (limit < 1 || wanted_hz <= (unsigned long)limit)
		return wanted_hz;
	diag_warn(diag, "sampling at %ld Hz, not %u, which is more than kernel.perf_event_max_sample_rate allows",
	          limit, wanted_hz);
	return (unsigned)limit;
}

static int refuse(enum perf_need need, int error, struct buffer *refusal, struct diag *diag)
{
	if (!perf_error_is_refusal(error))
		return diag_error(diag, "cannot open a perf event: %s", strerror(error));
	perf_advise(refusal, need, error);
	return -1;
}

/* Goes without the kernel where that is refused and not needed. */
static int check_permissions(struct event_set *set, bool off_cpu, bool whole_system, int cpu, struct buffer *refusal,
                             struct diag *diag)
{
	struct perf_event_attr attr = event_attr_idle();
	int error = event_attr_try(attr, whole_system ? EVENT_SET_ALL_THREADS : 0, cpu);

	if (error)
		return refuse(whole_system ? PERF_NEED_SYSTEM : PERF_NEED_ANY, error, refusal, diag);
	attr.exclude_kernel = 0;
	error = off_cpu || set->choice.kernel ? event_attr_try(attr, 0, cpu) : 0;
	if (!error)
		return 0;
	if (off_cpu || set->choice.needs_kernel)
		return refuse(off_cpu ? PERF_NEED_WAITS : PERF_NEED_KERNEL, error, refusal, diag);
	set->choice.kernel = false;
	set->kernel_is_refused = true;
	return 0;
}

static int check_event(struct perf_event_attr *attr, const char *name, int cpu, struct diag *diag)
{
	attr->read_format = FORMAT_LOST;
	int error = event_attr_try(*attr, 0, cpu);
	if (error == EINVAL) {
		attr->read_format = 0;
		error = event_attr_try(*attr, 0, cpu);
	}
	if (!error)
		return 0;
	if (attr->type != PERF_TYPE_SOFTWARE && (error == ENOENT || error == EOPNOTSUPP || error == ENODEV))
		return diag_error(diag,
		                  "cannot sample %s: this processor has no such counter, or a virtual machine hides "
		                  "it; leave out -e to sample " SAMPLER_CLOCK_EVENT,
		                  name);
	return diag_error(diag, "cannot sample %s: %s", name, strerror(error));
}

static void add_attr(struct event_set *set, struct perf_event_attr attr, const char *name)
{
	struct event_layout layout = {
		.name = name,
		.sample_type = attr.sample_type,
		.read_format = attr.read_format,
		.user_register_mask = attr.sample_regs_user,
		.fixed_period = attr.freq ? 0 : attr.sample_period,
		.chain_depth_max = (size_t)system_setting("perf_event_max_stack", DECODER_USUAL_CHAIN_DEPTH),
		.sample_id_all = true,
		.marks_waits = set->attr_count != EVENT_SAMPLED,
	};

	set->attrs[decoder_add_event(set->decoder, &layout)] = attr;
	set->attr_count++;
}

int event_set_prepare(struct event_set *set, const struct sampler_opts *opts, const struct target *target,
                      struct buffer *refusal, struct diag *diag)
{
	const char *name = opts->event;
	bool snapshots = opts->call_graph != CALL_GRAPH_FP;
	struct id_list cpus = { 0 };

	if (!perf_event_name_parse(name, &set->choice))
		return diag_error(diag, "unknown event '%s'; the events are %s", name, perf_event_names());
	if (opts->off_cpu && !set->choice.is_clock)
		return diag_error(diag, "--off-cpu goes only with " SAMPLER_CLOCK_EVENT ", not %s", name);
	if (set->choice.type == PERF_TYPE_TRACEPOINT && tracepoint_find(name, &set->choice.config, diag) < 0)
		return -1;
	system_raise_descriptor_limit(); /* each thread takes one for each CPU */
	system_online_cpus(&cpus);
	int status = check_permissions(set, opts->off_cpu, target->whole_system, cpus.items[0], refusal, diag);
	if (status == 0)
		status = open_rings(set, &cpus, opts, refusal, diag);
	mem_free(cpus.items);
	if (status < 0)
		return -1;

	unsigned frequency_hz = allowed_frequency(opts->frequency_hz, diag);
	struct perf_event_attr attr = event_attr_sampled(&set->choice, frequency_hz, target);
	attr.context_switch = opts->off_cpu;
	set->rate_was_lowered = frequency_hz < opts->frequency_hz;
	if (snapshots)
		event_attr_add_snapshots(&attr, set->rings.items[0].size);
	attr.wakeup_events = set->can_be_watched = snapshots && !opts->no_runtimes;
	if (check_event(&attr, name, set->rings.items[0].cpu, diag) < 0)
		return -1;
	add_attr(set, attr, name);
	if (opts->off_cpu) {
		add_attr(set, event_attr_wait_places(attr), name);
		add_attr(set, event_attr_wait_stacks(attr, EVENT_SWITCHES_FOR_STACK), name);
		add_attr(set, event_attr_wait_stacks(attr, 1), name);
	}
	return 0;
}

void event_set_release(struct event_set *set)
{
	for (struct id_list *fds = set->fds; fds < set->fds + EVENT_COUNT; fds++) {
		for (size_t i = 0; i < fds->count; i++)
			close(fds->items[i]);
		mem_free(fds->items);
	}
	close_rings(set);
	mem_free(set->rings.items);
}

static int add_event(struct event_set *set, size_t event, pid_t tid, const struct ring *ring)
{
	int fd = event_attr_open(&set->attrs[event], tid, ring->cpu);
	uint64_t id = 0;

	if (fd < 0)
		return errno;
	VECTOR_PUSH(set->fds[event], fd);
	if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd) < 0 || ioctl(fd, PERF_EVENT_IOC_ID, &id) < 0)
		return errno;
	decoder_add_id(set->decoder, event, id);
	return 0;
}

int event_set_add(struct event_set *set, pid_t tid)
{
	int error = 0;

	for (size_t event = 0; event < set->attr_count; event++)
		for (size_t i = 0; i < set->cpu_count && !error; i++)
			error = add_event(set, event, tid,
			                  &set->rings.items[event >= EVENT_SOME_STACKS ? set->cpu_count + i : i]);
	return error;
}

void event_set_switch(struct event_set *set, size_t event, bool is_on)
{
	for (size_t i = 0; i < set->fds[event].count; i++)
		ioctl(set->fds[event].items[i], is_on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

void event_set_stop(struct event_set *set)
{
	for (size_t event = 0; event < set->attr_count; event++)
		event_set_switch(set, event, false);
}

uint64_t event_set_fill_ns(const struct event_set *set)
{
	const struct perf_event_attr *attr = &set->attrs[0];

	if (!set->choice.is_clock || set->attr_count > 1)
		return 0;
	return set->rings.items[0].size / (attr->sample_stack_user + CALL_CHAIN_BYTES) * attr->sample_period;
}

uint64_t event_set_lost(const struct event_set *set)
{
	uint64_t lost = 0;

	for (const struct id_list *fds = set->fds; fds < set->fds + EVENT_SOME_STACKS; fds++) {
		for (size_t i = 0; i < fds->count; i++) {
			struct {
				uint64_t count, lost;
			} values;

			if (read(fds->items[i], &values, sizeof(values)) == sizeof(values))
				lost += values.lost;
		}
	}
	return lost;
}
