#include "machine/runtimes/python/snapshot.h"

#include "io/process.h"
#include "machine/runtimes/python/lines.h"

#define TRIES 3
#define RECURSION_LEN_MAX 16
#define THREADS_MAX 100000
#define TEXT_LEN_MAX 1024
#define NO_INSTRUCTION UINT64_MAX
/* From this owner on, a frame is the interpreter's own, on the thread's stack. */
#define OWNED_BY_INTERPRETER 3
#define REFERENCE_TAGS UINT64_C(3)

enum { TEXT_KIND_SHIFT = 2, TEXT_IS_COMPACT = 1 << 5, TEXT_IS_ASCII = 1 << 6 };

struct raw_frame {
	uint64_t address, code, instruction, anchor;
};

struct python_thread {
	pid_t own_tid;
	uint64_t state;
};

/* Of one snapshot. */
struct reading {
	struct python_reader *reader;
	const struct python_layout *layout;
	struct remote *memory;
};

void python_reader_release(struct python_reader *reader)
{
	mem_free(reader->threads.items);
	intmap_release(&reader->by_tid);
	mem_free(reader->frames.items);
	mem_free(reader->again.items);
	buffer_release(&reader->table);
}

static uint64_t number_in(const struct reading *reading, uint64_t object, enum python_field field, size_t size)
{
	return remote_number(reading->memory, object + reading->layout->at[field], size);
}

static uint64_t word_in(const struct reading *reading, uint64_t object, enum python_field field)
{
	return number_in(reading, object, field, WORD_SIZE);
}

static uint64_t newest_frame(const struct reading *reading, uint64_t state)
{
	if (reading->layout->at[THREAD_FRAME])
		return word_in(reading, state, THREAD_FRAME);
	return word_in(reading, word_in(reading, state, THREAD_C_FRAME), C_FRAME_FRAME);
}

/* Without the kernel's id: a thread's POSIX id is an address just above its stack, and the first thread's stack is
 * above all. A thread that Python does not know gets another's state here, whose frames then fit nowhere in its stack.
 */
static uint64_t find_state(const struct reading *reading, pid_t own_tid, uint64_t sp)
{
	uint64_t nearest = 0, nearest_id = UINT64_MAX, oldest = 0;
	size_t seen = 0;
	bool has_ids = reading->layout->at[THREAD_NATIVE_ID];
	for (uint64_t interpreter = word_in(reading, reading->layout->runtime, RUNTIME_INTERPRETERS);
	     interpreter && seen++ < THREADS_MAX; interpreter = word_in(reading, interpreter, INTERPRETER_NEXT))
		for (uint64_t state = word_in(reading, interpreter, INTERPRETER_THREADS); state && seen++ < THREADS_MAX;
		     state = word_in(reading, state, THREAD_NEXT)) {
			uint64_t id = word_in(reading, state, THREAD_POSIX_ID);
			if (has_ids && word_in(reading, state, THREAD_NATIVE_ID) == (uint64_t)own_tid &&
			    newest_frame(reading, state))
				return state;
			if (id > sp && id < nearest_id && newest_frame(reading, state)) {
				nearest = state;
				nearest_id = id;
			}
			oldest = state;
		}
	return nearest ? nearest : oldest;
}

static uint64_t state_of(const struct reading *reading, const struct runtime_moment *moment)
{
	struct python_reader *reader = reading->reader;
	uint32_t *index = intmap_put(&reader->by_tid, (uint32_t)moment->tid);
	if (!*index) {
		VECTOR_PUSH(reader->threads, (struct python_thread){ .own_tid = process_innermost_id(moment->tid) });
		*index = (uint32_t)reader->threads.count;
	}
	struct python_thread *thread = &reader->threads.items[*index - 1];
	uint64_t newest_interpreter = word_in(reading, reading->layout->runtime, RUNTIME_INTERPRETERS);
	if (reading->layout->at[THREAD_NATIVE_ID] && thread->state && newest_interpreter &&
	    !word_in(reading, newest_interpreter, INTERPRETER_NEXT) &&
	    word_in(reading, thread->state, THREAD_NATIVE_ID) == (uint64_t)thread->own_tid &&
	    newest_frame(reading, thread->state))
		return thread->state;
	return thread->state = find_state(reading, thread->own_tid, moment->stack.start);
}

