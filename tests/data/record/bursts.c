/* 6,000 page faults, a pause, and 2,000 more. */
#include <sys/mman.h>
#include <unistd.h>

static void touch(size_t pages)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	char *bytes = mmap(NULL, pages * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	madvise(bytes, pages * page, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < pages; i++)
		bytes[i * page] = 1;
}

static void three_quarters(void)
{
	touch(6000);
}

static void quarter(void)
{
	touch(2000);
}

int main(void)
{
	three_quarters();
	usleep(20000);
	quarter();
	return 0;
}
