#include "perf/procfs.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#define READ_SIZE 16384

static bool read_task_file(pid_t pid, uint64_t tid, const char *name, struct buffer *text)
{
	char path[96];
	snprintf(path, sizeof(path), "/proc/%d/task/%d/%s", (int)pid, (int)tid, name);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	text->len = 0;
	ssize_t count;
	while ((count = read(fd, buffer_reserve(text, READ_SIZE), READ_SIZE)) > 0)
		text->len += (size_t)count;
	close(fd);
	return count == 0;
}

/* START-END PERMISSIONS OFFSET DEVICE INODE PATH */
static void describe_mapping(struct machine *machine, pid_t pid, struct slice line, struct buffer *path)
{
	struct binary_key file = { 0 };
	uint64_t offset;
	struct slice range = slice_next_word(&line), start = slice_next_field(&range, '-');
	if (!slice_find_byte(slice_next_word(&line), 'x') || !slice_hex_to_u64(start, &file.start) ||
	    !slice_hex_to_u64(range, &file.end) || !slice_hex_to_u64(slice_next_word(&line), &offset))
		return;
	slice_next_word(&line);
	slice_to_u64(slice_next_word(&line), &file.inode);
	path->len = 0;
	buffer_add(path, slice_trim_left(line));
	file.path = buffer_string(path);
	machine_map(machine, pid, &file, offset);
}

bool procfs_describe(struct machine *machine, pid_t pid)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	CLEANUP(buffer_release) struct buffer path = { 0 };
	buffer_printf(&path, "/proc/%d/task", (int)pid);
	DIR *threads = opendir(buffer_string(&path));
	if (!threads)
		return false;

	bool is_readable = false, has_mappings = false;
	for (const struct dirent *entry; (entry = readdir(threads));) {
		uint64_t tid;
		if (!slice_to_u64(slice_from(entry->d_name), &tid) || !read_task_file(pid, tid, "comm", &text))
			continue;
		struct slice name = buffer_slice(&text);
		slice_chop(&name, "\n");
		machine_name_thread(machine, pid, (pid_t)tid, name);

		/* A leader that has exited shows no mappings, but the other threads do. */
		if (has_mappings || !read_task_file(pid, tid, "maps", &text))
			continue;
		is_readable = true;
		has_mappings = text.len > 0;
		for (struct slice rest = buffer_slice(&text); rest.len;)
			describe_mapping(machine, pid, slice_next_field(&rest, '\n'), &path);
	}
	closedir(threads);
	return is_readable;
}

size_t procfs_read_memory(pid_t pid, uint64_t address, void *bytes, size_t size)
{
#ifdef __linux__
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): an address of another process */
	struct iovec local = { bytes, size }, remote = { (void *)(uintptr_t)address, size };
	ssize_t count = process_vm_readv(pid, &local, 1, &remote, 1, 0);
	return count > 0 ? (size_t)count : 0;
#else
	(void)pid, (void)address, (void)bytes, (void)size;
	return 0;
#endif
}
