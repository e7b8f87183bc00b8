#include "machine/places.h"

#include "base/intmap.h"
#include "machine/gaps.h"
#include "model/profile.h"
#include "symbols/carried.h"
#include "symbols/jit-map.h"
#include "symbols/kallsyms.h"

/* Past this, all names are forgotten, so that a long recording does not grow. */
#define PLACES_BYTES_MAX ((size_t)48 << 20)
#define FILE_OFFSET_BITS 40
#define KERNEL_MODULE "[kernel.kallsyms]"

struct jit_code {
	struct jit_map *map;
	jit_renamer *rename;
	size_t references;
	uint64_t refreshed_round;
	bool has_lines;
	struct intmap known; /* as `known` in struct places */
	uint64_t known_epoch;
};

struct interned {
	const char *module;
	uint32_t line, kind;
	uint64_t function_len;
};

struct places {
	struct binary_opts naming;
	struct diag *diag;
	struct strtab interned; /* each is a `struct interned`, a function and a file */
	struct buffer scratch;
	struct arena arena;
	VECTOR(struct place *) all;
	struct intmap known[MARK_TRUNCATED + 1]; /* for each kind of location: to the index in `all`, plus one */
	uint64_t epoch;                          /* how often all was forgotten */
	VECTOR(struct place *) stack;
	struct gaps gaps;

	struct build_id kernel_build;
	bool is_live;
	char *kernel_symbol;
	uint64_t kernel_symbol_address;
	bool has_tried_kernel;
	struct kallsyms *kernel; /* NULL if it is not the recording's */
	const struct carried_names *carried;
};

struct jit_code *jit_code_new(pid_t pid, bool is_live, jit_renamer *rename, struct diag *diag)
{
	struct jit_code *jit = mem_alloc(1, sizeof(*jit));
	*jit = (struct jit_code){ .map = jit_map_new(pid, is_live, diag), .rename = rename, .references = 1 };
	jit->has_lines = jit_map_refresh(jit->map);
	return jit;
}

void jit_code_add_dump(struct jit_code *jit, const char *path)
{
	jit_map_add_dump(jit->map, path);
	jit_code_refresh(jit, jit->refreshed_round - 1);
}

static struct jit_code *jit_code_ref(struct jit_code *jit)
{
	if (jit)
		jit->references++;
	return jit;
}

void jit_code_unref(struct jit_code *jit)
{
	if (!jit || --jit->references)
		return;
	jit_map_free(jit->map);
	intmap_release(&jit->known);
	mem_free(jit);
}

bool jit_code_refresh(struct jit_code *jit, uint64_t round)
{
	if (jit->refreshed_round != round && jit_map_refresh(jit->map)) {
		jit->has_lines = true;
		intmap_release(&jit->known);
	}
	jit->refreshed_round = round;
	return jit->has_lines;
}

struct located_sample *located_sample_copy(const struct located_sample *sample)
{
	size_t locations_size = sample->location_count * sizeof(*sample->locations);
	size_t comm_size = sample->head.comm.len, event_size = sample->head.event.len;
	struct located_sample *copy = mem_alloc(1, sizeof(*copy) + locations_size + comm_size + event_size);
	*copy = *sample;
	jit_code_ref(copy->jit);
	copy->locations = (struct location *)(copy + 1);
	if (locations_size)
		memcpy(copy->locations, sample->locations, locations_size);
	char *text = (char *)(copy->locations + copy->location_count);
	copy->head.comm.ptr = memcpy(text, sample->head.comm.ptr, comm_size);
	copy->head.event.ptr = memcpy(text + comm_size, sample->head.event.ptr, event_size);
	return copy;
}

void located_sample_free(struct located_sample *copy)
{
	if (copy)
		jit_code_unref(copy->jit);
	mem_free(copy);
}

bool located_sample_has_jit_names(const struct located_sample *sample)
{
	struct symbol symbol;
	for (size_t i = 0; i < sample->location_count; i++)
		if (sample->locations[i].kind == IN_JIT &&
		    !jit_map_find(sample->jit->map, sample->locations[i].address, &symbol))
			return false;
	return true;
}

struct places *places_new(const struct binary_opts *naming, bool is_live, struct diag *diag)
{
	struct places *places = mem_alloc(1, sizeof(*places));
	places->naming = *naming;
	places->is_live = is_live;
	places->diag = diag;
	return places;
}

static void forget_all(struct places *places)
{
	arena_release(&places->arena);
	places->all.count = 0;
	for (size_t kind = 0; kind < ARRAY_LEN(places->known); kind++)
		intmap_release(&places->known[kind]);
	places->epoch++;
}

