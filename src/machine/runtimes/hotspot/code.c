#include "machine/runtimes/hotspot/code.h"

#include "base/clock.h"

#define HEAPS_MAX 8
#define FREE_SEGMENT 0xff
#define NAME_LEN_MAX 128
#define INLINED_DEPTH_MAX 256
#define FRAME_WORDS_MAX (1 << 20)
#define OSR_PROLOGUE_SIZE 16

void java_sites_release(struct java_sites *sites)
{
	java_methods_release(&sites->methods);
	mem_free(sites->all.items);
	intmap_release(&sites->by_address);
	mem_free(sites->frames.items);
	buffer_release(&sites->text);
	*sites = (struct java_sites){ 0 };
}

bool java_sites_hold(struct java_sites *sites, const struct jvm *jvm, uint64_t address)
{
	if (!sites->call_stub_return) {
		sites->call_stub_return = jvm_read(jvm, 0, JVM_CALL_STUB_RETURN);
		sites->low = jvm_read(jvm, 0, JVM_CODE_LOW);
		sites->high = jvm_read(jvm, 0, JVM_CODE_HIGH);
	}
	return address >= sites->low && address < sites->high;
}

/* A heap is cut into segments, and its map says for each how far to go back towards the start of its block. */
static uint64_t find_blob(const struct jvm *jvm, uint64_t address)
{
	uint64_t heaps = jvm_read(jvm, 0, JVM_CODE_HEAPS);
	for (uint64_t i = 0; i < MIN_OF(jvm_read(jvm, heaps, ARRAY_LENGTH), HEAPS_MAX); i++) {
		uint64_t heap = remote_word(jvm->memory, jvm_read(jvm, heaps, ARRAY_DATA) + i * WORD_SIZE);
		uint64_t low = jvm_read(jvm, heap + jvm_at(jvm, HEAP_MEMORY), SPACE_LOW);
		if (address < low || address >= jvm_read(jvm, heap + jvm_at(jvm, HEAP_MEMORY), SPACE_HIGH))
			continue;
		uint64_t map = jvm_read(jvm, heap + jvm_at(jvm, HEAP_SEGMENT_MAP), SPACE_LOW);
		uint64_t bits = jvm_read(jvm, heap, HEAP_SEGMENT_BITS) % 64, segment = (address - low) >> bits;
		for (uint64_t back; (back = remote_number(jvm->memory, map + segment, 1)); segment -= back)
			if (back == FREE_SEGMENT || back > segment)
				return 0;
		uint64_t block = low + (segment << bits), blob = block + jvm_at(jvm, BLOCK_SIZEOF);
		return jvm_read(jvm, block, BLOCK_IS_USED) && address - blob < jvm_read(jvm, blob, BLOB_SIZE) ? blob
		                                                                                              : 0;
	}
	return 0;
}

/* Where the parts of a compiled method are. */
struct compiled {
	uint64_t code, entry, places, places_end, scopes, metadata;
	uint64_t deopt_handlers[2];
};

static uint64_t code_of(const struct jvm *jvm, uint64_t blob)
{
	return jvm_has(jvm, BLOB_CODE_BEGIN) ? jvm_read(jvm, blob, BLOB_CODE_BEGIN)
	                                     : blob + jvm_read(jvm, blob, BLOB_CODE_OFFSET);
}

static struct compiled compiled_of(const struct jvm *jvm, uint64_t blob)
{
	uint64_t code = code_of(jvm, blob);
	if (!jvm_has(jvm, NMETHOD_IMMUTABLE_DATA))
		return (struct compiled){
			code,
			jvm_read(jvm, blob, NMETHOD_ENTRY),
			blob + jvm_read(jvm, blob, NMETHOD_PLACES),
			blob + jvm_read(jvm, blob, NMETHOD_PLACES_END),
			jvm_read(jvm, blob, NMETHOD_SCOPES_BEGIN),
			blob + jvm_read(jvm, blob, NMETHOD_METADATA),
			{ jvm_read(jvm, blob, NMETHOD_DEOPT_BEGIN), jvm_read(jvm, blob, NMETHOD_HANDLE_DEOPT_BEGIN) },
		};
	uint64_t data = jvm_read(jvm, blob, NMETHOD_IMMUTABLE_DATA),
		 scopes = data + jvm_read(jvm, blob, NMETHOD_SCOPES_OFFSET);
	return (struct compiled){
		code,
		code + jvm_read(jvm, blob, NMETHOD_ENTRY_OFFSET),
		data + jvm_read(jvm, blob, NMETHOD_PLACES),
		scopes,
		scopes,
		jvm_has(jvm, BLOB_MUTABLE_DATA)
			? jvm_read(jvm, blob, BLOB_MUTABLE_DATA) + jvm_read(jvm, blob, BLOB_RELOCATION_SIZE)
			: blob + jvm_read(jvm, blob, BLOB_DATA_OFFSET) + jvm_read(jvm, blob, NMETHOD_METADATA),
		{ blob + jvm_read(jvm, blob, NMETHOD_DEOPT_OFFSET),
		  blob + jvm_read(jvm, blob, NMETHOD_HANDLE_DEOPT_OFFSET) },
	};
}

