/* bench-measure COMMAND...: run it with its output discarded, then print its CPU microseconds, peak KiB and elapsed
 * microseconds. A child's peak memory starts from its parent's, so the parent must be a small program like this one. */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static long long microseconds(struct timeval time)
{
	return time.tv_sec * 1000000LL + time.tv_usec;
}

int main(int argc, char **argv)
{
	struct rusage usage;
	int status;

	if (argc < 2)
		errx(2, "usage: bench-measure COMMAND...");

	struct timeval start, end;

	gettimeofday(&start, NULL);
	pid_t child = fork();

	if (child == 0) {
		int null = open("/dev/null", O_WRONLY | O_CLOEXEC);

		if (null >= 0 && dup2(null, STDOUT_FILENO) >= 0)
			execvp(argv[1], argv + 1);
		err(127, "%s", argv[1]);
	}
	if (child < 0 || wait4(child, &status, 0, &usage) < 0)
		err(EXIT_FAILURE, "%s", argv[1]);
	if (status != 0)
		errx(EXIT_FAILURE, "%s failed", argv[1]);
	gettimeofday(&end, NULL);
	printf("%lld %ld %lld\n", microseconds(usage.ru_utime) + microseconds(usage.ru_stime), usage.ru_maxrss,
	       microseconds(end) - microseconds(start));
	return EXIT_SUCCESS;
}
