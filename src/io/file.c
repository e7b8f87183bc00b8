#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define READ_SIZE 16384

int regular_file_open(int folder, const char *path, struct stat *status)
{
	if (fstatat(folder, path, status, 0) < 0)
		return -1;
	if (S_ISREG(status->st_mode)) {
		/* It may be replaced between the two looks. */
		int fd = openat(folder, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
		if (fd < 0 || (fstat(fd, status) == 0 && S_ISREG(status->st_mode)))
			return fd;
		close(fd);
	}
	errno = EINVAL;
	return -1;
}

int regular_file_read(const char *path, struct buffer *text)
{
	struct stat status;
	text->len = 0;
	int fd = regular_file_open(AT_FDCWD, path, &status);
	if (fd < 0)
		return errno;
	ssize_t count;
	while ((count = read(fd, buffer_reserve(text, READ_SIZE), READ_SIZE)) > 0 || (count < 0 && errno == EINTR))
		text->len += (size_t)MAX_OF(count, 0);
	int error = count < 0 ? errno : 0;
	close(fd);
	return error;
}
