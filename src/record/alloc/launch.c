#include "record/alloc/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/shm.h>
#include <sys/xattr.h>

#include "record/alloc/mailbox-format.h"
#include "record/command-file.h"
#include "symbols/elf-file.h"

#define PRELOAD "LD_PRELOAD"
#ifndef ALLOC_FOLDER_FROM_PROGRAMS
#define ALLOC_FOLDER_FROM_PROGRAMS "../lib/" PACKAGE_NAME
#endif

/* Empty for a static program. */
static struct slice loader_of(Elf *elf)
{
	size_t count = 0, size = 0;
	const char *bytes = elf_rawfile(elf, &size);
	elf_getphdrnum(elf, &count);
	GElf_Phdr segment;
	for (size_t i = 0; i < count && gelf_getphdr(elf, (int)i, &segment); i++)
		if (segment.p_type == PT_INTERP && segment.p_offset < size)
			return slice_basename((struct slice){
				bytes + segment.p_offset, strnlen(bytes + segment.p_offset, size - segment.p_offset) });
	return slice_from("");
}

/* Why the loader would not take the library, or the program would not bear it; or NULL. A script gets its chance. */
static const char *obstacle_in(const char *command)
{
	struct stat status;
	int fd = command_file_open(command, &status);
	if (fd < 0)
		return NULL;
	bool gains = (status.st_mode & S_ISUID && status.st_uid != getuid()) ||
	             (status.st_mode & S_ISGID && status.st_gid != getgid()) ||
	             (getuid() && fgetxattr(fd, "security.capability", NULL, 0) > 0);
	Elf *elf = elf_file_adopt(fd), *own = elf_file_open("/proc/self/exe");
	const char *obstacle = NULL;
	if (elf && gains)
		obstacle = "is set-user-ID or gains other privileges, so no library may be preloaded into it; record a "
			   "copy without those";
	else if (elf && !loader_of(elf).len)
		obstacle = "is linked statically, so its malloc cannot be replaced; link it dynamically";
	else if (elf && own && loader_of(own).len && !slice_equal(loader_of(elf), loader_of(own)))
		obstacle = "is built for another processor or C library than " ALLOC_LIBRARY;
	elf_end(elf);
	elf_end(own);
	return obstacle;
}

/* Beside the program in a build tree; otherwise where it was installed, even if all has been moved since. */
static int find_library(struct buffer *path, struct diag *diag)
{
	static const char *const places[] = { "", "/" ALLOC_FOLDER_FROM_PROGRAMS };
	char program[PATH_MAX] = "";
	ssize_t len = readlink("/proc/self/exe", program, sizeof(program) - 1);
	int folder_len = (int)(len > 0 ? strrchr(program, '/') - program : 0);
	for (size_t i = 0; i < ARRAY_LEN(places); i++) {
		path->len = 0;
		buffer_printf(path, "%.*s%s/" ALLOC_LIBRARY, folder_len, program, places[i]);
		if (access(buffer_string(path), R_OK) == 0)
			return 0;
	}
	return diag_error(diag, "--alloc needs %s: %s", buffer_string(path), strerror(errno));
}

/* The loader splits its list at blanks and colons, so such a path is given as a descriptor of ours. */
static void preload(struct buffer *path)
{
	if (strpbrk(buffer_string(path), " :$")) {
		int fd = open(buffer_string(path), O_RDONLY | O_CLOEXEC);
		path->len = 0;
		buffer_printf(path, "/proc/%d/fd/%d", (int)getpid(), fd);
	}
	const char *others = getenv(PRELOAD);
	if (others && *others)
		buffer_printf(path, ":%s", others);
	setenv(PRELOAD, buffer_string(path), true);
}

/* The segment is removed at once, so that it goes with its last user. */
static struct mailbox *new_mailbox(uint64_t mean_bytes, struct diag *diag)
{
	int id = shmget(IPC_PRIVATE, sizeof(struct mailbox), IPC_CREAT | S_IRUSR | S_IWUSR);
	struct mailbox *box = id < 0 ? NULL : shmat(id, NULL, 0);
	int error = errno;
	if (id >= 0)
		shmctl(id, IPC_RMID, NULL);
	if (!box || (intptr_t)box == -1) {
		diag_error(diag, "--alloc needs System V shared memory: %s", strerror(error));
		return NULL;
	}
	box->token = clock_now_ns();
	box->mean_bytes = mean_bytes;
	pthread_mutexattr_t shared;
	pthread_mutexattr_init(&shared);
	pthread_mutexattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
	pthread_mutexattr_setrobust(&shared, PTHREAD_MUTEX_ROBUST);
	pthread_mutex_init(&box->writing, &shared);
	pthread_mutex_init(&box->recorder, &shared);
	pthread_mutexattr_destroy(&shared);
	pthread_mutex_lock(&box->recorder);

	CLEANUP(buffer_release) struct buffer address = { 0 };
	buffer_printf(&address, "%d %" PRIu64, id, box->token);
	setenv(MAILBOX_VARIABLE, buffer_string(&address), true);
	return box;
}

struct mailbox *alloc_launch_prepare(const char *command, uint64_t mean_bytes, struct diag *diag)
{
	const char *obstacle = obstacle_in(command);
	if (obstacle) {
		diag_error(diag, "--alloc: %s %s", command, obstacle);
		return NULL;
	}
	CLEANUP(buffer_release) struct buffer library = { 0 };
	if (find_library(&library, diag) < 0)
		return NULL;
	preload(&library);
	return new_mailbox(mean_bytes, diag);
}

void alloc_launch_finish(struct mailbox **box)
{
	if (!*box)
		return;
	(*box)->is_closed = true;
	pthread_mutex_unlock(&(*box)->recorder);
	shmdt(*box);
	*box = NULL;
}
