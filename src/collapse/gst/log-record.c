#include "collapse/gst/log-record.h"

#include "collapse/gst/log-syntax.h"

/* No shorter text holds the columns of another line. */
#define COLUMNS_LEN_MIN 40

/* What a field holds, and so where it goes. */
enum field_kind {
	FIELD_END,
	FIELD_NAME, /* the next of the record's names */
	FIELD_OTHER_TEXT,
	FIELD_OTHER_NUMBER,
	FIELD_REAL,
	FIELD_CORE,
	FIELD_NUMBER, /* an integer or a time, stored at `offset` */
	FIELD_REST,   /* any further fields, which differ between releases */
};

struct field {
	struct slice key; /* ", KEY=(" */
	enum field_kind kind;
	size_t offset;
};

#define FIELDS_MAX 9

struct layout {
	struct slice name;
	enum gst_tracer tracer;
	struct field fields[FIELDS_MAX + 1];
};

/* clang-format off */
#define LITERAL(text) { text, sizeof(text) - 1 }
#define FIELD(key, kind) { LITERAL(", " key "=("), FIELD_##kind, 0 }
#define NUMBER(key, member) { LITERAL(", " key "=("), FIELD_NUMBER, offsetof(struct gst_record, member) }
#define DURATION NUMBER("time", duration_ns)
#define THREAD FIELD("thread-id", OTHER_NUMBER)
#define REST { LITERAL(""), FIELD_REST, 0 }
#define USAGE FIELD("ts", OTHER_NUMBER), NUMBER("average-cpuload", usage.average), \
	NUMBER("current-cpuload", usage.current), NUMBER("time", usage.time_ns)

/* The most frequent first. Those that differ only in older releases come last. */
static const struct layout layouts[] = {
	{ LITERAL("buffer"), GST_BUFFER,
	  { FIELD("pad", NAME), NUMBER("pts", pts_ns), FIELD("dts", OTHER_NUMBER), FIELD("duration", OTHER_NUMBER),
	    FIELD("offset", OTHER_NUMBER), FIELD("offset_end", OTHER_NUMBER), NUMBER("size", size_bytes),
	    FIELD("flags", OTHER_TEXT), FIELD("refcount", OTHER_NUMBER) } },
	{ LITERAL("proctime"), GST_PROCTIME, { FIELD("element", NAME), DURATION } },
	{ LITERAL("interlatency"), GST_INTERLATENCY, { FIELD("from_pad", NAME), FIELD("to_pad", NAME), DURATION } },
	{ LITERAL("scheduletime"), GST_SCHEDULETIME, { FIELD("pad", NAME), DURATION } },
	{ LITERAL("queuelevel"), GST_QUEUELEVEL,
	  { FIELD("queue", NAME),
	    NUMBER("size_bytes", level[GST_BYTES].size), NUMBER("max_size_bytes", level[GST_BYTES].limit),
	    NUMBER("size_buffers", level[GST_BUFFERS].size), NUMBER("max_size_buffers", level[GST_BUFFERS].limit),
	    NUMBER("size_time", level[GST_TIME_NS].size), NUMBER("max_size_time", level[GST_TIME_NS].limit) } },
	{ LITERAL("element-latency"), GST_ELEMENT_LATENCY,
	  { FIELD("element-id", OTHER_TEXT), FIELD("element", NAME), FIELD("src", OTHER_TEXT), DURATION,
	    FIELD("ts", OTHER_NUMBER) } },
	{ LITERAL("latency"), GST_LATENCY,
	  { FIELD("src-element-id", OTHER_TEXT), FIELD("src-element", NAME), FIELD("src", NAME),
	    FIELD("sink-element-id", OTHER_TEXT), FIELD("sink-element", NAME), FIELD("sink", NAME), DURATION,
	    FIELD("ts", OTHER_NUMBER) } },
	{ LITERAL("framerate"), GST_FRAMERATE, { FIELD("pad", NAME), FIELD("fps", REAL) } },
	{ LITERAL("bitrate"), GST_BITRATE, { FIELD("pad", NAME), FIELD("bitrate", REAL) } },
	{ LITERAL("cpuusage"), GST_CPUUSAGE, { FIELD("number", CORE), FIELD("load", REAL) } },
	{ LITERAL("thread-rusage"), GST_THREAD_RUSAGE, { NUMBER("thread-id", usage.id), USAGE } },
	{ LITERAL("proc-rusage"), GST_PROCESS_RUSAGE, { NUMBER("process-id", usage.id), USAGE } },
	{ LITERAL("buffer"), GST_STATS_BUFFER,
	  { THREAD, NUMBER("ts", stats.time_ns), NUMBER("pad-ix", stats.index), NUMBER("element-ix", stats.element),
	    NUMBER("peer-pad-ix", stats.peer_pad), NUMBER("peer-element-ix", stats.peer),
	    NUMBER("buffer-size", size_bytes), REST } },
	{ LITERAL("new-element"), GST_STATS_ELEMENT,
	  { THREAD, FIELD("ts", OTHER_NUMBER), NUMBER("ix", stats.index), FIELD("parent-ix", OTHER_NUMBER),
	    FIELD("name", NAME), FIELD("type", NAME), NUMBER("is-bin", stats.is_bin) } },
	{ LITERAL("new-pad"), GST_STATS_PAD,
	  { THREAD, NUMBER("ix", stats.index), FIELD("parent-ix", OTHER_NUMBER), FIELD("name", NAME),
	    FIELD("type", NAME), FIELD("is-ghostpad", OTHER_NUMBER), NUMBER("pad-direction", stats.direction) } },

	{ LITERAL("proc_time"), GST_PROCTIME, { FIELD("element", NAME), DURATION } },
	{ LITERAL("queuelevel"), GST_QUEUELEVEL,
	  { FIELD("queue", NAME), NUMBER("size_bytes", level[GST_BYTES].size),
	    NUMBER("size_buffers", level[GST_BUFFERS].size), NUMBER("size_time", level[GST_TIME_NS].size) } },
	{ LITERAL("latency"), GST_LATENCY,
	  { FIELD("src", NAME), FIELD("sink", NAME), DURATION, FIELD("ts", OTHER_NUMBER) } },
	{ LITERAL("latency"), GST_LATENCY, { FIELD("src", NAME), FIELD("sink", NAME), DURATION } },
};
/* clang-format on */

