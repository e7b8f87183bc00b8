/* V8's .heapprofile: a tree of calls, each with the bytes that its sampled allocations stand for. */
#include "collapse/json/call-nodes.h"
#include "collapse/json/stream.h"

enum { DOCUMENT = JSON_FIRST_PLACE, NODE, CHILDREN, CALL_FRAME, FUNCTION, URL, LINE, SIZE };

static const struct json_rule rules[] = {
	{ JSON_OUTSIDE, NULL, JSON_OBJECT, DOCUMENT },
	{ DOCUMENT, "head", JSON_OBJECT, NODE },
	{ NODE, "callFrame", JSON_OBJECT, CALL_FRAME },
	{ NODE, "selfSize", JSON_SCALAR, SIZE },
	{ NODE, "children", JSON_ARRAY, CHILDREN },
	{ CHILDREN, NULL, JSON_OBJECT, NODE },
	{ CALL_FRAME, "functionName", JSON_STRING, FUNCTION },
	{ CALL_FRAME, "url", JSON_STRING, URL },
	{ CALL_FRAME, "lineNumber", JSON_SCALAR, LINE },
	{ 0 },
};

/* The members of a node may come in any order, so its stack is known only at the end. */
struct heap_node {
	struct weight size;
	size_t parent; /* its position, from 1; 0 for the head */
	frame_id frame;
	node_id stack;
	bool is_root;
};

struct heapprofile {
	struct sink *sink;
	VECTOR(struct heap_node) nodes;
	size_t open; /* the position of the one that is being read */
	struct buffer function, url;
	uint32_t line; /* from 1; 0 if unknown */
};

static void heapprofile_release(struct heapprofile *file)
{
	mem_free(file->nodes.items);
	buffer_release(&file->function);
	buffer_release(&file->url);
}

static void begin(void *reader, int place)
{
	struct heapprofile *file = reader;
	if (place != NODE)
		return;
	VECTOR_PUSH(file->nodes, (struct heap_node){ .parent = file->open, .frame = FRAME_ABSENT });
	file->open = file->nodes.count;
}

static void name_node(struct heapprofile *file, struct heap_node *node)
{
	struct slice name = buffer_slice(&file->function);
	node->is_root = !node->parent && slice_is(name, "(root)");
	if (!node->is_root)
		node->frame = call_frame(file->sink, name, buffer_slice(&file->url), file->line);
	file->function.len = file->url.len = file->line = 0;
}

static int emit(void *reader)
{
	struct heapprofile *file = reader;
	struct sink *sink = file->sink;
	if (!file->nodes.count && !sink_records(sink))
		return sink_error(sink, "there is no 'head' with the calls of a V8 heap profile");
	for (size_t i = 0; i < file->nodes.count; i++) {
		struct heap_node *node = &file->nodes.items[i];
		node->stack = node->parent ? file->nodes.items[node->parent - 1].stack : PROFILE_ROOT;
		if (!node->is_root && node->frame == FRAME_ABSENT)
			node->frame = sink_frame(sink, slice_from("[unknown]"));
		if (!node->is_root)
			node->stack = sink_child(sink, node->stack, node->frame);
		if (!weight_is_zero(node->size) && sink_sample(sink, node->stack, node->size) < 0)
			return -1;
	}
	sink_count_records(sink, file->nodes.count);
	file->nodes.count = 0;
	return 0;
}

static int take(void *reader, struct json_stream *stream, int place, struct slice text)
{
	struct heapprofile *file = reader;
	struct weight size;
	uint64_t line;
	switch (place) {
	case FUNCTION:
	case URL:
		buffer_add(place == URL ? &file->url : &file->function, text);
		return 0;
	case LINE:
		slice_chop(&text, ".0");
		file->line = slice_to_u64(text, &line) && line < UINT32_MAX ? (uint32_t)line + 1 : 0;
		return 0;
	case CALL_FRAME:
		name_node(file, &file->nodes.items[file->open - 1]);
		return 0;
	case SIZE:
		if (json_amount(stream, text, &size) < 0)
			return -1;
		file->nodes.items[file->open - 1].size = size;
		return 0;
	case NODE:
		file->open = file->nodes.items[file->open - 1].parent;
		return 0;
	default:
		return place == DOCUMENT ? emit(file) : 0;
	}
}

static int read_heapprofile(void *sink, struct input *in)
{
	CLEANUP(heapprofile_release) struct heapprofile file = { .sink = sink };
	if (sink_unit(sink, slice_from("bytes")) < 0)
		return -1;
	return json_read(in, &(struct json_syntax){ .rules = rules, .take = take, .begin = begin, .salvage = emit },
	                 &file);
}

static enum probe_answer probe_heapprofile(struct probe probe)
{
	return json_probe(probe, rules, JSON_BIT(SIZE));
}

const struct format heapprofile_format = {
	.name = "heapprofile",
	.description = "V8's .heapprofile of sampled allocations, from Node.js or Chrome",
	.probe = probe_heapprofile,
	.read = read_heapprofile,
};
