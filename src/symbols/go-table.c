#include "symbols/go-table.h"

#include <endian.h>

#include "base/protobuf.h"

#define WORD sizeof(uint64_t)
#define FIELD sizeof(uint32_t)
#define FLAG_WRITES_SP 2
#define NO_DATA UINT32_MAX
#define INLINED_DEPTH_MAX 256

/* After a function's address. From Go 1.20, its first line comes before the last. */
enum field { NAME, ARGUMENTS, DEFER_RETURN, FRAME_SIZES, FILES, LINES, VALUE_TABLES, UNIT, BYTES };
enum { BYTE_FLAGS = 1, BYTE_DATA_COUNT = 3 };
enum { VALUES_INLINED = 2, DATA_INLINED = 3 };

struct function {
	uint64_t start;
	struct slice fields, rest; /* the second from its four single bytes on */
};

/* Both give 0 beyond the end. */
static uint32_t field_at(struct slice bytes, uint64_t index)
{
	uint32_t field = 0;
	if (index < bytes.len / FIELD)
		memcpy(&field, bytes.ptr + index * FIELD, FIELD);
	return le32toh(field);
}

static uint64_t word_at(struct slice bytes, uint64_t index)
{
	return field_at(bytes, 2 * index) | (uint64_t)field_at(bytes, 2 * index + 1) << 32;
}

static struct slice from(struct slice bytes, uint64_t offset)
{
	return slice_skip(bytes, MIN_OF(offset, bytes.len));
}

static struct slice string_at(struct slice strings, uint64_t offset)
{
	strings = from(strings, offset);
	const char *end = slice_find_byte(strings, '\0');
	return end ? slice_between(strings.ptr, end) : slice_from("");
}

struct go_table go_table_open(Elf *elf)
{
	struct go_table table = { .elf = elf, .module = go_module_find(elf) };
	if (table.module.layout <= GO_UNKNOWN)
		return table;
	struct slice whole = table.module.table;
	struct slice *parts[] = { &table.names, &table.units, &table.files, &table.values, &table.functions };
	for (size_t i = 0; i < ARRAY_LEN(parts); i++)
		*parts[i] = from(whole, word_at(whole, (table.module.layout == GO_1_16 ? 3 : 4) + i));
	table.count = MIN_OF(word_at(whole, 1), table.functions.len / WORD);
	table.instruction_size = (unsigned char)whole.ptr[6];
	return table;
}

/* The index has an address and an offset for each function, and last the address at which all end. */
static uint64_t index_entry(const struct go_table *table, uint64_t number, bool is_offset)
{
	if (table->module.layout == GO_1_16)
		return word_at(table->functions, 2 * number + is_offset);
	return field_at(table->functions, 2 * number + is_offset) + (is_offset ? 0 : table->module.text);
}

static bool find_function(const struct go_table *table, uint64_t address, struct function *function)
{
	uint64_t low = 0, high = table->count;
	if (!high || address < index_entry(table, 0, false) || address >= index_entry(table, high, false))
		return false;
	while (high - low > 1) {
		uint64_t middle = low + (high - low) / 2;
		*(index_entry(table, middle, false) <= address ? &low : &high) = middle;
	}
	struct slice record = from(table->functions, index_entry(table, low, true));
	function->start = index_entry(table, low, false);
	function->fields = from(record, table->module.layout == GO_1_16 ? WORD : FIELD);
	function->rest = from(function->fields, (BYTES + (table->module.layout == GO_1_20)) * FIELD);
	return function->rest.len >= FIELD;
}

/* A table is a list of changes: of the value, which starts at -1, and of the address up to which it holds. */
static int32_t value_at(const struct go_table *table, const struct function *function, uint32_t offset,
                        uint64_t address)
{
	struct slice rest = offset ? from(table->values, offset) : slice_from("");
	uint32_t value = UINT32_MAX;
	uint64_t change, length;
	for (uint64_t end = function->start; protobuf_varint(&rest, &change) && (change || end == function->start) &&
	                                     protobuf_varint(&rest, &length);) {
		value += (uint32_t)(change >> 1 ^ -(change & 1));
		end += length * table->instruction_size;
		if (address < end)
			return (int32_t)value;
	}
	return -1;
}

