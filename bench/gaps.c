/* bench-gaps FILE: read the clock for a second, and write the median interruption in nanoseconds to FILE.
 * Under a profiler at a high rate most interruptions are its samples. */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/compiler.h"

#define GAP_MIN_NS 2000
#define RUN_NS (1000 * NS_PER_MS)

static int compare(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

int main(int argc, char **argv)
{
	static uint64_t gaps_ns[RUN_NS / GAP_MIN_NS + 1];
	size_t count = 0;
	if (argc != 2)
		errx(2, "usage: bench-gaps FILE");
	for (uint64_t last = clock_now_ns(), end = last + RUN_NS, now; (now = clock_now_ns()) < end; last = now)
		if (now - last > GAP_MIN_NS)
			gaps_ns[count++] = now - last;
	qsort(gaps_ns, count, sizeof(*gaps_ns), compare);

	FILE *file = fopen(argv[1], "w");
	if (!file || fprintf(file, "%" PRIu64 "\n", gaps_ns[count / 2]) < 0 || fclose(file) != 0)
		err(EXIT_FAILURE, "%s", argv[1]);
	return EXIT_SUCCESS;
}
