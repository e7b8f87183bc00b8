/* Callgrind's format, which Cachegrind, Xdebug's profiler and others write too. It has a call graph and no stacks. */
#include "base/intmap.h"
#include "collapse/count.h"
#include "collapse/format.h"

struct callgrind {
	struct sink *sink;
	struct strtab names;
	struct intmap function_names, object_names,
		file_names;             /* from the N of "(N) NAME" to 1 + a number of `names` */
	struct intmap functions;        /* from an object and a name to 1 + a function_id */
	struct intmap frames;           /* from 1 + a number of `names` to 1 + a frame_id */
	uint32_t object, callee_object; /* 1 + a number of `names`, or 0 */
	function_id function, callee;
	bool has_function, has_callee, has_events, weighs_calls;
	bool in_call; /* the next cost is that of a call, and so not the function's own */
	bool has_arc; /* that call is the graph's last arc */
	size_t position_count, event_index;
	uint64_t scale, total;

	/* Only for a tool that keeps lines. */
	size_t line_index; /* among the positions; SIZE_MAX if there is none */
	uint64_t line;
	uint32_t function_source, source; /* 1 + a number of `names`, or 0; inlined code has a source of its own */
	struct intmap lines;              /* from a function and a frame to 1 + a position in the graph's lines */
};

static void callgrind_release(struct callgrind *file)
{
	strtab_release(&file->names);
	intmap_release(&file->function_names);
	intmap_release(&file->object_names);
	intmap_release(&file->functions);
	intmap_release(&file->frames);
	intmap_release(&file->file_names);
	intmap_release(&file->lines);
}

/* Returns as count_parse does. */
static int parse_number(struct input *in, struct slice word, uint64_t *value)
{
	if (!slice_eat(&word, "0x"))
		return count_parse(in, word, value);
	if (slice_hex_to_u64(word, value))
		return 1;
	return slice_all(word, is_hex_digit) ? count_refuse(in) : 0;
}

/* "(N) NAME" defines N, "(N)" uses it, and anything else is a name. Returns 1 + its number, or 0 if N is unknown. */
static uint32_t expand_name(struct callgrind *file, struct intmap *known, struct slice text)
{
	struct slice rest = text;
	uint64_t id;
	if (!slice_eat(&rest, "(") || !slice_to_u64(slice_next_field(&rest, ')'), &id))
		return 1 + strtab_intern(&file->names, text);
	rest = slice_trim(rest);
	if (rest.len)
		*intmap_put(known, id) = 1 + strtab_intern(&file->names, rest);
	return intmap_get(known, id);
}

/* Callgrind calls the deeper levels of a recursion NAME'2. */
static struct slice without_level(struct slice name)
{
	const char *mark = slice_find_last_byte(name, '\'');
	return mark && slice_all(slice_between(mark + 1, slice_end(name)), is_digit) ? slice_between(name.ptr, mark)
	                                                                             : name;
}

static int find_function(struct callgrind *file, uint32_t object, struct slice text, function_id *function)
{
	uint32_t name = expand_name(file, &file->function_names, text);
	if (!name) {
		if (input_malformed(sink_input(file->sink), "no earlier line names the function %s",
		                    DIAG_EXCERPT(text)) < 0)
			return -1;
		name = 1 + strtab_intern(&file->names, slice_from("[unknown]"));
	}
	uint32_t *place = intmap_put(&file->functions, intmap_pair(object, name));
	if (!*place) {
		uint32_t *frame = intmap_put(&file->frames, name);
		if (!*frame)
			*frame = 1 + sink_frame(file->sink, without_level(strtab_get(&file->names, name - 1)));
		*place = 1 + callgraph_add_function(sink_graph(file->sink), *frame - 1);
		sink_graph(file->sink)->functions.items[*place - 1].has_calls = true;
	}
	*function = *place - 1;
	return 0;
}

static int add_self(struct callgrind *file, function_id function, uint64_t cost)
{
	if (__builtin_mul_overflow(cost, file->scale, &cost) || __builtin_add_overflow(file->total, cost, &file->total))
		return count_refuse(sink_input(file->sink));
	sink_graph(file->sink)->functions.items[function].self += cost;
	return 0;
}

static int take_call(struct callgrind *file, struct slice text)
{
	uint64_t calls = 0;
	file->in_call = true;
	file->has_arc = false;
	file->callee_object = 0;
	int status = parse_number(sink_input(file->sink), slice_next_word(&text), &calls);
	if (status < 0)
		return -1;
	if (!status || !file->has_function || !file->has_callee)
		return input_malformed(sink_input(file->sink), "expected fn= and cfn= lines, and then calls=COUNT");
	/* A call that began before the counting did has a cost, but a count of 0. */
	callgraph_add_arc(sink_graph(file->sink), file->function, file->callee, calls ? calls : 1);
	file->has_arc = true;
	if (file->callee == file->function)
		return 0;
	uint64_t *sum = &sink_graph(file->sink)->functions.items[file->callee].calls;
	if (__builtin_add_overflow(*sum, calls, sum))
		return count_refuse(sink_input(file->sink));
	return file->weighs_calls ? add_self(file, file->callee, calls) : 0;
}

