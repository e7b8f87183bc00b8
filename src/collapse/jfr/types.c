#include "collapse/jfr/types.h"

struct meaning {
	const char *name;
	int value;
};

static const struct meaning layouts[] = {
	{ "boolean", JFR_BYTE }, { "byte", JFR_BYTE },     { "char", JFR_NUMBER },
	{ "short", JFR_NUMBER }, { "int", JFR_NUMBER },    { "long", JFR_NUMBER },
	{ "float", JFR_FLOAT },  { "double", JFR_DOUBLE }, { "java.lang.String", JFR_STRING },
};

/* Of two fields with one role, the later counts. */
static const struct meaning roles[] = {
	{ "startTime", JFR_START },
	{ "duration", JFR_DURATION },
	{ "samplingPeriod", JFR_DURATION },
	{ "eventThread", JFR_THREAD },
	{ "sampledThread", JFR_THREAD },
	{ "stackTrace", JFR_STACK },
	{ "state", JFR_STATE },
	{ "samples", JFR_COUNT },
	{ "lostSamples", JFR_COUNT },
	{ "weight", JFR_SIZE },
	{ "size", JFR_SIZE },
	{ "allocationSize", JFR_SIZE },
	{ "tlabSize", JFR_TLAB_SIZE },
	{ "name", JFR_NAME },
	{ "javaName", JFR_NAME },
	{ "value", JFR_VALUE },
	{ "osName", JFR_OS_NAME },
	{ "osThreadId", JFR_OS_ID },
	{ "pid", JFR_OS_ID },
	{ "virtual", JFR_IS_VIRTUAL },
	{ "truncated", JFR_IS_TRUNCATED },
	{ "frames", JFR_FRAMES },
	{ "method", JFR_METHOD },
	{ "lineNumber", JFR_LINE },
	{ "type", JFR_TYPE },
	{ "descriptor", JFR_DESCRIPTOR },
};

static int meaning_of(const struct meaning *table, size_t count, struct slice name)
{
	for (size_t i = 0; i < count; i++)
		if (slice_is(name, table[i].name))
			return table[i].value;
	return 0;
}

/* Metadata is a list of strings, and then a tree of elements with attributes, as in XML. */
struct metadata {
	struct jfr_types *types;
	struct jfr_cursor cursor;
	VECTOR(struct slice) strings;
};

struct element {
	struct slice tag, name;
	uint64_t id, type_id;
	bool is_array, is_pooled;
};

static void read_strings(struct metadata *metadata)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	for (uint64_t key, left = jfr_count(&metadata->cursor); left && !metadata->cursor.has_failed; left--) {
		text.len = 0;
		jfr_string(&metadata->cursor, &text, &key);
		VECTOR_PUSH(metadata->strings, arena_copy(&metadata->types->names, buffer_slice(&text)));
	}
}

static struct slice take_string(struct metadata *metadata)
{
	uint64_t index = jfr_number(&metadata->cursor);
	if (index < metadata->strings.count)
		return metadata->strings.items[index];
	jfr_fail(&metadata->cursor);
	return slice_from("");
}

static struct element take_attributes(struct metadata *metadata)
{
	struct element element = { .tag = take_string(metadata) };
	for (uint64_t left = jfr_count(&metadata->cursor); left && !metadata->cursor.has_failed; left--) {
		struct slice key = take_string(metadata), value = take_string(metadata);
		if (slice_is(key, "name"))
			element.name = value;
		else if (slice_is(key, "id"))
			slice_to_u64(value, &element.id);
		else if (slice_is(key, "class"))
			slice_to_u64(value, &element.type_id);
		else if (slice_is(key, "dimension"))
			element.is_array = !slice_is(value, "0");
		else if (slice_is(key, "constantPool"))
			element.is_pooled = slice_is(value, "true");
	}
	return element;
}

