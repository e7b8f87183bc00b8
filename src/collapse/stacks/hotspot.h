/* What the forms of HotSpot's thread dumps share: which threads are likely to be on a CPU, and so count. Functions that
 * return an int return -1 after reporting. */
#ifndef FG_COLLAPSE_STACKS_HOTSPOT_H
#define FG_COLLAPSE_STACKS_HOTSPOT_H

#include "collapse/stacks/java.h"

enum hotspot_state {
	HOTSPOT_NONE,     /* between threads */
	HOTSPOT_NAMED,    /* it counts only if a state follows */
	HOTSPOT_UNSTATED, /* only its innermost frame tells whether it runs */
	HOTSPOT_RUNNABLE,
	HOTSPOT_IDLE,
};

/* The state of the stack_text, zeroed for each thread. */
struct hotspot_thread {
	enum hotspot_state state;
	bool is_service;      /* one of the JVM's own */
	bool may_be_service;  /* it is one if it has no frames */
	bool is_listed_apart; /* from any virtual thread that it carries */
	size_t carrier_count; /* of the frames above those of a mounted virtual thread */
};

void hotspot_name_thread(struct stack_text *text, struct slice name, int64_t id);
/* `word` starts with a name of java.lang.Thread.State. */
void hotspot_set_state(struct stack_text *text, struct slice word);
/* Take "METHOD(SOURCE)". */
int hotspot_take_frame(struct stack_text *text, struct slice frame);
/* It fits `end_input`. */
int hotspot_end_thread(struct stack_text *text, struct input *in);

#endif
