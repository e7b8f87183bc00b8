#include "record/command-file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/buffer.h"
#include "io/file.h"

int command_file_open(const char *name, struct stat *status)
{
	if (strchr(name, '/'))
		return regular_file_open(AT_FDCWD, name, status);
	const char *search = getenv("PATH");
	CLEANUP(buffer_release) struct buffer path = { 0 };
	for (struct slice folders = slice_from(search ? search : ""); folders.len; path.len = 0) {
		struct slice folder = slice_next_field(&folders, ':');
		buffer_printf(&path, "%.*s%s%s", (int)folder.len, folder.ptr, folder.len ? "/" : "", name);
		int fd = access(buffer_string(&path), X_OK) == 0 ? regular_file_open(AT_FDCWD, path.data, status) : -1;
		if (fd >= 0)
			return fd;
	}
	return -1;
}
