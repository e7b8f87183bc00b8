/* From a raw sample to its locations, and the stacks that are kept while a thread waits. */
#include "base/clock.h"
#include "machine/machine-private.h"

static const struct mapping *find_mapping(struct machine *machine, struct process *process, uint64_t address)
{
	const struct mapping *mapping = space_find(&process->space, address);
	return likely(mapping) || !machine->carries_names ? mapping
	                                                  : machine_map_carried_jit(machine, process, address);
}

static void add_user_locations(struct machine *machine, struct process *process, struct unwound user)
{
	const struct mapping *mapping = NULL;
	for (size_t i = 0; i < user.count; i++) {
		struct location location = { .kind = NOT_MAPPED, .address = user.addresses[i] };
		if (!mapping || location.address < mapping->start || location.address >= mapping->end)
			mapping = find_mapping(machine, process, location.address);
		if (mapping && mapping->binary)
			location = (struct location){ IN_BINARY, mapping->binary,
				                      mapping_file_offset(mapping, location.address) };
		else if (mapping)
			location.kind = IN_JIT;
		VECTOR_PUSH(machine->locations, location);
	}
}

/* The locations from `first_user` on are those of the walk. */
static void weave_runtimes(struct machine *machine, struct unwound user, size_t first_user, bool is_waiting,
                           struct located_sample *located)
{
	struct runtime_sample *woven = &machine->weaver.sample;
	for (size_t i = 0; i < user.count; i++)
		VECTOR_PUSH(woven->frames,
		            (struct runtime_frame){ machine->locations.items[first_user + i], user.stack_pointers[i] });
	woven->end = user.end;
	located->runtime = weaver_finish(&machine->weaver);
	located->lacks_frames = located->runtime != NULL;
	machine->locations.count = woven->is_later ? is_waiting : first_user;
	for (size_t i = 0; i < woven->frames.count; i++)
		VECTOR_PUSH(machine->locations, woven->frames.items[i].location);
}

static void add_user_stack(struct machine *machine, struct process *process, const struct raw_sample *sample,
                           bool is_waiting, struct located_sample *located)
{
	if (!sample->registers) {
		located->end = !sample->user_is_truncated ? STACK_COMPLETE
		               : sample->user.count       ? STACK_TRUNCATED
		                                          : STACK_UNSEEN;
		add_user_locations(machine, process,
		                   (struct unwound){ sample->user.items, .count = sample->user.count });
		return;
	}
	struct unwind_request request = {
		.arch = sample->arch,
		.registers = *sample->registers,
		.stack = sample->stack,
		.outer = sample->outer_stack,
		.space = &process->space,
	};
	machine->weaver.sample.space = &process->space;
	if (process->runtimes)
		weaver_begin(&machine->weaver, process->runtimes, &request, sample->snapshot);
	struct unwound user = unwinder_walk(machine->unwinder, &request);
	size_t first_user = machine->locations.count;
	located->end = user.end == STACK_COMPLETE || sample->stack.len ? user.end : STACK_UNCOPIED;
	add_user_locations(machine, process, user);
	if (process->runtimes)
		weave_runtimes(machine, user, first_user, is_waiting, located);
}

static void note_compiled_code(struct machine *machine, struct process *process, struct located_sample *located)
{
	for (size_t i = 0; i < machine->locations.count && !located->jit; i++)
		if (machine->locations.items[i].kind == IN_JIT)
			located->jit = machine_jit_of(machine, process);
	for (const struct runtime_instance *each = process->runtimes; each && !located->runtime; each = each->next)
		if (!each->runtime->snap)
			located->runtime = each->runtime;
}

/* The result lasts until the machine next changes. */
static struct located_sample locate(struct machine *machine, struct thread *thread, const struct raw_sample *sample,
                                    enum sample_state state)
{
	struct located_sample located = { .head = sample->head };
	located.head.comm = slice_from(thread->name);
	machine->locations.count = 0;
	bool is_waiting = state != SAMPLE_RUNNING;
	if (is_waiting)
		VECTOR_PUSH(machine->locations,
		            (struct location){ .kind = state == SAMPLE_RUNNABLE ? MARK_RUNNABLE : MARK_WAITING });
	for (size_t i = 0; i < sample->kernel.count; i++)
		VECTOR_PUSH(machine->locations,
		            (struct location){ .kind = IN_KERNEL, .address = sample->kernel.items[i] });
	add_user_stack(machine, thread->process, sample, is_waiting, &located);
	note_compiled_code(machine, thread->process, &located);
	if (located.end != STACK_COMPLETE)
		VECTOR_PUSH(machine->locations, (struct location){ .kind = MARK_TRUNCATED });

	located.locations = machine->locations.items;
	located.location_count = machine->locations.count;
	return located;
}

