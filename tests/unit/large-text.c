/* The shortcuts that readers take only in long inputs change nothing. */
#include <inttypes.h>

#include "../fuzz/trial.h"
#include "unit.h"

#define SEEDS 6
#define CAPTURE_SIZE 500000
#define THREADS 3
#define DEPTH_MAX 12

static unsigned pick(uint64_t *state, unsigned count)
{
	return (unsigned)(unit_random(state) % count);
}

/* A stack that changes at its inner end. */
struct walker {
	unsigned functions[DEPTH_MAX], depth;
};

static void step(struct walker *walker, uint64_t *state)
{
	walker->depth = pick(state, walker->depth + 1);
	while (walker->depth < DEPTH_MAX && pick(state, 5))
		walker->functions[walker->depth++] = pick(state, 3);
}

static void add_sample(struct buffer *text, struct walker *walkers, uint64_t *state)
{
	static const char *const commands[] = { "app", "java", "two words", "app" };
	static const char *const mishaps[] = {
		"\t      no frame\n", "  app.c:12\n", "\r\n",           "\n",
		"\033[31m",           "\033[m",       "me@box:~$ ls\n", "# a comment\n",
	};
	unsigned thread = pick(state, THREADS);
	struct walker *walker = &walkers[thread];
	step(walker, state);
	buffer_printf(text, "%s %u %zu.000001: %u %s:\n", commands[pick(state, 20) ? thread : THREADS], 100 + thread,
	              text->len, 1 + pick(state, 9), pick(state, 10) ? "cycles" : "faults");
	/* Now and then one is longer than the room before a chunk. */
	for (unsigned i = pick(state, 1000) ? 0 : 1500; i--;)
		buffer_add_string(text, "\t          401000 recurse+0x1 (/app)\n");
	for (unsigned i = walker->depth; i--;) {
		unsigned function = walker->functions[i];
		buffer_printf(text, "\t%16x %s+0x%x (/app)\n", 0x1000 * function + i,
		              (const char *[]){ "Lorg/A:::f", "g(int)", "h->inlined" }[function], i);
		if (!pick(state, 400))
			buffer_add_string(text, mishaps[pick(state, ARRAY_LEN(mishaps))]);
	}
	buffer_add_byte(text, '\n');
}

UNIT_TEST(large_text, perf_script_gives_the_same_on_any_number_of_threads)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		uint64_t state = seed;
		struct walker walkers[THREADS] = { 0 };
		CLEANUP(buffer_release) struct buffer text = { 0 };
		while (text.len < CAPTURE_SIZE)
			add_sample(&text, walkers, &state);
		text.len -= pick(&state, 50);
		for (unsigned threads = 2; threads <= 4; threads++) {
			struct trial_opts opts = { .ahead = { .threads = threads,
				                              .chunk_size = 500 + pick(&state, 10000) },
				                   .sink.keeps_threads = pick(&state, 2) };
			const char *broken = trial_split(buffer_slice(&text), &opts);
			UNIT_CHECK(!broken, "seed %" PRIu64 ", %u threads: %s", seed, threads, broken);
		}
	}
}

/* The weight of each stack of folded text, added up without the reader. */
struct sums {
	struct strtab stacks;
	VECTOR(uint64_t) weights;
};

static void sums_release(struct sums *sums)
{
	strtab_release(&sums->stacks);
	mem_free(sums->weights.items);
}

static void add_folded_line(struct buffer *text, struct sums *sums, uint64_t *state)
{
	static const char *const between[] = { "\n", "# a;b;c\n", "f0;f1;no count\n", "\xef\xbb\xbf" };
	static const char *const names[] = { "f", "f.cold", "a long name (with blanks)" };
	if (!pick(state, 100))
		buffer_add_string(text, between[pick(state, ARRAY_LEN(between))]);
	size_t start = text->len;
	buffer_add_string(text, "main");
	for (unsigned depth = pick(state, 16); depth--;)
		buffer_printf(text, ";%s", names[pick(state, 8) ? depth % 2 : pick(state, ARRAY_LEN(names))]);
	uint32_t stack = strtab_intern(&sums->stacks, slice_skip(buffer_slice(text), start));
	if (stack == sums->weights.count)
		VECTOR_PUSH(sums->weights, 0);
	unsigned weight = 1 + pick(state, 99);
	sums->weights.items[stack] += weight;
	buffer_printf(text, pick(state, 50) ? " %u\n" : "\t%u \r\n", weight);
}

UNIT_TEST(large_text, shuffled_folded_stacks_keep_their_weights)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		uint64_t state = seed;
		CLEANUP(sums_release) struct sums sums = { 0 };
		CLEANUP(buffer_release) struct buffer text = { 0 }, folded = { 0 };
		while (text.len < CAPTURE_SIZE)
			add_folded_line(&text, &sums, &state);

		CLEANUP(trial_release) struct trial trial;
		struct trial_opts opts = { formats[format_find("folded")], .piece_size = 4096 + pick(&state, 100000) };
		CU_ASSERT_FATAL(!trial_read(&trial, buffer_slice(&text), &opts) && trial.succeeded);
		trial_fold(&trial, &folded);
		size_t lines = 0;
		for (struct slice rest = buffer_slice(&folded); rest.len; lines++) {
			struct slice line = slice_next_field(&rest, '\n');
			uint64_t weight = 0;
			slice_to_u64(slice_last_word(&line), &weight);
			uint32_t stack = strtab_find(&sums.stacks, slice_trim_right(line));
			UNIT_CHECK(stack != STRTAB_NONE && sums.weights.items[stack] == weight,
			           "seed %" PRIu64 ": %.*s", seed, (int)line.len, line.ptr);
		}
		UNIT_CHECK(lines == sums.stacks.count, "seed %" PRIu64 ": %zu stacks", seed, lines);
	}
}
