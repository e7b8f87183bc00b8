#include "collapse/xml-input.h"

#include <expat.h>

#include "base/utf8.h"
#include "collapse/banner.h"

#define CHUNK_SIZE ((size_t)128 << 10)
#define UTF8_LEN_MAX 4
/* A byte that XML forbids travels as the private character U+10FE00 plus its value. */
#define DISGUISE_BASE 0x10fe00
#define DISGUISE_LEAD '\xf4'

struct xml_input {
	struct input *in;
	const struct xml_handlers *handlers;
	void *context;
	XML_Parser parser;
	uint64_t banner_lines;
	size_t unfinished_bytes; /* fed since the parser last completed anything */
	unsigned depth;
	bool root_ended, failed;
};

static bool is_name_byte(char c)
{
	return is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '.' || c == ':';
}

/* Not "<<< Welcome >>>" or "<root@host>". */
static bool starts_document(struct slice text)
{
	if (!slice_eat(&text, "<") || !text.len)
		return false;
	if (!is_letter(text.ptr[0]))
		return text.ptr[0] == '?' || text.ptr[0] == '!';
	while (text.len && is_name_byte(text.ptr[0]))
		text = slice_skip(text, 1);
	return !slice_starts_with(text, "@");
}

static bool skip_past(struct slice *text, const char *mark)
{
	const char *found = slice_find(*text, mark);
	if (found)
		*text = slice_between(found + strlen(mark), slice_end(*text));
	return found != NULL;
}

bool xml_input_has_root(struct probe probe, const char *name)
{
	if (!banner_skip(&probe.head, starts_document))
		return false;
	struct slice text = probe.head, line;
	if (probe_next_line(&probe, &line) && slice_all(slice_last_word(&line), is_digit))
		return false; /* a folded stack whose first name looks like a tag */

	while (skip_past(&text, "<")) {
		if (slice_starts_with(text, "!--") && !skip_past(&text, "-->"))
			return false;
		if (!text.len || !is_letter(text.ptr[0]))
			continue;
		struct slice root = slice_take(text, 0);
		while (root.len < text.len && is_name_byte(text.ptr[root.len]))
			root.len++;
		skip_past(&root, ":");
		return slice_is(root, name);
	}
	return false;
}

const char *xml_input_attribute(const struct xml_tag *tag, const char *name)
{
	for (const char **attribute = tag->attributes; *attribute; attribute += 2)
		if (strcmp(attribute[0], name) == 0)
			return attribute[1];
	return NULL;
}

void xml_input_add_text(struct buffer *buffer, struct slice text)
{
	for (const char *lead; (lead = slice_find_byte(text, DISGUISE_LEAD));) {
		buffer_add(buffer, slice_between(text.ptr, lead));
		text = slice_between(lead, slice_end(text));
		uint32_t byte = utf8_next(&text) - DISGUISE_BASE;
		if (byte <= UINT8_MAX)
			buffer_add_byte(buffer, (char)byte);
		else
			buffer_add(buffer, slice_between(lead, text.ptr));
	}
	buffer_add(buffer, text);
}

static void add_disguised(struct buffer *chunk, struct slice bytes)
{
	for (size_t i = 0; i < bytes.len; i++) {
		unsigned char byte = (unsigned char)bytes.ptr[i];
		const char encoded[] = { DISGUISE_LEAD, '\x8f', (char)(0xb8 | byte >> 6),
			                 (char)(0x80 | (byte & 0x3f)) };
		buffer_add(chunk, (struct slice){ encoded, sizeof(encoded) });
	}
}

static bool needs_disguise(uint32_t character)
{
	if (character < ' ')
		return character != '\t' && character != '\n' && character != '\r';
	return character == UTF8_INVALID || character == 0xfffe || character == 0xffff ||
	       character - DISGUISE_BASE <= UINT8_MAX;
}

/* Move about `size` bytes of whole characters from the input to `chunk`. */
static int take_chunk(struct input *in, size_t size, struct buffer *chunk)
{
	if (input_fill(in, size + UTF8_LEN_MAX) < 0)
		return -1;
	struct slice window = input_window(in);
	const char *at = window.ptr, *copied_to = at, *end = at + MIN_OF(window.len, size);
	chunk->len = 0;
	while (at < end) {
		if (likely((signed char)*at >= ' ')) {
			at++;
			continue;
		}
		struct slice rest = slice_between(at, slice_end(window));
		if (needs_disguise(utf8_next(&rest))) {
			buffer_add(chunk, slice_between(copied_to, at));
			add_disguised(chunk, slice_between(at, rest.ptr));
			copied_to = rest.ptr;
		}
		at = rest.ptr;
	}
	buffer_add(chunk, slice_between(copied_to, at));
	input_consume(in, (size_t)(at - window.ptr), 0);
	return 0;
}

static void follow_line(struct xml_input *xml)
{
	uint64_t line = xml->banner_lines + XML_GetCurrentLineNumber(xml->parser);
	input_consume(xml->in, 0, line - MIN_OF(line, xml->in->line));
}

/* Every callback ends here. Expat may make a few more after it was told to stop. */
static void conclude(struct xml_input *xml, int status)
{
	xml->unfinished_bytes = 0;
	if (status < 0) {
		xml->failed = true;
		XML_StopParser(xml->parser, XML_FALSE);
	}
}

