/* Small programs for the ptrace sampler to record: ptrace-subject SCENE. They work by the CPU clock, so that their
 * profiles are the same on a busy machine. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define FRAME __attribute__((noinline))
#define NO_TAIL_CALL() __asm__ volatile("" ::: "memory")

static long used_us(void)
{
	struct timespec used;
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
	return used.tv_sec * 1000000 + used.tv_nsec / 1000;
}

FRAME void burn(long us)
{
	for (long until = used_us() + us; used_us() < until;)
		for (volatile int i = 0; i < 20000; i++)
			continue;
}

FRAME void major(void)
{
	burn(300000);
	NO_TAIL_CALL();
}

FRAME void minor(void)
{
	burn(100000);
	NO_TAIL_CALL();
}

FRAME int scene_shares(void)
{
	major();
	minor();
	return 0;
}

FRAME void *crew_member(void *name)
{
	pthread_setname_np(pthread_self(), name);
	minor();
	return NULL;
}

FRAME int scene_crew(void)
{
	char names[][8] = { "crew-a", "crew-b", "crew-c", "crew-d" };
	pthread_t threads[4];
	for (int i = 0; i < 4; i++)
		pthread_create(&threads[i], NULL, crew_member, names[i]);
	for (int i = 0; i < 4; i++)
		pthread_join(threads[i], NULL);
	return 0;
}

FRAME void *become_shares(void *unused)
{
	minor();
	execl("/proc/self/exe", "ptrace-subject", "shares", (char *)NULL);
	return unused;
}

/* The exec comes from a thread that is not the leader. */
FRAME int scene_exec(void)
{
	pthread_t thread;
	pthread_create(&thread, NULL, become_shares, NULL);
	pthread_join(thread, NULL);
	return 1;
}

/* Each child lives for less than a tick at the default rate. */
FRAME int scene_mayflies(void)
{
	for (int i = 0; i < 100; i++) {
		if (fork() == 0) {
			burn(4000);
			_exit(0);
		}
		wait(NULL);
	}
	return 0;
}

FRAME void on_signal(int number)
{
	(void)number;
	minor();
	NO_TAIL_CALL();
}

FRAME int scene_handler(void)
{
	signal(SIGUSR1, on_signal); /* NOLINT(bugprone-signal-handler,cert-msc54-cpp,cert-sig30-c) */
	return raise(SIGUSR1) != 0;
}

/* An array of variable size makes the frame hang on the frame pointer, which /proc does not show. */
FRAME int wait_in_framed(int poller, int ms)
{
	struct epoll_event events[ms + 1];
	int result = epoll_wait(poller, events, 1, ms);
	NO_TAIL_CALL();
	return result;
}

FRAME int wait_in_plain(int ms)
{
	return usleep(ms * 1000) != 0;
}

FRAME int scene_waits(void)
{
	return wait_in_plain(1500) + (wait_in_framed(epoll_create1(0), 1500) != 0);
}

/* Fails if a call that the kernel does not restart is cut short. */
FRAME int scene_naps(void)
{
	int poller = epoll_create1(0), failures = 0;
	for (int i = 0; i < 200; i++) {
		burn(500);
		failures += wait_in_framed(poller, 1) != 0;
	}
	if (fork() == 0) /* its SIGCHLD is ignored, and would wake no untraced process */
		_exit(wait_in_plain(20));
	failures += wait_in_framed(poller, 100) != 0;
	return failures != 0;
}

/* The child must stand still from SIGSTOP to SIGCONT, and its parent must be told. */
FRAME int scene_stops(void)
{
	pid_t child = fork();
	if (child == 0)
		_exit(raise(SIGSTOP) + 5);
	int status;
	if (waitpid(child, &status, WUNTRACED) != child || !WIFSTOPPED(status))
		return 1;
	wait_in_plain(100);
	if (waitpid(child, &status, WNOHANG) != 0)
		return 2;
	kill(child, SIGCONT);
	return waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 5 ? 0 : 3;
}

FRAME void *serve(void *unused)
{
	pthread_setname_np(pthread_self(), "server");
	puts("ready");
	fflush(stdout);
	for (int i = 0; i < 600; i++)
		minor();
	return unused;
}

/* One thread works and one sleeps. It ends early if the sleeper is woken. */
FRAME int scene_service(void)
{
	pthread_t thread;
	pthread_create(&thread, NULL, serve, NULL);
	struct epoll_event event;
	return epoll_wait(epoll_create1(0), &event, 1, 60000) != 0;
}

FRAME void for_apple(long us)
{
	burn(us);
	NO_TAIL_CALL();
}

FRAME void for_pear(long us)
{
	burn(us + 1);
	NO_TAIL_CALL();
}

