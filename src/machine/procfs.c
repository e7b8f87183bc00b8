#include "machine/procfs.h"

#include <stdio.h>

#include "io/file.h"

bool procfs_read(pid_t pid, pid_t tid, const char *name, struct buffer *text)
{
	char path[96];
	snprintf(path, sizeof(path), "/proc/%d/task/%d/%s", (int)pid, (int)tid, name);
	return regular_file_read(path, text) == 0;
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

struct binary_key procfs_file_of(const struct procfs_mapping *mapping, struct buffer *room)
{
	room->len = 0;
	buffer_add(room, mapping->path);
	return (struct binary_key){ buffer_string(room), .inode = mapping->inode, .start = mapping->start,
		                    .end = mapping->end, .file_offset = mapping->file_offset };
}
