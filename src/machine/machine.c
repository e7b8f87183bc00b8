#include <dirent.h>

#include "machine/machine-private.h"
#include "machine/procfs.h"

struct machine *machine_new(const struct machine_opts *opts, struct stack_consumer *consumer, struct diag *diag)
{
	struct machine *machine = mem_alloc(1, sizeof(*machine));
	machine->opts = *opts;
	machine->diag = diag;
	machine->binaries = binary_set_new(&opts->naming, diag);
	machine->unwinder = unwinder_new();
	machine->places = places_new(&opts->naming, opts->is_live, diag);
	machine->weaver = (struct weaver){ .diag = diag, .sample.places = machine->places };
	/* The first names take long to load, and meanwhile a sampler could not react to a runtime that starts. */
	machine->delivery = (struct delivery){ machine->places, consumer, opts->is_live,
		                               .holds_first_round = opts->reads_runtimes };
	return machine;
}

void machine_free(struct machine *machine)
{
	if (!machine)
		return;
	delivery_release(&machine->delivery);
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
	machine->counts.births++;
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

struct jit_code *machine_jit_of(struct machine *machine, struct process *process)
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
		jit_code_add_dump(machine_jit_of(machine, process), file->path);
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
const struct mapping *machine_map_carried_jit(struct machine *machine, struct process *process, uint64_t address)
{
	struct binary_key map = { .path = carried_path(machine, process->pid, "//anon"),
		                  .start = address,
		                  .end = address + 1 };
	struct carried_file *file = carried_find_file(&machine->carried, slice_from(map.path));
	if (file && map.start < map.end && carried_find(file, address, &(struct symbol){ 0 }))
		machine_map(machine, process->pid, &map);
	return space_find(&process->space, address);
}
