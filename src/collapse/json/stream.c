#include "collapse/json/stream.h"

#include <inttypes.h>
#include <yajl/yajl_parse.h>

#define CHUNK_SIZE ((size_t)64 << 10)

struct json_stream {
	const struct json_syntax *syntax;
	void *reader;
	struct input *in; /* NULL in a probe */
	yajl_handle parser;
	uint64_t sought_places;
	bool found, is_bare_array;
	const struct json_rule *member; /* the first rule for the latest key */
	size_t depth;
	struct {
		int place;
		const struct json_rule *item; /* the first rule for the items of an array */
		bool is_object;
	} levels[JSON_DEPTH_MAX + 1];
};

static void *allocate(void *context, size_t size)
{
	(void)context;
	return mem_alloc(size, 1);
}

static void *resize(void *context, void *block, size_t size)
{
	(void)context;
	return mem_resize(block, size, 1);
}

static void release(void *context, void *block)
{
	(void)context;
	mem_free(block);
}

static void consume(struct input *in, size_t size)
{
	struct slice window = input_window(in);
	size = MIN_OF(size, window.len);
	uint64_t lines = 0;
	for (size_t i = 0; i < size; i++)
		lines += window.ptr[i] == '\n';
	input_consume(in, size, lines);
}

int json_fail(struct json_stream *stream, const char *format, ...)
{
	struct input *in = stream->in;
	if (!in)
		return -1;
	CLEANUP(buffer_release) struct buffer message = { 0 };
	BUFFER_ADD_VARARGS(&message, format);
	consume(in, yajl_get_bytes_consumed(stream->parser));
	return input_error(in, "%s (at byte %" PRIu64 ")", buffer_string(&message), in->offset);
}

static const struct json_rule *find_rule(const struct json_stream *stream, int parent, const struct slice *key)
{
	if (parent == JSON_IGNORED)
		return NULL;
	for (const struct json_rule *rule = stream->syntax->rules; rule->types; rule++)
		if (rule->parent == parent && (key ? rule->key && slice_is(*key, rule->key) : !rule->key))
			return rule;
	return NULL;
}

static const char *type_name(unsigned types)
{
	if (types & (JSON_OBJECT | JSON_ARRAY))
		return types & JSON_OBJECT ? "an object" : "an array";
	if (types & (JSON_NUMBER | JSON_STRING))
		return types & JSON_NUMBER ? "a number" : "a string";
	return "a boolean";
}

/* The place of the value that starts here, or -1 to stop. */
static int locate(struct json_stream *stream, enum json_type type)
{
	const struct json_rule *first =
		stream->levels[stream->depth].is_object ? stream->member : stream->levels[stream->depth].item;
	if (!first)
		return JSON_IGNORED;
	for (const struct json_rule *rule = first; rule->parent == first->parent && rule->key == first->key; rule++) {
		if (rule->types & type) {
			stream->found = stream->sought_places & JSON_BIT(rule->place);
			return stream->found ? -1 : rule->place;
		}
	}
	if (first->key)
		return json_fail(stream, "'%s' is %s, not %s", first->key, type_name(type), type_name(first->types));
	return json_fail(stream, "found %s in place of %s", type_name(type), type_name(first->types));
}

/* From here on, functions return what yajl wants: whether to go on. */
static int deliver(struct json_stream *stream, int place, struct slice text)
{
	if (place < JSON_FIRST_PLACE || !stream->in)
		return place >= 0;
	return stream->syntax->take(stream->reader, stream, place, text) == 0;
}

static int on_boolean(void *stream, int value)
{
	(void)value;
	return locate(stream, JSON_BOOLEAN) >= 0;
}

static int on_number(void *stream, const char *text, size_t len)
{
	return deliver(stream, locate(stream, JSON_NUMBER), (struct slice){ text, len });
}

static int on_string(void *stream, const unsigned char *text, size_t len)
{
	return deliver(stream, locate(stream, JSON_STRING), (struct slice){ (const char *)text, len });
}

static int on_key(void *context, const unsigned char *text, size_t len)
{
	struct json_stream *stream = context;
	struct slice key = { (const char *)text, len };
	stream->member = find_rule(stream, stream->levels[stream->depth].place, &key);
	return true;
}

static int enter(struct json_stream *stream, enum json_type type)
{
	if (stream->depth == JSON_DEPTH_MAX) {
		json_fail(stream, "JSON is nested deeper than the limit of %d", JSON_DEPTH_MAX);
		return false;
	}
	int place = locate(stream, type);
	if (place < 0)
		return false;
	if (++stream->depth == 1)
		stream->is_bare_array = type == JSON_ARRAY;
	stream->levels[stream->depth].place = place;
	stream->levels[stream->depth].is_object = type == JSON_OBJECT;
	stream->levels[stream->depth].item = type == JSON_ARRAY ? find_rule(stream, place, NULL) : NULL;
	return true;
}