bool go_table_frame(const struct go_table *table, uint64_t address, struct go_frame *frame)
{
	struct function function;
	if (!find_function(table, address, &function))
		return false;
	int32_t size = value_at(table, &function, field_at(function.fields, FRAME_SIZES), address);
	*frame = (struct go_frame){ string_at(table->names, field_at(function.fields, NAME)), (uint32_t)size,
		                    function.rest.ptr[BYTE_FLAGS] & FLAG_WRITES_SP };
	return size >= 0;
}

static struct slice inlined_calls_of(const struct go_table *table, const struct function *function)
{
	struct slice data = from(function->rest, FIELD * (1 + (uint64_t)field_at(function->fields, VALUE_TABLES)));
	if ((unsigned char)function->rest.ptr[BYTE_DATA_COUNT] <= DATA_INLINED)
		return slice_from("");
	if (table->module.layout == GO_1_16) {
		size_t padding = (size_t)(data.ptr - table->module.table.ptr) % WORD;
		return go_module_bytes_at(table->elf, word_at(from(data, padding), DATA_INLINED));
	}
	uint32_t offset = field_at(data, DATA_INLINED);
	return offset == NO_DATA || !table->module.function_data
	               ? slice_from("")
	               : go_module_bytes_at(table->elf, table->module.function_data + offset);
}

/* The name of the function that is inlined at the address, or an empty one. `*call` becomes an address of its call. */
static struct slice inlined_at(const struct go_table *table, const struct function *function, uint64_t address,
                               uint64_t *call)
{
	if (field_at(function->fields, VALUE_TABLES) <= VALUES_INLINED)
		return slice_from("");
	int32_t index = value_at(table, function, field_at(function->rest, 1 + VALUES_INLINED), address);
	if (index < 0)
		return slice_from("");
	bool is_short = table->module.layout == GO_1_20;
	uint64_t name_field = is_short ? 4 * (uint64_t)index + 1 : 5 * (uint64_t)index + 3;
	struct slice calls = inlined_calls_of(table, function);
	uint32_t name = field_at(calls, name_field);
	*call = function->start + field_at(calls, name_field + 1);
	bool starts_name = name && name < table->names.len && !table->names.ptr[name - 1];
	return starts_name ? string_at(table->names, name) : slice_from("");
}

static struct symbol symbol_at(const struct go_table *table, const struct function *function, uint64_t address)
{
	int32_t file = value_at(table, function, field_at(function->fields, FILES), address);
	int32_t line = value_at(table, function, field_at(function->fields, LINES), address);
	if (file < 0 || line <= 0)
		return (struct symbol){ 0 };
	uint32_t path = field_at(table->units, (uint64_t)field_at(function->fields, UNIT) + (uint64_t)file);
	return (struct symbol){ .file = string_at(table->files, path), .line = (uint32_t)line };
}

bool go_table_symbols(const struct go_table *table, uint64_t address, symbol_list *symbols)
{
	struct function function;
	/* Go's linker lists C functions too, with nothing but a name. */
	if (!find_function(table, address, &function) || !field_at(function.fields, FRAME_SIZES))
		return false;
	uint64_t offset = address - function.start;
	for (unsigned depth = 0;; depth++) {
		struct symbol symbol = symbol_at(table, &function, address);
		struct slice inlined =
			depth < INLINED_DEPTH_MAX ? inlined_at(table, &function, address, &address) : slice_from("");
		symbol.name = inlined.len ? inlined : string_at(table->names, field_at(function.fields, NAME));
		symbol.offset = offset;
		symbol.is_inlined = inlined.len > 0;
		VECTOR_PUSH(*symbols, symbol);
		if (!inlined.len)
			return true;
	}
}
