#include "symbols/cache.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* These files come from memory, not from the processor's caches. xxHash's own 320 costs 0.5 ms more for 12 MB. */
#define XXH_PREFETCH_DIST 2048

#include "base/buffer.h"
#include "base/hash.h"
#include "io/file.h"
#include "io/staged-file.h"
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

/* As mkdir -p, but root makes nothing in another user's folder. */
static void make_folders(const char *absolute_path)
{
	CLEANUP(buffer_release) struct buffer path = { 0 };
	for (struct slice rest = slice_from(absolute_path + 1); rest.len;) {
		buffer_add_byte(&path, '/');
		bool may_create = geteuid() != 0 || is_own_folder(&path);
		buffer_add(&path, slice_next_field(&rest, '/'));
		if (may_create)
			mkdir(buffer_string(&path), S_IRWXU);
	}
}

static bool find_file(struct buffer *path, const char *name, bool create_folder)
{
	const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
	bool has_base = base && base[0] == '/';
	if (!has_base && !home)
		return false;
	if (has_base && create_folder)
		make_folders(base);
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

struct slice cache_content(struct slice file)
{
	uint64_t checksum;
	if (file.len < sizeof(checksum))
		return slice_from("");
	struct slice content = slice_take(file, file.len - sizeof(checksum));
	memcpy(&checksum, slice_end(content), sizeof(checksum));
	return hash_bytes(content) == checksum ? content : slice_from("");
}

static bool write_whole(int fd, struct slice bytes)
{
	for (ssize_t count; bytes.len && (count = write(fd, bytes.ptr, bytes.len)) > 0;)
		bytes = slice_skip(bytes, (size_t)count);
	return !bytes.len;
}

void cache_store(const char *name, const struct slice *parts, size_t count)
{
	CLEANUP(buffer_release) struct buffer path = { 0 };
	int fd;
	struct staged_file *file = find_file(&path, name, true) ? staged_file_new(buffer_string(&path), &fd) : NULL;
	if (!file)
		return;
	XXH3_state_t hash;
	XXH3_INITSTATE(&hash);
	XXH3_64bits_reset(&hash);
	bool is_whole = fchmod(fd, S_IRUSR | S_IWUSR) == 0;
	for (size_t i = 0; i < count && is_whole; i++) {
		XXH3_64bits_update(&hash, parts[i].ptr, parts[i].len);
		is_whole = write_whole(fd, parts[i]);
	}
	uint64_t checksum = XXH3_64bits_digest(&hash);
	is_whole = is_whole && write_whole(fd, (struct slice){ (const char *)&checksum, sizeof(checksum) });
	if (close(fd) == 0 && is_whole)
		staged_file_commit(file);
	staged_file_free(file);
}