/* The compiler describes some places, each of which stands for the instructions before it. 0 if there is none. */
static uint64_t scope_at(const struct jvm *jvm, const struct compiled *compiled, uint64_t address)
{
	uint64_t size = MAX_OF(jvm_at(jvm, PLACE_SIZEOF), 1), low = 0;
	uint64_t count = (MAX_OF(compiled->places_end, compiled->places) - compiled->places) / size;
	for (uint64_t high = count; low < high;) {
		uint64_t middle = low + (high - low) / 2;
		if ((int32_t)jvm_read(jvm, compiled->places + middle * size, PLACE_PC) <=
		    (int64_t)(address - compiled->code))
			low = middle + 1;
		else
			high = middle;
	}
	return low < count ? jvm_read(jvm, compiled->places + low * size, PLACE_SCOPE) : 0;
}

static bool add_method(struct java_sites *sites, const struct jvm *jvm, struct java_question question, uint64_t address,
                       int64_t index, enum frame_kind kind)
{
	const struct java_method *method = java_method_at(&sites->methods, jvm, address, question.now_ns);
	if (method)
		VECTOR_PUSH(sites->frames, java_method_location(method, index, kind, question.places));
	return method;
}

/* A scope is its caller's, the number of its method, and one more than the index of its bytecode. */
static bool add_scopes(struct java_sites *sites, const struct jvm *jvm, struct java_question question,
                       const struct compiled *compiled, uint64_t scope)
{
	for (unsigned depth = 0; scope && depth < INLINED_DEPTH_MAX; depth++) {
		uint64_t at = compiled->scopes + scope;
		scope = jvm_next_number(jvm, &at);
		uint64_t method =
			remote_word(jvm->memory, compiled->metadata + (jvm_next_number(jvm, &at) - 1) * WORD_SIZE);
		if (!add_method(sites, jvm, question, method, (int64_t)jvm_next_number(jvm, &at) - 1,
		                scope ? FRAME_INLINED : FRAME_JIT))
			return false;
	}
	return !scope;
}

static struct slice code_around(struct java_sites *sites, const struct jvm *jvm, uint64_t start, uint64_t end)
{
	sites->text.len = 0;
	remote_bytes(jvm->memory, start, end - start, &sites->text);
	return buffer_slice(&sites->text);
}

/* Negative if no frame is ever complete. */
static int64_t complete_offset(const struct jvm *jvm, uint64_t blob)
{
	uint64_t offset = jvm_read(jvm, blob, BLOB_FRAME_COMPLETE);
	return jvm->fields[BLOB_FRAME_COMPLETE].size == sizeof(int16_t) ? (int16_t)offset : (int32_t)offset;
}

static enum frame_state state_at(struct java_sites *sites, const struct jvm *jvm, const struct java_site *site,
                                 uint64_t entry, uint64_t pc)
{
	uint64_t blob = site->start, loop_entry = jvm_read(jvm, blob, NMETHOD_OSR_ENTRY);
	bool is_early = (int64_t)(pc - code_of(jvm, blob)) < complete_offset(jvm, blob);
	if (!is_early && pc - loop_entry < OSR_PROLOGUE_SIZE) {
		entry = loop_entry;
		is_early = true;
	}
	if (!site->frame_size || (is_early && pc < entry) || pc - blob >= jvm_read(jvm, blob, NMETHOD_STUBS))
		return FRAME_IS_ABSENT;
	uint64_t start = MAX_OF(pc - PROLOGUE_REACH, is_early ? entry : blob);
	struct slice code = code_around(sites, jvm, start, MIN_OF(pc + PROLOGUE_REACH, site->end));
	return code.len > pc - start ? (is_early ? prologue_state : epilogue_state)(code, pc - start) : FRAME_IS_WHOLE;
}

static bool read_compiled(struct java_sites *sites, const struct jvm *jvm, struct java_question question,
                          struct java_site *site)
{
	uint64_t blob = site->start, pc = question.pc;
	struct compiled compiled = compiled_of(jvm, blob);
	site->original_pc = (uint32_t)jvm_read(jvm, blob, NMETHOD_ORIGINAL_PC);
	site->code =
		pc == compiled.deopt_handlers[0] || pc == compiled.deopt_handlers[1] ? JAVA_DEOPTIMISED : JAVA_COMPILED;
	if (site->code == JAVA_DEOPTIMISED)
		return true;
	site->state = question.is_interrupted ? state_at(sites, jvm, site, compiled.entry, pc) : FRAME_IS_WHOLE;
	if (pc - blob >= jvm_read(jvm, blob, NMETHOD_STUBS) && question.is_interrupted)
		return true; /* on the way from one of its calls to the interpreter */
	uint64_t scope = site->state == FRAME_IS_WHOLE ? scope_at(jvm, &compiled, pc - !question.is_interrupted) : 0;
	return scope ? add_scopes(sites, jvm, question, &compiled, scope)
	             : add_method(sites, jvm, question, jvm_read(jvm, blob, NMETHOD_METHOD), -1, FRAME_JIT);
}

