#include "machine/machine.h"

#include <dirent.h>
#include <inttypes.h>

#include "base/clock.h"
#include "machine/procfs.h"
#include "machine/runtimes/weaver.h"
#include "machine/tasks.h"

#define JIT_PATIENCE_NS (900 * NS_PER_MS)
#define UNNAMED_PERCENT_MAX 1
#define HELD_LOCATIONS_MAX ((size_t)1 << 20)

struct held_sample {
	struct located_sample *sample;
	uint64_t since_ns;
};

struct machine {
	struct machine_opts opts;
	struct stack_consumer *consumer;
	struct diag *diag;
	struct binary_set *binaries;
	struct unwinder *unwinder;
	struct places *places;
	struct tasks tasks;
	struct carried_names carried;
	bool carries_names;
	struct machine_counts counts;
	struct recognitions recognitions;
	struct weaver weaver;
	bool needs_snapshots, needs_haste;
	uint64_t unnamed_weights[RUNTIME_COUNT + 1]; /* by the runtime that has a remedy, and last for any other JIT */
	VECTOR(struct location) locations;

	/* Samples keep their order, so all that come after one that waits for a JIT's map are held too. */
	VECTOR(struct held_sample) held;
	size_t held_locations;
	uint64_t round;
};

struct machine *machine_new(const struct machine_opts *opts, struct stack_consumer *consumer, struct diag *diag)
{
	struct machine *machine = mem_alloc(1, sizeof(*machine));
	machine->opts = *opts;
	machine->consumer = consumer;
	machine->diag = diag;
	machine->binaries = binary_set_new(&opts->naming, diag);
	machine->unwinder = unwinder_new();
	machine->places = places_new(&opts->naming, diag);
	machine->weaver = (struct weaver){ .diag = diag, .sample.places = machine->places };
	return machine;
}

void machine_free(struct machine *machine)
{
	if (!machine)
		return;
	for (size_t i = 0; i < machine->held.count; i++)
		located_sample_free(machine->held.items[i].sample);
	mem_free(machine->held.items);
	mem_free(machine->locations.items);
	mem_free(machine->recognitions.by_binary.items);
	idle_tally_release(&machine->counts.idle);
	weaver_release(&machine->weaver);
	tasks_release(&machine->tasks);
	places_free(machine->places);
	unwinder_free(machine->unwinder);
	binary_set_free(machine->binaries);
	carried_release(&machine->carried);
	mem_free(machine);
}

const struct machine_counts *machine_counts(const struct machine *machine)
{
	return &machine->counts;
}

bool machine_needs_snapshots(const struct machine *machine)
{
	return machine->needs_snapshots;
}

bool machine_needs_haste(const struct machine *machine)
{
	return machine->needs_haste;
}

void machine_expect_kernel_build(struct machine *machine, struct build_id build_id)
{
	places_expect_kernel_build(machine->places, build_id);
}

void machine_expect_kernel_symbol(struct machine *machine, const char *name, uint64_t address)
{
	places_expect_kernel_symbol(machine->places, name, address);
}

struct carried_names *machine_carried_names(struct machine *machine)
{
	machine->carries_names = true;
	binary_set_carry(machine->binaries, &machine->carried);
	places_carry(machine->places, &machine->carried);
	return &machine->carried;
}

void machine_fork(struct machine *machine, pid_t pid, pid_t tid, pid_t parent_pid, pid_t parent_tid)
{
	struct thread *child = tasks_start_thread(&machine->tasks, pid, tid);
	const struct thread *parent = tasks_find_thread(&machine->tasks, parent_tid);
	if (parent && parent != child)
		thread_set_name(child, slice_from(parent->name));
	if (pid == parent_pid || pid != tid)
		return;

	process_forget_program(child->process);
	const struct process *original = tasks_find_process(&machine->tasks, parent_pid);
	if (!original)
		return;
	space_copy(&child->process->space, &original->space);
	child->process->runtimes = instances_copy(original->runtimes, pid);
}

