/* bench-long-run SECONDS: print the perf script text of a service whose 16 threads are sampled at 99 Hz. Each takes
 * one of 4,096 stacks at random, a few of them often, so that neighbouring samples are seldom alike. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 16, HZ = 99, LEVELS = 4, CHOICE_BITS = 3, STACK_BITS = LEVELS * CHOICE_BITS, STACK_BYTES = 256 };

static char stacks[1 << STACK_BITS][STACK_BYTES];

static void make_stacks(void)
{
	for (unsigned stack = 0; stack < 1U << STACK_BITS; stack++) {
		size_t len = 0;
		for (unsigned level = 0; level < LEVELS; level++)
			len += (size_t)snprintf(stacks[stack] + len, STACK_BYTES - len, "\t10 step%u_%u (/svc)\n",
			                        level, stack >> level * CHOICE_BITS & ((1U << CHOICE_BITS) - 1));
		snprintf(stacks[stack] + len, STACK_BYTES - len, "\t10 serve (/svc)\n\n");
	}
}

static unsigned pick_stack(void)
{
	static uint64_t state = 1;
	state = state * 6364136223846793005U + 1442695040888963407U;
	return (unsigned)(state >> (64 - STACK_BITS)) >> (state >> 32) % STACK_BITS;
}

int main(int argc, char **argv)
{
	unsigned long seconds = argc == 2 ? strtoul(argv[1], NULL, 10) : 0;
	if (!seconds) {
		fputs("usage: bench-long-run SECONDS\n", stderr);
		return 2;
	}
	make_stacks();
	static char buffer[1 << 16];
	setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
	for (uint64_t sample = 0; sample < seconds * HZ * THREADS; sample++) {
		unsigned thread = sample % THREADS;
		unsigned long long us = sample * 1000000 / HZ / THREADS;
		printf("worker-%u 100/%u %llu.%06llu: 10101010 cpu-clock:\n", thread, 101 + thread, 1000 + us / 1000000,
		       us % 1000000);
		fputs(stacks[pick_stack()], stdout);
	}
	return fflush(stdout) != 0;
}
