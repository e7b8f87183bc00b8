#include "machine/runtimes/snapshots.h"

#include <limits.h>

#include "base/intmap.h"
#include "io/process.h"
#include "machine/procfs.h"
#include "machine/runtimes/instances.h"

struct watched_process {
	struct runtime_instance *runtimes;
	bool is_current; /* its mappings have been looked at */
};

struct snapshots {
	struct diag silent; /* the machine reports on the same files */
	struct binary_set *binaries;
	struct recognitions recognitions;
	VECTOR(struct watched_process) processes;
	struct intmap by_pid; /* to the index, plus one */
	struct buffer parts, text, path;
};

struct snapshots *snapshots_new(void)
{
	struct snapshots *snapshots = mem_alloc(1, sizeof(*snapshots));
	snapshots->silent.quiet = true;
	snapshots->binaries = binary_set_new(&(struct binary_opts){ 0 }, &snapshots->silent);
	return snapshots;
}

void snapshots_free(struct snapshots *snapshots)
{
	if (!snapshots)
		return;
	for (size_t i = 0; i < snapshots->processes.count; i++)
		instances_free(&snapshots->processes.items[i].runtimes);
	binary_set_free(snapshots->binaries);
	mem_free(snapshots->recognitions.by_binary.items);
	mem_free(snapshots->processes.items);
	intmap_release(&snapshots->by_pid);
	buffer_release(&snapshots->parts);
	buffer_release(&snapshots->text);
	buffer_release(&snapshots->path);
	mem_free(snapshots);
}

static struct watched_process *process_of(struct snapshots *snapshots, pid_t pid)
{
	uint32_t *index = intmap_put(&snapshots->by_pid, (uint32_t)pid);
	if (!*index) {
		VECTOR_PUSH(snapshots->processes, (struct watched_process){ 0 });
		*index = (uint32_t)snapshots->processes.count;
	}
	return &snapshots->processes.items[*index - 1];
}

void snapshots_forget(struct snapshots *snapshots, pid_t pid)
{
	if (!intmap_get(&snapshots->by_pid, (uint32_t)pid))
		return;
	instances_free(&process_of(snapshots, pid)->runtimes);
	process_of(snapshots, pid)->is_current = false;
}

void snapshots_note_change(struct snapshots *snapshots, pid_t pid)
{
	if (intmap_get(&snapshots->by_pid, (uint32_t)pid) && !process_of(snapshots, pid)->runtimes)
		process_of(snapshots, pid)->is_current = false;
}

/* A thread waits meanwhile, so ordinary libraries are not opened. */
static bool may_need_snapshots(struct slice path)
{
	struct slice name = slice_basename(path);
	return slice_starts_with(path, "/") && (!slice_contains(name, ".so") || slice_starts_with(name, "libpython"));
}

void snapshots_map_lines(struct snapshots *snapshots, pid_t pid, struct slice maps)
{
	struct watched_process *process = process_of(snapshots, pid);
	process->is_current = true;
	for (struct procfs_mapping line; maps.len && !process->runtimes;) {
		if (!procfs_parse_mapping(slice_next_field(&maps, '\n'), &line) || !line.is_code ||
		    !may_need_snapshots(line.path))
			continue;
		struct binary_key file = procfs_file_of(&line, &snapshots->path);
		file.pid = pid;
		struct mapping mapping = { line.start, line.end, line.file_offset,
			                   binary_set_get(snapshots->binaries, &file) };
		const struct runtime_instance *found =
			instances_note_mapping(&process->runtimes, &snapshots->recognitions, pid, &mapping);
		if (found && !found->runtime->snap)
			instances_free(&process->runtimes);
	}
}

static void add_part(struct buffer *parts, struct runtime_instance *instance, const struct runtime_moment *moment)
{
	struct snapshot_part part = { .runtime = (uint8_t)runtime_number(instance->runtime) };
	size_t start = parts->len;
	buffer_add(parts, (struct slice){ (const char *)&part, sizeof(part) });
	instance->memory.pid = moment->tid; /* the leader may have ended */
	remote_forget(&instance->memory);
	if (!instance->problem.len)
		instance->runtime->snap(instance, moment, parts);
	part.is_problem = instance_has_problem(instance);
	buffer_add(parts, buffer_slice(&instance->problem));
	part.size = (uint32_t)(parts->len - start - sizeof(part));
	memcpy(parts->data + start, &part, sizeof(part));
	parts->len = part.size ? parts->len : start;
}

/* Appends a bit for each word, up to the last that differs now. */
static void add_changes(struct snapshots *snapshots, const struct runtime_moment *moment, struct buffer *bits)
{
	struct slice then = moment->stack.bytes;
	char *now = buffer_reserve(&snapshots->text, then.len);
	size_t len = process_read_memory(moment->tid, moment->stack.start, now, then.len), start = bits->len;
	if (len == then.len && (!len || memcmp(now, then.ptr, len) == 0))
		return;
	for (size_t word = 0; word < then.len / WORD_SIZE; word++) {
		size_t at = word * WORD_SIZE;
		if (at + WORD_SIZE <= len && memcmp(now + at, then.ptr + at, WORD_SIZE) == 0)
			continue;
		while (bits->len <= start + word / CHAR_BIT)
			buffer_add_byte(bits, 0);
		bits->data[bits->len - 1] = (char)(bits->data[bits->len - 1] | 1 << word % CHAR_BIT);
	}
}

/* One that has gone to sleep would charge its work to the place where it sleeps. */
static bool is_still_at_work(struct snapshots *snapshots, const struct runtime_moment *moment)
{
	if (!procfs_read(moment->pid, moment->tid, "stat", &snapshots->text))
		return false;
	struct slice text = buffer_slice(&snapshots->text);
	const char *name_end = slice_find_last_byte(text, ')');
	return name_end && slice_starts_with(slice_between(name_end, slice_end(text)), ") R");
}

void snapshots_take(struct snapshots *snapshots, const struct runtime_moment *moment, enum snapshot_timing timing,
                    struct buffer *snapshot)
{
	if (!process_of(snapshots, moment->pid)->is_current &&
	    procfs_read(moment->pid, moment->tid, "maps", &snapshots->text))
		snapshots_map_lines(snapshots, moment->pid, buffer_slice(&snapshots->text));
	snapshots->parts.len = snapshots->text.len = 0;
	for (struct runtime_instance *each = process_of(snapshots, moment->pid)->runtimes; each; each = each->next)
		add_part(&snapshots->parts, each, moment);
	if (!snapshots->parts.len)
		return;

	struct snapshot_head head = { 0 };
	size_t start = snapshot->len;
	buffer_add(snapshot, (struct slice){ (const char *)&head, sizeof(head) });
	if (timing != SNAPSHOT_STOPPED)
		add_changes(snapshots, moment, snapshot);
	head.changes_size = (uint32_t)(snapshot->len - start - sizeof(head));
	head.may_be_later = head.changes_size && timing == SNAPSHOT_OF_WORK && is_still_at_work(snapshots, moment);
	memcpy(snapshot->data + start, &head, sizeof(head));
	buffer_add(snapshot, buffer_slice(&snapshots->parts));
}