void places_free(struct places *places)
{
	if (!places)
		return;
	forget_all(places);
	if (places->kernel)
		kallsyms_free(places->kernel);
	mem_free(places->kernel_symbol);
	mem_free((void *)places->all.items);
	mem_free((void *)places->stack.items);
	gaps_release(&places->gaps);
	strtab_release(&places->interned);
	buffer_release(&places->scratch);
	mem_free(places);
}

void places_expect_kernel_build(struct places *places, struct build_id build_id)
{
	places->kernel_build = build_id;
}

void places_expect_kernel_symbol(struct places *places, const char *name, uint64_t address)
{
	mem_free(places->kernel_symbol);
	places->kernel_symbol = mem_copy_string(name, strlen(name));
	places->kernel_symbol_address = address;
}

void places_carry(struct places *places, const struct carried_names *carried)
{
	places->carried = carried;
	places->has_tried_kernel = true;
}

struct location places_intern(struct places *places, const struct code *code)
{
	bool has_line = places->naming.lines;
	struct interned head = { code->module.ptr, has_line ? code->line : 0, code->kind, code->function.len };
	places->scratch.len = 0;
	buffer_add(&places->scratch, (struct slice){ (const char *)&head, sizeof(head) });
	buffer_add(&places->scratch, code->function);
	if (has_line)
		buffer_add(&places->scratch, code->file);
	return (struct location){ IN_RUNTIME, NULL, strtab_intern(&places->interned, buffer_slice(&places->scratch)) };
}

static struct code interned_code(const struct places *places, uint64_t number)
{
	struct slice bytes = strtab_get(&places->interned, (uint32_t)number);
	struct interned head;
	memcpy(&head, bytes.ptr, sizeof(head));
	bytes = slice_skip(bytes, sizeof(head));
	return (struct code){ slice_take(bytes, head.function_len), slice_from(head.module),
		              slice_skip(bytes, head.function_len), head.line, .kind = head.kind };
}

static COLD void load_kernel(struct places *places)
{
	places->has_tried_kernel = true;
	struct build_id running = kallsyms_running_build_id(), recorded = places->kernel_build;
	if (running.len && recorded.len &&
	    memcmp(running.bytes, recorded.bytes, MIN_OF(running.len, recorded.len)) != 0) {
		diag_warn(places->diag,
		          "the recording is of another kernel than the running one, so kernel frames have no names");
		return;
	}
	places->kernel = kallsyms_of_running(places->is_live, places->diag);
	uint64_t now = places->kernel_symbol ? kallsyms_address_of(places->kernel, places->kernel_symbol) : 0;
	if (now && places->kernel_symbol_address && now != places->kernel_symbol_address) {
		diag_warn(places->diag,
		          "the kernel has moved since the recording, as at a reboot, so kernel frames have no names");
		kallsyms_free(places->kernel);
		places->kernel = NULL;
	}
}

/* A copy, as one line. */
static struct slice keep_text(struct places *places, struct slice text)
{
	char *copy = arena_alloc(&places->arena, text.len);
	for (size_t i = 0; i < text.len; i++)
		copy[i] = (char)((unsigned char)text.ptr[i] < ' ' ? ' ' : text.ptr[i]);
	return (struct slice){ copy, text.len };
}

/* `unnamed` is the place's only code if it has no symbols. */
static struct place *new_place(struct places *places, struct code unnamed, const struct symbol *symbols, size_t count)
{
	struct place *place = arena_alloc(&places->arena, sizeof(*place));
	*place = (struct place){ .count = (uint32_t)MAX_OF(count, 1) };
	place->codes = arena_alloc(&places->arena, place->count * sizeof(*place->codes));
	unnamed.module = keep_text(places, unnamed.module);
	place->codes[0] = unnamed;
	for (size_t i = 0; i < count; i++) {
		place->codes[i] = code_with_symbol(unnamed, &symbols[i]);
		place->codes[i].function = keep_text(places, slice_trim_left(symbols[i].name));
	}
	return place;
}

/* The kernel maps some code of its own, such as [vdso], and `perf inject --jit` makes a file of each compiled method.
 */
static enum frame_kind kind_of_file(struct slice path)
{
	if (slice_starts_with(path, "["))
		return FRAME_KERNEL;
	return slice_starts_with(slice_basename(path), "jitted-") && slice_ends_with(path, ".so") ? FRAME_JIT
	                                                                                          : FRAME_NATIVE;
}

static size_t name_compiled(struct places *places, const struct jit_code *jit, struct code *code, struct symbol *symbol)
{
	code->module = slice_from(jit_map_path(jit->map));
	code->kind = FRAME_JIT;
	if (!jit_map_find(jit->map, code->address, symbol))
		return 0;
	struct slice file;
	places->scratch.len = 0;
	if (jit->rename && jit->rename(symbol->name, &places->scratch, &file)) {
		code->module = slice_from(CODE_JAVASCRIPT);
		symbol->name = buffer_slice(&places->scratch);
		symbol->file = symbol->line ? symbol->file : file;
	}
	symbol->file = places->naming.lines ? keep_text(places, symbol->file) : slice_from("");
	symbol->line = places->naming.lines ? symbol->line : 0;
	return 1;
}