/* A position may be given by how it differs from the last. */
static void follow_line(struct callgrind *file, struct slice positions)
{
	if (file->line_index == SIZE_MAX)
		return;
	struct slice word = slice_next_word(&positions);
	for (size_t i = 0; i < file->line_index; i++)
		word = slice_next_word(&positions);
	bool rises = slice_eat(&word, "+"), falls = slice_eat(&word, "-");
	uint64_t number;
	if (slice_eat(&word, "0x") ? slice_hex_to_u64(word, &number) : slice_to_u64(word, &number))
		file->line = rises ? file->line + number : falls ? file->line - number : number;
}

static frame_id frame_here(struct callgrind *file)
{
	frame_id function = sink_graph(file->sink)->functions.items[file->function].name;
	struct slice source = file->source ? strtab_get(&file->names, file->source - 1) : slice_from("???");
	return slice_is(source, "???") ? function : sink_frame_at_line(file->sink, function, source, file->line);
}

static void add_to_line(struct callgrind *file, uint64_t cost)
{
	struct callgraph *graph = sink_graph(file->sink);
	frame_id frame = frame_here(file);
	uint32_t *position = intmap_put(&file->lines, intmap_pair(file->function, frame));
	if (!*position) {
		VECTOR_PUSH(graph->lines, (struct graph_line){ file->function, frame, 0 });
		*position = (uint32_t)graph->lines.count;
	}
	graph->lines.items[*position - 1].self += cost * file->scale;
}

static int take_cost(struct callgrind *file, struct slice line)
{
	struct input *in = sink_input(file->sink);
	bool is_of_call = file->in_call, keeps_lines = sink_wants(file->sink)->keeps_lines;
	file->in_call = false;
	if (keeps_lines)
		follow_line(file, line);
	if (is_of_call && (!file->has_arc || file->weighs_calls))
		return 0;
	if (!file->has_events || !file->has_function)
		return input_malformed(in, "expected events: and fn= lines before the first cost");
	count_warn_if_cut(in);
	struct slice word = slice_next_word(&line);
	for (size_t i = 0; i < file->position_count + file->event_index && word.len; i++)
		word = slice_next_word(&line);
	uint64_t cost = 0;
	int status = word.len && !slice_is(word, ".") ? parse_number(in, word, &cost) : 1;
	if (status < 0)
		return -1;
	if (!status)
		return input_malformed(in, "expected a cost, found '%s'", DIAG_EXCERPT(word));
	if (is_of_call) {
		struct callgraph *graph = sink_graph(file->sink);
		graph->arcs.items[graph->arcs.count - 1].cost = cost;
		graph->arcs.items[graph->arcs.count - 1].site = keeps_lines ? frame_here(file) + 1 : 0;
		return 0;
	}
	sink_count_records(file->sink, 1);
	if (file->weighs_calls)
		return 0;
	if (keeps_lines && cost)
		add_to_line(file, cost);
	return add_self(file, file->function, cost);
}

static int state_unit(struct callgrind *file, struct slice event)
{
	static const struct {
		const char *event;
		uint64_t ns;
	} clocks[] = { { "Time_(10ns)", 10 },
		       { "Time_(µs)", 1000 },
		       { "ns", 1 },
		       { "Nanoseconds", 1 },
		       { "Microseconds", 1000 } };
	file->has_events = true;
	file->scale = 1;
	for (size_t i = 0; i < ARRAY_LEN(clocks); i++) {
		if (slice_is(event, clocks[i].event)) {
			file->scale = clocks[i].ns;
			return sink_unit(file->sink, slice_from(METRIC_UNIT_NS));
		}
	}
	return sink_unit(file->sink, slice_is(event, "Ir") ? slice_from("instructions") : event);
}

static int choose_event(struct callgrind *file, struct slice events)
{
	const char *wanted = sink_wants(file->sink)->weight;
	if (file->weighs_calls)
		return state_unit(file, slice_from("calls"));
	struct slice rest = events;
	for (file->event_index = 0; rest.len; file->event_index++) {
		struct slice event = slice_next_word(&rest), bare = event;
		if (wanted && !slice_is(event, wanted) && !slice_is(slice_next_field(&bare, '_'), wanted))
			continue;
		if (wanted)
			sink_weighs(file->sink, wanted);
		else if (sink_wants(file->sink)->keeps_metrics && slice_trim(rest).len)
			diag_note(sink_diag(file->sink),
			          "the output has only the event %s; --weight chooses another of %s",
			          DIAG_EXCERPT(event), DIAG_EXCERPT(events));
		return state_unit(file, event);
	}
	if (!events.len)
		return input_error(sink_input(file->sink), "the list of events is empty");
	return input_error(sink_input(file->sink), "--weight %s: expected calls or one of this file's events: %s",
	                   wanted, DIAG_EXCERPT(events));
}

