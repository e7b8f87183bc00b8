/* What must hold for every format, tried on the samples in tests/data/formats and on the inputs that fuzzing found. */
#include <glob.h>

#include "../fuzz/targets.h"
#include "unit.h"

#define MUTATIONS 60

typedef void file_check(size_t target, const char *path, struct slice bytes);

/* Returns the number of files in tests/data/FOLDER that are called TARGET.*. */
static size_t check_files(const char *folder, size_t target, file_check *check)
{
	CLEANUP(buffer_release) struct buffer pattern = { 0 };
	buffer_printf(&pattern, "%s/%s.*", trial_data_path(folder), fuzz_target_name(target));
	glob_t found = { 0 };
	glob(buffer_string(&pattern), 0, NULL, &found);
	size_t count = found.gl_pathc;
	for (size_t i = 0; i < count; i++) {
		struct diag diag = { .tool = "test" };
		CLEANUP(input_freep) struct input *in = input_open(found.gl_pathv[i], &diag);
		CU_ASSERT(in && input_fill(in, INPUT_RECORD_MAX) == 0);
		if (in)
			check(target, found.gl_pathv[i], input_window(in));
	}
	globfree(&found);
	return count;
}

static void check_samples(file_check *check)
{
	for (size_t i = 0; i < format_count; i++)
		UNIT_CHECK(check_files("formats", i, check), "the format %s has no sample", formats[i]->name);
}

static void check_writers(size_t format, const char *path, struct slice bytes, bool needs_stacks)
{
	for (const struct trial_writer *writer = trial_writers; writer < trial_writers + trial_writer_count; writer++) {
		CLEANUP(trial_release) struct trial trial;
		struct trial_opts opts = { .format = formats[format], .sink = writer->needs };
		const char *broken = trial_read(&trial, bytes, &opts);
		if (!broken && needs_stacks && (!trial.succeeded || profile_is_empty(trial.model.profile)))
			broken = "it gives no stacks";
		if (!broken && trial.succeeded)
			broken = writer->check(&trial);
		UNIT_CHECK(!broken, "%s, %s: %s", path, writer->name, broken);
	}
}

static void check_sample(size_t format, const char *path, struct slice bytes)
{
	check_writers(format, path, bytes, true);
}

UNIT_TEST(properties, every_sample_keeps_its_weight_through_every_writer)
{
	check_samples(check_sample);
}

static void check_splits(size_t format, const char *path, struct slice bytes)
{
	/* Pieces of one byte split it everywhere; larger ones also leave parts of records waiting. */
	for (size_t size = 1; size < bytes.len; size += 1 + size / 4) {
		const char *broken = trial_split(bytes, &(struct trial_opts){ formats[format], .piece_size = size });
		UNIT_CHECK(!broken, "%s in pieces of %zu bytes: %s", path, size, broken);
	}
}

UNIT_TEST(properties, splitting_a_sample_changes_nothing)
{
	check_samples(check_splits);
}

static void check_prefixes(size_t format, const char *path, struct slice bytes)
{
	for (size_t len = 0; len < bytes.len; len++) {
		CLEANUP(trial_release) struct trial named = { 0 }, detected = { 0 };
		const char *broken =
			trial_read(&named, slice_take(bytes, len), &(struct trial_opts){ .format = formats[format] });
		if (!broken)
			broken = trial_read(&detected, slice_take(bytes, len), &(struct trial_opts){ 0 });
		UNIT_CHECK(!broken, "the first %zu bytes of %s: %s", len, path, broken);
	}
}

UNIT_TEST(properties, every_prefix_gives_a_result_or_an_error)
{
	check_samples(check_prefixes);
}

static void check_input(size_t target, const char *path, struct slice bytes)
{
	const char *broken = fuzz_target_run(target, bytes);
	UNIT_CHECK(!broken, "%s: %s", path, broken);
}

/* Each round replaces one byte with a few from elsewhere in the file. */
static void check_mutations(size_t target, const char *path, struct slice bytes)
{
	for (uint64_t round = 0; round < MUTATIONS; round++) {
		uint64_t state = round;
		size_t at = unit_random(&state) % bytes.len;
		struct slice other = slice_skip(bytes, unit_random(&state) % bytes.len);
		size_t other_len = unit_random(&state) % 24;
		CLEANUP(buffer_release) struct buffer mutant = { 0 };
		buffer_add(&mutant, slice_take(bytes, at));
		buffer_add(&mutant, slice_take(other, MIN_OF(other_len, other.len)));
		buffer_add(&mutant, slice_skip(bytes, at + 1));
		check_input(target, path, buffer_slice(&mutant));
	}
}

UNIT_TEST(properties, damaged_samples_keep_the_promises)
{
	check_samples(check_mutations);
	for (size_t target = format_count; target < fuzz_target_count(); target++)
		check_files("side-files", target, check_mutations);
}

UNIT_TEST(properties, each_target_has_a_name_of_its_own_and_a_seed)
{
	for (size_t target = format_count + 1; target < fuzz_target_count(); target++) {
		const char *name = fuzz_target_name(target);
		for (size_t other = 0; other < target; other++)
			UNIT_CHECK(strcmp(name, fuzz_target_name(other)) != 0, "two targets are called %s", name);
		UNIT_CHECK(check_files("side-files", target, check_input), "the target %s has no seed", name);
	}
}

static void check_fault(size_t target, const char *path, struct slice bytes)
{
	check_input(target, path, bytes);
	if (target < format_count)
		check_writers(target, path, bytes, false);
}

UNIT_TEST(properties, faults_that_fuzzing_found_stay_fixed)
{
	size_t count = 0;
	for (size_t target = 0; target < fuzz_target_count(); target++)
		count += check_files("fuzz", target, check_fault);
	CU_ASSERT(count > 0);
}
