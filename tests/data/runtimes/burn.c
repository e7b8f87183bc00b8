/* Native code for a runtime to call. */
#include <time.h>

static volatile long sink;

void burn(int milliseconds)
{
	for (clock_t end = clock() + milliseconds * (CLOCKS_PER_SEC / 1000); clock() < end;)
		for (int i = 0; i < 200000; i++)
			sink++;
}