static void take_source(struct callgrind *file, struct slice key, struct slice value)
{
	if (slice_is(key, "fl"))
		file->source = file->function_source = expand_name(file, &file->file_names, value);
	else if (slice_is(key, "fi") || slice_is(key, "fe"))
		file->source = expand_name(file, &file->file_names, value);
	else if (slice_is(key, "cfi") || slice_is(key, "cfl") || slice_is(key, "jfi"))
		expand_name(file, &file->file_names, value);
}

static void take_positions(struct callgrind *file, struct slice names)
{
	file->line_index = SIZE_MAX;
	file->position_count = 0;
	for (struct slice name; (name = slice_next_word(&names)).len; file->position_count++)
		if (slice_is(name, "line"))
			file->line_index = file->position_count;
}

static int take_assignment(struct callgrind *file, struct slice key, struct slice value)
{
	if (slice_is(key, "calls"))
		return take_call(file, value);
	if (slice_is(key, "fn")) {
		file->has_function = true;
		file->source = file->function_source;
		return find_function(file, file->object, value, &file->function);
	}
	if (slice_is(key, "cfn")) {
		file->has_callee = true;
		return find_function(file, file->callee_object ? file->callee_object : file->object, value,
		                     &file->callee);
	}
	if (slice_is(key, "ob"))
		file->object = expand_name(file, &file->object_names, value);
	else if (slice_is(key, "cob"))
		file->callee_object = expand_name(file, &file->object_names, value);
	else if (slice_is(key, "jfn"))
		expand_name(file, &file->function_names, value);
	else if (sink_wants(file->sink)->keeps_lines)
		take_source(file, key, value);
	return 0;
}

/* Split KEY=VALUE or KEY: VALUE. Returns the separator, or NUL. */
static char split_line(struct slice line, struct slice *key, struct slice *value)
{
	size_t len = 0;
	while (len < line.len && is_letter(line.ptr[len]))
		len++;
	if (!len || len == line.len || (line.ptr[len] != '=' && line.ptr[len] != ':'))
		return '\0';
	*key = slice_take(line, len);
	*value = slice_trim(slice_skip(line, len + 1));
	return line.ptr[len];
}

static int take_line(struct callgrind *file, struct slice line)
{
	if (!line.len || line.ptr[0] == '#' || slice_starts_with(line, "=="))
		return 0;
	if (is_digit(line.ptr[0]) || line.ptr[0] == '+' || line.ptr[0] == '-' || line.ptr[0] == '*')
		return take_cost(file, line);
	struct slice key, value;
	char separator = split_line(line, &key, &value);
	if (!separator)
		return input_malformed(sink_input(file->sink), "expected a cost, KEY=VALUE or KEY: VALUE, found '%s'",
		                       DIAG_EXCERPT(line));
	if (separator == '=')
		return take_assignment(file, key, value);
	if (slice_is(key, "events"))
		return choose_event(file, value);
	if (slice_is(key, "positions"))
		take_positions(file, value);
	return 0;
}

static int callgrind_read(void *self, struct input *in)
{
	struct sink *sink = self;
	CLEANUP(callgrind_release) struct callgrind file = { .sink = sink, .position_count = 1, .scale = 1 };
	file.weighs_calls = sink_weighs(sink, "calls");
	sink_add_traits(sink, (struct profile_traits){ .icicle = true });
	struct slice line;
	int status;
	while ((status = input_next_line(in, &line)) > 0)
		if (take_line(&file, line) < 0)
			return -1;
	return status;
}

/* A dump may have no function at all, so the header alone must do. */
static bool is_header_key(struct slice key)
{
	return slice_is(key, "creator") || slice_is(key, "positions") || slice_is(key, "cmd") ||
	       slice_is(key, "summary") || slice_is(key, "totals");
}

static enum probe_answer callgrind_probe(struct probe probe)
{
	struct slice line, key, value;
	bool has_events = false, names_events = false, has_header = false;
	for (unsigned i = 0; i < PROBE_HEADER_LINES_MAX && probe_next_line(&probe, &line); i++) {
		if (slice_is(line, "# callgrind format"))
			return PROBE_CERTAIN;
		char separator = split_line(line, &key, &value);
		if (separator == ':' && slice_is(key, "events")) {
			has_events = true;
			names_events |= !probe_is_folded(line);
		}
		has_header |= separator == ':' && is_header_key(key);
		if (has_events && separator == '=' && slice_is(key, "fn") && !probe_is_folded(line))
			return PROBE_CERTAIN;
	}
	return names_events && has_header ? PROBE_CERTAIN : PROBE_NO;
}

const struct format callgrind_format = {
	.name = "callgrind",
	.description = "the call graph of Callgrind, Cachegrind or Xdebug's profiler",
	.probe = callgrind_probe,
	.read = callgrind_read,
};