static uint64_t instruction_of(const struct reading *reading, uint64_t frame)
{
	if (reading->layout->minor > 10)
		return word_in(reading, frame, FRAME_INSTRUCTION);
	uint64_t index = number_in(reading, frame, FRAME_INSTRUCTION, sizeof(int32_t));
	return index > INT32_MAX ? NO_INSTRUCTION : index << (reading->layout->minor == 10);
}

/* Each time that C enters the interpreter, it leaves a struct on the stack, which anchors the frames up to the next. */
static bool read_chain(const struct reading *reading, uint64_t state, raw_frame_list *frames)
{
	unsigned minor = reading->layout->minor;
	uint64_t c_frame = minor == 10 || minor == 11 ? word_in(reading, state, THREAD_C_FRAME) : 0;
	size_t anchored = frames->count = 0, steps = 0;
	for (uint64_t frame = newest_frame(reading, state); frame; frame = word_in(reading, frame, FRAME_PREVIOUS)) {
		uint64_t entry = minor >= 11 ? number_in(reading, frame, FRAME_ENTRY, 1) : 1;
		if (++steps > UNWIND_DEPTH_MAX)
			return false;
		if (minor < 12 || entry < OWNED_BY_INTERPRETER)
			VECTOR_PUSH(*frames,
			            (struct raw_frame){ frame, word_in(reading, frame, FRAME_CODE) & ~REFERENCE_TAGS,
			                                instruction_of(reading, frame), c_frame });
		else
			while (anchored < frames->count)
				frames->items[anchored++].anchor = frame;
		if (c_frame && entry)
			c_frame = word_in(reading, c_frame, C_FRAME_PREVIOUS);
	}
	return !reading->memory->has_failed && (minor < 12 || anchored == frames->count);
}

/* A thread that runs Python changes its innermost frame every few nanoseconds. */
static bool read_still_chain(const struct reading *reading, uint64_t state)
{
	raw_frame_list *frames = &reading->reader->frames, *again = &reading->reader->again;
	remote_retrace(reading->memory, &reading->reader->chain_trail);
	if (!read_chain(reading, state, frames) || !frames->count)
		return false;
	remote_retrace(reading->memory, &reading->reader->chain_trail);
	return read_chain(reading, state, again) && again->count == frames->count &&
	       memcmp(again->items, frames->items, frames->count * sizeof(*frames->items)) == 0;
}

static void add_character(struct buffer *text, uint32_t character)
{
	/* Python keeps a byte of a file's name that is not UTF-8 as such a surrogate. */
	if (character < 0x80 || (character >= 0xdc80 && character <= 0xdcff)) {
		buffer_add_byte(text, (char)character);
		return;
	}
	int more = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
	buffer_add_byte(text, (char)(0xff80 >> more | character >> 6 * more));
	while (more--)
		buffer_add_byte(text, (char)(0x80 | (character >> 6 * more & 0x3f)));
}

/* Returns how many bytes it has appended. A string that is not ASCII has two more words before its characters, or
 * three before 3.12. */
static uint16_t add_text(const struct reading *reading, uint64_t object, struct buffer *text)
{
	const struct python_layout *layout = reading->layout;
	uint64_t state = number_in(reading, object, TEXT_STATE, sizeof(uint32_t));
	state >>= layout->is_free_threaded && layout->minor >= 14 ? 6 : 0;
	size_t start = text->len, width = state >> TEXT_KIND_SHIFT & 7;
	uint64_t len = MIN_OF(word_in(reading, object, TEXT_LENGTH), TEXT_LEN_MAX);
	uint64_t data = object + layout->at[TEXT_ASCII_DATA];
	if (state & TEXT_IS_COMPACT && state & TEXT_IS_ASCII) {
		remote_bytes(reading->memory, data, len, text);
		return (uint16_t)(text->len - start);
	}
	data += (layout->minor < 12 ? 3 : 2) * WORD_SIZE;
	data = state & TEXT_IS_COMPACT ? data : remote_word(reading->memory, data);
	reading->memory->has_failed |= width != 1 && width != 2 && width != 4;
	for (size_t i = 0; i < len && !reading->memory->has_failed; i++)
		add_character(text, (uint32_t)remote_number(reading->memory, data + i * width, width));
	return (uint16_t)(text->len - start);
}

