/* The libFuzzer program. $FG_FUZZ_TARGET names the target; without it, the targets are listed. */
#include <err.h>
#include <stdlib.h>

#include "targets.h"

/* No input of a few kilobytes should need this much. Past it the process exits, which libFuzzer reports. */
#define MEMORY_LIMIT (UINT64_C(512) << 20)

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static size_t target;

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
	(void)argc, (void)argv;
	mem_set_limit(MEMORY_LIMIT, "fuzzer");
	const char *name = getenv("FG_FUZZ_TARGET");
	for (target = 0; target < fuzz_target_count(); target++) {
		if (!name)
			puts(fuzz_target_name(target));
		else if (strcmp(name, fuzz_target_name(target)) == 0)
			return 0;
	}
	if (name)
		errx(2, "no target is called '%s'", name);
	exit(EXIT_SUCCESS);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	const char *broken = fuzz_target_run(target, (struct slice){ (const char *)bytes, size });
	if (broken) {
		warnx("ERROR: %s", broken);
		abort();
	}
	return 0;
}
