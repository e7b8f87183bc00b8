/* The frames of a profile, interned. A zeroed table is empty.
 *
 * A function is a frame that has a name, and its id is that name's number. A detailed frame adds a file, a line or an
 * address; such frames exist only for a tool that asks for them. Without those, a function has the module and the kind
 * on which all of its uses agree, so that these alone never split a node.
 *
 * No name holds a ';' or a newline. A name may end in a mark, such as _[k], which spells a kind. */
#ifndef FG_MODEL_FRAME_H
#define FG_MODEL_FRAME_H

#include "base/buffer.h"
#include "base/strtab.h"

typedef uint32_t frame_id;
typedef uint32_t file_id;   /* 0: unknown */
typedef uint32_t module_id; /* 0: unknown */

#define FRAME_DETAILED ((frame_id)1 << 31)
#define FRAME_ABSENT UINT32_MAX

/* Pictures store these numbers. */
enum frame_kind {
	FRAME_NATIVE,
	FRAME_INLINED,
	FRAME_KERNEL,
	FRAME_JIT,
	FRAME_WAKER,
	FRAME_WAITING,
	FRAME_THREAD, /* a root that bears its thread's name */
	FRAME_INTERPRETED,
	FRAME_KINDS,
};

struct frame {
	uint64_t address; /* as its module's own tables count; 0: unknown */
	frame_id function;
	module_id module;
	file_id file;
	uint32_t line; /* a caller's is that of its call; 0: unknown */
	enum frame_kind kind;
};

/* The executable part of a program or library. */
struct module {
	struct slice path, build_id; /* the second in hexadecimal, or empty */
	uint64_t start, end, file_offset;
};

struct function_facts {
	module_id module;
	uint8_t kind;
	bool are_known;
};

struct frames {
	struct strtab names;
	VECTOR(struct function_facts) facts; /* by function, as far as any has some */
	VECTOR(struct frame) details;
	VECTOR(struct module) modules;
	struct strtab files, detail_keys, module_keys;
	struct buffer module_key;
	bool has_lines;
};

void frames_release(struct frames *frames);

/* A ';' in the name becomes ':', and a newline a blank. */
frame_id frames_add_function(struct frames *frames, struct slice name);
frame_id frames_add(struct frames *frames, struct frame frame);
file_id frames_add_file(struct frames *frames, struct slice path);
module_id frames_add_module(struct frames *frames, struct module module);

struct frame frames_get(const struct frames *frames, frame_id id);

static inline frame_id frames_function(const struct frames *frames, frame_id id)
{
	return unlikely(id & FRAME_DETAILED) ? frames->details.items[id - FRAME_DETAILED].function : id;
}

/* With its mark, and followed by a NUL. */
static inline struct slice frames_name(const struct frames *frames, frame_id id)
{
	return strtab_get(&frames->names, frames_function(frames, id));
}

static inline struct slice frames_file(const struct frames *frames, file_id file)
{
	return file ? strtab_get(&frames->files, file - 1) : slice_from("");
}

/* Append "NAME (FILE:LINE)" and the mark. A name that ends in its file already, as a script's does, gets only the line;
 * one that has both stays. */
void frames_add_name_with_line(const struct frames *frames, struct frame frame, struct buffer *text);

/* For arrays over all frames, while none is added. */
static inline size_t frames_count(const struct frames *frames)
{
	return frames->names.count + frames->details.count;
}

static inline size_t frames_index(const struct frames *frames, frame_id id)
{
	return id & FRAME_DETAILED ? frames->names.count + (id - FRAME_DETAILED) : id;
}

/* Append the kind's mark, if it has one. */
void frame_add_mark(struct buffer *name, enum frame_kind kind);
/* Remove a final mark, and return its kind; FRAME_NATIVE if there is none. */
enum frame_kind frame_chop_mark(struct slice *name);

static inline struct slice frame_without_mark(struct slice name)
{
	frame_chop_mark(&name);
	return name;
}

#endif
