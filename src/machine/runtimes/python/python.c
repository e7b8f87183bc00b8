/* CPython: its frames take the place of the interpreter's own in the native stack. */
#include "machine/runtimes/python/snapshot.h"
#include "symbols/elf-file.h"

#define EVALUATOR "_PyEval_EvalFrameDefault"
/* A thread that has run on may have gone this much deeper, and one that is cut off may have this much more. */
#define STACK_REACH ((uint64_t)1 << 20)

struct placed_frame {
	struct location location;
	uint64_t anchor;
	bool is_hidden;
	size_t native; /* the index of the native frame that runs it */
};

struct python {
	struct runtime_instance instance;
	struct python_reader reader;
	VECTOR(struct placed_frame) frames;
	struct buffer name;
};

static bool recognise(Elf *elf, struct binary *binary)
{
	(void)binary;
	return elf_file_export(elf, "PyEval_EvalFrameEx");
}

static void release(struct runtime_instance *instance)
{
	struct python *python = (struct python *)instance;
	python_reader_release(&python->reader);
	mem_free(python->frames.items);
	buffer_release(&python->name);
}

static void snap(struct runtime_instance *instance, const struct runtime_moment *moment, struct buffer *snapshot)
{
	python_snap(&((struct python *)instance)->reader, instance, moment, snapshot);
}

static void read_snapshot(struct python *python, const struct runtime_sample *sample)
{
	python->frames.count = 0;
	struct python_frame frame;
	for (struct slice rest = sample->snapshot; rest.len >= sizeof(frame);) {
		memcpy(&frame, rest.ptr, sizeof(frame));
		rest = slice_skip(rest, sizeof(frame));
		if (frame.same_as) {
			struct placed_frame same = python->frames.items[frame.same_as - 1];
			VECTOR_PUSH(python->frames,
			            (struct placed_frame){ same.location, frame.anchor, same.is_hidden, 0 });
			continue;
		}
		struct slice file = slice_take(slice_skip(rest, frame.name_len), frame.file_len);
		python->name.len = 0;
		buffer_add(&python->name, slice_take(rest, frame.name_len));
		buffer_add_string(&python->name, " (");
		buffer_add(&python->name, slice_basename(file));
		buffer_add_byte(&python->name, ')');
		struct code code = { buffer_slice(&python->name), slice_from(CODE_PYTHON), file, frame.line,
			             .kind = FRAME_INTERPRETED };
		/* From 3.13 the interpreter puts a frame of its own under a constructor's. */
		bool is_hidden = slice_is(file, "__init__");
		VECTOR_PUSH(python->frames,
		            (struct placed_frame){ places_intern(sample->places, &code), frame.anchor, is_hidden, 0 });
		rest = slice_skip(rest, (size_t)frame.name_len + frame.file_len);
	}
}

static bool is_interpreter(const struct python *python, const struct runtime_frame *frame)
{
	return frame->location.kind == IN_BINARY && frame->location.binary == python->instance.binary;
}

static struct slice function_of(const struct python *python, const struct runtime_frame *frame)
{
	uint64_t address;
	return is_interpreter(python, frame) &&
	                       binary_address_of(frame->location.binary, frame->location.address, &address)
	               ? binary_raw_name(frame->location.binary, address)
	               : slice_from("");
}

static bool is_evaluator(const struct python *python, const struct runtime_frame *frame)
{
	struct slice function = function_of(python, frame);
	return slice_starts_with(function, EVALUATOR) || slice_starts_with(function, "_TAIL_CALL_");
}

/* Collecting garbage and waiting for the lock are not the work of the line that they happen on. A program that has the
 * interpreter linked in keeps its own functions too. */
static bool is_plumbing(const struct python *python, const struct runtime_frame *frame)
{
	static const char *const kept[] = { "gc_collect_main", "_PyGC_Collect", "collect", "take_gil" };
	if (!is_interpreter(python, frame))
		return false;
	struct slice function = function_of(python, frame);
	function = slice_next_field(&function, '.');
	for (size_t i = 0; i < ARRAY_LEN(kept); i++)
		if (slice_is(function, kept[i]))
			return false;
	return slice_contains(slice_basename(slice_from(binary_path(python->instance.binary))), "python") ||
	       slice_starts_with(function, "Py") || slice_starts_with(function, "_Py");
}