/* Two plugins take turns at one address. Each calls a function that tells which it is. */
FRAME int scene_swap(void)
{
	static const char *const files[] = { "./apple.so", "./pear.so" };
	void *first = NULL;
	for (int i = 0; i < 60; i++) {
		void *plugin = dlopen(files[i % 2], RTLD_NOW), *entry = plugin ? dlsym(plugin, "enter") : NULL;
		if (!entry || (first && entry != first))
			return 1;
		first = entry;
		((void (*)(void (*)(long)))entry)(i % 2 ? for_pear : for_apple);
		dlclose(plugin);
	}
	return 0;
}

FRAME void in_bursts(long microseconds)
{
	burn(microseconds);
	NO_TAIL_CALL();
}

FRAME void in_one_go(long microseconds)
{
	burn(microseconds);
	NO_TAIL_CALL();
}

/* The same work, with and without sleeps between its parts. */
FRAME int scene_bursts(void)
{
	for (int i = 0; i < 800; i++) {
		in_bursts(1000);
		usleep(300 + i * 37 % 900);
	}
	for (int i = 0; i < 800; i++)
		in_one_go(1000);
	return 0;
}

/* Half of the bursts keep clear of the whole milliseconds, on which the kernel ticks. */
FRAME int scene_rhythm(void)
{
	for (int round = 0; round < 25; round++) {
		for (int i = 0; i < 80; i++) {
			struct timespec now;
			clock_gettime(CLOCK_MONOTONIC, &now);
			usleep(i % 2 ? 1200 - now.tv_nsec / 1000 % 1000 : 100 + (round * 80 + i) * 37 % 1000);
			in_bursts(300);
		}
		in_one_go(80 * 300);
	}
	return 0;
}

static pthread_barrier_t gate;

FRAME void *throng_member(void *is_busy)
{
	pthread_barrier_wait(&gate);
	if (is_busy)
		burn(3000);
	pthread_barrier_wait(&gate);
	return NULL;
}

/* The main thread works while the others wait. */
FRAME int gather(int count, void *is_busy)
{
	pthread_attr_t small;
	pthread_t thread;
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 1 << 18);
	pthread_barrier_init(&gate, NULL, (unsigned)count + 1);
	for (int i = 0; i < count; i++)
		if (pthread_create(&thread, &small, throng_member, is_busy) != 0)
			return 1;
	pthread_barrier_wait(&gate);
	major();
	pthread_barrier_wait(&gate);
	return 0;
}

FRAME int scene_throng(void)
{
	return gather(600, &gate);
}

FRAME int scene_idlers(void)
{
	return gather(2000, NULL);
}

FRAME void *idle(void *unused)
{
	pause();
	return unused;
}

/* The leader works among 2000 threads that sleep. */
FRAME int scene_crowd(void)
{
	pthread_t thread;
	for (int i = 0; i < 2000; i++)
		pthread_create(&thread, NULL, idle, NULL);
	serve(NULL);
	return 0;
}

FRAME void *clamour(void *unused)
{
	while (raise(SIGWINCH) == 0)
		continue;
	return unused;
}

/* The leader works, 500 threads sleep, and 8 take one signal after another. */
FRAME int scene_hubbub(void)
{
	pthread_t thread;
	for (int i = 0; i < 508; i++)
		pthread_create(&thread, NULL, i < 500 ? idle : clamour, NULL);
	serve(NULL);
	return 0;
}

/* Fails if its wait, whose stack needs a stop, lasts much longer than it should. */
FRAME int scene_patient(void)
{
	struct timespec start, end;
	puts("ready");
	fflush(stdout);
	clock_gettime(CLOCK_MONOTONIC, &start);
	int result = wait_in_framed(epoll_create1(0), 2000);
	clock_gettime(CLOCK_MONOTONIC, &end);
	return result != 0 || (end.tv_sec - start.tv_sec) * 1000 + (end.tv_nsec - start.tv_nsec) / 1000000 > 2800;
}

/* Works, and says so with a line now and then. */
FRAME int scene_pulse(void)
{
	for (int i = 0; i < 3000; i++) {
		burn(20000);
		puts("alive");
		fflush(stdout);
	}
	return 0;
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		int (*play)(void);
	} scenes[] = {
		{ "shares", scene_shares },     { "crew", scene_crew },       { "exec", scene_exec },
		{ "mayflies", scene_mayflies }, { "handler", scene_handler }, { "waits", scene_waits },
		{ "naps", scene_naps },         { "stops", scene_stops },     { "service", scene_service },
		{ "swap", scene_swap },         { "bursts", scene_bursts },   { "rhythm", scene_rhythm },
		{ "throng", scene_throng },     { "idlers", scene_idlers },   { "pulse", scene_pulse },
		{ "crowd", scene_crowd },       { "patient", scene_patient }, { "hubbub", scene_hubbub },
	};
	for (size_t i = 0; argc == 2 && i < sizeof(scenes) / sizeof(scenes[0]); i++) {
		if (strcmp(argv[1], scenes[i].name) == 0) {
			int status = scenes[i].play();
			NO_TAIL_CALL();
			return status;
		}
	}
	return 64;
}
