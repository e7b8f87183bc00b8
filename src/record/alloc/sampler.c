/* The sampler of allocations: it empties the mailbox, and follows the processes that write to it. */
#include "record/sampler.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>

#include "io/process.h"
#include "machine/procfs.h"
#include "machine/runtimes/snapshots.h"
#include "record/alloc/heaps.h"
#include "record/alloc/letters.h"

#define TICK_NS (100 * NS_PER_MS)
/* A JIT maps code without the loader, which shows only as a stack that has gaps. */
#define RESCAN_NS (20 * NS_PER_MS)

struct allocator {
	pid_t pid, own_pid; /* they differ if it is in a namespace of its own */
	uint64_t born_ns, scanned_ns;
	uint64_t gone_ns; /* when it was first missed */
	struct binary *library;
	struct id_list tids;
	struct intmap outer_tids; /* from their own, where those differ */
	struct heap heap;
};

struct alloc_sampler {
	struct sampler sampler; /* first */
	struct mailbox *box;
	struct target *target;
	struct machine *machine;
	struct diag *diag;
	struct snapshots *snapshots; /* NULL unless runtimes are read */
	struct heaps heaps;
	VECTOR(struct allocator) processes;
	uint64_t tail, spoilt;
	struct buffer maps, snapshot;
};

static struct slice name_in(const char field[MAILBOX_NAME_SIZE])
{
	return (struct slice){ field, strnlen(field, MAILBOX_NAME_SIZE) };
}

static void drop_process(struct alloc_sampler *self, struct allocator *process)
{
	for (size_t i = 0; i < process->tids.count; i++)
		machine_exit(self->machine, process->tids.items[i]);
	heap_release(&process->heap);
	mem_free(process->tids.items);
	intmap_release(&process->outer_tids);
	*process = self->processes.items[--self->processes.count];
}

static int end_process(struct alloc_sampler *self, struct allocator *process, uint64_t time_ns)
{
	int status = heap_end(&self->heaps, &process->heap, time_ns);
	drop_process(self, process);
	return status;
}

/* Into `self->maps`. After an exec, or from another namespace, the ids lead to a program that has no library at `pc`.
 */
static bool read_maps(struct alloc_sampler *self, pid_t pid, pid_t tid, uint64_t pc)
{
	if (!procfs_read(pid, tid, "maps", &self->maps) && !procfs_read(pid, pid, "maps", &self->maps))
		return false;
	struct procfs_mapping line;
	for (struct slice maps = buffer_slice(&self->maps); maps.len;)
		if (procfs_parse_mapping(slice_next_field(&maps, '\n'), &line) && pc >= line.start && pc < line.end)
			return slice_contains(line.path, ALLOC_LIBRARY);
	return false;
}

/* It leaves the process's maps in `self->maps`. 0 if the letter leads to none. */
static pid_t outer_pid_of(struct alloc_sampler *self, const struct allocation_letter *letter)
{
	if (letter->head.kind != LETTER_ALLOCATED)
		return 0;
	if (read_maps(self, letter->head.pid, letter->head.tid, letter->registers.pc))
		return letter->head.pid;
	pid_t pid = 0;
	struct id_list family = { 0 };
	system_family(&self->target->pids, &family);
	for (size_t i = family.count; !pid && i--;)
		if (process_innermost_id(family.items[i]) == letter->head.pid &&
		    read_maps(self, family.items[i], family.items[i], letter->registers.pc))
			pid = family.items[i];
	mem_free(family.items);
	return pid;
}

/* A thread that has ended by now counts as the first. */
static pid_t outer_tid_of(struct allocator *process, pid_t own_tid)
{
	if (process->pid == process->own_pid)
		return own_tid;
	uint32_t *tid = intmap_put(&process->outer_tids, (uint32_t)own_tid);
	struct id_list tids = { 0 };
	if (!*tid) {
		*tid = (uint32_t)process->pid;
		system_threads(process->pid, &tids);
	}
	for (size_t i = 0; i < tids.count; i++)
		if (process_innermost_id(tids.items[i]) == own_tid)
			*tid = (uint32_t)tids.items[i];
	mem_free(tids.items);
	return (pid_t)*tid;
}

static void use_maps(struct alloc_sampler *self, pid_t pid)
{
	machine_map_lines(self->machine, pid, buffer_slice(&self->maps));
	if (self->snapshots)
		snapshots_map_lines(self->snapshots, pid, buffer_slice(&self->maps));
	if (machine_needs_snapshots(self->machine))
		self->box->wants_stillness = true;
}

static void scan(struct alloc_sampler *self, struct allocator *process, const struct allocation_letter *letter)
{
	process->scanned_ns = clock_now_ns();
	if (read_maps(self, process->pid, letter->head.tid, letter->registers.pc))
		use_maps(self, process->pid);
}

