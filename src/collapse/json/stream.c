#include "collapse/json/stream.h"

#include <inttypes.h>
#include <yajl/yajl_parse.h>

#include "base/json-memory.h"
#include "collapse/banner.h"
#include "collapse/prompt.h"

#define LOOKAHEAD_SIZE 4096

struct json_stream {
	const struct json_syntax *syntax;
	void *reader;
	struct input *in; /* NULL in a probe */
	yajl_handle parser;
	uint64_t sought_places, seen_places;
	bool found, is_bare_array, has_ended;
	size_t taken_bytes;             /* of the current chunk, from the input */
	size_t unfinished_bytes;        /* fed since the parser last completed a token */
	const struct json_rule *member; /* the first rule for the latest key */
	size_t depth;
	bool needs_salvage;
	struct {
		int place;
		const struct json_rule *item; /* the first rule that has no key */
		bool is_object;
	} levels[JSON_DEPTH_MAX + 1];
};

static void consume(struct input *in, size_t size)
{
	struct slice window = input_window(in), rest = slice_take(window, MIN_OF(size, window.len));
	size = rest.len;
	uint64_t lines = 0;
	for (const char *newline; (newline = slice_find_byte(rest, '\n')); lines++)
		rest = slice_between(newline + 1, slice_end(rest));
	input_consume(in, size, lines);
}

/* Bring the input, and so the line in messages, to `end` in the current chunk. */
static void catch_up(struct json_stream *stream, size_t end)
{
	consume(stream->in, end - MIN_OF(end, stream->taken_bytes));
	stream->taken_bytes = MAX_OF(end, stream->taken_bytes);
}

int json_fail(struct json_stream *stream, const char *format, ...)
{
	struct input *in = stream->in;
	if (!in)
		return -1;
	CLEANUP(buffer_release) struct buffer message = { 0 };
	BUFFER_ADD_VARARGS(&message, format);
	catch_up(stream, yajl_get_bytes_consumed(stream->parser));
	if (!stream->syntax->salvage)
		return input_error(in, "%s (at byte %" PRIu64 ")", buffer_string(&message), in->offset);
	stream->needs_salvage = input_damaged(in, "%s (at byte %" PRIu64 "); what comes before that is read",
	                                      buffer_string(&message), in->offset) == 0;
	return -1;
}

static const struct json_rule *find_rule(const struct json_stream *stream, int parent, const struct slice *key)
{
	if (parent == JSON_IGNORED)
		return NULL;
	for (const struct json_rule *rule = stream->syntax->rules; rule->types; rule++)
		if (rule->parent == parent &&
		    (rule->key ? key && slice_is(*key, rule->key) : !key == (rule->types != JSON_KEYS)))
			return rule;
	return NULL;
}

static const char *type_name(unsigned types)
{
	if (types & (JSON_OBJECT | JSON_ARRAY))
		return types & JSON_OBJECT ? "an object" : "an array";
	if (types & (JSON_NUMBER | JSON_STRING))
		return types & JSON_NUMBER ? "a number" : "a string";
	return types & JSON_BOOLEAN ? "a boolean" : "null";
}

static const struct json_rule *first_rule(const struct json_stream *stream)
{
	return stream->levels[stream->depth].is_object ? stream->member : stream->levels[stream->depth].item;
}

/* The place of the value that starts here, or -1 to stop. */
static int locate(struct json_stream *stream, enum json_type type)
{
	const struct json_rule *first = first_rule(stream);
	if (!first)
		return JSON_IGNORED;
	for (const struct json_rule *rule = first; rule->parent == first->parent && rule->key == first->key; rule++) {
		if (rule->types & type) {
			stream->seen_places |= JSON_BIT(rule->place);
			stream->found = stream->sought_places & JSON_BIT(rule->place);
			return stream->found ? -1 : rule->place;
		}
	}
	if (first->key)
		return json_fail(stream, "'%s' is %s, not %s", first->key, type_name(type), type_name(first->types));
	return json_fail(stream, "found %s in place of %s", type_name(type), type_name(first->types));
}

