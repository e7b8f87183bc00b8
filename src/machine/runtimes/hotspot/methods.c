#include "machine/runtimes/hotspot/methods.h"

#include "base/clock.h"

#define HAS_LINES 1
#define LONG_STEP 0xff

struct java_line {
	uint32_t index, line;
};

void java_methods_release(struct java_methods *methods)
{
	for (size_t i = 0; i < methods->all.count; i++)
		mem_free(methods->all.items[i].lines.items);
	mem_free(methods->all.items);
	intmap_release(&methods->by_address);
	strtab_release(&methods->names);
	buffer_release(&methods->text);
	*methods = (struct java_methods){ 0 };
}

static uint64_t symbol_in_pool(const struct jvm *jvm, uint64_t pool, uint64_t index)
{
	return remote_word(jvm->memory, pool + jvm_at(jvm, POOL_SIZEOF) + index * WORD_SIZE);
}

static bool add_symbol(const struct jvm *jvm, uint64_t symbol, struct buffer *text)
{
	uint64_t len = jvm_read(jvm, symbol, SYMBOL_LENGTH);
	return len && len <= UINT16_MAX && remote_bytes(jvm->memory, symbol + jvm_at(jvm, SYMBOL_BODY), len, text);
}

static struct slice keep_text(struct java_methods *methods)
{
	uint32_t id = strtab_intern(&methods->names, buffer_slice(&methods->text));
	return strtab_get(&methods->names, id);
}

/* A class that the JVM has made, as for a lambda, ends in its address, which would differ in each run. */
static bool read_names(struct java_methods *methods, const struct jvm *jvm, struct java_method *method, uint64_t pool)
{
	struct buffer *text = &methods->text;
	text->len = 0;
	if (!add_symbol(jvm, method->class_symbol, text))
		return false;
	const char *address = slice_find(buffer_slice(text), "+0x");
	address = address ? address : slice_find(buffer_slice(text), "/0x");
	text->len = address ? (size_t)(address - text->data) : text->len;
	size_t package_len = text->len - slice_basename(buffer_slice(text)).len;
	CLEANUP(mem_freep) char *package = mem_copy_string(text->data, package_len);
	for (size_t i = 0; i < package_len; i++)
		text->data[i] = (char)(text->data[i] == '/' ? '.' : text->data[i]);
	buffer_add_byte(text, '.');
	if (!add_symbol(jvm, method->name_symbol, text))
		return false;
	method->name = keep_text(methods);

	uint64_t source =
		jvm_read(jvm, pool, POOL_SOURCE) + jvm_read(jvm, jvm_read(jvm, pool, POOL_CLASS), CLASS_SOURCE);
	text->len = 0;
	buffer_add_string(text, package);
	method->file = source && add_symbol(jvm, symbol_in_pool(jvm, pool, source), text) ? keep_text(methods)
	                                                                                  : slice_from("");
	return true;
}

static uint32_t next_step(const struct jvm *jvm, uint64_t *address)
{
	uint32_t number = jvm_next_number(jvm, address);
	return number >> 1 ^ -(number & 1);
}

/* They follow the bytecode: mostly a byte for a step of both the index and the line. */
static void read_lines(const struct jvm *jvm, struct java_method *method)
{
	struct java_line line = { 0 };
	uint64_t address = method->bytecode + method->code_size;
	method->lines.count = 0;
	if (!(jvm_read(jvm, method->constant, CONSTANT_FLAGS) & HAS_LINES))
		return;
	for (uint32_t byte;
	     method->lines.count <= UINT16_MAX && (byte = (uint32_t)remote_number(jvm->memory, address++, 1));) {
		line.index += byte == LONG_STEP ? next_step(jvm, &address) : byte >> 3;
		line.line += byte == LONG_STEP ? next_step(jvm, &address) : byte & 7;
		VECTOR_PUSH(method->lines, line);
	}
}

const struct java_method *java_method_at(struct java_methods *methods, const struct jvm *jvm, uint64_t address,
                                         uint64_t now_ns)
{
	uint32_t index = intmap_get(&methods->by_address, address);
	struct java_method *known = index ? &methods->all.items[index - 1] : NULL;
	if (known && now_ns - known->checked_ns < JVM_TRUST_NS)
		return known;

	bool had_failed = jvm->memory->has_failed;
	jvm->memory->has_failed = false;
	struct java_method method = { .constant = jvm_read(jvm, address, METHOD_CONSTANT), .checked_ns = now_ns };
	bool is_gone = jvm->memory->has_failed;
	uint64_t pool = jvm_read(jvm, method.constant, CONSTANT_POOL);
	method.name_symbol = symbol_in_pool(jvm, pool, jvm_read(jvm, method.constant, CONSTANT_NAME));
	method.class_symbol = jvm_read(jvm, jvm_read(jvm, pool, POOL_CLASS), CLASS_NAME);
	method.bytecode = method.constant + jvm_at(jvm, CONSTANT_SIZEOF);
	method.code_size = jvm_read(jvm, method.constant, CONSTANT_CODE_SIZE);
	bool is_same =
		known && (is_gone || (known->constant == method.constant && known->name_symbol == method.name_symbol &&
	                              known->class_symbol == method.class_symbol));
	bool is_new = !is_same && !jvm->memory->has_failed && read_names(methods, jvm, &method, pool);
	if (is_new) {
		read_lines(jvm, &method);
		if (known) {
			mem_free(known->lines.items);
		} else {
			VECTOR_PUSH(methods->all, method);
			*intmap_put(&methods->by_address, address) = (uint32_t)methods->all.count;
			known = &methods->all.items[methods->all.count - 1];
		}
		*known = method;
	}
	jvm->memory->has_failed = had_failed;
	if (!is_same && !is_new)
		return NULL;
	known->checked_ns = now_ns;
	return known;
}

struct location java_method_location(const struct java_method *method, int64_t index, enum frame_kind kind,
                                     struct places *places)
{
	struct java_line best = { 0 };
	for (size_t i = 0; i < method->lines.count; i++) {
		struct java_line line = method->lines.items[i];
		if (line.index <= MAX_OF(index, 0) && (line.index > best.index || !best.line))
			best = line;
	}
	return places_intern(
		places, &(struct code){ method->name, slice_from(CODE_JAVA), method->file, best.line, .kind = kind });
}