void machine_exit(struct machine *machine, pid_t tid)
{
	tasks_end_thread(&machine->tasks, tid);
}

void machine_name_thread(struct machine *machine, pid_t pid, pid_t tid, struct slice name)
{
	thread_set_name(tasks_thread(&machine->tasks, pid, tid), name);
}

void machine_exec(struct machine *machine, pid_t pid)
{
	/* Whichever thread called exec goes on as the leader. */
	char name[TASK_NAME_SIZE];
	memcpy(name, tasks_thread(&machine->tasks, pid, pid)->name, sizeof(name));
	struct thread *leader = tasks_start_thread(&machine->tasks, pid, pid);
	thread_set_name(leader, slice_from(name));
	process_forget_program(leader->process);
}

static bool is_anonymous(struct slice path)
{
	static const char *const prefixes[] = { "//anon", "/anon_hugepage",      "/dev/zero",
		                                "/SYSV",  "/memfd:doublemapper", "/memfd:jit" };
	for (size_t i = 0; i < ARRAY_LEN(prefixes); i++)
		if (slice_starts_with(path, prefixes[i]))
			return true;
	return !slice_starts_with(path, "/") && !slice_is(path, "[vdso]");
}

/* A JIT that is not ART names its code in a map, which the recording carries as perf-PID.map. */
static const char *carried_path(struct machine *machine, pid_t pid, const char *path)
{
	char name[sizeof("perf--2147483648.map")];
	snprintf(name, sizeof(name), "perf-%d.map", (int)pid);
	struct carried_file *map = carried_find_file(&machine->carried, slice_from(name));
	if (!map || !is_anonymous(slice_from(path)) || carried_find_file(&machine->carried, slice_from(path)))
		return path;
	map->is_jit = true;
	return map->path.ptr;
}

static struct jit_code *jit_of(struct machine *machine, struct process *process)
{
	if (process->jit)
		return process->jit;
	const struct runtime_instance *renaming = process->runtimes;
	while (renaming && !renaming->runtime->rename)
		renaming = renaming->next;
	return process->jit = jit_code_new(process->pid, machine->opts.is_live,
	                                   renaming ? renaming->runtime->rename : NULL, machine->diag);
}

static void note_runtime(struct machine *machine, struct process *process, const struct mapping *mapping)
{
	const struct runtime_instance *added =
		instances_note_mapping(&process->runtimes, &machine->recognitions, process->pid, mapping);
	if (!added)
		return;
	machine->needs_snapshots |= added->runtime->snap != NULL;
	machine->needs_haste |= added->runtime->reads_late;
	if (added->runtime == &node_runtime && machine->opts.note_node)
		machine->opts.note_node(machine->opts.context, process->pid);
}

/* A JIT maps its dump as code, just to make it known. */
static bool is_jit_dump(const char *path)
{
	struct slice name = slice_basename(slice_from(path));
	return slice_eat(&name, "jit-") && slice_chop(&name, ".dump") && slice_all(name, is_digit);
}

void machine_map(struct machine *machine, pid_t pid, const struct binary_key *file)
{
	struct process *process = tasks_find_process(&machine->tasks, pid);
	if (!process)
		process = tasks_thread(&machine->tasks, pid, pid)->process;

	if (!machine->carries_names && is_jit_dump(file->path)) {
		jit_code_add_dump(jit_of(machine, process), file->path);
		return;
	}
	struct mapping mapping = { file->start, file->end, file->file_offset, NULL };
	if (machine->carries_names || !is_anonymous(slice_from(file->path))) {
		struct binary_key key = *file;
		key.pid = machine->opts.is_live ? pid : 0;
		key.path = machine->carries_names ? carried_path(machine, pid, file->path) : file->path;
		mapping.binary = binary_set_get(machine->binaries, &key);
		if (binary_carried(mapping.binary))
			mapping.file_offset =
				carried_address_of(binary_carried(mapping.binary), file->start, file->file_offset);
	}
	space_map(&process->space, mapping);
	if (machine->opts.reads_runtimes)
		note_runtime(machine, process, &mapping);
}