static void count(struct machine *machine, const struct located_sample *sample)
{
	machine->counts.samples++;
	machine->counts.weights[sample->end] += sample->head.period;
	machine->counts.heaviest = MAX_OF(machine->counts.heaviest, sample->head.period);
	enum location_kind leaf = sample->location_count ? sample->locations[0].kind : NOT_MAPPED;
	if (machine->opts.tallies_idle)
		idle_tally_add(&machine->counts.idle, (uint64_t)sample->head.tid, (double)sample->head.period,
		               leaf == MARK_WAITING || leaf == MARK_RUNNABLE);
}

int machine_add(struct machine *machine, const struct located_sample *sample)
{
	if (!sample->is_echo)
		count(machine, sample);
	return delivery_add(&machine->delivery, sample);
}

struct located_sample machine_locate(struct machine *machine, const struct raw_sample *sample)
{
	struct thread *thread = tasks_thread(&machine->tasks, (pid_t)sample->head.pid, (pid_t)sample->head.tid);
	return locate(machine, thread, sample, sample->state);
}

int machine_sample(struct machine *machine, const struct raw_sample *sample)
{
	struct located_sample located = machine_locate(machine, sample);
	return machine_add(machine, &located);
}

int machine_add_wait(struct machine *machine, struct located_sample *wait, uint64_t blocked_ns, uint64_t runnable_ns)
{
	wait->locations[0].kind = MARK_WAITING;
	wait->head.period = blocked_ns;
	if (blocked_ns && machine_add(machine, wait) < 0)
		return -1;
	wait->locations[0].kind = MARK_RUNNABLE;
	wait->head.time_ns += blocked_ns;
	wait->head.period = runnable_ns;
	return runnable_ns ? machine_add(machine, wait) : 0;
}

enum stack_end machine_block(struct machine *machine, const struct raw_sample *sample)
{
	struct thread *thread = tasks_thread(&machine->tasks, (pid_t)sample->head.pid, (pid_t)sample->head.tid);
	if (thread->has_ended)
		return STACK_COMPLETE;
	struct located_sample located = locate(machine, thread, sample, SAMPLE_WAITING);
	located_sample_free(thread->blocked);
	thread->blocked = located_sample_copy(&located);
	return located.end;
}

static int unblock(struct machine *machine, struct thread *thread, uint64_t time_ns)
{
	struct located_sample *blocked = thread->blocked;
	int status = 0;
	if (blocked && time_ns > blocked->head.time_ns) {
		blocked->head.period = time_ns - blocked->head.time_ns;
		status = machine_add(machine, blocked);
	}
	located_sample_free(blocked);
	thread->blocked = NULL;
	return status;
}

int machine_unblock(struct machine *machine, pid_t tid, uint64_t blocked_ns, uint64_t runnable_ns)
{
	struct thread *thread = tasks_find_thread(&machine->tasks, tid);
	if (!thread || !thread->blocked)
		return 0;
	int status = machine_add_wait(machine, thread->blocked, blocked_ns, runnable_ns);
	located_sample_free(thread->blocked);
	thread->blocked = NULL;
	return status;
}

int machine_replace_sample(struct machine *machine, const struct raw_sample *sample)
{
	struct thread *thread = tasks_thread(&machine->tasks, (pid_t)sample->head.pid, (pid_t)sample->head.tid);
	if (unblock(machine, thread, sample->head.time_ns) < 0)
		return -1;
	struct located_sample located = locate(machine, thread, sample, sample->state);
	thread->blocked = located_sample_copy(&located);
	return 0;
}

int machine_resume(struct machine *machine, pid_t tid, uint64_t time_ns)
{
	struct thread *thread = tasks_find_thread(&machine->tasks, tid);
	const struct located_sample *blocked = thread ? thread->blocked : NULL;
	if (!blocked || !blocked->location_count || blocked->locations[0].kind != MARK_WAITING)
		return 0;
	struct located_sample rest = *blocked;
	rest.head.time_ns = MAX_OF(time_ns, rest.head.time_ns);
	rest.locations++;
	rest.location_count--;
	struct located_sample *running = located_sample_copy(&rest);
	int status = unblock(machine, thread, time_ns);
	thread->blocked = running;
	return status;
}

const struct machine_counts *machine_counts(const struct machine *machine)
{
	return &machine->counts;
}

int machine_tick(struct machine *machine)
{
	return delivery_tick(&machine->delivery, clock_now_ns());
}

double machine_total_weight(const struct machine_counts *counts)
{
	double total = 0;
	for (size_t end = 0; end < STACK_END_COUNT; end++)
		total += (double)counts->weights[end];
	return total;
}

int machine_finish(struct machine *machine)
{
	int status = delivery_tick(&machine->delivery, UINT64_MAX);
	places_report_gaps(machine->places);
	delivery_report_unnamed(&machine->delivery, machine_total_weight(&machine->counts), machine->diag);
	return status;
}