static struct place *name_location(struct places *places, struct location location, struct jit_code *jit)
{
	struct symbol symbol = { 0 };
	const struct symbol *symbols = &symbol;
	size_t count = 0;
	struct code code = { .function = slice_from(CODE_UNKNOWN),
		             .module = slice_from(CODE_UNKNOWN),
		             .address = location.address };

	if (location.kind == IN_BINARY) {
		code.binary = location.binary;
		code.module = slice_from(binary_path(location.binary));
		code.kind = kind_of_file(code.module);
		if (places->carried && !slice_is(code.module, "[vdso]"))
			code.kind = binary_carried(code.binary) && binary_carried(code.binary)->is_jit ? FRAME_JIT
			                                                                               : FRAME_NATIVE;
		if (binary_address_of(location.binary, location.address, &code.address))
			count = binary_symbols(location.binary, code.address, &symbols);
	} else if (location.kind == IN_KERNEL) {
		if (!places->has_tried_kernel)
			load_kernel(places);
		code.module = slice_from(KERNEL_MODULE);
		code.kind = FRAME_KERNEL;
		count = places->carried
		                ? carried_find_in_kernel(places->carried, code.address, &symbol, &code.module)
		                : places->kernel && kallsyms_find(places->kernel, code.address, &symbol, &code.module);
	} else if (location.kind == IN_JIT && jit) {
		count = name_compiled(places, jit, &code, &symbol);
	} else if (location.kind == IN_RUNTIME) {
		code = interned_code(places, location.address);
		code.function = keep_text(places, code.function);
	} else if (location.kind == MARK_WAITING || location.kind == MARK_RUNNABLE) {
		code.function = slice_from(location.kind == MARK_WAITING ? PROFILE_WAITING : PROFILE_RUNNABLE);
		code.kind = FRAME_WAITING;
	} else if (location.kind == MARK_TRUNCATED) {
		code.function = slice_from(STACK_TRUNCATED_NAME);
	}
	return new_place(places, code, symbols, count);
}

static struct place *place_of(struct places *places, struct location location, struct jit_code *jit)
{
	struct intmap *known = location.kind == IN_JIT ? &jit->known : &places->known[location.kind];
	uint64_t key = location.address;
	if (location.kind == IN_BINARY) {
		if (unlikely(key >> FILE_OFFSET_BITS))
			return name_location(places, location, jit);
		key |= (uint64_t)binary_id(location.binary) << FILE_OFFSET_BITS;
	}
	uint32_t *index = intmap_put(known, key);
	if (!*index) {
		VECTOR_PUSH(places->all, name_location(places, location, jit));
		*index = (uint32_t)places->all.count;
	}
	return places->all.items[*index - 1];
}

/* A file that is missing has had its warning. */
static void count_gaps(struct places *places, uint64_t weight)
{
	const struct code *code = NULL;
	for (size_t i = 0; i < places->stack.count && !code; i++) {
		code = places->stack.items[i]->codes;
		code = code->kind == FRAME_KERNEL || code->kind == FRAME_WAITING ? NULL : code;
	}
	if (!code || code->line || !code->binary || !binary_elf(code->binary))
		gaps_add(&places->gaps, NULL, GAP_NONE, weight);
	else
		gaps_add(&places->gaps, code->binary, code->has_symbol ? GAP_OF_LINES : GAP_OF_NAMES, weight);
}

void places_report_gaps(const struct places *places)
{
	gaps_report(&places->gaps, GAP_OF_NAMES, places->diag);
	if (places->naming.lines)
		gaps_report(&places->gaps, GAP_OF_LINES, places->diag);
}

int places_deliver(struct places *places, const struct located_sample *sample, struct stack_consumer *consumer)
{
	if (places->arena.size > PLACES_BYTES_MAX)
		forget_all(places);
	if (sample->jit && sample->jit->known_epoch != places->epoch) {
		intmap_release(&sample->jit->known);
		sample->jit->known_epoch = places->epoch;
	}

	places->stack.count = 0;
	for (size_t i = 0; i < sample->location_count; i++) {
		struct place *place = place_of(places, sample->locations[i], sample->jit);
		if (places->naming.inlined_frames || place->codes->kind != FRAME_INLINED)
			VECTOR_PUSH(places->stack, place);
	}
	if (!sample->is_echo)
		count_gaps(places, MAX_OF(sample->head.period, 1));
	return consumer->take(consumer, &sample->head, (struct place_list){ places->stack.items, places->stack.count },
	                      &places->arena);
}