void gst_names_release(struct gst_names *names)
{
	for (size_t i = 0; i < GST_NAMES_MAX; i++)
		buffer_release(&names->unescaped[i]);
	buffer_release(&names->from);
	buffer_release(&names->pad);
}

static bool has_prefix(struct slice text, struct slice prefix)
{
	return text.len >= prefix.len && memcmp(text.ptr, prefix.ptr, prefix.len) == 0;
}

/* KEY=(TYPE) */
static bool eat_key(struct slice *text, struct slice key)
{
	if (!has_prefix(*text, key))
		return false;
	*text = slice_skip(*text, key.len);
	if (slice_eat(text, "string)") || slice_eat(text, "guint64)"))
		return true;
	while (text->len && (is_letter(text->ptr[0]) || is_digit(text->ptr[0])))
		*text = slice_skip(*text, 1);
	return slice_eat(text, ")");
}

/* Text is not escaped, so only the next key ends it. It may have been cut off and run on into another line. */
static bool eat_text(struct slice *text, struct slice next_key, struct slice *value)
{
	struct slice rest = *text;
	for (const char *comma; (comma = slice_find_byte(rest, ',')); rest = slice_skip(rest, 1)) {
		rest = slice_between(comma, slice_end(rest));
		if (has_prefix(rest, next_key)) {
			*value = slice_between(text->ptr, comma);
			*text = rest;
			return value->len < COLUMNS_LEN_MIN || !slice_find_byte(*value, ' ') ||
			       !slice_contains(*value, GST_TRACER_CATEGORY);
		}
	}
	return false;
}

static bool eat_number(struct slice *text, uint64_t *value)
{
	bool is_quoted = slice_eat(text, "\"");
	if (!gst_eat_integer(text, value) ||
	    (slice_starts_with(*text, ":") && !gst_eat_after_hours(text, *value, value)))
		return false;
	return !is_quoted || slice_eat(text, "\"");
}

static bool is_octal_digit(char c)
{
	return c >= '0' && c <= '7';
}

