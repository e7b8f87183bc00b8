/* The libFuzzer program. $FG_FUZZ_TARGET names the target; without it, the targets are listed. */
#include <err.h>
#include <stdlib.h>

#include "base/hash.h"
#include "targets.h"

/* No input of a few kilobytes should need this much. Past it the process exits, which libFuzzer reports. */
#define MEMORY_LIMIT (UINT64_C(512) << 20)

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t size_max, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t size_max);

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

/* Where bytes must stay in place, one word changes: as libFuzzer likes, or into another, which makes lists circular. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t size_max, unsigned seed)
{
	enum { WORD = sizeof(uint64_t) };
	uint64_t dice = hash_u64(seed);
	size_t words = size / WORD;
	if (!fuzz_target_has_addresses(target) || !words || !fuzz_choose(&dice, 16))
		return LLVMFuzzerMutate(bytes, size, size_max);
	uint8_t *word = bytes + fuzz_choose(&dice, words) * WORD;
	if (fuzz_choose(&dice, 3))
		LLVMFuzzerMutate(word, WORD, WORD);
	else
		memmove(word, bytes + fuzz_choose(&dice, words) * WORD, WORD);
	return size;
}