void machine_map_lines(struct machine *machine, pid_t pid, struct slice maps)
{
	CLEANUP(buffer_release) struct buffer path = { 0 };
	for (struct procfs_mapping line; maps.len;) {
		if (!procfs_parse_mapping(slice_next_field(&maps, '\n'), &line) || !line.is_code)
			continue;
		struct binary_key file = procfs_file_of(&line, &path);
		machine_map(machine, pid, &file);
	}
}

bool machine_scan_process(struct machine *machine, pid_t pid)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	CLEANUP(buffer_release) struct buffer path = { 0 };
	buffer_printf(&path, "/proc/%d/task", (int)pid);
	DIR *threads = machine->opts.is_live ? opendir(buffer_string(&path)) : NULL;
	if (!threads)
		return false;

	bool is_readable = false, has_mappings = false;
	for (const struct dirent *entry; (entry = readdir(threads));) {
		uint64_t tid;
		if (!slice_to_u64(slice_from(entry->d_name), &tid) || !procfs_read(pid, (pid_t)tid, "comm", &text))
			continue;
		struct slice name = buffer_slice(&text);
		slice_chop(&name, "\n");
		machine_name_thread(machine, pid, (pid_t)tid, name);

		/* A leader that has exited shows no mappings, but the other threads do. */
		if (has_mappings || !procfs_read(pid, (pid_t)tid, "maps", &text))
			continue;
		is_readable = true;
		has_mappings = text.len > 0;
		machine_map_lines(machine, pid, buffer_slice(&text));
	}
	closedir(threads);
	return is_readable;
}

void machine_rescan(struct machine *machine)
{
	for (size_t bucket = 0; bucket < TASK_BUCKETS; bucket++)
		for (const struct process *process = machine->tasks.processes[bucket]; process; process = process->next)
			machine_scan_process(machine, process->pid);
}

/* simpleperf records no mapping for the code in a JIT's map. */
static const struct mapping *find_mapping(struct machine *machine, struct process *process, uint64_t address)
{
	const struct mapping *mapping = space_find(&process->space, address);
	if (likely(mapping) || !machine->carries_names)
		return mapping;
	struct binary_key map = { .path = carried_path(machine, process->pid, "//anon"),
		                  .start = address,
		                  .end = address + 1 };
	struct carried_file *file = carried_find_file(&machine->carried, slice_from(map.path));
	if (file && map.start < map.end && carried_find(file, address, &(struct symbol){ 0 }))
		machine_map(machine, process->pid, &map);
	return space_find(&process->space, address);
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
	located->end = user.end;
	add_user_locations(machine, process, user);
	if (process->runtimes)
		weave_runtimes(machine, user, first_user, is_waiting, located);
}