static bool is_code(const struct reading *reading, uint64_t object)
{
	struct python_reader *reader = reading->reader;
	uint64_t type = word_in(reading, object, OBJECT_TYPE);
	if (type && type == reader->code_type)
		return true;
	reader->table.len = 0;
	if (!remote_string(reading->memory, word_in(reading, type, TYPE_NAME), sizeof("code"), &reader->table) ||
	    !slice_is(buffer_slice(&reader->table), "code"))
		return false;
	reader->code_type = type;
	return true;
}

static uint64_t bytecode_of(const struct reading *reading, const struct raw_frame *frame)
{
	const struct python_layout *layout = reading->layout;
	if (layout->minor <= 10)
		return 0;
	if (!layout->is_free_threaded || layout->minor < 14)
		return frame->code + layout->at[CODE_BYTECODE];
	uint64_t copy = number_in(reading, frame->address, FRAME_COPY, sizeof(int32_t));
	return remote_word(reading->memory, word_in(reading, frame->code, CODE_COPIES) + (1 + copy) * WORD_SIZE);
}

static uint32_t line_of(const struct reading *reading, const struct raw_frame *frame)
{
	struct buffer *table = &reading->reader->table;
	uint32_t first_line = (uint32_t)number_in(reading, frame->code, CODE_FIRST_LINE, sizeof(int32_t));
	uint64_t bytecode = bytecode_of(reading, frame), lines = word_in(reading, frame->code, CODE_LINES);
	if (frame->instruction == NO_INSTRUCTION || frame->instruction < bytecode)
		return first_line; /* it has yet to start */
	/* No instruction takes more than a few bytes of the table. */
	enum { ENTRY_SIZE_MAX = 16, SLACK = 64 };
	uint64_t offset = frame->instruction - bytecode,
		 size = MIN_OF(word_in(reading, lines, BYTES_SIZE), REMOTE_BYTES_MAX);
	table->len = 0;
	remote_bytes(reading->memory, lines + reading->layout->at[BYTES_DATA],
	             MIN_OF(size, MIN_OF(offset, REMOTE_BYTES_MAX) * ENTRY_SIZE_MAX + SLACK), table);
	return python_line_at((struct python_lines){ reading->layout->minor, buffer_slice(table), first_line }, offset);
}

static uint32_t find_same(const raw_frame_list *frames, size_t index)
{
	const struct raw_frame *frame = &frames->items[index];
	for (size_t i = index; i-- && index - i <= RECURSION_LEN_MAX;)
		if (frames->items[i].code == frame->code && frames->items[i].instruction == frame->instruction)
			return (uint32_t)i + 1;
	return 0;
}

static bool add_frame(const struct reading *reading, size_t index, struct buffer *snapshot)
{
	const struct raw_frame *raw = &reading->reader->frames.items[index];
	struct python_frame frame = { raw->anchor, .same_as = find_same(&reading->reader->frames, index) };
	size_t start = snapshot->len;
	buffer_add(snapshot, (struct slice){ (const char *)&frame, sizeof(frame) });
	if (frame.same_as || !is_code(reading, raw->code))
		return frame.same_as;
	frame.line = line_of(reading, raw);
	frame.name_len = add_text(reading, word_in(reading, raw->code, CODE_NAME), snapshot);
	frame.file_len = add_text(reading, word_in(reading, raw->code, CODE_FILE), snapshot);
	memcpy(snapshot->data + start, &frame, sizeof(frame));
	return !reading->memory->has_failed;
}

void python_snap(struct python_reader *reader, struct runtime_instance *instance, const struct runtime_moment *moment,
                 struct buffer *snapshot)
{
	struct reading reading = { reader, &reader->layout, &instance->memory };
	if (!reader->layout.minor && !python_layout_find(&reader->layout, instance))
		return;
	uint64_t state = state_of(&reading, moment);
	bool is_still = false;
	for (int try = 0; state && try < TRIES && !is_still; try++)
		is_still = read_still_chain(&reading, state);
	if (is_still)
		remote_retrace(reading.memory, &reader->code_trail);
	size_t start = snapshot->len;
	for (size_t i = 0; is_still && i < reader->frames.count; i++)
		is_still = add_frame(&reading, i, snapshot);
	snapshot->len = is_still ? snapshot->len : start;
}
