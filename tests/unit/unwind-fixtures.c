#include "unwind-fixtures.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../fuzz/trial.h"
#include "unit.h"

#define STORED_BASE 0x400000
#define STORED_LEN 0x1000

static const char *setting(const char *name, const char *otherwise)
{
	const char *value = getenv(name);

	return value ? value : otherwise;
}

/* Beside this file, by the path that the compiler was given. */
static const char *data_path(struct buffer *path, const char *name, const char *suffix)
{
	path->len = 0;
	buffer_printf(path, "%s/%s%s", trial_data_path("unwind"), name, suffix);
	return buffer_string(path);
}

static bool run(struct buffer *command)
{
	bool has_succeeded = system(buffer_string(command)) == 0; /* NOLINT(cert-env33-c) */

	UNIT_CHECK(has_succeeded, "failed: %s", buffer_string(command));
	return has_succeeded;
}

const char *scene_compile(const char *flags)
{
	CLEANUP(buffer_release) struct buffer command = { 0 };
	CLEANUP(buffer_release) struct buffer path = { 0 };
	const char *program = unit_temp_file("", 0);

	buffer_printf(&command, "%s -D_GNU_SOURCE %s '%s' -o '%s' -pthread -lunwind", setting("UNWIND_CC", "cc"), flags,
	              data_path(&path, "scenes", ".c"), program);
	return run(&command) ? program : NULL;
}

static void start(struct scene *scene, enum arch arch)
{
	*scene = (struct scene){ .arch = arch, .diag = { .tool = "unit-tests" }, .unwinder = unwinder_new() };
	scene->binaries = binary_set_new(&(struct binary_opts){ 0 }, &scene->diag);
}

static void drop_snapshot(struct scene *scene)
{
	mem_free(scene->opinion);
	mem_free(scene->regions[0]);
	mem_free(scene->regions[1]);
}

void scene_release(struct scene *scene)
{
	drop_snapshot(scene);
	unwinder_free(scene->unwinder);
	space_release(&scene->space);
	binary_set_free(scene->binaries);
	buffer_release(&scene->output);
	buffer_release(&scene->names);
}

/* A block of its own, so that the sanitizers see a read past its end. */
static void *take(struct scene *scene, size_t len)
{
	void *block = memcpy(mem_alloc(MAX_OF(len, 1), 1), buffer_slice(&scene->output).ptr + scene->next_offset, len);

	scene->next_offset += len;
	return block;
}

bool scene_next(struct scene *scene)
{
	struct snapshot_header *header = &scene->header;

	if (scene->output.len - scene->next_offset < sizeof(*header))
		return false;
	memcpy(header, buffer_slice(&scene->output).ptr + scene->next_offset, sizeof(*header));
	scene->next_offset += sizeof(*header);
	CU_ASSERT_FATAL(header->mark == SNAPSHOT_MARK);
	drop_snapshot(scene);
	scene->opinion = take(scene, header->opinion_count * sizeof(uint64_t));
	for (size_t i = 0; i < ARRAY_LEN(scene->regions); i++)
		scene->regions[i] = take(scene, header->regions[i].len);
	scene->request = (struct unwind_request){
		.arch = scene->arch,
		.registers = { .pc = header->pc, .known = scene->arch == ARCH_X86_64 ? UINT16_MAX : UINT32_MAX },
		.stack = { scene->regions[0], header->regions[0].len },
		.space = &scene->space,
	};
	memcpy(scene->request.registers.value, header->registers, sizeof(header->registers));
	return true;
}

static bool load(struct scene *scene, const char *path)
{
	FILE *file = fopen(path, "r");
	char bytes[BUFSIZ];

	if (file) {
		for (size_t len; (len = fread(bytes, 1, sizeof(bytes), file));)
			buffer_add(&scene->output, (struct slice){ bytes, len });
		fclose(file);
	}

	bool has_snapshot = scene_next(scene);

	UNIT_CHECK(has_snapshot, "%s: no snapshot", path);
	return has_snapshot;
}

static struct binary *binary_at(struct scene *scene, const char *path)
{
	return binary_set_get(scene->binaries, &(struct binary_key){ .path = path });
}

static void read_maps(struct scene *scene, const char *path, const char *program)
{
	FILE *file = fopen(path, "r");
	char line[4096];

	while (file && fgets(line, sizeof(line), file)) {
		struct mapping mapping = { 0 };
		char *at = line;

		line[strcspn(line, "\n")] = '\0';
		mapping.start = strtoull(at, &at, 16);
		mapping.end = strtoull(at + 1, &at, 16);
		if (at[strlen(" rw")] != 'x')
			continue;
		mapping.file_offset = strtoull(at + strlen(" rwxp"), &at, 16);
		if ((at = strpbrk(at, "/[")))
			mapping.binary = binary_at(scene, at);
		if (at && !strcmp(strrchr(line, at[0]), strrchr(program, '/')))
			scene->program = mapping.binary;
		space_map(&scene->space, mapping);
	}
	if (file)
		fclose(file);
}

