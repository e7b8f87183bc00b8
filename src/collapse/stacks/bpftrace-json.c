/* The output of bpftrace -f json: a document for each message. A map is {"type": "map", "data": {"@NAME": {KEYS:
 * COUNT}}}, where KEYS has the lines that the text has between its brackets. */
#include <inttypes.h>

#include "collapse/json/stream.h"
#include "collapse/stacks/bpftrace-map.h"

enum { MESSAGE = JSON_FIRST_PLACE, TYPE, DATA, LOST, MAP_NAME, MAP, KEYS, VALUE, OTHER_VALUE };

static const struct json_rule rules[] = {
	{ JSON_OUTSIDE, NULL, JSON_OBJECT, MESSAGE },
	{ MESSAGE, "type", JSON_STRING, TYPE },
	{ MESSAGE, "data", JSON_OBJECT, DATA },
	{ MESSAGE, "data", JSON_ARRAY | JSON_STRING | JSON_NUMBER | JSON_BOOLEAN, JSON_IGNORED },
	{ DATA, "events", JSON_NUMBER, LOST },
	{ DATA, "events", JSON_OBJECT | JSON_ARRAY | JSON_STRING | JSON_BOOLEAN, JSON_IGNORED },
	{ DATA, NULL, JSON_KEYS, MAP_NAME },
	{ DATA, NULL, JSON_OBJECT, MAP },
	{ DATA, NULL, JSON_ARRAY | JSON_STRING | JSON_NUMBER | JSON_BOOLEAN, JSON_IGNORED },
	{ MAP, NULL, JSON_KEYS, KEYS },
	{ MAP, NULL, JSON_NUMBER | JSON_STRING, VALUE }, /* a string if a double cannot hold it */
	{ MAP, NULL, JSON_OBJECT | JSON_ARRAY | JSON_BOOLEAN, OTHER_VALUE },
	{ 0 },
};

struct reading {
	struct stack_text *text;
	struct input *in;
	struct buffer map_name, keys;
	bool has_joined_address;
};

static enum probe_answer bpftrace_json_probe(struct probe probe)
{
	struct slice rest = probe.head;
	slice_next_field(&rest, '{');
	if (probe_is_folded(slice_next_field(&rest, '\n')))
		return PROBE_NO;
	enum probe_answer answer = json_probe(probe, rules, JSON_BIT(TYPE));
	if (answer == PROBE_NO || slice_contains(probe.head, "\"attached_probes\""))
		return answer;
	return slice_contains(probe.head, "\"map\"") && slice_contains(probe.head, "\"@") ? answer : PROBE_NO;
}

static int take_entry(struct reading *reading, struct slice count)
{
	struct stack_text *text = reading->text;
	struct slice name = buffer_slice(&reading->map_name), rest = buffer_slice(&reading->keys);
	if (!slice_eat(&name, "@") || !(slice_find_byte(rest, '\n') || bpftrace_has_empty_stack(rest)))
		return 0;
	if (!slice_all(count, is_digit))
		return input_malformed(reading->in, "expected a count after the stack, as from count() or sum()");
	bpftrace_begin_entry(text, text->state, name, slice_next_field(&rest, '\n'));
	while (slice_find_byte(rest, '\n')) {
		struct slice line = slice_next_field(&rest, '\n');
		reading->has_joined_address |= slice_starts_with(line, "\t") && !slice_find_byte(line, ' ');
		if (bpftrace_take_line(text, line) < 0)
			return -1;
	}
	return bpftrace_end_entry(text, text->state, rest, count);
}

static int take(void *self, struct json_stream *stream, int place, struct slice value)
{
	(void)stream;
	struct reading *reading = self;
	if (place == VALUE || place == OTHER_VALUE)
		return take_entry(reading, value);
	if (place == LOST)
		diag_warn(reading->in->diag, "%s: bpftrace lost %s events", reading->in->name, DIAG_EXCERPT(value));
	if (place == MAP_NAME || place == KEYS) {
		struct buffer *kept = place == KEYS ? &reading->keys : &reading->map_name;
		kept->len = 0;
		buffer_add(kept, value);
	}
	return 0;
}

static int take_unfinished(void *self, bool is_between_items)
{
	(void)is_between_items;
	struct input *in = ((struct reading *)self)->in;
	return input_damaged(in, "the JSON is cut off at byte %" PRIu64 "; the stacks before that are kept",
	                     in->offset);
}

static int bpftrace_json_read(void *self, struct input *in)
{
	static const struct json_syntax syntax = { .rules = rules, .take = take, .take_unfinished = take_unfinished };
	struct reading reading = { .text = self, .in = in };
	stack_text_begin_input(reading.text);
	int status = json_read(in, &syntax, &reading);
	if (reading.has_joined_address)
		diag_warn(in->diag,
		          "%s: this bpftrace drops the blanks in its JSON, so addresses are part of the names; "
		          "record stacks without the style perf",
		          in->name);
	buffer_release(&reading.map_name);
	buffer_release(&reading.keys);
	return status;
}

static void *bpftrace_json_new(const void *opts, struct sink *sink)
{
	static const struct stack_text_syntax syntax = { .state_size = sizeof(struct bpftrace_maps) };
	return stack_text_new(&syntax, opts, sink);
}

const struct format bpftrace_json_format = {
	.name = "bpftrace-json",
	.description = "bpftrace's maps with stacks as keys, from -f json",
	.probe = bpftrace_json_probe,
	.reader_new = bpftrace_json_new,
	.read = bpftrace_json_read,
	.reader_free = stack_text_free,
};
