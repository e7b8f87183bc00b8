/* Two threads, and a function that spends three quarters of its time on one line. Tests name the tagged lines. */
#include <pthread.h>
#include <sys/prctl.h>

/* A chain of products has one speed; a counter in memory has several, by where its loop lies. */
#define SPIN(turns)                                                                                                    \
	for (unsigned long n = 0, x = 3; n < (turns); n++, x *= x)                                                     \
	__asm__ volatile("" : "+r"(x))

__attribute__((noinline)) static void uneven(void)
{
	/* Each runs once, since short rounds could keep step with the sampler. */
	SPIN(150000000); /* hot */
	SPIN(50000000);  /* cool */
}

static void *help(void *unused)
{
	prctl(PR_SET_NAME, "helper");
	SPIN(100000000); /* helping */
	return unused;
}

int main(void)
{
	pthread_t helper;
	uneven(); /* call */
	return pthread_create(&helper, NULL, help, NULL) || pthread_join(helper, NULL);
}
