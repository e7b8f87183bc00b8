#include "collapse/gst/ctf-layout.h"

#include "collapse/gst/ctf-syntax.h"

#define U32 "integer { size = 32; } "
#define U64 "integer { size = 64; } "
#define EVENT(id, name, fields) "event { name = " #name "; id = " #id "; fields := struct { " fields " }; };"

static const char *const built_in[] = {
	EVENT(0, init, ""),
	EVENT(1, cpuusage, ""),
	EVENT(2, proctime, "string element;" U64 "time;"),
	EVENT(3, interlatency, "string from_pad; string to_pad;" U64 "time;"),
	EVENT(4, framerate, "string pad;" U64 "fps;"),
	EVENT(5, scheduling, "string pad;" U64 "time;"),
	EVENT(6, queuelevel,
	      "string queue;" U32 "size_bytes;" U32 "max_size_bytes;" U32 "size_buffers;" U32 "max_size_buffers;" U64
	      "size_time;" U64 "max_size_time;"),
	EVENT(7, bitrate, "string pad;" U64 "bps;"),
	EVENT(8, buffer,
	      "string pad;" U64 "pts;" U64 "dts;" U64 "duration;" U64 "offset;" U64 "offset_end;" U64 "size;" U32
	      "flags;" U32 "refcount;"),
};

#define AT(member) offsetof(struct gst_record, member)

/* Strings, and a tracer's only number, are known by their place, whatever a version calls them. 0 is no member. */
static const struct event_kind {
	const char *name;
	enum gst_tracer tracer;
	size_t strings[2], number;
} event_kinds[] = {
	{ "proctime", GST_PROCTIME, { AT(element) }, AT(duration_ns) },
	{ "proc_time", GST_PROCTIME, { AT(element) }, AT(duration_ns) },
	{ "interlatency", GST_INTERLATENCY, { AT(from), AT(pad) }, AT(duration_ns) },
	{ "scheduling", GST_SCHEDULETIME, { AT(pad) }, AT(duration_ns) },
	{ "scheduletime", GST_SCHEDULETIME, { AT(pad) }, AT(duration_ns) },
	{ "framerate", GST_FRAMERATE, { AT(pad) }, AT(value) },
	{ "bitrate", GST_BITRATE, { AT(pad) }, AT(value) },
	{ "cpuusage", GST_CPUUSAGE, { 0 }, AT(value) },
	{ "queuelevel", GST_QUEUELEVEL, { AT(element) }, 0 },
	{ "buffer", GST_BUFFER, { AT(pad) }, 0 },
	{ "identity", GST_BUFFER, { AT(pad) }, 0 },
};

static const struct {
	const char *name;
	size_t member;
} named_numbers[] = {
	{ "size_bytes", AT(level[GST_BYTES].size) },
	{ "max_size_bytes", AT(level[GST_BYTES].limit) },
	{ "size_buffers", AT(level[GST_BUFFERS].size) },
	{ "max_size_buffers", AT(level[GST_BUFFERS].limit) },
	{ "size_time", AT(level[GST_TIME_NS].size) },
	{ "max_size_time", AT(level[GST_TIME_NS].limit) },
	{ "pts", AT(pts_ns) },
	{ "size", AT(size_bytes) },
};

static size_t member_named(struct slice name)
{
	for (size_t i = 0; i < ARRAY_LEN(named_numbers); i++)
		if (slice_is(name, named_numbers[i].name))
			return named_numbers[i].member;
	return 0;
}

static enum ctf_use bind_fields(struct ctf_layout *layout, const struct event_kind *kind)
{
	layout->record = (struct gst_record){ .tracer = kind->tracer, .duration_ns = GST_NONE, .pts_ns = GST_NONE };
	size_t strings = 0, numbers = 0;
	for (size_t i = 0; i < layout->fields.count; i++) {
		struct ctf_field *field = &layout->fields.items[i];
		size_t member = 0;
		if (field->type == CTF_STRING) {
			member = strings < ARRAY_LEN(kind->strings) ? kind->strings[strings] : 0;
			strings++;
		} else if (field->type == CTF_INTEGER || kind->number == AT(value)) {
			member = kind->number && !numbers ? kind->number : member_named(field->name);
			numbers++;
		}
		field->target = member ? (char *)&layout->record + member : NULL;
	}
	if (kind->tracer == GST_CPUUSAGE && !layout->fields.count)
		return CTF_UNCOUNTED_CORES;
	if (kind->number == AT(value) && !strings)
		return CTF_RECORD_PER_FIELD;
	return numbers && strings >= (kind->strings[1] ? 2 : 1) ? CTF_ONE_RECORD : CTF_SKIPPED;
}

