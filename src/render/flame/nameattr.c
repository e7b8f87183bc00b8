#include "render/flame/nameattr.h"

#include "io/decode.h"
#include "render/xml.h"

#define ATTRIBUTES_MAX 100

enum key { KEY_TITLE, KEY_ID, KEY_CLASS, KEY_HREF, KEY_TARGET, KEY_G_EXTRA, KEY_A_EXTRA, KEY_COUNT };

static const char *const key_names[KEY_COUNT] = { "title", "id", "class", "href", "target", "g_extra", "a_extra" };

struct nameattr_entry {
	struct slice values[KEY_COUNT]; /* as written; `ptr` is NULL for a key that was not given */
	uint64_t lines[KEY_COUNT];
	struct nameattr result;
};

struct parser {
	struct nameattr_table *table;
	struct input *in;
	bool warned;
};

void nameattr_release(struct nameattr_table *table)
{
	for (size_t i = 0; i < table->entries.count; i++)
		mem_free(table->entries.items[i]->result.attributes.items);
	mem_free((void *)table->entries.items);
	strtab_release(&table->names);
	arena_release(&table->text);
}

/* Files written for flamegraph.pl have to spell '&' as "&amp;", and must mean the same here. */
static const char *decode_value(struct parser *parser, struct slice value)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	xml_unescape(&text, value);
	return arena_copy(&parser->table->text, buffer_slice(&text)).ptr;
}

static int add_attribute(struct parser *parser, struct nameattr *result, struct slice name, struct slice value)
{
	if (!value.ptr)
		return 0;
	if (result->attributes.count == ATTRIBUTES_MAX)
		return input_error(parser->in, "a frame may have at most %d attributes", ATTRIBUTES_MAX);
	for (size_t i = 0; i < result->attributes.count; i++)
		if (slice_is(name, result->attributes.items[i].name))
			return input_error(parser->in, "the attribute '%s' is given twice", DIAG_EXCERPT(name));
	struct nameattr_attribute attribute = { arena_copy(&parser->table->text, name).ptr,
		                                decode_value(parser, value) };
	VECTOR_PUSH(result->attributes, attribute);
	return 0;
}

static bool is_name_byte(char c)
{
	return is_letter(c) || is_digit(c) || c == '_' || c == '-' || c == '.';
}

/* xlink is the only prefix that the document declares, and names that start with "xml" or "data-fg-" are taken. */
static bool is_attribute_name(struct slice name)
{
	slice_eat(&name, "xlink:");
	return slice_all(name, is_name_byte) && (is_letter(name.ptr[0]) || name.ptr[0] == '_') &&
	       !slice_starts_with(name, "xml") && !slice_starts_with(name, "data-fg-");
}

/* Remove name="value" or name='value' from the start of `rest`. */
static bool next_attribute(struct slice *rest, struct slice *name, struct slice *value)
{
	*name = slice_trim(slice_next_field(rest, '='));
	*rest = slice_trim_left(*rest);
	if (!is_attribute_name(*name) || !rest->len || (rest->ptr[0] != '"' && rest->ptr[0] != '\''))
		return false;
	const char *close = slice_find_byte(slice_skip(*rest, 1), rest->ptr[0]);
	if (!close)
		return false;
	*value = slice_between(rest->ptr + 1, close);
	*rest = slice_trim_left(slice_between(close + 1, slice_end(*rest)));
	return true;
}

static int add_extra(struct parser *parser, struct nameattr_entry *entry, enum key key)
{
	parser->in->line = entry->lines[key]; /* for messages; all has been read */
	for (struct slice rest = slice_trim(entry->values[key]); rest.len;) {
		struct slice name, value, at = rest;
		if (!next_attribute(&rest, &name, &value))
			return input_error(parser->in, "%s: expected an attribute such as name=\"value\", found '%s'",
			                   key_names[key], DIAG_EXCERPT(at));
		if (add_attribute(parser, &entry->result, name, value) < 0)
			return -1;
	}
	return 0;
}

static int build_result(struct parser *parser, struct nameattr_entry *entry)
{
	const struct slice *values = entry->values;
	struct nameattr *result = &entry->result;
	result->title = values[KEY_TITLE].ptr ? decode_value(parser, values[KEY_TITLE]) : NULL;
	result->is_link = values[KEY_HREF].len > 0;
	if (add_attribute(parser, result, slice_from("id"), values[KEY_ID]) < 0 ||
	    add_attribute(parser, result, slice_from("class"), values[KEY_CLASS]) < 0 ||
	    add_extra(parser, entry, KEY_G_EXTRA) < 0)
		return -1;
	if (!result->is_link)
		return 0;
	parser->in->line = MAX_OF(entry->lines[KEY_G_EXTRA], entry->lines[KEY_HREF]);
	struct slice target = values[KEY_TARGET].len ? values[KEY_TARGET] : slice_from("_top");
	if (add_attribute(parser, result, slice_from("xlink:href"), values[KEY_HREF]) < 0 ||
	    add_attribute(parser, result, slice_from("target"), target) < 0)
		return -1;
	return add_extra(parser, entry, KEY_A_EXTRA);
}

static struct nameattr_entry *find_or_add(struct nameattr_table *table, struct slice name)
{
	uint32_t id = strtab_intern(&table->names, name);
	if (id == table->entries.count) {
		struct nameattr_entry *entry = arena_alloc(&table->text, sizeof(*entry));
		*entry = (struct nameattr_entry){ 0 };
		VECTOR_PUSH(table->entries, entry);
	}
	return table->entries.items[id];
}

static void set_value(struct parser *parser, struct nameattr_entry *entry, struct slice pair)
{
	struct slice key = slice_next_field(&pair, '=');
	for (int i = 0; i < KEY_COUNT; i++) {
		if (slice_is(key, key_names[i])) {
			entry->values[i] = arena_copy(&parser->table->text, pair);
			entry->lines[i] = parser->in->line;
			return;
		}
	}
	if (key.len && !parser->warned) {
		diag_warn(parser->in->diag,
		          "%s:%llu: ignoring '%s'; the keys are title, id, class, href, target, g_extra and a_extra",
		          parser->in->name, (unsigned long long)parser->in->line, DIAG_EXCERPT(key));
		parser->warned = true;
	}
}

/* A function's lines add up, and the last value of a key counts. */
static int parse_line(struct parser *parser, struct slice line)
{
	if (!slice_find_byte(line, '\t'))
		return input_error(parser->in, "expected a function's name, a tab and key=value, found '%s'",
		                   DIAG_EXCERPT(line));
	struct nameattr_entry *entry = find_or_add(parser->table, slice_next_field(&line, '\t'));
	while (line.len)
		set_value(parser, entry, slice_next_field(&line, '\t'));
	return 0;
}

int nameattr_load(struct nameattr_table *table, const char *path, struct diag *diag)
{
	CLEANUP(input_freep) struct input *in = input_open(path, diag);
	if (!in || decode_text(in) < 0)
		return -1;

	struct parser parser = { .table = table, .in = in };
	struct slice line;
	int status;
	while ((status = input_next_line(in, &line)) > 0)
		if (line.len && parse_line(&parser, line) < 0)
			return -1;
	for (size_t i = 0; i < table->entries.count && status == 0; i++)
		status = build_result(&parser, table->entries.items[i]);
	return status;
}

const struct nameattr *nameattr_find(const struct nameattr_table *table, struct slice name)
{
	uint32_t id = table->entries.count ? strtab_find(&table->names, name) : STRTAB_NONE;
	return id == STRTAB_NONE ? NULL : &table->entries.items[id]->result;
}
