#include "machine/procfs.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#define READ_SIZE 16384

bool procfs_read(pid_t pid, pid_t tid, const char *name, struct buffer *text)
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
bool procfs_parse_mapping(struct slice line, struct procfs_mapping *mapping)
{
	struct slice range = slice_next_word(&line), start = slice_next_field(&range, '-');
	struct slice permissions = slice_next_word(&line), offset = slice_next_word(&line);
	slice_next_word(&line);
	struct slice inode = slice_next_word(&line);
	mapping->is_writable = slice_find_byte(permissions, 'w');
	mapping->is_code = slice_find_byte(permissions, 'x');
	mapping->path = slice_trim_left(line);
	return slice_hex_to_u64(start, &mapping->start) && slice_hex_to_u64(range, &mapping->end) &&
	       slice_hex_to_u64(offset, &mapping->file_offset) && slice_to_u64(inode, &mapping->inode);
}

void procfs_describe_code(struct machine *machine, pid_t pid, struct slice maps)
{
	CLEANUP(buffer_release) struct buffer path = { 0 };
	for (struct procfs_mapping line; maps.len;) {
		if (!procfs_parse_mapping(slice_next_field(&maps, '\n'), &line) || !line.is_code)
			continue;
		path.len = 0;
		buffer_add(&path, line.path);
		struct binary_key file = {
			.path = buffer_string(&path), .inode = line.inode, .start = line.start, .end = line.end
		};
		machine_map(machine, pid, &file, line.file_offset);
	}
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
		procfs_describe_code(machine, pid, buffer_slice(&text));
	}
	closedir(threads);
	return is_readable;
}
