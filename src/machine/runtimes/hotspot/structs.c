#include "machine/runtimes/hotspot/structs.h"

#define VERSION_MIN 11
#define VERSION_MAX 25
#define ENTRIES_MAX 10000
#define NAME_LEN_MAX 128
/* From this release on, packed numbers hold no zero byte. */
#define VERSION_WITHOUT_ZEROS 20

static const struct {
	enum jvm_field field;
	const char *name; /* a struct alone stands for its size */
} wanted[] = {
	{ JVM_VERSION, "Abstract_VM_Version::_vm_major_version" },
	{ JVM_CODE_LOW, "CodeCache::_low_bound" },
	{ JVM_CODE_HIGH, "CodeCache::_high_bound" },
	{ JVM_CODE_HEAPS, "CodeCache::_heaps" },
	{ JVM_CALL_STUB_RETURN, "StubRoutines::_call_stub_return_address" },
	{ ARRAY_LENGTH, "GenericGrowableArray::_len" },
	{ ARRAY_LENGTH, "GrowableArrayBase::_len" },
	{ ARRAY_DATA, "GrowableArray<int>::_data" },
	{ HEAP_MEMORY, "CodeHeap::_memory" },
	{ HEAP_SEGMENT_MAP, "CodeHeap::_segmap" },
	{ HEAP_SEGMENT_BITS, "CodeHeap::_log2_segment_size" },
	{ SPACE_LOW, "VirtualSpace::_low" },
	{ SPACE_HIGH, "VirtualSpace::_high" },
	{ BLOCK_IS_USED, "HeapBlock::Header::_used" },
	{ BLOCK_SIZEOF, "HeapBlock" },
	{ BLOB_NAME, "CodeBlob::_name" },
	{ BLOB_SIZE, "CodeBlob::_size" },
	{ BLOB_FRAME_WORDS, "CodeBlob::_frame_size" },
	{ BLOB_FRAME_COMPLETE, "CodeBlob::_frame_complete_offset" },
	{ BLOB_CODE_BEGIN, "CodeBlob::_code_begin" },
	{ BLOB_CODE_OFFSET, "CodeBlob::_code_offset" },
	{ BLOB_DATA_OFFSET, "CodeBlob::_data_offset" },
	{ BLOB_MUTABLE_DATA, "CodeBlob::_mutable_data" },
	{ BLOB_RELOCATION_SIZE, "CodeBlob::_relocation_size" },
	{ NMETHOD_METHOD, "CompiledMethod::_method" },
	{ NMETHOD_METHOD, "nmethod::_method" },
	{ NMETHOD_ID, "nmethod::_compile_id" },
	{ NMETHOD_ENTRY, "nmethod::_verified_entry_point" },
	{ NMETHOD_ENTRY_OFFSET, "nmethod::_verified_entry_offset" },
	{ NMETHOD_OSR_ENTRY, "nmethod::_osr_entry_point" },
	{ NMETHOD_STUBS, "nmethod::_stub_offset" },
	{ NMETHOD_ORIGINAL_PC, "nmethod::_orig_pc_offset" },
	{ NMETHOD_DEOPT_BEGIN, "CompiledMethod::_deopt_handler_begin" },
	{ NMETHOD_HANDLE_DEOPT_BEGIN, "CompiledMethod::_deopt_mh_handler_begin" },
	{ NMETHOD_DEOPT_OFFSET, "nmethod::_deopt_handler_offset" },
	{ NMETHOD_HANDLE_DEOPT_OFFSET, "nmethod::_deopt_mh_handler_offset" },
	{ NMETHOD_PLACES, "nmethod::_scopes_pcs_offset" },
	{ NMETHOD_PLACES_END, "nmethod::_dependencies_offset" },
	{ NMETHOD_SCOPES_BEGIN, "CompiledMethod::_scopes_data_begin" },
	{ NMETHOD_SCOPES_OFFSET, "nmethod::_scopes_data_offset" },
	{ NMETHOD_METADATA, "nmethod::_metadata_offset" },
	{ NMETHOD_IMMUTABLE_DATA, "nmethod::_immutable_data" },
	{ PLACE_PC, "PcDesc::_pc_offset" },
	{ PLACE_SCOPE, "PcDesc::_scope_decode_offset" },
	{ PLACE_SIZEOF, "PcDesc" },
	{ METHOD_CONSTANT, "Method::_constMethod" },
	{ CONSTANT_POOL, "ConstMethod::_constants" },
	{ CONSTANT_FLAGS, "ConstMethod::_flags" },
	{ CONSTANT_FLAGS, "ConstMethod::_flags._flags" },
	{ CONSTANT_CODE_SIZE, "ConstMethod::_code_size" },
	{ CONSTANT_NAME, "ConstMethod::_name_index" },
	{ CONSTANT_SIZEOF, "ConstMethod" },
	{ POOL_CLASS, "ConstantPool::_pool_holder" },
	{ POOL_SOURCE, "ConstantPool::_source_file_name_index" },
	{ POOL_SIZEOF, "ConstantPool" },
	{ CLASS_NAME, "Klass::_name" },
	{ CLASS_SOURCE, "InstanceKlass::_source_file_name_index" },
	{ SYMBOL_LENGTH, "Symbol::_length" },
	{ SYMBOL_BODY, "Symbol::_body" },
};

static uint64_t variable(struct runtime_instance *instance, const char *name)
{
	uint64_t address = runtime_export(instance, name);
	return address ? remote_word(&instance->memory, address) : 0;
}

static uint8_t size_of_type(struct slice type)
{
	if (slice_ends_with(type, "*") || slice_is(type, "address"))
		return WORD_SIZE;
	if (slice_is(type, "u2") || slice_is(type, "int16_t") || slice_is(type, "unsigned short"))
		return sizeof(uint16_t);
	return slice_is(type, "bool") ? 1 : sizeof(uint32_t);
}

