/* Two threads, and a function that spends three quarters of its time on one line. Tests find lines by their tags. */
#include <pthread.h>
#include <sys/prctl.h>

#define SPIN(turns) for (volatile long turn = 0; turn < (turns); turn++)

__attribute__((noinline)) static void uneven(void)
{
	for (int round = 0; round < 100; round++) {
		SPIN(1500000) continue; /* hot */
		SPIN(500000) continue;  /* cool */
	}
}

static void *help(void *unused)
{
	prctl(PR_SET_NAME, "helper");
	SPIN(100000000) continue; /* helping */
	return unused;
}

int main(void)
{
	pthread_t helper;
	uneven(); /* call */
	return pthread_create(&helper, NULL, help, NULL) || pthread_join(helper, NULL);
}
