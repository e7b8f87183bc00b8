/* The core of the text formats that list a stack's frames a line at a time, the innermost first, and differ in how a
 * stack starts and ends. A format supplies a stack_text_syntax; stack_text_new makes its reader, and STACK_TEXT_READER
 * fills in struct format. */
#ifndef FG_COLLAPSE_STACKS_STACK_TEXT_H
#define FG_COLLAPSE_STACKS_STACK_TEXT_H

#include "collapse/format.h"

struct stack_text {
	const struct stack_text_syntax *syntax;
	const void *opts;
	struct sink *sink;
	void *state;             /* the format's own, zeroed at the start of each input */
	VECTOR(frame_id) frames; /* of the open stack, in the order of the text */
	bool is_past_banner;     /* for a format to set; false at the start of each input */
	bool has_warned;         /* likewise */
	uint64_t stray_count;    /* of lines below the open stack's last frame */
	uint64_t first_stray_line;
	bool has_root;
	frame_id root;
	thread_id thread;      /* of the open stack, for a format to set */
	struct buffer scratch; /* for a format to build names in */
};

/* The functions return -1 after reporting. */
struct stack_text_syntax {
	size_t state_size;
	int (*take_line)(struct stack_text *text, struct input *in, struct slice line);
	int (*end_input)(struct stack_text *text, struct input *in); /* may be NULL */
};

void *stack_text_new(const struct stack_text_syntax *syntax, const void *opts, struct sink *sink);
int stack_text_read(void *self, struct input *in);
void stack_text_free(void *self);
#define STACK_TEXT_READER(new_) .reader_new = (new_), .read = stack_text_read, .reader_free = stack_text_free

/* For a format that is not made of lines, and so has a `read` of its own: start an input. */
void stack_text_begin_input(struct stack_text *text);

static inline bool is_word_byte(char c)
{
	return is_letter(c) || is_digit(c) || c == '_';
}

/* Add a frame to the open stack. Returns -1 after reporting. */
int stack_text_push(struct stack_text *text, struct slice name);
/* Turn round the frames from `first` up to `end`. */
void stack_text_reverse(struct stack_text *text, size_t first, size_t end);
/* Give the last frame its line, if `place` is FILE:LINE. */
void stack_text_set_line(struct stack_text *text, struct slice place);
/* For a format that stands amid other output: pass over the current line, which counts as malformed only if it turns
 * out to stand between two frames of a stack. Returns 0. */
int stack_text_pass_over(struct stack_text *text, struct input *in);
/* Put the open stack on this frame, such as a thread's name. */
void stack_text_set_root(struct stack_text *text, struct slice name);

/* Both end the open stack and count a record; the first adds it with this weight. */
int stack_text_add(struct stack_text *text, struct weight weight);
void stack_text_drop(struct stack_text *text);
/* Add the open stack as one sample, if it has frames. It fits `end_input`. */
int stack_text_end_sample(struct stack_text *text, struct input *in);

#endif