static struct jvm_place *place_called(struct jvm *jvm, const struct buffer *name)
{
	for (size_t i = 0; i < ARRAY_LEN(wanted); i++)
		if (slice_is(buffer_slice(name), wanted[i].name))
			return &jvm->fields[wanted[i].field];
	return NULL;
}

static bool add_name(struct jvm *jvm, uint64_t pointer, struct buffer *name)
{
	uint64_t address = remote_word(jvm->memory, pointer);
	return address && remote_string(jvm->memory, address, NAME_LEN_MAX, name);
}

/* A table that cannot be read is tried again with each sample, so it must fail early. */
static bool may_go_on(const struct jvm *jvm, size_t entries, uint64_t stride)
{
	return entries < ENTRIES_MAX && stride && !jvm->memory->has_failed;
}

static void read_fields(struct jvm *jvm, struct runtime_instance *instance)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	uint64_t entry = variable(instance, "gHotSpotVMStructs");
	uint64_t stride = variable(instance, "gHotSpotVMStructEntryArrayStride");
	uint64_t owner = variable(instance, "gHotSpotVMStructEntryTypeNameOffset");
	uint64_t name = variable(instance, "gHotSpotVMStructEntryFieldNameOffset");
	uint64_t type = variable(instance, "gHotSpotVMStructEntryTypeStringOffset");
	uint64_t offset = variable(instance, "gHotSpotVMStructEntryOffsetOffset");
	uint64_t address = variable(instance, "gHotSpotVMStructEntryAddressOffset");
	for (size_t i = 0; may_go_on(jvm, i, stride) && add_name(jvm, entry + owner, &text);
	     i++, entry += stride, text.len = 0) {
		buffer_add_string(&text, "::");
		struct jvm_place *place = add_name(jvm, entry + name, &text) ? place_called(jvm, &text) : NULL;
		if (!place)
			continue;
		text.len = 0;
		add_name(jvm, entry + type, &text);
		*place = (struct jvm_place){ remote_word(jvm->memory, entry + offset) +
			                             remote_word(jvm->memory, entry + address),
			                     size_of_type(buffer_slice(&text)) };
	}
}

static void read_sizes(struct jvm *jvm, struct runtime_instance *instance)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	uint64_t entry = variable(instance, "gHotSpotVMTypes"),
		 stride = variable(instance, "gHotSpotVMTypeEntryArrayStride");
	uint64_t name = variable(instance, "gHotSpotVMTypeEntryTypeNameOffset");
	uint64_t size = variable(instance, "gHotSpotVMTypeEntrySizeOffset");
	for (size_t i = 0; may_go_on(jvm, i, stride) && add_name(jvm, entry + name, &text);
	     i++, entry += stride, text.len = 0)
		if (place_called(jvm, &text))
			*place_called(jvm, &text) = (struct jvm_place){ remote_word(jvm->memory, entry + size), 1 };
}

static bool has_all(const struct jvm *jvm)
{
	for (enum jvm_field field = 0; field < JVM_FIELDS_NEEDED; field++)
		if (!jvm_has(jvm, field))
			return false;
	if (jvm_has(jvm, NMETHOD_IMMUTABLE_DATA))
		return jvm_has(jvm, BLOB_CODE_OFFSET) && jvm_has(jvm, NMETHOD_SCOPES_OFFSET) &&
		       (jvm_has(jvm, NMETHOD_METADATA) || jvm_has(jvm, BLOB_MUTABLE_DATA));
	return jvm_has(jvm, BLOB_CODE_BEGIN) && jvm_has(jvm, NMETHOD_SCOPES_BEGIN) && jvm_has(jvm, NMETHOD_METADATA) &&
	       jvm_has(jvm, NMETHOD_PLACES_END);
}

bool jvm_describe(struct jvm *jvm, struct runtime_instance *instance)
{
	jvm->memory = &instance->memory;
	remote_forget(jvm->memory);
	read_fields(jvm, instance);
	read_sizes(jvm, instance);
	unsigned version = (unsigned)jvm_read(jvm, 0, JVM_VERSION);
	if (jvm->memory->has_failed)
		return false;
	GElf_Ehdr header;
	const char *why = version < VERSION_MIN || version > VERSION_MAX ? "is not known"
	                  : !gelf_getehdr(binary_elf(instance->binary), &header) || header.e_machine != EM_X86_64
	                          ? "is for another processor"
	                  : !has_all(jvm) ? "is built with another layout"
	                                  : NULL;
	if (!why)
		return (jvm->version = version) > 0;
	/* Java 8 tells the version of HotSpot, which is 25. */
	bool is_8 = version == VERSION_MAX && !jvm_has(jvm, JVM_CODE_HEAPS);
	buffer_printf(&instance->problem,
	              "%s: Java %u %s, so its stacks are native ones; HotSpot %d to %d on x86-64 is read",
	              binary_path(instance->binary), is_8 ? 8 : version, is_8 ? "is not known" : why, VERSION_MIN,
	              VERSION_MAX);
	return false;
}

uint32_t jvm_next_number(const struct jvm *jvm, uint64_t *address)
{
	enum { BYTES_MAX = 5, BITS = 6, LAST_BYTES = 256 - (1 << BITS) };
	uint32_t number = 0, excluded = jvm->version >= VERSION_WITHOUT_ZEROS;
	for (unsigned i = 0; i < BYTES_MAX; i++) {
		uint32_t byte = (uint32_t)remote_number(jvm->memory, (*address)++, 1);
		number += (byte - excluded) << BITS * i;
		if (byte < LAST_BYTES)
			break;
	}
	return number;
}