static COLD struct slice unescape(struct slice quoted, struct buffer *plain)
{
	plain->len = 0;
	for (struct slice rest = { quoted.ptr + 1, quoted.len - 2 }; rest.len;) {
		bool is_escaped = rest.len > 1 && slice_eat(&rest, "\\");
		size_t len = is_escaped && rest.len >= 3 && slice_all(slice_take(rest, 3), is_octal_digit) ? 3 : 1;
		const char *at = rest.ptr;
		buffer_add_byte(plain,
		                (char)(len == 1 ? *at : (at[0] - '0') << 6 | (at[1] - '0') << 3 | (at[2] - '0')));
		rest = slice_skip(rest, len);
	}
	return buffer_slice(plain);
}

static struct slice join(struct buffer *joined, struct slice element, struct slice pad)
{
	joined->len = 0;
	buffer_add(joined, element);
	buffer_add_byte(joined, '_');
	buffer_add(joined, pad);
	return buffer_slice(joined);
}

/* A record names one element or pad, two pads, or two pads with their elements. */
static void set_names(struct gst_record *record, struct slice *found, size_t count, struct gst_names *names)
{
	for (size_t i = 0; i < count; i++)
		if (unlikely(found[i].ptr[0] == '"') && found[i].len > 2 && slice_last(found[i]) == '"')
			found[i] = unescape(found[i], &names->unescaped[i]);
	if (count == 1) {
		record->element = record->pad = found[0];
	} else if (count == 2) {
		record->from = found[0];
		record->pad = found[1];
	} else if (count == GST_NAMES_MAX) {
		record->from = join(&names->from, found[0], found[1]);
		record->pad = join(&names->pad, found[2], found[3]);
	}
}

static bool eat_value(struct slice *text, const struct field *field, struct gst_record *record, struct slice *name)
{
	uint64_t number;
	struct slice other;
	switch (field->kind) {
	case FIELD_NAME:
		return eat_text(text, field[1].key, name) && name->len;
	case FIELD_OTHER_TEXT:
		return eat_text(text, field[1].key, &other);
	case FIELD_REAL:
		return gst_eat_real(text, &record->value);
	case FIELD_CORE:
		if (!gst_eat_integer(text, &number) || number > UINT16_MAX)
			return false;
		record->core = (unsigned)number;
		return true;
	case FIELD_NUMBER:
		return eat_number(text, (uint64_t *)((char *)record + field->offset));
	default:
		return eat_number(text, &number);
	}
}

/* These hold only numbers, so a colon is of a line that the record ran on into. */
static bool eat_rest(struct slice *text)
{
	const char *end = slice_find_byte(*text, ';');
	if (!end || slice_find_byte(slice_between(text->ptr, end), ':'))
		return false;
	*text = slice_between(end, slice_end(*text));
	return true;
}

static bool eat_fields(struct slice *text, const struct layout *layout, struct gst_record *record,
                       struct gst_names *names)
{
	struct slice found[GST_NAMES_MAX + 1];
	size_t count = 0;
	memset(record->level, 0, sizeof(record->level));
	for (const struct field *field = layout->fields; field->kind != FIELD_END; field++) {
		if (unlikely(field->kind == FIELD_REST)
		            ? !eat_rest(text)
		            : !eat_key(text, field->key) || !eat_value(text, field, record, &found[count]))
			return false;
		count += field->kind == FIELD_NAME;
	}
	if (!slice_eat(text, ";"))
		return false;
	record->tracer = layout->tracer;
	set_names(record, found, count, names);
	return true;
}

FLATTEN enum gst_message gst_eat_record(struct slice *message, struct gst_record *record, struct gst_names *names)
{
	enum gst_message kind = GST_MESSAGE_FOREIGN;
	for (const struct layout *layout = layouts; layout < layouts + ARRAY_LEN(layouts); layout++) {
		size_t len = layout->name.len;
		if (message->len <= len || message->ptr[len] != ',' || !has_prefix(*message, layout->name))
			continue;
		struct slice rest = slice_skip(*message, len);
		if (eat_fields(&rest, layout, record, names)) {
			*message = rest;
			return GST_MESSAGE_RECORD;
		}
		kind = GST_MESSAGE_DAMAGED;
	}
	return kind;
}
