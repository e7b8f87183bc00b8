/* The XML of `xctrace export`: a row for each sample. A value is written once with an id, and later referred to. */
#include <inttypes.h>

#include "base/demangle.h"
#include "base/intmap.h"
#include "collapse/xml-input.h"

enum value_kind { VALUE_FRAME, VALUE_STACK, VALUE_WEIGHT, VALUE_CYCLES, VALUE_TIME, VALUE_THREAD, VALUE_KINDS };

static const char *const tag_names[VALUE_KINDS] = { "frame",        "backtrace",   "weight",
	                                            "cycle-weight", "sample-time", "thread" };

struct xctrace_value {
	bool is_set;
	uint64_t number; /* a frame_id, a node_id, a thread_id or an amount */
};

struct xctrace {
	struct sink *sink;
	struct intmap ids[VALUE_KINDS]; /* to 1 + an index of `values` */
	VECTOR(uint64_t) values;
	struct xctrace_value row[VALUE_KINDS];
	struct xctrace_value open_id[VALUE_KINDS];
	VECTOR(frame_id) frames; /* innermost first */
	struct buffer text, name;
	bool row_is_bad, in_number;
	bool is_offered[VALUE_KINDS];
	metric_id metrics[VALUE_KINDS]; /* VALUE_STACK stands for rows without a weight */
	uint64_t stacks;
};

static void xctrace_release(struct xctrace *xml)
{
	for (size_t kind = 0; kind < VALUE_KINDS; kind++)
		intmap_release(&xml->ids[kind]);
	mem_free(xml->values.items);
	mem_free(xml->frames.items);
	buffer_release(&xml->text);
	buffer_release(&xml->name);
}

static enum value_kind kind_of(const struct xml_tag *tag)
{
	enum value_kind kind = VALUE_FRAME;
	while (kind < VALUE_KINDS && strcmp(tag->name, tag_names[kind]) != 0)
		kind++;
	return kind;
}

/* Instruments takes Rust's legacy names for C++, and so leaves them half demangled. */
static frame_id name_frame(struct xctrace *xml, const char *attribute)
{
	xml->text.len = 0;
	xml_input_add_text(&xml->text, slice_from(attribute));
	struct slice name = buffer_slice(&xml->text);
	xml->name.len = 0;
	return sink_frame(xml->sink, demangle_rust_path(&xml->name, name) ? buffer_slice(&xml->name) : name);
}

static int use_value(struct xctrace *xml, enum value_kind kind, uint64_t number)
{
	xml->row[kind] = (struct xctrace_value){ true, number };
	if (kind != VALUE_FRAME)
		return 0;
	VECTOR_PUSH(xml->frames, (frame_id)number);
	return sink_check_depth(xml->sink, xml->frames.count);
}

static int define_value(struct xctrace *xml, enum value_kind kind, uint64_t number)
{
	if (xml->open_id[kind].is_set) {
		VECTOR_PUSH(xml->values, number);
		*intmap_put(&xml->ids[kind], xml->open_id[kind].number) = (uint32_t)xml->values.count;
	}
	return use_value(xml, kind, number);
}

static int follow_reference(struct xctrace *xml, enum value_kind kind, struct slice reference)
{
	uint64_t id;
	uint32_t place = slice_to_u64(reference, &id) ? intmap_get(&xml->ids[kind], id) : 0;
	if (place)
		return use_value(xml, kind, xml->values.items[place - 1]);
	if (kind == VALUE_THREAD)
		return 0;
	xml->row_is_bad = true;
	return input_malformed(sink_input(xml->sink), "no earlier %s has the id '%s'", tag_names[kind],
	                       DIAG_EXCERPT(reference));
}

/* "Main Thread 0x1a2b (app, pid: 123)" */
static thread_id thread_of(struct xctrace *xml, const char *attribute)
{
	xml->text.len = 0;
	xml_input_add_text(&xml->text, slice_from(attribute ? attribute : ""));
	struct slice text = buffer_slice(&xml->text), pid = text;
	const char *process = slice_find(text, " (");
	struct slice name = slice_between(text.ptr, process ? process : slice_end(text)), rest = name,
		     tid = slice_last_word(&rest);
	bool has_tid = slice_eat(&tid, "0x");
	slice_chop(&pid, ")");
	return sink_thread(xml->sink,
	                   (struct sampled_thread){ has_tid ? slice_trim(rest) : name,
	                                            process ? thread_parse_id(slice_last_word(&pid)) : THREAD_NO_ID,
	                                            has_tid ? thread_parse_hex_id(tid) : THREAD_NO_ID });
}

