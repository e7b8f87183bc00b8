#include "symbols/mapped-file.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static volatile sig_atomic_t shrank;
static uintptr_t page_size;

static void replace_page(int signal_number, siginfo_t *fault, void *context)
{
	(void)context;
	char *page = (char *)fault->si_addr - (uintptr_t)fault->si_addr % page_size;
	if (fault->si_code == BUS_ADRERR && mmap(page, page_size, PROT_READ | PROT_WRITE,
	                                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED) {
		shrank = 1;
		return;
	}
	signal(signal_number, SIG_DFL);
	raise(signal_number);
}

void mapped_files_guard(void)
{
	if (page_size)
		return;
	page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
	sigaction(SIGBUS, &(struct sigaction){ .sa_sigaction = replace_page, .sa_flags = SA_SIGINFO }, NULL);
}

bool mapped_files_shrank(void)
{
	bool answer = shrank;
	shrank = 0;
	return answer;
}

struct slice mapped_file_adopt(int fd)
{
	if (fd < 0)
		return (struct slice){ 0 };
	mapped_files_guard();
	struct stat status;
	void *bytes =
		fstat(fd, &status) < 0 ? MAP_FAILED : mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	return bytes == MAP_FAILED ? (struct slice){ 0 } : (struct slice){ bytes, (size_t)status.st_size };
}

void mapped_file_release(struct slice *file)
{
	if (file->len)
		munmap((void *)file->ptr, file->len);
	*file = (struct slice){ 0 };
}
