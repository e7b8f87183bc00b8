#include "collapse/folder.h"

#include <sys/stat.h>

#include "collapse/format.h"

static bool is_member(const struct format *format, struct slice name)
{
	for (const char *const *member = format->folder_members; *member; member++)
		if (slice_is(name, *member))
			return true;
	return false;
}

static bool has_main_file(const struct format *format, struct slice folder, struct buffer *path, struct stat *status)
{
	path->len = 0;
	buffer_add(path, folder);
	if (folder.len && slice_last(folder) != '/')
		buffer_add_byte(path, '/');
	buffer_add_string(path, format->folder_members[0]);
	return stat(buffer_string(path), status) == 0 && S_ISREG(status->st_mode);
}

/* Whether the operand is a capture's folder or a member of one; `path` and `status` are then those of its main file. */
static bool find_main_file(const char *operand, struct buffer *path, struct stat *status)
{
	if (strcmp(operand, "-") == 0 || stat(operand, status) < 0)
		return false;
	bool is_folder = S_ISDIR(status->st_mode);
	struct slice whole = slice_from(operand), trimmed = whole;
	slice_chop(&trimmed, "/");
	struct slice name = slice_basename(trimmed), parent = slice_take(trimmed, trimmed.len - name.len);

	for (size_t i = 0; i < format_count; i++) {
		const struct format *format = formats[i];
		if (format->folder_members &&
		    ((is_folder && has_main_file(format, whole, path, status)) ||
		     (is_member(format, name) && has_main_file(format, parent, path, status))))
			return true;
	}
	return false;
}

static bool is_among(const struct stat *file, const struct stat *files, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (files[i].st_dev == file->st_dev && files[i].st_ino == file->st_ino)
			return true;
	return false;
}

struct input_paths folder_resolve(const char *const *operands, size_t count, struct arena *arena)
{
	struct input_paths paths = { .items = (const char **)arena_alloc(arena, count * sizeof(char *)) };
	CLEANUP(buffer_release) struct buffer path = { 0 };
	VECTOR(struct stat) seen = { 0 };
	for (size_t i = 0; i < count; i++) {
		struct stat status;
		if (!find_main_file(operands[i], &path, &status)) {
			paths.items[paths.count++] = operands[i];
		} else if (!is_among(&status, seen.items, seen.count)) {
			VECTOR_PUSH(seen, status);
			paths.items[paths.count++] = arena_copy(arena, buffer_slice(&path)).ptr;
		}
	}
	mem_free(seen.items);
	return paths;
}
