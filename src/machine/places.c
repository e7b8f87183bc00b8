#include "machine/places.h"

#include "symbols/jit-map.h"
#include "symbols/kallsyms.h"

/* Past this, all names are forgotten, so that a long recording does not grow. */
#define PLACES_BYTES_MAX ((size_t)48 << 20)
#define FILE_OFFSET_BITS 40
#define KERNEL_MODULE "[kernel.kallsyms]"

struct jit_code {
	struct jit_map *map;
	size_t references;
	uint64_t refreshed_round;
	bool has_lines;
	struct intmap known; /* as `known` in struct places */
	uint64_t known_epoch;
};

struct places {
	struct diag *diag;
	struct arena arena;
	VECTOR(struct place *) all;
	struct intmap known[MARK_TRUNCATED + 1]; /* for each kind of location: to the index in `all`, plus one */
	uint64_t epoch;                          /* how often all was forgotten */
	VECTOR(struct place *) stack;
	struct buffer text;

	struct build_id kernel_build;
	char *kernel_symbol;
	uint64_t kernel_symbol_address;
	bool has_tried_kernel;
	struct kallsyms *kernel; /* NULL if it is not the recording's */
};

struct jit_code *jit_code_new(pid_t pid, bool is_live, struct diag *diag)
{
	struct jit_code *jit = mem_alloc(1, sizeof(*jit));
	*jit = (struct jit_code){ .map = jit_map_new(pid, is_live, diag), .references = 1 };
	jit->has_lines = jit_map_refresh(jit->map);
	return jit;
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
	size_t comm_size = sample->head.comm.len, event_size = strlen(sample->head.event) + 1;
	struct located_sample *copy = mem_alloc(1, sizeof(*copy) + locations_size + comm_size + event_size);
	*copy = *sample;
	jit_code_ref(copy->jit);
	copy->locations = (struct location *)(copy + 1);
	if (locations_size)
		memcpy(copy->locations, sample->locations, locations_size);
	char *text = (char *)(copy->locations + copy->location_count);
	copy->head.comm.ptr = memcpy(text, sample->head.comm.ptr, comm_size);
	copy->head.event = memcpy(text + comm_size, sample->head.event, event_size);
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

struct places *places_new(struct diag *diag)
{
	struct places *places = mem_alloc(1, sizeof(*places));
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
	buffer_release(&places->text);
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
	places->kernel = kallsyms_of_running(places->diag);
	uint64_t now = places->kernel_symbol ? kallsyms_address_of(places->kernel, places->kernel_symbol) : 0;
	if (now && places->kernel_symbol_address && now != places->kernel_symbol_address) {
		diag_warn(places->diag,
		          "the kernel has moved since the recording, as at a reboot, so kernel frames have no names");
		kallsyms_free(places->kernel);
		places->kernel = NULL;
	}
}

/* What `text` holds, as one line. */
static struct slice keep_text(struct places *places)
{
	for (size_t i = 0; i < places->text.len; i++)
		if ((unsigned char)places->text.data[i] < ' ')
			places->text.data[i] = ' ';
	struct slice kept = arena_copy(&places->arena, buffer_slice(&places->text));
	places->text.len = 0;
	return kept;
}

/* printf would take a tenth of the time that naming an address does. */
static void add_hex(struct buffer *text, uint64_t value)
{
	for (int shift = (63 - __builtin_clzll(value | 1)) / 4 * 4; shift >= 0; shift -= 4)
		buffer_add_byte(text, "0123456789abcdef"[value >> shift & 15]);
}

static struct place *new_place(struct places *places, uint64_t address, const struct symbol *symbols, size_t count,
                               struct slice module)
{
	struct place *place = arena_alloc(&places->arena, sizeof(*place));
	*place = (struct place){ .count = (uint32_t)MAX_OF(count, 1) };
	place->frames = arena_alloc(&places->arena, place->count * sizeof(*place->frames));
	add_hex(&places->text, address);
	struct perf_frame frame = { .address = keep_text(places), .symbol = slice_from(PERF_UNKNOWN) };
	buffer_add(&places->text, module);
	frame.module = keep_text(places);

	place->frames[0] = frame;
	for (size_t i = 0; i < count; i++) {
		buffer_add(&places->text, slice_trim_left(symbols[i].name));
		buffer_add_string(&places->text, "+0x");
		add_hex(&places->text, symbols[i].offset);
		place->frames[i] = (struct perf_frame){ frame.address, keep_text(places),
			                                symbols[i].is_inlined ? slice_from("inlined") : frame.module };
	}
	return place;
}

static struct place *name_location(struct places *places, struct location location, struct jit_code *jit)
{
	struct symbol symbol = { 0 };
	const struct symbol *symbols = &symbol;
	size_t count = 0;
	struct slice module = slice_from(PERF_UNKNOWN);
	uint64_t address = location.address;

	if (location.kind == IN_BINARY) {
		module = slice_from(binary_path(location.binary));
		if (binary_address_of(location.binary, location.address, &address))
			count = binary_symbols(location.binary, address, &symbols);
	} else if (location.kind == IN_KERNEL) {
		if (!places->has_tried_kernel)
			load_kernel(places);
		module = slice_from(KERNEL_MODULE);
		count = places->kernel && kallsyms_find(places->kernel, address, &symbol, &module);
	} else if (location.kind == IN_JIT && jit) {
		module = slice_from(jit_map_path(jit->map));
		count = jit_map_find(jit->map, address, &symbol);
	}

	struct place *place = new_place(places, address, symbols, count, module);
	if (location.kind == MARK_WAITING || location.kind == MARK_TRUNCATED)
		place->frames[0].symbol =
			slice_from(location.kind == MARK_WAITING ? PROFILE_WAITING : STACK_TRUNCATED_NAME);
	return place;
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

int places_deliver(struct places *places, const struct located_sample *sample, struct stack_consumer *consumer)
{
	if (places->arena.size > PLACES_BYTES_MAX)
		forget_all(places);
	if (sample->jit && sample->jit->known_epoch != places->epoch) {
		intmap_release(&sample->jit->known);
		sample->jit->known_epoch = places->epoch;
	}

	places->stack.count = 0;
	for (size_t i = 0; i < sample->location_count; i++)
		VECTOR_PUSH(places->stack, place_of(places, sample->locations[i], sample->jit));
	struct named_sample named = sample->head;
	named.places = places->stack.items;
	named.place_count = places->stack.count;
	return consumer->take(consumer, &named, &places->arena);
}