/* NULL when the machine's consumer has failed. Finding a new process also finds its code. */
static struct allocator *process_of(struct alloc_sampler *self, struct allocation_letter *letter)
{
	struct letter *head = &letter->head;
	for (size_t i = self->processes.count; i--;)
		if (self->processes.items[i].own_pid == head->pid && self->processes.items[i].born_ns == head->born_ns)
			return &self->processes.items[i];
	pid_t outer_pid = outer_pid_of(self, letter), pid = outer_pid ? outer_pid : head->pid;
	for (size_t i = self->processes.count; i--;)
		if (self->processes.items[i].pid == pid &&
		    end_process(self, &self->processes.items[i], head->born_ns) < 0)
			return NULL;
	machine_exec(self->machine, pid);
	if (self->snapshots)
		snapshots_forget(self->snapshots, pid);
	VECTOR_PUSH(self->processes, (struct allocator){ pid, head->pid, .born_ns = head->born_ns });
	struct allocator *process = &self->processes.items[self->processes.count - 1];
	VECTOR_PUSH(process->tids, pid);
	if (outer_pid) {
		process->scanned_ns = clock_now_ns();
		use_maps(self, pid);
		head->has_new_code = false;
	}
	return process;
}

static bool has_gaps(const struct located_sample *sample)
{
	for (size_t i = 0; i < sample->location_count; i++)
		if (sample->locations[i].kind == NOT_MAPPED)
			return true;
	return sample->end == STACK_TRUNCATED;
}

/* Ours, or operator new. */
static bool is_plumbing(const struct allocator *process, struct location location)
{
	uint64_t address;
	if (location.kind != IN_BINARY || location.binary == process->library)
		return location.kind == IN_BINARY;
	struct slice name = binary_address_of(location.binary, location.address, &address)
	                            ? binary_raw_name(location.binary, address)
	                            : slice_from("");
	return slice_starts_with(name, "_Znwm") || slice_starts_with(name, "_Znam");
}

/* A stack ends in whoever asked for the memory. */
static void trim(struct allocator *process, struct located_sample *sample)
{
	struct location leaf = sample->locations[0];
	if (!process->library && leaf.kind == IN_BINARY &&
	    slice_contains(slice_from(binary_path(leaf.binary)), ALLOC_LIBRARY))
		process->library = leaf.binary;
	for (; sample->location_count > 1 && is_plumbing(process, sample->locations[0]); sample->location_count--)
		sample->locations++;
}

static int take_allocation(struct alloc_sampler *self, struct allocator *process,
                           const struct allocation_letter *letter, struct slice stack)
{
	const struct letter *head = &letter->head;
	if (!id_list_has(&process->tids, head->tid))
		VECTOR_PUSH(process->tids, head->tid);
	machine_name_thread(self->machine, head->pid, head->tid, name_in(head->thread_name));
	if (head->has_new_code)
		scan(self, process, letter);
	struct runtime_moment moment = { head->pid,
		                         head->tid,
		                         HOST_ARCH,
		                         &letter->registers,
		                         { letter->registers.value[HOST_STACK_POINTER], stack } };
	self->snapshot.len = 0;
	if (self->snapshots && self->box->wants_stillness)
		snapshots_take(self->snapshots, &moment, head->is_awaited ? SNAPSHOT_STOPPED : SNAPSHOT_EXACT,
		               &self->snapshot);
	struct raw_sample sample = {
		.head = { .event = slice_from(METRIC_ALLOC_SPACE),
		          .pid = head->pid,
		          .tid = head->tid,
		          .time_ns = head->time_ns,
		          .has_time = true,
		          .has_period = true },
		.arch = HOST_ARCH,
		.registers = &letter->registers,
		.stack = stack,
		.snapshot = buffer_slice(&self->snapshot),
	};
	struct located_sample located = machine_locate(self->machine, &sample);
	if (has_gaps(&located) && clock_now_ns() > process->scanned_ns + RESCAN_NS) {
		scan(self, process, letter);
		located = machine_locate(self->machine, &sample);
	}
	trim(process, &located);
	return heap_allocate(&self->heaps, &process->heap, head->ticket, letter->bytes, &located);
}

static int take(struct alloc_sampler *self, struct allocation_letter *letter, struct slice stack)
{
	if (letter->head.kind == LETTER_PADDING)
		return 0;
	struct allocator *process = process_of(self, letter);
	if (!process)
		return -1;
	letter->head.pid = process->pid;
	letter->head.tid = outer_tid_of(process, letter->head.tid);
	return letter->head.kind == LETTER_FREED
	               ? heap_free(&self->heaps, &process->heap, letter->head.ticket, letter->head.time_ns)
	               : take_allocation(self, process, letter, stack);
}

