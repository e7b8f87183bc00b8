#include "collapse/jfr/stacks.h"

#include "machine/stacks.h"

#define UNKNOWN "[unknown]"

/* What a constant has come to: a thread's root, a method's frame, or a kind of frame. */
struct resolved {
	uint8_t kind;
	frame_id function;
	module_id module;
	file_id file;
	node_id root;
	thread_id thread;
};

struct jfr_stacks {
	const struct jfr_chunk *chunk;
	struct sink *sink;
	int64_t pid;
	struct intmap threads, methods, kinds; /* from constants to positions in `resolved`, plus one */
	VECTOR(struct resolved) resolved;
	struct intmap nodes; /* from a root and a stack's constant */
	VECTOR(frame_id) frames;
	struct buffer name, owner, text;
	bool lacks_names;
};

typedef struct resolved resolver(struct jfr_stacks *stacks, struct jfr_value value);

struct jfr_stacks *jfr_stacks_new(const struct jfr_chunk *chunk, int64_t pid, struct sink *sink)
{
	struct jfr_stacks *stacks = mem_alloc(1, sizeof(*stacks));
	*stacks = (struct jfr_stacks){ .chunk = chunk, .sink = sink, .pid = pid };
	return stacks;
}

void jfr_stacks_free(struct jfr_stacks *stacks)
{
	intmap_release(&stacks->threads);
	intmap_release(&stacks->methods);
	intmap_release(&stacks->kinds);
	intmap_release(&stacks->nodes);
	mem_free(stacks->resolved.items);
	mem_free(stacks->frames.items);
	buffer_release(&stacks->name);
	buffer_release(&stacks->owner);
	buffer_release(&stacks->text);
	mem_free(stacks);
}

bool jfr_stacks_lack_names(const struct jfr_stacks *stacks)
{
	return stacks->lacks_names;
}

static struct resolved resolve(struct jfr_stacks *stacks, struct intmap *known, struct jfr_value value,
                               resolver *work_out)
{
	uint32_t *position = intmap_put(known, jfr_chunk_find(stacks->chunk, value));
	if (!*position) {
		VECTOR_PUSH(stacks->resolved, work_out(stacks, value));
		*position = (uint32_t)stacks->resolved.count;
	}
	return stacks->resolved.items[*position - 1];
}

static node_id add_child(struct sink *sink, node_id parent, struct slice name, enum frame_kind kind)
{
	struct frame frame = { .function = sink_frame(sink, name), .kind = kind };
	return sink_child(sink, parent, sink_detail(sink, frame));
}

static struct resolved resolve_thread(struct jfr_stacks *stacks, struct jfr_value value)
{
	struct jfr_record thread;
	bool is_known = jfr_chunk_follow(stacks->chunk, value, &thread);
	struct slice name = jfr_chunk_text(stacks->chunk, thread.of[JFR_NAME], &stacks->name);
	if (!name.len)
		name = jfr_chunk_text(stacks->chunk, thread.of[JFR_OS_NAME], &stacks->name);
	if (!name.len)
		name = slice_from(thread.of[JFR_IS_VIRTUAL].number ? "[virtual]" : UNKNOWN);
	int64_t tid = thread.of[JFR_OS_ID].number ? (int64_t)thread.of[JFR_OS_ID].number : THREAD_NO_ID;
	return (struct resolved){
		.root = add_child(stacks->sink, PROFILE_ROOT, name, FRAME_THREAD),
		.thread = is_known ? sink_thread(stacks->sink, (struct sampled_thread){ name, stacks->pid, tid }) : 0,
	};
}

static struct resolved resolve_kind(struct jfr_stacks *stacks, struct jfr_value value)
{
	static const struct {
		const char *name;
		enum frame_kind kind;
	} kinds[] = {
		{ "Interpreted", FRAME_INTERPRETED }, { "JIT compiled", FRAME_JIT }, { "C1 compiled", FRAME_JIT },
		{ "Inlined", FRAME_INLINED },         { "Kernel", FRAME_KERNEL },
	};
	struct slice name = jfr_chunk_text(stacks->chunk, value, &stacks->text);
	for (size_t i = 0; i < ARRAY_LEN(kinds); i++)
		if (slice_is(name, kinds[i].name))
			return (struct resolved){ .kind = kinds[i].kind };
	return (struct resolved){ .kind = FRAME_NATIVE };
}

/* A recording names no source files. This is where Java's convention puts the class. */
static file_id file_of_class(struct jfr_stacks *stacks, struct slice class)
{
	struct slice simple = slice_basename(class);
	const char *inner = slice_find_byte(slice_skip(simple, MIN_OF(simple.len, 1)), '$');
	stacks->text.len = 0;
	buffer_add(&stacks->text, inner ? slice_between(class.ptr, inner) : class);
	buffer_add_string(&stacks->text, ".java");
	return sink_file(stacks->sink, buffer_slice(&stacks->text));
}

