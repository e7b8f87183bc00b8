/* workload MODE MILLISECONDS: a program whose stacks are known, for the tests of fg-record. Each mode takes about that
 * much CPU time. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define FRAME __attribute__((noinline))
/* After a call, keeps the caller on the stack; also keeps functions from being merged. */
#define KEEP_FRAME() (sink += __LINE__)

static volatile long sink;
static long total_ms;

static long cpu_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static FRAME void spin(long ms)
{
	for (long end = cpu_ms() + ms; cpu_ms() < end;)
		for (int i = 0; i < 200000; i++)
			sink++;
}

static FRAME void heavy(void)
{
	spin(total_ms * 3 / 4);
	KEEP_FRAME();
}

static FRAME void light(void)
{
	spin(total_ms / 4);
	KEEP_FRAME();
}

static FRAME void split(void)
{
	heavy();
	light();
	KEEP_FRAME();
}

/* 100 of these frames outgrow the kernel's copy of the stack. */
static FRAME void descend(int depth, void (*work)(void)) /* NOLINT(misc-no-recursion) */
{
	char padding[1024];

	memset(padding, depth, sizeof(padding));
	__asm__ volatile("" : : "r"(padding) : "memory");
	if (depth > 1)
		descend(depth - 1, work);
	else
		work();
	KEEP_FRAME();
}

static FRAME void east_work(void)
{
	spin(1);
	KEEP_FRAME();
}

static FRAME void west_work(void)
{
	spin(1);
	KEEP_FRAME();
}

static FRAME void east(void)
{
	descend(100, east_work);
	KEEP_FRAME();
}

static FRAME void west(void)
{
	descend(100, west_work);
	KEEP_FRAME();
}

/* Two paths take turns, and their stacks differ only at the two ends. */
static FRAME void deep(void)
{
	while (cpu_ms() < total_ms) {
		east();
		west();
	}
	KEEP_FRAME();
}

/* More frames than the kernel follows by frame pointer. */
static FRAME void tall(void)
{
	descend(200, heavy);
	light();
	KEEP_FRAME();
}

static void *worker(void *name)
{
	prctl(PR_SET_NAME, name);
	spin(total_ms / 2);
	KEEP_FRAME();
	return NULL;
}

static FRAME void threads(void)
{
	pthread_t left, right;

	pthread_create(&left, NULL, worker, "left");
	pthread_create(&right, NULL, worker, "right");
	puts("ready");
	fflush(stdout);
	pthread_join(left, NULL);
	pthread_join(right, NULL);
}

static FRAME void forks(void)
{
	if (fork() == 0) {
		heavy();
		_exit(0);
	}
	wait(NULL);
	light();
	KEEP_FRAME();
}

/* A server whose work is done by a child and a grandchild. */
static FRAME void family(void)
{
	if (fork() == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		if (fork() == 0) {
			prctl(PR_SET_PDEATHSIG, SIGKILL);
			puts("ready");
			fflush(stdout);
			light();
		} else {
			heavy();
		}
		_exit(0);
	}
	wait(NULL);
}

static FRAME void nap(void)
{
	long ms = total_ms * 3 / 4;

	nanosleep(&(struct timespec){ ms / 1000, ms % 1000 * 1000000 }, NULL);
	KEEP_FRAME();
}

static FRAME void sleeps(void)
{
	puts("ready");
	fflush(stdout);
	nap();
	light();
	KEEP_FRAME();
}

static FRAME void reads(void)
{
	static char block[1 << 20];
	int fd = open("/dev/zero", O_RDONLY);

	while (fd >= 0 && cpu_ms() < total_ms)
		sink += read(fd, block, sizeof(block));
}

static FRAME void faults(void)
{
	enum { BLOCK = 1 << 20 };

	while (cpu_ms() < total_ms) {
		volatile char *block = mmap(NULL, BLOCK, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		for (size_t i = 0; block != MAP_FAILED && i < BLOCK; i += 4096)
			block[i] = 1;
		munmap((void *)block, BLOCK);
	}
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} modes[] = {
		{ "split", split },   { "deep", deep },     { "threads", threads },
		{ "forks", forks },   { "sleeps", sleeps }, { "reads", reads },
		{ "faults", faults }, { "tall", tall },     { "family", family },
	};

	for (size_t i = 0; argc == 3 && i < sizeof(modes) / sizeof(modes[0]); i++) {
		if (strcmp(argv[1], modes[i].name) == 0) {
			total_ms = strtol(argv[2], NULL, 10);
			modes[i].run();
			return 0;
		}
	}
	return 2;
}