/* Those that are there now. Writers who wait for room get it in good parts. */
static int take_letters(struct alloc_sampler *self)
{
	struct mailbox *box = self->box;
	for (uint64_t head = box->head, rung = self->tail; self->tail != head;) {
		uint64_t offset = self->tail % MAILBOX_RING_SIZE;
		struct slice bytes = { box->ring + offset, MIN_OF(head - self->tail, MAILBOX_RING_SIZE - offset) },
			     stack;
		struct allocation_letter letter;
		bool is_sound = letter_read(bytes, &letter, &stack);
		if (is_sound && take(self, &letter, stack) < 0)
			return -1;
		self->spoilt += !is_sound;
		box->tail = self->tail = is_sound ? self->tail + letter.head.size : head;
		if (self->tail == head || letter.head.is_awaited || self->tail - rung > MAILBOX_RING_SIZE / 4) {
			bell_ring(&box->to_writers);
			rung = self->tail;
		}
	}
	return 0;
}

/* A process is ended a look after it was missed, when its last letters have been taken. */
static int end_the_gone(struct alloc_sampler *self)
{
	for (size_t i = self->processes.count; i--;) {
		struct allocator *process = &self->processes.items[i];
		if (process->gone_ns && end_process(self, process, process->gone_ns) < 0)
			return -1;
	}
	for (size_t i = 0; i < self->processes.count; i++)
		if (kill(self->processes.items[i].pid, 0) < 0 && errno == ESRCH)
			self->processes.items[i].gone_ns = clock_now_ns();
	return 0;
}

static void report(const struct alloc_sampler *self)
{
	const struct mailbox *box = self->box;
	if (!box->was_loaded && !self->target->failed_to_start)
		diag_warn(self->diag, "no program loaded " ALLOC_LIBRARY ": a static or privileged one cannot");
	if (box->has_own_allocator)
		diag_warn(self->diag,
		          "%s has a malloc that is built in or preloaded before ours, whose calls are not seen; link "
		          "it with a shared allocator, or set LD_PRELOAD outside fg-record",
		          DIAG_EXCERPT(name_in(box->own_allocator_name)));
	if (box->lost)
		diag_warn(self->diag,
		          "%" PRIu64 " sampled allocations and frees were lost while the recorder was held up, so "
		          "freed blocks may count as held",
		          box->lost);
	if (self->spoilt)
		diag_warn(self->diag, "samples were lost, since the program wrote over the memory that holds them");
}

static int run(struct sampler *sampler)
{
	struct alloc_sampler *self = (struct alloc_sampler *)sampler;
	target_release(self->target);
	uint64_t tick_ns = clock_now_ns() + TICK_NS;
	for (uint64_t look_ns = 0;;) {
		uint32_t seen = self->box->to_recorder;
		if (take_letters(self) < 0)
			return -1;
		uint64_t now_ns = clock_now_ns();
		if (now_ns >= look_ns) {
			if (end_the_gone(self) < 0)
				return -1;
			if (target_should_stop(self->target))
				break;
			look_ns = now_ns + SAMPLER_HASTE_NS;
		}
		if (now_ns >= tick_ns) {
			if (machine_tick(self->machine) < 0)
				return -1;
			tick_ns = now_ns + TICK_NS;
		}
		bell_await(&self->box->to_recorder, seen, SAMPLER_HASTE_NS);
	}
	self->box->is_closed = true;
	int status = take_letters(self);
	while (status == 0 && self->processes.count)
		status = end_process(self, self->processes.items, 0);
	sampler->held_bytes = self->heaps.held_bytes;
	report(self);
	return status;
}

static void free_sampler(struct sampler *sampler)
{
	struct alloc_sampler *self = (struct alloc_sampler *)sampler;
	self->box->is_closed = true;
	while (self->processes.count)
		drop_process(self, self->processes.items);
	mem_free(self->processes.items);
	heaps_release(&self->heaps);
	snapshots_free(self->snapshots);
	buffer_release(&self->maps);
	buffer_release(&self->snapshot);
	mem_free(self);
}

struct sampler *alloc_sampler_new(const struct sampler_opts *opts, struct mailbox *box, struct target *target,
                                  struct machine *machine, struct diag *diag)
{
	struct alloc_sampler *self = mem_alloc(1, sizeof(*self));
	*self = (struct alloc_sampler){
		.sampler = { .run = run, .free = free_sampler },
		.box = box,
		.target = target,
		.machine = machine,
		.diag = diag,
		.snapshots = opts->no_runtimes ? NULL : snapshots_new(),
		.heaps = { machine, .mean_bytes = opts->alloc_bytes },
	};
	return &self->sampler;
}
