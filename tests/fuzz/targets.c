#include "targets.h"

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/hash.h"
#include "collapse/gst/ctf-layout.h"
#include "collapse/gst/dot.h"
#include "render/flame/nameattr.h"
#include "render/flame/palette-map.h"
#include "symbols/jit-map.h"
#include "symbols/kallsyms.h"
#include "unwind/unwind.h"
#ifdef HAVE_RECORD
#include "image.h"
#include "record/alloc/letters.h"
#endif

#define ADDRESS_STEP 0x33
#define ADDRESS_END 0x2000
#define CODE_BASE 0x10000

static const char *run_format(const struct format *format, struct slice bytes)
{
	static const char *const weights[] = { "samples", "time", "calls" };
	static char sentence[200];
	/* The length decides, since most mutations keep it. */
	uint64_t dice = hash_u64(bytes.len);
	const struct trial_writer *writer = &trial_writers[fuzz_choose(&dice, trial_writer_count)];
	struct trial_opts opts = { .format = format, .sink = writer->needs, .strict = !fuzz_choose(&dice, 16) };
	if (!fuzz_choose(&dice, 3))
		opts.flags = (uint32_t)fuzz_choose(&dice, 1 << 16);
	if (!fuzz_choose(&dice, 8))
		opts.sink.weight = weights[fuzz_choose(&dice, ARRAY_LEN(weights))];
	if (!fuzz_choose(&dice, 16))
		opts.sink.choice.time_range = (struct time_range){ true, 1000, 20000000 };
	if (format && !fuzz_choose(&dice, 4)) {
		opts.piece_size = 1 + fuzz_choose(&dice, 64);
		if (strcmp(format->name, "perf") == 0 && fuzz_choose(&dice, 2))
			opts.ahead = (struct read_ahead_opts){ .threads = 2, .chunk_size = 1 + bytes.len / 34 };
		return trial_split(bytes, &opts);
	}

	/* Writing and reading back cost many times more than reading, so most inputs go without. */
	bool writes = !fuzz_choose(&dice, 3);
	CLEANUP(trial_release) struct trial trial;
	const char *broken = trial_read(&trial, bytes, &opts);
	if (broken || !trial.succeeded || !writes || !(broken = writer->check(&trial)))
		return broken;
	snprintf(sentence, sizeof(sentence), "%s: %s", writer->name, broken);
	return sentence;
}

static void parse_dot(const char *path, struct slice bytes, struct diag *diag)
{
	(void)bytes;
	CLEANUP(pipeline_release) struct pipeline pipeline = { 0 };
	gst_dot_read(path, &pipeline, diag);
}

static void parse_ctf_metadata(const char *path, struct slice bytes, struct diag *diag)
{
	(void)path, (void)diag;
	CLEANUP(ctf_layouts_freep) struct ctf_layouts *layouts = ctf_layouts_new();
	ctf_layouts_declare(layouts, bytes);
}

static void parse_nameattr(const char *path, struct slice bytes, struct diag *diag)
{
	(void)bytes;
	CLEANUP(nameattr_release) struct nameattr_table table = { 0 };
	nameattr_load(&table, path, diag);
}

static void parse_palette_map(const char *path, struct slice bytes, struct diag *diag)
{
	(void)bytes;
	CLEANUP(palette_map_release) struct palette_map map = { 0 };
	palette_map_load(&map, path, diag);
}

static void search_jit_map(struct jit_map *map)
{
	jit_map_refresh(map);
	for (uint64_t address = 0; address < ADDRESS_END; address += ADDRESS_STEP)
		jit_map_find(map, address, &(struct symbol){ 0 });
	jit_map_free(map);
}

static void parse_jit_map(const char *path, struct slice bytes, struct diag *diag)
{
	(void)path, (void)bytes;
	search_jit_map(jit_map_new(getpid(), false, diag));
}

static void parse_jit_dump(const char *path, struct slice bytes, struct diag *diag)
{
	(void)bytes;
	struct jit_map *map = jit_map_new(INT32_MAX, false, diag);
	jit_map_add_dump(map, path);
	search_jit_map(map);
}

static void parse_kallsyms(const char *path, struct slice bytes, struct diag *diag)
{
	(void)bytes;
	struct kallsyms *kallsyms = kallsyms_new(path, path, diag);
	uint64_t text = kallsyms_address_of(kallsyms, "_text");
	for (uint64_t offset = 0; offset < ADDRESS_END; offset += ADDRESS_STEP)
		kallsyms_find(kallsyms, text + offset, &(struct symbol){ 0 }, &(struct slice){ 0 });
	kallsyms_free(kallsyms);
}

