#include "record/system.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "io/file.h"

#define PATH_SIZE 96

/* A small file's text, without its last newline; empty if it cannot be read. */
static struct slice read_text(const char *path, struct buffer *text)
{
	regular_file_read(path, text);
	struct slice whole = buffer_slice(text);
	slice_chop(&whole, "\n");
	return whole;
}

long system_setting(const char *name, long fallback)
{
	char path[PATH_SIZE];
	CLEANUP(buffer_release) struct buffer text = { 0 };

	snprintf(path, sizeof(path), "/proc/sys/kernel/%s", name);
	return read_text(path, &text).len ? strtol(buffer_string(&text), NULL, 10) : fallback;
}

void system_online_cpus(struct id_list *cpus)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	struct slice ranges = read_text("/sys/devices/system/cpu/online", &text); /* 0-3,8 */

	cpus->count = 0;
	while (ranges.len) {
		struct slice range = slice_next_field(&ranges, ',');
		uint64_t first, last;

		if (!slice_to_u64(slice_next_field(&range, '-'), &first))
			continue;
		if (!slice_to_u64(range, &last))
			last = first;
		for (uint64_t cpu = first; cpu <= last; cpu++)
			VECTOR_PUSH(*cpus, (int)cpu);
	}
	if (cpus->count)
		return;
	for (long cpu = 0, count = sysconf(_SC_NPROCESSORS_CONF); cpu < MAX_OF(count, 1); cpu++)
		VECTOR_PUSH(*cpus, (int)cpu);
}

static void list_numbered_entries(const char *path, struct id_list *ids)
{
	DIR *folder = opendir(path);
	uint64_t id;

	ids->count = 0;
	if (!folder)
		return;
	for (const struct dirent *entry; (entry = readdir(folder));)
		if (slice_to_u64(slice_from(entry->d_name), &id))
			VECTOR_PUSH(*ids, (int)id);
	closedir(folder);
}

void system_processes(struct id_list *pids)
{
	list_numbered_entries("/proc", pids);
}

void system_descriptors(struct id_list *fds)
{
	list_numbered_entries("/proc/self/fd", fds);
}

void system_threads(pid_t pid, struct id_list *tids)
{
	char path[PATH_SIZE];

	snprintf(path, sizeof(path), "/proc/%d/task", pid);
	list_numbered_entries(path, tids);
}

/* The fields of /proc/PID/stat from the state on; empty if the process is gone. */
static struct slice read_stat(pid_t pid, struct buffer *text)
{
	char path[PATH_SIZE];

	snprintf(path, sizeof(path), "/proc/%d/stat", pid);
	struct slice line = read_text(path, text);
	const char *name_end = slice_find_last_byte(line, ')');
	return name_end ? slice_between(name_end + 1, slice_end(line)) : slice_take(line, 0);
}

static int parent_of(pid_t pid)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	struct slice fields = read_stat(pid, &text);
	uint64_t parent;

	slice_next_word(&fields);
	return slice_to_u64(slice_next_word(&fields), &parent) ? (int)parent : 0;
}

bool id_list_has(const struct id_list *list, int id)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->items[i] == id)
			return true;
	return false;
}

void system_family(const struct id_list *roots, struct id_list *family)
{
	struct id_list pids = { 0 };

	system_processes(&pids);
	CLEANUP(mem_freep) int *parents = mem_alloc(pids.count, sizeof(*parents));
	for (size_t i = 0; i < pids.count; i++)
		if (pids.items[i] != getpid() && !id_list_has(roots, pids.items[i]))
			parents[i] = parent_of(pids.items[i]);

	family->count = 0;
	for (size_t i = 0; i < roots->count; i++)
		VECTOR_PUSH(*family, roots->items[i]);
	for (size_t member = 0; member < family->count; member++) {
		for (size_t i = 0; i < pids.count; i++) {
			if (parents[i] == family->items[member]) {
				VECTOR_PUSH(*family, pids.items[i]);
				parents[i] = 0; /* an id that was reused meanwhile must not close a loop */
			}
		}
	}
	mem_free(pids.items);
}

static bool add_cpu_times(pid_t pid, struct cpu_times *times)
{
	enum { FIELDS_BEFORE_TIMES = 11 };
	CLEANUP(buffer_release) struct buffer text = { 0 };
	struct slice fields = read_stat(pid, &text);
	uint64_t ticks[4]; /* user, kernel, and the same of children */

	for (int i = 0; i < FIELDS_BEFORE_TIMES; i++)
		slice_next_word(&fields);
	for (size_t i = 0; i < ARRAY_LEN(ticks); i++)
		if (!slice_to_u64(slice_next_word(&fields), &ticks[i]))
			return false;
	uint64_t tick_ns = 1000000000 / (uint64_t)sysconf(_SC_CLK_TCK);
	times->user_ns += (ticks[0] + ticks[2]) * tick_ns;
	times->kernel_ns += (ticks[1] + ticks[3]) * tick_ns;
	return true;
}

void system_cpu_times(const struct id_list *pids, struct cpu_times *times)
{
	struct cpu_times sum = { 0 };

	for (size_t i = 0; i < pids->count; i++)
		if (!add_cpu_times(pids->items[i], &sum))
			return;
	*times = sum;
}

static uint64_t timeval_ns(struct timeval time)
{
	return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_usec * 1000;
}

struct cpu_times system_children_times(void)
{
	struct rusage usage = { 0 };

	getrusage(RUSAGE_CHILDREN, &usage);
	return (struct cpu_times){ timeval_ns(usage.ru_utime), timeval_ns(usage.ru_stime) };
}

void system_raise_descriptor_limit(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}