static void read_stub(struct java_sites *sites, const struct jvm *jvm, struct java_question question, struct slice name,
                      struct java_site *site)
{
	int64_t complete = complete_offset(jvm, site->start);
	bool is_whole = !question.is_interrupted ||
	                (complete >= 0 && (int64_t)(question.pc - code_of(jvm, site->start)) >= complete);
	site->code = JAVA_STUB;
	site->state = is_whole && site->frame_size ? FRAME_IS_WHOLE : FRAME_IS_ABSENT;
	site->pushed_by_caller = slice_contains(name, "slow_subtype_check") ? 2 * WORD_SIZE : 0;
	CLEANUP(buffer_release) struct buffer label = { 0 };
	name = slice_trim(slice_next_field(&name, '('));
	buffer_printf(&label, "[%.*s]", (int)name.len, name.ptr);
	VECTOR_PUSH(sites->frames,
	            places_intern(question.places,
	                          &(struct code){ buffer_slice(&label), slice_from(CODE_JAVA), .kind = FRAME_JIT }));
}

/* Only compiled methods have a number, but only they are ever freed. */
static uint64_t identity_of(const struct jvm *jvm, uint64_t blob)
{
	return jvm_read(jvm, blob, BLOB_NAME) ^ jvm_read(jvm, blob, NMETHOD_ID) << 32;
}

static void find_call(struct java_sites *sites, const struct jvm *jvm, uint64_t pc, struct java_site *site)
{
	enum { DIRECT_CALL = 0xe8 };
	struct slice before = code_around(sites, jvm, pc - WORD_SIZE, pc);
	if (remote_number(jvm->memory, pc - sizeof(int32_t) - 1, 1) == DIRECT_CALL)
		site->callee =
			pc + (uint64_t)(int32_t)remote_number(jvm->memory, pc - sizeof(int32_t), sizeof(int32_t));
	site->follows_call =
		site->callee || arch_facts_of(ARCH_X86_64)->call_before(before, before.len).kind != CALL_NONE;
}

static bool read_site(struct java_sites *sites, const struct jvm *jvm, struct java_question question,
                      struct java_site *site)
{
	uint64_t pc = question.pc, blob = find_blob(jvm, pc);
	CLEANUP(buffer_release) struct buffer text = { 0 };
	if (!blob || !remote_string(jvm->memory, jvm_read(jvm, blob, BLOB_NAME), NAME_LEN_MAX, &text))
		return false;
	uint64_t words = jvm_read(jvm, blob, BLOB_FRAME_WORDS);
	*site = (struct java_site){ .frame_size = words < FRAME_WORDS_MAX ? (uint32_t)(words * WORD_SIZE) : 0,
		                    .start = blob,
		                    .end = blob + jvm_read(jvm, blob, BLOB_SIZE),
		                    .first = (uint32_t)sites->frames.count,
		                    .identity = identity_of(jvm, blob) };
	find_call(sites, jvm, pc, site);

	struct slice name = buffer_slice(&text);
	if (pc == sites->call_stub_return)
		site->code = JAVA_ENTRY;
	else if (slice_is(name, "Interpreter"))
		site->code = JAVA_INTERPRETER;
	else if (slice_ends_with(name, " adapters"))
		site->code = JAVA_ADAPTER;
	else if (!slice_ends_with(name, "nmethod"))
		read_stub(sites, jvm, question, name, site);
	else if (!read_compiled(sites, jvm, question, site))
		return false;
	site->count = (uint32_t)sites->frames.count - site->first;
	return !jvm->memory->has_failed;
}

bool java_site_at(struct java_sites *sites, const struct jvm *jvm, struct java_question question,
                  struct java_site *site)
{
	if (!java_sites_hold(sites, jvm, question.pc))
		return false;
	uint64_t key = question.pc << 1 | question.is_interrupted;
	uint32_t index = intmap_get(&sites->by_address, key);
	struct java_site *known = index ? &sites->all.items[index - 1] : NULL;
	jvm->memory->has_failed = false;
	bool is_trusted = known && question.now_ns - known->checked_ns < JVM_TRUST_NS;
	if (is_trusted || (known && (identity_of(jvm, known->start) == known->identity || jvm->memory->has_failed))) {
		known->checked_ns = is_trusted ? known->checked_ns : question.now_ns;
		*site = *known;
		return true;
	}
	if (!read_site(sites, jvm, question, site))
		return false;
	site->checked_ns = question.now_ns;
	if (known) {
		*known = *site;
		return true;
	}
	VECTOR_PUSH(sites->all, *site);
	*intmap_put(&sites->by_address, key) = (uint32_t)sites->all.count;
	return true;
}
