#include "record/perf/watchers.h"

#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"

/* Shorter than any default. From Linux 6.12, a thread that asks for short turns gets them at once. */
#define TURN_NS (400 * NS_PER_US)

struct watcher {
	const struct watchers *all;
	const struct ring *ring;
	pthread_t thread;
};

struct watchers {
	void (*serve)(void *context);
	void *context;
	int end_fd;
	size_t count;
	struct watcher each[];
};

/* The kernel's struct sched_attr, which the C library has only lately. */
struct scheduling {
	uint32_t size, policy;
	uint64_t flags;
	int32_t nice;
	uint32_t priority;
	uint64_t runtime_ns, deadline_ns, period_ns;
};

static void claim_cpu(int cpu)
{
	cpu_set_t cpus;
	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);
	struct scheduling scheduling;
	if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }) == 0 ||
	    syscall(SYS_sched_getattr, 0, &scheduling, sizeof(scheduling), 0) < 0)
		return;
	scheduling.runtime_ns = TURN_NS;
	syscall(SYS_sched_setattr, 0, &scheduling, 0);
}

static void *watch(void *context)
{
	const struct watcher *watcher = context;
	struct pollfd news[] = { { watcher->ring->fd, POLLIN, 0 }, { watcher->all->end_fd, POLLIN, 0 } };
	claim_cpu(watcher->ring->cpu);
	while (!news[1].revents && !(news[0].revents & ~POLLIN)) {
		watcher->all->serve(watcher->all->context);
		poll(news, ARRAY_LEN(news), -1);
	}
	return NULL;
}

/* A CPU that gets no thread is served late, which the samples show. */
struct watchers *watchers_new(const struct event_set *events, void (*serve)(void *context), void *context)
{
	struct watchers *watchers = mem_alloc(1, sizeof(*watchers) + events->rings.count * sizeof(*watchers->each));
	*watchers = (struct watchers){ serve, context, .end_fd = eventfd(0, EFD_CLOEXEC) };
	for (size_t i = 0; i < events->rings.count && watchers->end_fd >= 0; i++) {
		struct watcher *watcher = &watchers->each[watchers->count];
		*watcher = (struct watcher){ watchers, .ring = &events->rings.items[i] };
		watchers->count += pthread_create(&watcher->thread, NULL, watch, watcher) == 0;
	}
	return watchers;
}

void watchers_free(struct watchers *watchers)
{
	if (!watchers)
		return;
	eventfd_write(watchers->end_fd, 1);
	for (size_t i = 0; i < watchers->count; i++)
		pthread_join(watchers->each[i].thread, NULL);
	close(watchers->end_fd);
	mem_free(watchers);
}