static int on_start(void *context, const struct xml_tag *tag)
{
	struct xctrace *xml = context;
	if (strcmp(tag->name, "row") == 0) {
		memset(xml->row, 0, sizeof(xml->row));
		xml->row_is_bad = false;
	}
	enum value_kind kind = kind_of(tag);
	if (kind == VALUE_KINDS)
		return 0;
	const char *reference = xml_input_attribute(tag, "ref"), *id = xml_input_attribute(tag, "id");
	xml->open_id[kind].is_set = id && slice_to_u64(slice_from(id), &xml->open_id[kind].number);
	if (kind == VALUE_STACK)
		xml->frames.count = 0;
	if (kind == VALUE_THREAD && !sink_wants_threads(xml->sink))
		return 0;
	if (reference)
		return follow_reference(xml, kind, slice_from(reference));
	if (kind == VALUE_THREAD)
		return define_value(xml, kind, thread_of(xml, xml_input_attribute(tag, "fmt")));
	if (kind == VALUE_FRAME) {
		const char *name = xml_input_attribute(tag, "name"), *address = xml_input_attribute(tag, "addr");
		if (!name || !*name)
			name = address ? address : "[unknown]";
		return define_value(xml, kind, name_frame(xml, name));
	}
	xml->in_number = kind != VALUE_STACK;
	xml->text.len = 0;
	return 0;
}

static int on_text(void *context, struct slice text)
{
	struct xctrace *xml = context;
	if (xml->in_number)
		buffer_add(&xml->text, text);
	if (xml->text.len > INPUT_RECORD_MAX)
		return input_error(sink_input(xml->sink), "a value is longer than the limit of %zu MiB",
		                   INPUT_RECORD_MAX >> 20);
	return 0;
}

static int end_stack(struct xctrace *xml)
{
	if (xml->row_is_bad || (!xml->frames.count && xml->row[VALUE_STACK].is_set))
		return 0;
	node_id stack = PROFILE_ROOT;
	while (xml->frames.count)
		stack = sink_child(xml->sink, stack, xml->frames.items[--xml->frames.count]);
	return define_value(xml, VALUE_STACK, stack);
}

static int end_row(struct xctrace *xml)
{
	struct sink *sink = xml->sink;
	const struct xctrace_value *row = xml->row;
	if (xml->row_is_bad)
		return 0;
	sink_count_records(sink, 1);
	if (row[VALUE_TIME].is_set)
		sink_keeps_time(sink, row[VALUE_TIME].number);
	if (!row[VALUE_STACK].is_set || row[VALUE_STACK].number == PROFILE_ROOT)
		return 0;
	xml->stacks++;
	enum value_kind kind = row[VALUE_WEIGHT].is_set   ? VALUE_WEIGHT
	                       : row[VALUE_CYCLES].is_set ? VALUE_CYCLES
	                                                  : VALUE_STACK;
	struct slice unit = slice_from(kind == VALUE_WEIGHT ? METRIC_UNIT_NS : kind == VALUE_CYCLES ? "cycles" : "");
	struct measure measure = { kind == VALUE_WEIGHT ? slice_from("time") : unit, unit, true, MEASURE_USUAL };
	if (!xml->is_offered[kind] && sink_offer(sink, &measure, 1, &xml->metrics[kind]) < 0)
		return -1;
	xml->is_offered[kind] = true;
	return sink_add(sink, &(struct sample){ .weight = weight_of(unit.len ? row[kind].number : 1),
	                                        .count = 1,
	                                        .time_ns = row[VALUE_TIME].number,
	                                        .stack = (node_id)row[VALUE_STACK].number,
	                                        .thread = (thread_id)row[VALUE_THREAD].number,
	                                        .metric = xml->metrics[kind],
	                                        .has_time = row[VALUE_TIME].is_set });
}

static int on_end(void *context, const struct xml_tag *tag)
{
	struct xctrace *xml = context;
	if (strcmp(tag->name, "row") == 0)
		return end_row(xml);
	enum value_kind kind = kind_of(tag);
	if (kind == VALUE_STACK)
		return end_stack(xml);
	if (!xml->in_number || kind == VALUE_KINDS || kind == VALUE_FRAME || kind == VALUE_THREAD)
		return 0;
	xml->in_number = false;
	struct slice text = slice_trim(buffer_slice(&xml->text));
	uint64_t number;
	if (slice_to_u64(text, &number))
		return define_value(xml, kind, number);
	if (slice_all(text, is_digit))
		return input_error(sink_input(xml->sink), "the %s is over the limit of 2^64 - 1", tag->name);
	xml->row_is_bad = true;
	return input_malformed(sink_input(xml->sink), "expected a whole number as %s, found '%s'", tag->name,
	                       DIAG_EXCERPT(text));
}

static int xctrace_read(void *sink, struct input *in)
{
	static const struct xml_handlers handlers = { on_start, on_end, on_text };
	CLEANUP(xctrace_release) struct xctrace xml = { .sink = sink };
	struct xml_fault fault;
	if (xml_input_read(in, &handlers, &xml, &fault) < 0)
		return -1;
	if (fault.cause && !xml.stacks)
		return input_error(in, "the XML cannot be read: %s", fault.cause);
	if (fault.cause)
		return input_damaged(in, "%s at line %" PRIu64 "; the samples before that are used", fault.cause,
		                     in->line);
	if (!xml.stacks && !in->malformed_count)
		return diag_error(in->diag, "%s: no row has a backtrace; export the table whose schema is time-profile",
		                  in->name);
	return 0;
}

static enum probe_answer xctrace_probe(struct probe probe)
{
	return xml_input_has_root(probe, "trace-query-result") ? PROBE_CERTAIN : PROBE_NO;
}

const struct format xctrace_format = {
	.name = "xctrace",
	.description = "the XML that xctrace exports from an Instruments trace",
	.probe = xctrace_probe,
	.read = xctrace_read,
};
