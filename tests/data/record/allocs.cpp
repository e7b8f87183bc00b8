// allocs SCENE: allocations whose sizes and callers are known.
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <malloc.h>
#include <new>
#include <sys/wait.h>
#include <thread>
#include <ucontext.h>
#include <unistd.h>

#define SITE extern "C" __attribute__((noinline, noipa)) void

static void *volatile seen;
static volatile size_t too_much = SIZE_MAX / 2;

static void *use(void *block)
{
	seen = block;
	return seen;
}

struct alignas(256) Wide {
	char bytes[512];
};

SITE site_malloc()
{
	free(use(malloc(1001)));
}
SITE site_calloc()
{
	free(use(calloc(2, 501)));
}
SITE site_realloc()
{
	free(use(realloc(use(malloc(3)), 1000)));
}
SITE site_aligned()
{
	free(use(aligned_alloc(64, 1024)));
	free(use(memalign(64, 6)));
}
SITE site_posix()
{
	void *block;
	if (!posix_memalign(&block, 64, 1005))
		free(use(block));
}
SITE site_new()
{
	delete[](char *) use(new char[1006]);
	delete (int *)use(new (std::nothrow) int);
}
SITE site_wide()
{
	delete (Wide *)use(new Wide);
	if ((uintptr_t)seen % alignof(Wide))
		abort();
}
SITE site_kept()
{
	use(malloc(1007));
}
SITE site_unmoved()
{
	if (realloc(use(malloc(1008)), too_much))
		abort();
}

// Failures are reported as they are without the recorder.
static void fail()
{
	errno = 0;
	if (use(malloc(too_much)) || errno != ENOMEM || use(new (std::nothrow) char[too_much]))
		abort();
	std::set_new_handler([] {
		puts("handler");
		std::set_new_handler(nullptr);
	});
	try {
		use(new char[too_much]);
	} catch (const std::bad_alloc &) {
		puts("bad_alloc");
	}
	errno = 1234;
	free(use(malloc(1 << 24)));
	printf("%d %s\n", errno, dlerror() ? "dlerror" : "clean");
}

static void family()
{
	site_malloc(), site_calloc(), site_realloc(), site_aligned(), site_posix(), site_new(), site_wide();
	site_kept(), site_unmoved();
}

// 200 MB each, in a rhythm that fixed gaps would fall in step with.
SITE site_small()
{
	for (int i = 0; i < 512; i++)
		free(use(malloc(16)));
}
SITE site_large()
{
	free(use(malloc(8192)));
}
static void rhythm()
{
	for (int i = 0; i < 24414; i++)
		site_small(), site_large();
}

SITE site_child()
{
	use(malloc(2000));
}
static void forks(const char *program)
{
	void *inherited = use(malloc(5000));
	std::thread busy([] {
		for (int i = 0; i < 3000; i++)
			site_malloc();
	});
	for (int i = 0; i < 20; i++) {
		if (fork() == 0) {
			free(inherited);
			site_child();
			if (i % 2)
				execl(program, program, "family", nullptr);
			_exit(0);
		}
		wait(nullptr);
	}
	busy.join();
}

static void coroutine()
{
	static ucontext_t caller, other;
	getcontext(&other);
	other.uc_stack = { malloc(30000), 0, 30000 };
	other.uc_link = &caller;
	makecontext(&other, site_kept, 0);
	swapcontext(&caller, &other);
}

// Until the file `stop` exists.
static void steady()
{
	fclose(fopen("started", "w"));
	while (access("stop", F_OK) < 0)
		site_malloc();
	for (int i = 0; i < 20000; i++)
		site_malloc();
	fclose(fopen("ended", "w"));
}

int main(int argc, char **argv)
{
	const char *scene = argc > 1 ? argv[1] : "";
	if (!strcmp(scene, "family") || !strcmp(scene, "crash"))
		family();
	if (!strcmp(scene, "crash"))
		raise(SIGKILL);
	if (!strcmp(scene, "fail"))
		fail();
	if (!strcmp(scene, "rhythm"))
		rhythm();
	if (!strcmp(scene, "forks"))
		forks(argv[0]);
	if (!strcmp(scene, "coroutine"))
		coroutine();
	if (!strcmp(scene, "steady"))
		steady();
	for (int i = 2; !strcmp(scene, "plugins") && i < argc; i++) {
		void *library = dlopen(argv[i], RTLD_NOW);
		((void (*)())dlsym(library, "enter"))();
		dlclose(library);
	}
}