static bool place_by_anchors(struct python *python, const struct runtime_sample *sample)
{
	const struct runtime_frame *natives = sample->frames.items;
	size_t native = 0, last = sample->frames.count - 1;
	uint64_t innermost = python->frames.items[0].anchor;
	if (innermost + STACK_REACH < natives[0].stack_pointer ||
	    innermost > natives[last].stack_pointer + (sample->end == STACK_COMPLETE ? 0 : STACK_REACH))
		return false;
	for (size_t i = 0; i < python->frames.count; i++) {
		uint64_t anchor = python->frames.items[i].anchor;
		/* Just as the interpreter is entered, 3.10 has one frame more than it has anchors. */
		while (native < last && natives[native + 1].stack_pointer <= anchor &&
		       anchor - natives[native].stack_pointer < STACK_REACH)
			native++;
		python->frames.items[i].native = native;
	}
	return true;
}

/* In 3.9 each frame has a call of the evaluator, and nothing else tells where it is. */
static bool place_by_count(struct python *python, const struct runtime_sample *sample)
{
	size_t evaluators = 0, placed = 0, native = 0;
	for (size_t i = 0; i < sample->frames.count; i++)
		evaluators += is_evaluator(python, &sample->frames.items[i]);
	for (size_t i = 0, left = evaluators; i < sample->frames.count; i++) {
		if (!is_evaluator(python, &sample->frames.items[i]))
			continue;
		left--;
		native = i;
		size_t end = sample->end == STACK_COMPLETE ? python->frames.count - MIN_OF(left, python->frames.count)
		                                           : MIN_OF(placed + 1, python->frames.count);
		while (placed < end)
			python->frames.items[placed++].native = i;
	}
	while (placed < python->frames.count)
		python->frames.items[placed++].native = MAX_OF(native, sample->frames.count - 1);
	return evaluators > 0;
}

/* The first of the native frames that were the same at the snapshot as in the sample. If that is a callee of the
 * innermost Python frame, then the thread never left that call, and all count. */
static size_t first_unchanged(const struct python *python, const struct runtime_sample *sample)
{
	const struct runtime_frame *natives = sample->frames.items;
	uint64_t end = sample->end == STACK_COMPLETE ? natives[sample->frames.count - 1].stack_pointer : UINT64_MAX;
	uint64_t changes_end = runtime_changes_end(sample, natives[0].stack_pointer, end);
	size_t first = 0;
	while (first < sample->frames.count && natives[first].stack_pointer < changes_end)
		first++;
	return !first || first < python->frames.items[0].native ? 0 : MIN_OF(first + 1, sample->frames.count);
}

static void merge(const struct python *python, struct runtime_sample *sample, size_t first)
{
	const struct runtime_frame *natives = sample->frames.items;
	size_t innermost = python->frames.items[0].native, extension = 0, next = 0;
	/* What an extension calls of the interpreter is the extension's business. */
	for (size_t i = 0; i < innermost; i++)
		extension = is_interpreter(python, &natives[i]) ? extension : i;
	for (size_t i = 0; i < sample->frames.count; i++) {
		if (i >= first && (i < extension || !is_plumbing(python, &natives[i])))
			VECTOR_PUSH(sample->spare, natives[i]);
		for (; next < python->frames.count && python->frames.items[next].native <= i; next++)
			if (!python->frames.items[next].is_hidden)
				VECTOR_PUSH(sample->spare, (struct runtime_frame){ python->frames.items[next].location,
				                                                   natives[i].stack_pointer });
	}
	runtime_take_spare(sample);
}

static bool weave(struct runtime_instance *instance, struct runtime_sample *sample)
{
	struct python *python = (struct python *)instance;
	read_snapshot(python, sample);
	if (python->frames.count && sample->frames.count &&
	    (python->frames.items[0].anchor ? place_by_anchors : place_by_count)(python, sample)) {
		size_t first = first_unchanged(python, sample);
		if (!first || sample->may_be_later) {
			sample->is_later |= first > 0;
			merge(python, sample, first);
			return true;
		}
	}
	for (size_t i = 0; i < sample->frames.count; i++)
		if (is_evaluator(python, &sample->frames.items[i]))
			return false;
	return true;
}

const struct runtime python_runtime = {
	.name = "Python",
	.recognise = recognise,
	.instance_size = sizeof(struct python),
	.release = release,
	.snap = snap,
	.weave = weave,
	.remedy = "has the interpreter's frames in place of Python's, since the thread had moved on before those were "
		  "read; --sampler ptrace stops it for them",
};