static struct resolved resolve_method(struct jfr_stacks *stacks, struct jfr_value value)
{
	const struct jfr_chunk *chunk = stacks->chunk;
	struct sink *sink = stacks->sink;
	struct jfr_record method, class;
	jfr_chunk_follow(chunk, value, &method);
	jfr_chunk_follow(chunk, method.of[JFR_TYPE], &class);
	struct slice owner = jfr_chunk_text(chunk, class.of[JFR_NAME], &stacks->owner);
	/* async-profiler gives native code its library for a class, and a descriptor that no method can have. */
	bool is_native = slice_ends_with(jfr_chunk_text(chunk, method.of[JFR_DESCRIPTOR], &stacks->text), ")L;");
	struct slice name = jfr_chunk_text(chunk, method.of[JFR_NAME], &stacks->text);
	if (!name.len) {
		stacks->lacks_names |= !jfr_chunk_find(chunk, method.of[JFR_NAME]);
		name = slice_from(UNKNOWN);
	}
	if (is_native || !owner.len) {
		stacks->lacks_names |= !is_native && !jfr_chunk_find(chunk, class.of[JFR_NAME]);
		return (struct resolved){ .function = sink_frame(sink, name),
			                  .module =
			                          owner.len ? sink_module(sink, (struct module){ .path = owner }) : 0 };
	}
	stacks->name.len = 0;
	for (size_t i = 0; i < owner.len; i++)
		buffer_add_byte(&stacks->name, (char)(owner.ptr[i] == '/' ? '.' : owner.ptr[i]));
	buffer_add_byte(&stacks->name, '.');
	buffer_add(&stacks->name, name);
	return (struct resolved){ .function = sink_frame(sink, buffer_slice(&stacks->name)),
		                  .module = sink_module(sink, (struct module){ .path = slice_from(CODE_JAVA) }),
		                  .file = file_of_class(stacks, owner) };
}

static frame_id frame_of(struct jfr_stacks *stacks, const struct jfr_value *fields)
{
	struct resolved method = resolve(stacks, &stacks->methods, fields[JFR_METHOD], resolve_method);
	uint32_t line = (uint32_t)fields[JFR_LINE].number;
	bool has_line = line && line <= INT32_MAX;
	struct frame frame = { .function = method.function,
		               .module = method.module,
		               .file = has_line ? method.file : 0,
		               .line = has_line ? line : 0,
		               .kind = resolve(stacks, &stacks->kinds, fields[JFR_TYPE], resolve_kind).kind };
	return sink_detail(stacks->sink, frame);
}

/* Extend `*node` by the stack, whose innermost frame comes first. */
static int walk(struct jfr_stacks *stacks, struct jfr_value value, node_id *node)
{
	struct jfr_record stack, frame;
	jfr_chunk_follow(stacks->chunk, value, &stack);
	const struct jfr_field *frames = stack.of[JFR_FRAMES].field;
	if (!frames || !frames->is_array || frames->is_pooled) {
		stacks->lacks_names = true;
		*node = add_child(stacks->sink, *node, slice_from(UNKNOWN), FRAME_NATIVE);
		return 0;
	}
	struct jfr_cursor cursor = jfr_chunk_cursor(stacks->chunk, stack.of[JFR_FRAMES].at);
	uint64_t count = jfr_count(&cursor);
	if (sink_check_depth(stacks->sink, count) < 0)
		return -1;
	while (count--) {
		jfr_types_take(&stacks->chunk->types, frames->type, &cursor, &frame);
		VECTOR_PUSH(stacks->frames, frame_of(stacks, frame.of));
	}
	if (stack.of[JFR_IS_TRUNCATED].number)
		*node = add_child(stacks->sink, *node, slice_from(STACK_TRUNCATED_NAME), FRAME_NATIVE);
	while (stacks->frames.count)
		*node = sink_child(stacks->sink, *node, stacks->frames.items[--stacks->frames.count]);
	return 0;
}

int jfr_stacks_place(struct jfr_stacks *stacks, const struct jfr_sample *sample, struct sample *placed)
{
	struct resolved thread = resolve(stacks, &stacks->threads, sample->thread, resolve_thread);
	placed->thread = thread.thread;
	placed->stack = thread.root;
	jfr_constant stack = jfr_chunk_find(stacks->chunk, sample->stack);
	if (stack || sample->stack.number) {
		uint64_t key = intmap_pair(thread.root, stack);
		node_id known = intmap_get(&stacks->nodes, key);
		if (known)
			placed->stack = known;
		else if (walk(stacks, sample->stack, &placed->stack) < 0)
			return -1;
		else
			*intmap_put(&stacks->nodes, key) = placed->stack;
	}
	if (sample->is_asleep)
		placed->stack = add_child(stacks->sink, placed->stack, slice_from(PROFILE_WAITING), FRAME_WAITING);
	return 0;
}
