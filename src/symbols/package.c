#include "symbols/package.h"

#include <glob.h>

#include "io/file.h"

#define LISTS "/var/lib/dpkg/info/*.list"

/* A package may list under /lib what the kernel names under /usr/lib. */
bool package_add_name(struct buffer *name, const char *path)
{
	CLEANUP(buffer_release) struct buffer line = { 0 }, short_line = { 0 }, list = { 0 };
	struct slice rest = slice_from(path);
	if (!slice_eat(&rest, "/usr") && !slice_starts_with(rest, "/lib") && !slice_starts_with(rest, "/opt"))
		return false;
	buffer_printf(&line, "\n%s\n", path);
	buffer_printf(&short_line, "\n%s\n", rest.ptr);
	glob_t lists = { 0 };
	glob(LISTS, GLOB_NOSORT, NULL, &lists);
	bool is_found = false;
	for (size_t i = 0; i < lists.gl_pathc && !is_found; i++) {
		is_found = regular_file_read(lists.gl_pathv[i], &list) == 0 &&
		           (slice_contains(buffer_slice(&list), buffer_string(&line)) ||
		            slice_contains(buffer_slice(&list), buffer_string(&short_line)));
		struct slice file = slice_basename(slice_from(lists.gl_pathv[i]));
		slice_chop(&file, ".list");
		if (is_found)
			buffer_add(name, slice_next_field(&file, ':'));
	}
	globfree(&lists);
	return is_found;
}