static const char *without_prefix(const char *name)
{
	const char *colon = strchr(name, ':');
	return colon ? colon + 1 : name;
}

static void on_start(void *self, const char *name, const char **attributes)
{
	struct xml_input *xml = self;
	if (xml->failed)
		return;
	follow_line(xml);
	struct xml_tag tag = { without_prefix(name), attributes, xml->depth++ };
	if (xml->depth > XML_INPUT_DEPTH_MAX)
		conclude(xml, input_error(xml->in, "elements nest deeper than the limit of %d", XML_INPUT_DEPTH_MAX));
	else
		conclude(xml, xml->handlers->start(xml->context, &tag));
}

static void on_end(void *self, const char *name)
{
	struct xml_input *xml = self;
	if (xml->failed)
		return;
	follow_line(xml);
	struct xml_tag tag = { without_prefix(name), NULL, --xml->depth };
	xml->root_ended = !xml->depth;
	conclude(xml, xml->handlers->end(xml->context, &tag));
}

static void on_text(void *self, const char *text, int len)
{
	struct xml_input *xml = self;
	if (!xml->failed)
		conclude(xml, xml->handlers->text(xml->context, (struct slice){ text, (size_t)len }));
}

/* Expat skips an unknown entity when the document names a DTD. It stays as it was written. */
static void on_skipped_entity(void *self, const char *name, int is_parameter)
{
	if (is_parameter)
		return;
	on_text(self, "&", 1);
	on_text(self, name, (int)strlen(name));
	on_text(self, ";", 1);
}

/* All that has no callback of its own, a token at a time. Entities, and attributes with defaults, would let a small
 * document stand for a huge one. */
static void on_other(void *self, const char *text, int len)
{
	struct xml_input *xml = self;
	int status = 0;
	struct slice token = { text, (size_t)len };
	bool is_entity = slice_is(token, "<!ENTITY");
	if (!xml->failed && (is_entity || slice_is(token, "<!ATTLIST"))) {
		follow_line(xml);
		status = input_error(xml->in, "the document declares %s, which is not read for safety",
		                     is_entity ? "an XML entity" : "a list of attributes");
	}
	conclude(xml, status);
}

static void *expat_alloc(size_t size)
{
	return mem_resize(NULL, size, 1);
}

static void *expat_resize(void *block, size_t size)
{
	return mem_resize(block, size, 1);
}

static XML_Parser parser_new(struct xml_input *xml)
{
	static const XML_Memory_Handling_Suite memory = { expat_alloc, expat_resize, mem_free };
	XML_Parser parser = XML_ParserCreate_MM("UTF-8", &memory, NULL);
	XML_SetUserData(parser, xml);
	XML_SetElementHandler(parser, on_start, on_end);
	XML_SetCharacterDataHandler(parser, on_text);
	XML_SetSkippedEntityHandler(parser, on_skipped_entity);
	XML_SetDefaultHandler(parser, on_other); /* this also turns off the expansion of entities */
	return parser;
}

static struct xml_fault describe_fault(const struct xml_input *xml)
{
	enum XML_Error error = XML_GetErrorCode(xml->parser);
	bool is_cut = error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN ||
	              error == XML_ERROR_PARTIAL_CHAR || error == XML_ERROR_UNCLOSED_CDATA_SECTION;
	if (xml->root_ended)
		return (struct xml_fault){ "there is more text after the end of the document", true };
	return (struct xml_fault){ is_cut ? "the file is cut off" : XML_ErrorString(error), false };
}

static int feed(struct xml_input *xml, struct xml_fault *fault)
{
	CLEANUP(buffer_release) struct buffer chunk = { 0 };
	do {
		/* Expat scans an unfinished token anew with each chunk, so the chunks grow with it, up to the limit. */
		size_t size = MIN_OF(xml->unfinished_bytes, INPUT_RECORD_MAX - xml->unfinished_bytes);
		if (take_chunk(xml->in, MAX_OF(size, CHUNK_SIZE), &chunk) < 0)
			return -1;
		xml->unfinished_bytes += chunk.len;
		enum XML_Status status = XML_Parse(xml->parser, buffer_slice(&chunk).ptr, (int)chunk.len, !chunk.len);
		if (xml->failed)
			return -1;
		follow_line(xml);
		if (status != XML_STATUS_OK) {
			*fault = describe_fault(xml);
			return 0;
		}
		if (xml->unfinished_bytes > INPUT_RECORD_MAX)
			return input_error(xml->in, "a tag or comment is longer than the limit of %zu MiB",
			                   INPUT_RECORD_MAX >> 20);
	} while (chunk.len);
	return 0;
}

int xml_input_read(struct input *in, const struct xml_handlers *handlers, void *context, struct xml_fault *fault)
{
	*fault = (struct xml_fault){ 0 };
	if (banner_consume(in, starts_document) < 0)
		return -1;
	struct xml_input xml = { .in = in, .handlers = handlers, .context = context, .banner_lines = in->line };
	xml.parser = parser_new(&xml);
	int status = feed(&xml, fault);
	XML_ParserFree(xml.parser);
	return status;
}