static int on_object(void *stream)
{
	return enter(stream, JSON_OBJECT);
}

static int on_array(void *stream)
{
	return enter(stream, JSON_ARRAY);
}

static int on_end(void *context)
{
	struct json_stream *stream = context;
	return deliver(stream, stream->levels[stream->depth--].place, slice_from(""));
}

static void start(struct json_stream *stream)
{
	static const yajl_callbacks callbacks = {
		.yajl_boolean = on_boolean,
		.yajl_number = on_number,
		.yajl_string = on_string,
		.yajl_start_map = on_object,
		.yajl_map_key = on_key,
		.yajl_end_map = on_end,
		.yajl_start_array = on_array,
		.yajl_end_array = on_end,
	};
	stream->parser = yajl_alloc(&callbacks, &(yajl_alloc_funcs){ allocate, resize, release, NULL }, stream);
	yajl_config(stream->parser, yajl_dont_validate_strings, 1);
	yajl_config(stream->parser, yajl_allow_multiple_values, 1);
	stream->levels[0].item = find_rule(stream, JSON_OUTSIDE, NULL);
}

static struct slice skip_space(struct slice text)
{
	while (text.len && (is_blank(text.ptr[0]) || text.ptr[0] == '\n'))
		text = slice_skip(text, 1);
	return text;
}

enum probe_answer json_probe(struct probe probe, const struct json_rule *rules, uint64_t places)
{
	struct slice head = skip_space(probe.head);
	if (!slice_starts_with(head, "{") && !slice_starts_with(head, "["))
		return PROBE_NO;
	struct json_syntax syntax = { .rules = rules };
	struct json_stream stream = { .syntax = &syntax, .sought_places = places };
	start(&stream);
	yajl_parse(stream.parser, (const unsigned char *)head.ptr, head.len);
	yajl_free(stream.parser);
	return stream.found ? PROBE_CERTAIN : PROBE_NO;
}

static int report_syntax(struct json_stream *stream)
{
	unsigned char *error = yajl_get_error(stream->parser, 0, NULL, 0);
	struct slice cause = slice_from((const char *)error);
	cause = slice_next_field(&cause, '\n');
	slice_chop(&cause, ".");
	json_fail(stream, "invalid JSON: %.*s", (int)cause.len, cause.ptr);
	yajl_free_error(stream->parser, error);
	return -1;
}

/* Programs that print a comma after every item end with ",]". */
static bool stopped_at_last_bracket(const struct json_stream *stream, struct slice chunk)
{
	size_t used = yajl_get_bytes_consumed(stream->parser);
	return stream->depth == 1 && stream->is_bare_array && stream->in->at_end && used && used <= chunk.len &&
	       chunk.ptr[used - 1] == ']' && !skip_space(slice_skip(input_window(stream->in), used)).len;
}

static int parse(struct json_stream *stream)
{
	struct input *in = stream->in;
	for (;;) {
		if (input_fill(in, 2 * CHUNK_SIZE) < 0)
			return -1;
		struct slice chunk = input_window(in);
		if (!chunk.len)
			break;
		if (!in->at_end)
			chunk.len -= CHUNK_SIZE;
		yajl_status status = yajl_parse(stream->parser, (const unsigned char *)chunk.ptr, chunk.len);
		if (status == yajl_status_client_canceled)
			return -1;
		if (status != yajl_status_ok && !stopped_at_last_bracket(stream, chunk))
			return report_syntax(stream);
		consume(in, chunk.len);
	}
	if (!stream->depth)
		return 0;
	if (stream->syntax->take_unfinished)
		return stream->syntax->take_unfinished(stream->reader, stream->depth == 1 && stream->is_bare_array);
	return json_fail(stream, "the JSON is cut off");
}

int json_read(struct input *in, const struct json_syntax *syntax, void *reader)
{
	struct json_stream stream = { .syntax = syntax, .reader = reader, .in = in };
	start(&stream);
	input_consume(in, 0, 1); /* messages name the line that is being read */
	int status = parse(&stream);
	yajl_free(stream.parser);
	return status;
}

void *json_reader_new(const void *opts, struct sink *sink)
{
	(void)opts;
	return sink;
}

int json_reader_finish(void *reader)
{
	(void)reader;
	return 0;
}

void json_reader_free(void *reader)
{
	(void)reader;
}
