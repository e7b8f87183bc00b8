/* Where a HotSpot JVM keeps what its stacks are read from, by its own description of its structs. */
#ifndef FG_MACHINE_RUNTIMES_HOTSPOT_STRUCTS_H
#define FG_MACHINE_RUNTIMES_HOTSPOT_STRUCTS_H

#include "machine/runtimes/runtime.h"

enum jvm_field {
	/* Variables. */
	JVM_VERSION,
	JVM_CODE_LOW,
	JVM_CODE_HIGH,
	JVM_CODE_HEAPS,
	JVM_CALL_STUB_RETURN,

	/* Fields, and the sizes of structs. */
	ARRAY_LENGTH,
	ARRAY_DATA,
	HEAP_MEMORY,
	HEAP_SEGMENT_MAP,
	HEAP_SEGMENT_BITS,
	SPACE_LOW,
	SPACE_HIGH,
	BLOCK_IS_USED,
	BLOCK_SIZEOF,
	BLOB_NAME,
	BLOB_SIZE,
	BLOB_FRAME_WORDS,
	BLOB_FRAME_COMPLETE,
	NMETHOD_METHOD,
	NMETHOD_ID,
	NMETHOD_OSR_ENTRY,
	NMETHOD_STUBS,
	NMETHOD_ORIGINAL_PC,
	NMETHOD_PLACES,
	PLACE_PC,
	PLACE_SCOPE,
	PLACE_SIZEOF,
	METHOD_CONSTANT,
	CONSTANT_POOL,
	CONSTANT_FLAGS,
	CONSTANT_CODE_SIZE,
	CONSTANT_NAME,
	CONSTANT_SIZEOF,
	POOL_CLASS,
	POOL_SIZEOF,
	CLASS_NAME,
	SYMBOL_LENGTH,
	SYMBOL_BODY,
	JVM_FIELDS_NEEDED,

	/* Only some releases have these. Up to 22 the parts of compiled code are known by addresses. */
	POOL_SOURCE = JVM_FIELDS_NEEDED,
	CLASS_SOURCE,
	BLOB_CODE_BEGIN,
	NMETHOD_ENTRY,
	NMETHOD_DEOPT_BEGIN,
	NMETHOD_HANDLE_DEOPT_BEGIN,
	NMETHOD_SCOPES_BEGIN,
	NMETHOD_PLACES_END,
	NMETHOD_METADATA,
	BLOB_CODE_OFFSET,
	BLOB_DATA_OFFSET,
	BLOB_MUTABLE_DATA,
	BLOB_RELOCATION_SIZE,
	NMETHOD_ENTRY_OFFSET,
	NMETHOD_DEOPT_OFFSET,
	NMETHOD_HANDLE_DEOPT_OFFSET,
	NMETHOD_IMMUTABLE_DATA,
	NMETHOD_SCOPES_OFFSET,
	JVM_FIELDS,
};

struct jvm {
	struct remote *memory;
	unsigned version; /* 0 until all is known */
	struct jvm_place {
		uint64_t at;  /* an offset, an address or a size */
		uint8_t size; /* of the field; 0 if this release lacks it */
	} fields[JVM_FIELDS];
};

/* False if the JVM has yet to start or is gone, or if the instance now has a problem. */
bool jvm_describe(struct jvm *jvm, struct runtime_instance *instance);

static inline bool jvm_has(const struct jvm *jvm, enum jvm_field field)
{
	return jvm->fields[field].size;
}

static inline uint64_t jvm_at(const struct jvm *jvm, enum jvm_field field)
{
	return jvm->fields[field].at;
}

/* `object` is 0 for a variable. It gives 0 for a field that is lacking. */
static inline uint64_t jvm_read(const struct jvm *jvm, uint64_t object, enum jvm_field field)
{
	return remote_number(jvm->memory, object + jvm->fields[field].at, jvm->fields[field].size);
}

/* Take one of the numbers that the JVM packs into up to five bytes. */
uint32_t jvm_next_number(const struct jvm *jvm, uint64_t *address);

#endif