static COLD int refuse_long_value(struct json_stream *stream)
{
	return json_fail(stream, "a value is longer than the limit of %zu MiB", INPUT_RECORD_MAX >> 20);
}

/* From here on, functions return what yajl wants: whether to go on. */
static int deliver(struct json_stream *stream, int place, struct slice text)
{
	stream->unfinished_bytes = 0;
	if (unlikely(text.len > INPUT_RECORD_MAX) && place >= 0)
		place = refuse_long_value(stream);
	if (place < JSON_FIRST_PLACE || !stream->in)
		return place >= 0;
	return stream->syntax->take(stream->reader, stream, place, text) == 0;
}

static int on_null(void *context)
{
	struct json_stream *stream = context;
	const struct json_rule *rule = first_rule(stream);
	if (rule && rule->types & JSON_NEEDED)
		return locate(stream, JSON_NULL) >= 0;
	return deliver(stream, rule && rule->types & JSON_NULL ? rule->place : JSON_IGNORED, slice_from(""));
}

static int on_boolean(void *stream, int value)
{
	(void)value;
	return locate(stream, JSON_BOOLEAN) >= 0 && deliver(stream, JSON_IGNORED, slice_from(""));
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
	if (stream->member && stream->member->types == JSON_KEYS)
		return deliver(stream, stream->member++->place, key);
	return deliver(stream, JSON_IGNORED, key);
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
	stream->unfinished_bytes = 0;
	if (++stream->depth == 1)
		stream->is_bare_array = type == JSON_ARRAY;
	stream->levels[stream->depth].place = place;
	stream->levels[stream->depth].is_object = type == JSON_OBJECT;
	stream->levels[stream->depth].item = type == JSON_ARRAY ? find_rule(stream, place, NULL) : NULL;
	if (place >= JSON_FIRST_PLACE && stream->syntax->begin)
		stream->syntax->begin(stream->reader, place);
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
	if (stream->depth == 1 && stream->in) /* the sink may report now */
		catch_up(stream, yajl_get_bytes_consumed(stream->parser));
	if (!deliver(stream, stream->levels[stream->depth--].place, slice_from("")))
		return false;
	stream->has_ended = !stream->depth;
	return !stream->has_ended;
}

static void start(struct json_stream *stream)
{
	static const yajl_callbacks callbacks = {
		.yajl_null = on_null,
		.yajl_boolean = on_boolean,
		.yajl_number = on_number,
		.yajl_string = on_string,
		.yajl_start_map = on_object,
		.yajl_map_key = on_key,
		.yajl_end_map = on_end,
		.yajl_start_array = on_array,
		.yajl_end_array = on_end,
	};
	yajl_alloc_funcs memory = json_memory();
	stream->parser = yajl_alloc(&callbacks, &memory, stream);
	yajl_config(stream->parser, yajl_dont_validate_strings, 1);
	stream->has_ended = false;
	stream->levels[0].item = find_rule(stream, JSON_OUTSIDE, NULL);
}

static struct slice skip_space(struct slice text)
{
	while (text.len && (is_blank(text.ptr[0]) || text.ptr[0] == '\n'))
		text = slice_skip(text, 1);
	return text;
}

/* A bracket alone is not enough: "[sudo] password" and "[12:00:01] done" are banners. */
static bool starts_document(struct slice text)
{
	bool is_object = slice_eat(&text, "{");
	if (!is_object && !slice_eat(&text, "["))
		return false;
	text = skip_space(text);
	return !text.len || slice_find_byte(slice_from(is_object ? "\"}" : "{]"), text.ptr[0]);
}

/* Returns whether all of it was taken, and the document goes on. */
static bool parse_head(struct json_stream *stream, struct slice head)
{
	start(stream);
	yajl_status status = yajl_parse(stream->parser, (const unsigned char *)head.ptr, head.len);
	yajl_free(stream->parser);
	return status == yajl_status_ok;
}