static enum ctf_use bind_layout(struct ctf_layout *layout)
{
	for (size_t i = 0; i < ARRAY_LEN(event_kinds); i++)
		if (slice_is(layout->name, event_kinds[i].name))
			return bind_fields(layout, &event_kinds[i]);
	return CTF_SKIPPED;
}

static bool parse_field(struct ctf_statement statement, struct ctf_field *field)
{
	*field = (struct ctf_field){ .name = statement.tail, .type = CTF_INTEGER };
	slice_eat(&field->name, "_");
	uint64_t bits = 0;
	if (slice_is(statement.head, "string")) {
		field->type = CTF_STRING;
	} else if (slice_is(statement.head, "floating_point")) {
		field->type = CTF_FLOAT;
		bits = ctf_number_in(statement.body, "exp_dig") + ctf_number_in(statement.body, "mant_dig");
		if (bits != 32 && bits != 64)
			return false;
	} else {
		if (slice_is(statement.head, "integer"))
			bits = ctf_number_in(statement.body, "size");
		else if (!slice_eat(&statement.head, "uint") || !slice_chop(&statement.head, "_t") ||
		         !slice_to_u64(statement.head, &bits))
			return false;
		if (!bits || bits > 64 || bits % 8)
			return false;
	}
	field->size = (unsigned)bits / 8;
	return !slice_find_byte(field->name, '[');
}

static void declare_event(struct ctf_layouts *layouts, struct slice body)
{
	uint64_t id = ctf_number_in(body, "id");
	if (id >= CTF_ID_LIMIT)
		return;
	struct ctf_layout *layout = &layouts->by_id[id];
	layout->name = ctf_find_statement(body, "name").tail;
	if (slice_eat(&layout->name, "\""))
		slice_chop(&layout->name, "\"");
	layout->fields.count = 0;
	layout->use = CTF_UNDECODABLE;

	struct slice fields = ctf_find_statement(body, "fields").body;
	for (struct ctf_statement statement; fields.len && ctf_next_statement(&fields, &statement);) {
		struct ctf_field field;
		if (!parse_field(statement, &field))
			return;
		VECTOR_PUSH(layout->fields, field);
	}
	layout->use = bind_layout(layout);
}

void ctf_layouts_declare(struct ctf_layouts *layouts, struct slice metadata)
{
	metadata = arena_copy(&layouts->names, metadata);
	for (struct ctf_statement statement; ctf_next_statement(&metadata, &statement);)
		if (slice_is(statement.head, "event"))
			declare_event(layouts, statement.body);
}

struct ctf_layouts *ctf_layouts_new(void)
{
	struct ctf_layouts *layouts = mem_alloc(1, sizeof(*layouts));
	for (size_t i = 0; i < ARRAY_LEN(built_in); i++)
		ctf_layouts_declare(layouts, slice_from(built_in[i]));
	return layouts;
}

void ctf_layouts_freep(struct ctf_layouts **layouts)
{
	for (size_t id = 0; id < CTF_ID_LIMIT; id++)
		mem_free((*layouts)->by_id[id].fields.items);
	arena_release(&(*layouts)->names);
	mem_free(*layouts);
}

void ctf_layout_set_cores(struct ctf_layout *layout, size_t count)
{
	layout->fields.count = MIN_OF(layout->fields.count, count);
	while (layout->fields.count < count)
		VECTOR_PUSH(layout->fields, (struct ctf_field){ .type = CTF_FLOAT, .size = sizeof(float) });
	layout->use = count ? CTF_RECORD_PER_FIELD : CTF_UNCOUNTED_CORES;
}

double ctf_field_value(const struct ctf_field *field, const char *bytes)
{
	union {
		uint64_t bits;
		double value;
	} wide = { ctf_load(bytes, field->size) };
	union {
		uint32_t bits;
		float value;
	} narrow = { (uint32_t)wide.bits };
	if (field->type == CTF_INTEGER)
		return (double)wide.bits;
	return field->size == sizeof(float) ? narrow.value : wide.value;
}

const char *ctf_layout_decode(struct ctf_layout *layout, struct slice payload)
{
	for (size_t i = 0, count = layout->fields.count; i < count; i++) {
		const struct ctf_field *field = &layout->fields.items[i];
		size_t size = field->size;
		if (field->type == CTF_STRING) {
			const char *nul = slice_find_byte(payload, '\0');
			if (!nul)
				return NULL;
			struct slice text = slice_between(payload.ptr, nul);
			if (field->target)
				*(struct slice *)field->target = text;
			size = text.len + 1;
		} else if (payload.len < size) {
			return NULL;
		} else if (field->target == &layout->record.value) {
			layout->record.value = ctf_field_value(field, payload.ptr);
		} else if (field->target) {
			*(uint64_t *)field->target = ctf_load(payload.ptr, field->size);
		}
		payload = slice_skip(payload, size);
	}
	return payload.ptr;
}