/* Name addresses, and unwind from them over a stack of the file's own bytes. */
static void parse_elf(const char *path, struct slice bytes, struct diag *diag)
{
	struct binary_set *set = binary_set_new(&(struct binary_opts){ .inlined_frames = true, .lines = true }, diag);
	struct binary *binary = binary_set_get(set, &(struct binary_key){ .path = path });
	CLEANUP(space_release) struct space space = { 0 };
	space_map(&space, (struct mapping){ CODE_BASE, CODE_BASE + ADDRESS_END, 0, binary });
	struct unwinder *unwinder = unwinder_new();
	for (uint64_t offset = 0, address; offset < MIN_OF(bytes.len, ADDRESS_END); offset += ADDRESS_STEP) {
		const struct symbol *symbols;
		if (!binary_address_of(binary, offset, &address))
			continue;
		binary_symbols(binary, address, &symbols);
		struct unwind_request request = { .arch = offset & 1 ? ARCH_X86_64 : ARCH_AARCH64,
			                          .registers = { .pc = CODE_BASE + offset, .known = UINT32_MAX },
			                          .stack = bytes,
			                          .space = &space };
		unwinder_walk(unwinder, &request);
	}
	unwinder_free(unwinder);
	binary_set_free(set);
}

#ifdef HAVE_RECORD
static void parse_letters(const char *path, struct slice bytes, struct diag *diag)
{
	(void)path, (void)diag;
	struct allocation_letter letter;
	for (struct slice stack; letter_read(bytes, &letter, &stack); bytes = slice_skip(bytes, letter.head.size))
		if (stack.ptr < bytes.ptr || slice_end(stack) > slice_end(bytes) || !letter.head.size)
			abort();
}

static void parse_image(const char *path, struct slice bytes, struct diag *diag)
{
	image_record(path, bytes, NULL, diag);
}
#endif

static const struct side_target {
	const char *name;
	void (*parse)(const char *path, struct slice bytes, struct diag *diag);
	bool has_addresses;
} side_targets[] = {
	{ "dot", .parse = parse_dot },
	{ "ctf-metadata", .parse = parse_ctf_metadata },
	{ "nameattr", .parse = parse_nameattr },
	{ "palette-map", .parse = parse_palette_map },
	{ "jit-map", .parse = parse_jit_map },
	{ "jit-dump", .parse = parse_jit_dump },
	{ "kallsyms", .parse = parse_kallsyms },
	{ "elf", .parse = parse_elf, .has_addresses = true },
#ifdef HAVE_RECORD
	{ "letters", .parse = parse_letters },
	/* The image says which runtime it is; each has its own seeds and corpus. */
	{ "python-memory", .parse = parse_image, .has_addresses = true },
	{ "hotspot-memory", .parse = parse_image, .has_addresses = true },
	{ "go-memory", .parse = parse_image, .has_addresses = true },
#endif
};

/* The file has the name of this process's JIT map, which is the only name that cannot be chosen. */
static void run_side_target(const struct side_target *target, struct slice bytes)
{
	char path[32];
	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	unlink(path);
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (fd < 0 || write(fd, bytes.ptr, bytes.len) != (ssize_t)bytes.len || close(fd) < 0)
		err(EXIT_FAILURE, "%s", path);
	struct diag diag = { .tool = "trial", .stream = fopen("/dev/null", "we") };
	target->parse(path, bytes, &diag);
	if (diag.stream)
		fclose(diag.stream);
	unlink(path);
}

size_t fuzz_target_count(void)
{
	return format_count + 1 + ARRAY_LEN(side_targets);
}

const char *fuzz_target_name(size_t target)
{
	if (target < format_count)
		return formats[target]->name;
	return target == format_count ? "detect" : side_targets[target - format_count - 1].name;
}

bool fuzz_target_has_addresses(size_t target)
{
	return target > format_count && side_targets[target - format_count - 1].has_addresses;
}

const char *fuzz_target_run(size_t target, struct slice bytes)
{
	if (target <= format_count)
		return run_format(target < format_count ? formats[target] : NULL, bytes);
	run_side_target(&side_targets[target - format_count - 1], bytes);
	return NULL;
}