static void note_compiled_code(struct machine *machine, struct process *process, struct located_sample *located)
{
	for (size_t i = 0; i < machine->locations.count && !located->jit; i++)
		if (machine->locations.items[i].kind == IN_JIT)
			located->jit = jit_of(machine, process);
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

static int deliver(struct machine *machine, const struct located_sample *sample)
{
	if (((sample->jit && !jit_code_refresh(sample->jit, machine->round)) || sample->lacks_frames) &&
	    !sample->is_echo)
		machine->unnamed_weights[sample->runtime ? runtime_number(sample->runtime) : RUNTIME_COUNT] +=
			sample->head.period;
	return places_deliver(machine->places, sample, machine->consumer);
}

/* Every file is asked, so that their downloads run side by side. */
static bool awaits_download(const struct machine *machine, const struct located_sample *sample)
{
	bool awaits = false;
	for (size_t i = 0; machine->opts.is_live && i < sample->location_count; i++)
		awaits |= sample->locations[i].kind == IN_BINARY && binary_awaits_download(sample->locations[i].binary);
	return awaits;
}

static bool must_wait(struct machine *machine, const struct held_sample *held, uint64_t now_ns)
{
	bool has_map = held->sample->jit && jit_code_refresh(held->sample->jit, machine->round);
	if (now_ns == UINT64_MAX || machine->held_locations > HELD_LOCATIONS_MAX)
		return false;
	if (awaits_download(machine, held->sample))
		return true;
	if (!held->sample->jit)
		return false;
	/* A JVM writes its map only as it exits. Where nobody waits for the samples, that is worth waiting for. */
	if (!has_map && !machine->consumer->flush)
		return true;
	return now_ns - held->since_ns < JIT_PATIENCE_NS && !located_sample_has_jit_names(held->sample);
}

/* With UINT64_MAX, nothing waits any longer. */
static int pass_on_held(struct machine *machine, uint64_t now_ns)
{
	int status = 0;
	size_t passed = 0;
	machine->round++;
	while (status == 0 && passed < machine->held.count &&
	       !must_wait(machine, &machine->held.items[passed], now_ns)) {
		struct located_sample *sample = machine->held.items[passed++].sample;
		status = deliver(machine, sample);
		machine->held_locations -= sample->location_count + 1;
		located_sample_free(sample);
	}
	machine->held.count -= passed;
	if (passed)
		memmove(machine->held.items, machine->held.items + passed,
		        machine->held.count * sizeof(*machine->held.items));
	return status == 0 && machine->consumer->flush ? machine->consumer->flush(machine->consumer) : status;
}

int machine_tick(struct machine *machine)
{
	return pass_on_held(machine, clock_now_ns());
}

double machine_total_weight(const struct machine_counts *counts)
{
	double total = 0;
	for (size_t end = 0; end < STACK_END_COUNT; end++)
		total += (double)counts->weights[end];
	return total;
}

static void report_unnamed(const struct machine *machine)
{
	for (size_t i = 0; i <= RUNTIME_COUNT; i++) {
		double percent = 100 * (double)machine->unnamed_weights[i] / machine_total_weight(&machine->counts);
		if (!machine->unnamed_weights[i] || percent <= UNNAMED_PERCENT_MAX)
			continue;
		if (i < RUNTIME_COUNT)
			diag_warn(machine->diag, "%.0f%% of the profile %s", percent, runtime_table[i]->remedy);
		else
			diag_warn(machine->diag,
			          "%.0f%% of the profile is in compiled code that no /tmp/perf-PID.map named; run node "
			          "with "
			          "--perf-basic-prof, or java with -XX:+PreserveFramePointer "
			          "-XX:+UnlockDiagnosticVMOptions "
			          "-XX:+DumpPerfMapAtExit%s",
			          percent,
			          machine->consumer->flush ? " and write a .svg or .folded, which can wait for its exit"
			                                   : "");
	}
}

int machine_finish(struct machine *machine)
{
	int status = pass_on_held(machine, UINT64_MAX);
	places_report_gaps(machine->places);
	report_unnamed(machine);
	return status;
}

static void count(struct machine *machine, const struct located_sample *sample)
{
	machine->counts.samples++;
	machine->counts.weights[sample->end] += sample->head.period;
	enum location_kind leaf = sample->location_count ? sample->locations[0].kind : NOT_MAPPED;
	if (machine->opts.tallies_idle)
		idle_tally_add(&machine->counts.idle, (uint64_t)sample->head.tid, (double)sample->head.period,
		               leaf == MARK_WAITING || leaf == MARK_RUNNABLE);
}

int machine_add(struct machine *machine, const struct located_sample *sample)
{
	if (!sample->is_echo)
		count(machine, sample);
	/* The first names take long to load, and meanwhile a sampler could not react to a runtime that starts. */
	bool is_early = machine->opts.reads_runtimes && !machine->round;
	if (!awaits_download(machine, sample) && !machine->held.count && !(sample->jit && machine->opts.is_live) &&
	    !is_early)
		return deliver(machine, sample);
	VECTOR_PUSH(machine->held, (struct held_sample){ located_sample_copy(sample), clock_now_ns() });
	machine->held_locations += sample->location_count + 1;
	return 0;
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
