/* switches SCENE [SECONDS [TURNS]]: waits whose stacks and lengths are known.
 *   chat   two threads wake each other after TURNS of a loop, and it prints how many round trips a second they made
 *   mixed  the same for three parts under `most` and one under `least`, between naps that take a fifth of the time
 *   crowd  two threads share one core
 *   late   a thread with the least priority naps on a core that another keeps busy
 *   idle   one thread works and naps by turns, while three sleep throughout */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define FRAME __attribute__((noinline))
#define STAY() __asm__ volatile("" ::: "memory")

static int there[2], back[2];
static double length = 1;
static long turns;

static double now(void)
{
	struct timespec time;
	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

FRAME static void *answer(void *unused)
{
	for (char byte; read(there[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1;)
		continue;
	return unused;
}

FRAME static long ask(double seconds)
{
	char byte = 0;
	long trips = 0;
	for (double end = now() + seconds; now() < end; trips++) {
		for (long i = 0; i < turns; i++)
			STAY();
		if (write(there[1], &byte, 1) != 1 || read(back[0], &byte, 1) != 1)
			abort();
	}
	return trips;
}

FRAME static void spin(double seconds)
{
	for (double end = now() + seconds; now() < end;)
		for (int i = 0; i < 10000; i++)
			STAY();
}

FRAME static void most(void)
{
	ask(0.03);
	STAY();
}

FRAME static void least(void)
{
	ask(0.01);
	STAY();
}

FRAME static void nap(void)
{
	usleep(10000);
	STAY();
}

FRAME static void *work(void *unused)
{
	spin(length);
	return unused;
}

FRAME static void *sleep_on(void *unused)
{
	pause();
	return unused;
}

static void start(void *(*function)(void *))
{
	pthread_t thread;
	if (pthread_create(&thread, NULL, function, NULL) != 0)
		abort();
}

static void keep_to_one_core(void)
{
	cpu_set_t one;
	CPU_ZERO(&one);
	CPU_SET(sched_getcpu(), &one);
	sched_setaffinity(0, sizeof(one), &one);
}

int main(int argc, char **argv)
{
	if (argc < 2 || pipe(there) < 0 || pipe(back) < 0)
		return EXIT_FAILURE;
	length = argc > 2 ? strtod(argv[2], NULL) : 1;
	turns = argc > 3 ? strtol(argv[3], NULL, 10) : 0;
	double end = now() + length;
	if (strcmp(argv[1], "chat") == 0) {
		start(answer);
		printf("%.0f\n", (double)ask(length) / length);
	} else if (strcmp(argv[1], "mixed") == 0) {
		for (start(answer); now() < end; nap()) {
			most();
			least();
		}
	} else if (strcmp(argv[1], "crowd") == 0) {
		keep_to_one_core();
		start(work);
		work(NULL);
	} else if (strcmp(argv[1], "late") == 0) {
		keep_to_one_core();
		start(work);
		sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){ 0 });
		while (now() < end)
			usleep(100);
		nap();
	} else {
		for (int i = 0; i < 3; i++)
			start(sleep_on);
		for (; now() < end; nap())
			spin(0.01);
	}
	return EXIT_SUCCESS;
}
