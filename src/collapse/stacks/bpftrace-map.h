/* What bpftrace's text and its JSON share: the entries of a map, whose keys are stacks and other values. Functions that
 * return an int return -1 after reporting. */
#ifndef FG_COLLAPSE_STACKS_BPFTRACE_MAP_H
#define FG_COLLAPSE_STACKS_BPFTRACE_MAP_H

#include "collapse/stacks/counted.h"

#define BPFTRACE_MAP_NAME_MAX 128

/* Maps measure different things, so only the first that has stacks is read. Zeroed, none has been seen. */
struct bpftrace_maps {
	bool has_first, is_other, has_warned;
	char first[BPFTRACE_MAP_NAME_MAX];
	size_t first_len;
};

/* Whether the keys of an entry on one line leave room for an empty stack. */
bool bpftrace_has_empty_stack(struct slice keys);

/* Open an entry of the map `name`, which has no '@', with the keys that come before its frames. */
void bpftrace_begin_entry(struct stack_text *text, struct bpftrace_maps *maps, struct slice name, struct slice keys);
/* Take a frame in either of bpftrace's styles, or the keys between two stacks, which start with a comma. */
int bpftrace_take_line(struct stack_text *text, struct slice line);
/* Close the entry with the keys that come after its frames, and its count. */
int bpftrace_end_entry(struct stack_text *text, const struct bpftrace_maps *maps, struct slice keys,
                       struct slice digits);

#endif