bool scene_run(struct scene *scene, const char *program, const char *name, bool asks_libunwind)
{
	CLEANUP(buffer_release) struct buffer command = { 0 };
	const char *maps = unit_temp_file("", 0), *output = unit_temp_file("", 0);

#ifdef __x86_64__
	start(scene, ARCH_X86_64);
#else
	start(scene, ARCH_AARCH64);
#endif
	if (!program)
		return false;
	buffer_printf(&command, "%s '%s' %s '%s' %s >'%s'", setting("UNWIND_RUNNER", ""), program, name, maps,
	              asks_libunwind ? "ask" : "alone", output);
	if (!run(&command))
		return false;
	read_maps(scene, maps, program);
	return load(scene, output);
}

bool scene_load_stored(struct scene *scene, enum arch arch)
{
	CLEANUP(buffer_release) struct buffer path = { 0 };
	const char *name = arch == ARCH_X86_64 ? "stored-x86_64" : "stored-aarch64";
	/* Addresses are as wide as the highest mapping's, and a signature is above them. */
	uint64_t high = UINT64_C(1) << 38;

	start(scene, arch);
	scene->program = binary_at(scene, data_path(&path, name, ""));
	space_map(&scene->space, (struct mapping){ STORED_BASE, STORED_BASE + STORED_LEN, 0, scene->program });
	space_map(&scene->space, (struct mapping){ high, high + STORED_LEN, 0, NULL });
	return load(scene, data_path(&path, name, ".snapshot"));
}

struct stack_bytes scene_outer_stack(const struct scene *scene)
{
	return (struct stack_bytes){ scene->header.regions[1].start,
		                     { scene->regions[1], scene->header.regions[1].len } };
}

const char *scene_names(struct scene *scene, struct unwound stack)
{
	scene->names.len = 0;
	for (size_t i = stack.count; i--;) {
		const struct mapping *mapping = space_find(&scene->space, stack.addresses[i]);
		const struct symbol *symbols;
		uint64_t address;

		if (!mapping || !mapping->binary)
			buffer_add_string(&scene->names, mapping ? "jit;" : "unmapped;");
		else if (mapping->binary == scene->program &&
		         binary_address_of(scene->program, mapping_file_offset(mapping, stack.addresses[i]),
		                           &address) &&
		         binary_symbols(scene->program, address, &symbols))
			buffer_printf(&scene->names, "%.*s;", (int)symbols->name.len, symbols->name.ptr);
	}
	return buffer_string(&scene->names);
}

struct unwound scene_walk(struct scene *scene)
{
	return unwinder_walk(scene->unwinder, &scene->request);
}

void scene_expect(struct scene *scene, const char *label, struct unwound stack, enum stack_end end, const char *pattern)
{
	CLEANUP(buffer_release) struct buffer whole = { 0 };
	const char *names = scene_names(scene, stack);
	regex_t regex;

	buffer_printf(&whole, "^%s$", pattern);
	CU_ASSERT_FATAL(regcomp(&regex, buffer_string(&whole), REG_EXTENDED | REG_NOSUB) == 0);
	UNIT_CHECK(stack.end == end && regexec(&regex, names, 0, NULL, 0) == 0, "%s: ended by %d, not %d, with %.300s",
	           label, stack.end, end, names);
	regfree(&regex);
}

/* A word that is likely to mislead: one from elsewhere on the stack, an address of the stack or of code, or noise. */
static uint64_t hostile_word(const struct scene *scene, uint64_t *seed)
{
	uint64_t random = unit_random(seed), offset = unit_random(seed) % (scene->request.stack.len / 8) * 8, word;
	const struct mapping *mapping = &scene->space.mappings.items[offset / 8 % scene->space.mappings.count];

	memcpy(&word, scene->request.stack.ptr + offset, sizeof(word));

	uint64_t choices[] = { word, scene->header.regions[0].start + offset,
		               mapping->start + (random >> 8) % (mapping->end - mapping->start), random,
		               -(random >> 60) };

	return choices[random % ARRAY_LEN(choices)];
}

void scene_walk_damaged(struct scene *scene, unsigned rounds)
{
	size_t len = scene->request.stack.len, truncated = 0;
	char *damaged = mem_alloc(len, 1);
	uint64_t seed = 1;

	for (unsigned round = 0; round < rounds; round++) {
		struct unwind_request request = scene->request;

		memcpy(damaged, request.stack.ptr, len);
		for (size_t left = unit_random(&seed) % (len / 16); left; left--) {
			uint64_t word = hostile_word(scene, &seed);

			memcpy(damaged + unit_random(&seed) % (len / 8) * 8, &word, sizeof(word));
		}
		request.registers.value[unit_random(&seed) % UNWIND_REGISTER_COUNT] = hostile_word(scene, &seed);
		if (round % 3 == 0)
			request.registers.pc = hostile_word(scene, &seed);
		if (round % 5 == 0)
			request.registers.known &= unit_random(&seed);
		request.stack = (struct slice){ damaged, round % 2 ? len : unit_random(&seed) % len };

		struct unwound stack = unwinder_walk(scene->unwinder, &request);

		UNIT_CHECK(stack.count >= 1 && stack.count <= UNWIND_DEPTH_MAX &&
		                   stack.addresses[0] == request.registers.pc,
		           "round %u", round);
		truncated += stack.end != STACK_COMPLETE;
	}
	CU_ASSERT(truncated > rounds / 10 && truncated < rounds);
	mem_free(damaged);
}