enum probe_answer json_probe(struct probe probe, const struct json_rule *rules, uint64_t places)
{
	struct slice head = skip_space(input_trim_line(probe.head)), document = probe.head;
	if (!banner_skip(&document, starts_document))
		return PROBE_NO;
	struct json_syntax syntax = { .rules = rules };
	struct json_stream stream = { .syntax = &syntax, .sought_places = places };
	parse_head(&stream, document);
	if (!stream.found)
		return PROBE_NO;
	return document.ptr == head.ptr ? PROBE_CERTAIN : PROBE_POSSIBLE; /* a page or a log may quote JSON */
}

bool json_probe_unfinished(struct probe probe, const struct json_rule *rules, uint64_t places)
{
	if (probe.is_whole || !banner_skip(&probe.head, starts_document))
		return false;
	struct json_syntax syntax = { .rules = rules };
	struct json_stream stream = { .syntax = &syntax };
	return parse_head(&stream, probe.head) && (stream.seen_places & places);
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
	return stream->depth == 1 && stream->is_bare_array && used && used <= chunk.len && chunk.ptr[used - 1] == ']';
}

static int parse_chunk(struct json_stream *stream, struct slice chunk)
{
	stream->taken_bytes = 0;
	stream->unfinished_bytes += chunk.len;
	yajl_status status = yajl_parse(stream->parser, (const unsigned char *)chunk.ptr, chunk.len);
	if (status == yajl_status_error) {
		if (!stopped_at_last_bracket(stream, chunk))
			return report_syntax(stream);
		on_end(stream);
	}
	if (status != yajl_status_ok && !stream->has_ended)
		return -1;
	if (stream->unfinished_bytes > INPUT_RECORD_MAX)
		return refuse_long_value(stream);
	if (!stream->has_ended)
		catch_up(stream, chunk.len);
	return 0;
}

static int parse_document(struct json_stream *stream)
{
	struct input *in = stream->in;
	while (!stream->has_ended) {
		/* yajl scans an unfinished token anew with each chunk, so the chunks grow with it, up to the limit. */
		size_t size = MIN_OF(stream->unfinished_bytes, INPUT_RECORD_MAX - stream->unfinished_bytes);
		if (input_fill(in, size + 1) < 0)
			return -1;
		if (!input_window(in).len)
			break;
		if (parse_chunk(stream, input_window(in)) < 0)
			return -1;
	}
	if (!stream->depth)
		return 0;
	if (stream->syntax->take_unfinished)
		return stream->syntax->take_unfinished(stream->reader, stream->depth == 1 && stream->is_bare_array);
	return json_fail(stream, "the JSON is cut off");
}

/* Returns 1 if another document follows, 0 if not, or -1 after reporting. */
static int find_next_document(struct input *in)
{
	for (size_t skipped = 1; skipped;) {
		if (input_fill(in, LOOKAHEAD_SIZE) < 0)
			return -1;
		struct slice window = input_window(in), line;
		struct probe next = { slice_take(window, MIN_OF(window.len, LOOKAHEAD_SIZE)),
			              window.len < LOOKAHEAD_SIZE };
		bool is_prompt = probe_next_line(&next, &line) && prompt_matches(line);
		struct slice rest = is_prompt ? next.head : skip_space(slice_between(line.ptr, slice_end(window)));
		skipped = (size_t)(rest.ptr - window.ptr);
		consume(in, skipped);
	}
	if (!input_window(in).len || starts_document(input_window(in)))
		return input_window(in).len > 0;
	return input_damaged(in, "there is more text after the end of the JSON, at line %" PRIu64 "; it is ignored",
	                     in->line);
}

int json_read(struct input *in, const struct json_syntax *syntax, void *reader)
{
	if (banner_consume(in, starts_document) < 0)
		return -1;
	input_consume(in, 0, 1); /* messages name the line that is being read */
	struct json_stream stream = { .syntax = syntax, .reader = reader, .in = in };
	int status;
	do {
		start(&stream);
		status = parse_document(&stream);
		yajl_free(stream.parser);
	} while (status == 0 && (status = find_next_document(in)) > 0);
	return stream.needs_salvage ? syntax->salvage(reader) : status;
}
