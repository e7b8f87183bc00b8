/* The core of the text formats that print a call tree, one row for each node, below a header.
 * A format supplies a call_tree_syntax; call_tree_new makes its reader, and CALL_TREE_READER fills in struct format. */
#ifndef FG_COLLAPSE_TREES_CALL_TREE_H
#define FG_COLLAPSE_TREES_CALL_TREE_H

#include "collapse/count.h"
#include "collapse/format.h"

struct call_row {
	size_t depth; /* a callee's is one more than its caller's */
	struct slice name;
	uint64_t weight;
	uint64_t rounding; /* by how much the weight may be off */
	bool is_total;     /* the weight includes those of the rows below, whatever the syntax says */
	bool is_hidden;    /* its own weight is left out */
};

struct open_call {
	size_t depth;
	frame_id frame;
	node_id stack;
	thread_id thread;
	uint64_t self;
	uint64_t rounding; /* by how much `self` may be too small */
	bool is_hidden;
	bool follows_gap; /* rows between it and the one above are missing */
};

struct call_tree {
	const struct call_tree_syntax *syntax;
	const void *opts;
	struct sink *sink;
	void *state;     /* the format's own, zeroed at the start of each input */
	bool has_header; /* the format sets it; an input that ends without it is an error */
	bool has_gap;
	thread_id thread; /* of the rows from now on, for a format to set */
	VECTOR(struct open_call) path;
	struct buffer scratch; /* for a format to build names in; empty at the start of each line */
};

/* The functions return -1 after reporting. */
struct call_tree_syntax {
	const char *header; /* for the message that it is missing */
	bool is_inclusive;  /* a row's weight includes those of the rows below it */
	bool is_inverted;   /* the rows below a function are its callers */
	size_t state_size;
	int (*take_line)(struct call_tree *tree, struct input *in, struct slice line); /* never an empty one */
	int (*end_input)(struct call_tree *tree, struct input *in);                    /* may be NULL */
};

void *call_tree_new(const struct call_tree_syntax *syntax, const void *opts, struct sink *sink);
int call_tree_read(void *self, struct input *in);
void call_tree_free(void *self);
#define CALL_TREE_READER(new_) .reader_new = (new_), .read = call_tree_read, .reader_free = call_tree_free

int call_tree_add(struct call_tree *tree, struct input *in, struct call_row row);
/* Report a row that is not what was `expected`. The rows below it will hang from [unknown]. */
int call_tree_skip(struct call_tree *tree, struct input *in, size_t depth, const char *expected);

/* Remove the leading spaces and count them. */
size_t call_tree_indent(struct slice *line);

#endif