/* Returns the number of its children, which follow it. A field belongs to the class before it. */
static uint64_t read_element(struct metadata *metadata)
{
	struct jfr_types *types = metadata->types;
	struct element element = take_attributes(metadata);
	if (slice_is(element.tag, "class")) {
		enum jfr_layout layout = meaning_of(layouts, ARRAY_LEN(layouts), element.name);
		VECTOR_PUSH(types->list, (struct jfr_type){ element.name, layout, .first_field = types->fields.count });
		*intmap_put(&types->by_id, element.id) = (uint32_t)types->list.count;
	} else if (slice_is(element.tag, "field") && types->list.count) {
		VECTOR_PUSH(types->fields, (struct jfr_field){ element.type_id, NULL,
		                                               meaning_of(roles, ARRAY_LEN(roles), element.name),
		                                               element.is_array, element.is_pooled });
		types->list.items[types->list.count - 1].field_count++;
	}
	return jfr_count(&metadata->cursor);
}

static bool link_types(struct jfr_types *types)
{
	for (size_t i = 0; i < types->list.count; i++)
		if (types->list.items[i].layout == JFR_STRING)
			types->string = &types->list.items[i];
	for (size_t i = 0; i < types->fields.count; i++) {
		struct jfr_field *field = &types->fields.items[i];
		field->type = jfr_types_find(types, field->type_id);
		if (!field->type)
			return false;
	}
	return types->string != NULL;
}

bool jfr_types_read(struct jfr_types *types, struct slice body)
{
	enum { HEAD_NUMBERS = 3 }; /* time, duration and serial number */
	struct metadata metadata = { .types = types, .cursor.rest = body };
	for (int i = 0; i < HEAD_NUMBERS; i++)
		jfr_number(&metadata.cursor);
	read_strings(&metadata);
	for (uint64_t left = 1; left && !metadata.cursor.has_failed; left--)
		left += read_element(&metadata);
	mem_free(metadata.strings.items);
	if (!metadata.cursor.has_failed && link_types(types))
		return true;
	jfr_types_release(types);
	return false;
}

void jfr_types_release(struct jfr_types *types)
{
	mem_free(types->list.items);
	mem_free(types->fields.items);
	intmap_release(&types->by_id);
	arena_release(&types->names);
	*types = (struct jfr_types){ 0 };
}

const struct jfr_type *jfr_types_find(const struct jfr_types *types, uint64_t id)
{
	uint32_t position = intmap_get(&types->by_id, id);
	return position ? &types->list.items[position - 1] : NULL;
}

/* Every value takes at least a byte or fails, so no declaration can make the time more than linear. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than JFR_NESTING_MAX */
static uint64_t take_value(const struct jfr_types *types, const struct jfr_type *type, struct jfr_cursor *cursor,
                           struct jfr_record *record, int depth)
{
	uint64_t key;
	switch (type->layout) {
	case JFR_BYTE:
		return jfr_byte(cursor);
	case JFR_NUMBER:
		return jfr_number(cursor);
	case JFR_FLOAT:
	case JFR_DOUBLE:
		jfr_bytes(cursor, type->layout == JFR_FLOAT ? sizeof(float) : sizeof(double));
		return 0;
	case JFR_STRING:
		jfr_string(cursor, NULL, &key);
		return 0;
	case JFR_FIELDS:
		break;
	}
	if (!type->field_count || depth > JFR_NESTING_MAX)
		jfr_fail(cursor);
	for (size_t i = 0; i < type->field_count && !cursor->has_failed; i++) {
		const struct jfr_field *field = &types->fields.items[type->first_field + i];
		struct jfr_value value = { field, cursor->rest.ptr, 0 };
		for (uint64_t left = field->is_array ? jfr_count(cursor) : 1; left && !cursor->has_failed; left--)
			value.number = field->is_pooled || field->type->layout == JFR_NUMBER
			                       ? jfr_number(cursor)
			                       : take_value(types, field->type, cursor, NULL, depth + 1);
		if (record)
			record->of[field->role] = value;
	}
	return 0;
}

void jfr_types_take(const struct jfr_types *types, const struct jfr_type *type, struct jfr_cursor *cursor,
                    struct jfr_record *record)
{
	if (record)
		*record = (struct jfr_record){ 0 };
	take_value(types, type, cursor, record, 0);
}
