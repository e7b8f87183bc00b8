#include "symbols/cache.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/staged-file.h"
#include "symbols/elf-file.h"

/* Under sudo, HOME may be another user's, where we must neither write nor trust what we find. */
static bool is_own_folder(struct buffer *path)
{
	struct stat status;
	return stat(buffer_string(path), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

static bool enter_folder(struct buffer *path, const char *name, bool create)
{
	if (!is_own_folder(path))
		return false;
	buffer_printf(path, "/%s", name);
	if (create)
		mkdir(buffer_string(path), S_IRWXU);
	return is_own_folder(path);
}

static bool find_file(struct buffer *path, const char *name, bool create_folder)
{
	const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
	bool has_base = base && base[0] == '/';
	if (!has_base && !home)
		return false;
	buffer_add_string(path, has_base ? base : home);
	if ((!has_base && !enter_folder(path, ".cache", create_folder)) ||
	    !enter_folder(path, "fg-tools", create_folder))
		return false;
	buffer_printf(path, "/%s", name);
	return true;
}

int cache_open(const char *name)
{
	CLEANUP(buffer_release) struct buffer path = { 0 };
	struct stat status;
	int fd = find_file(&path, name, false) ? regular_file_open(AT_FDCWD, buffer_string(&path), &status) : -1;
	if (fd < 0 || status.st_uid == geteuid())
		return fd;
	close(fd);
	return -1;
}

bool cache_is_usable(void)
{
	CLEANUP(buffer_release) struct buffer path = { 0 };
	return find_file(&path, "", true) && access(buffer_string(&path), W_OK) == 0;
}

void cache_store(const char *name, struct slice bytes)
{
	CLEANUP(buffer_release) struct buffer path = { 0 };
	int fd;
	struct staged_file *file = find_file(&path, name, true) ? staged_file_new(buffer_string(&path), &fd) : NULL;
	if (!file)
		return;
	bool is_private = fchmod(fd, S_IRUSR | S_IWUSR) == 0;
	for (ssize_t count; is_private && bytes.len && (count = write(fd, bytes.ptr, bytes.len)) > 0;)
		bytes = slice_skip(bytes, (size_t)count);
	if (close(fd) == 0 && !bytes.len)
		staged_file_commit(file);
	staged_file_free(file);
}
