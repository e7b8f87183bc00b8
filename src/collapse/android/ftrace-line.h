/* The syntax of one line of ftrace text: TASK-TID [(TGID)] [CPU] [FLAGS] SECONDS: EVENT: BODY, or the same from
 * SECONDS on. */
#ifndef FG_COLLAPSE_ANDROID_FTRACE_LINE_H
#define FG_COLLAPSE_ANDROID_FTRACE_LINE_H

#include "collapse/android/session.h"

#define FTRACE_FIELDS_MAX 32

struct ftrace_line {
	struct slice writer;    /* TASK-TID [(TGID)]; empty if the line starts with its time */
	struct slice tid, tgid; /* the digits within `writer`, if there is one */
	const char *time;
	uint64_t time_ns;
	struct slice event; /* empty in the lines of the function tracer */
	struct slice body;
};

bool ftrace_parse_line(struct slice text, struct ftrace_line *line);

/* If a time starts at this column, set only that, and as the body all that follows. */
bool ftrace_parse_time_at(struct slice text, size_t column, struct ftrace_line *line);

/* Then take the event from the body. */
void ftrace_split_event(struct ftrace_line *line);

/* Placeholders such as "<...>" give an empty task. */
struct android_origin ftrace_origin(const struct ftrace_line *line);

/* Store the first FTRACE_FIELDS_MAX words of the form KEY=VALUE, and return how many there are. */
size_t ftrace_parse_fields(struct slice body, struct android_field *fields);

struct ftrace_switch {
	int32_t previous_tid, next_tid;
	bool was_preempted;
};

/* The bodies of the scheduler's events, as the kernel or trace-cmd prints them. The second gives 0 for any other. */
bool ftrace_parse_switch(struct slice body, struct ftrace_switch *change);
int32_t ftrace_parse_woken(struct slice body);

/* "CPU:2 [LOST 7 EVENTS]". `count` is 0 if the line has none. */
bool ftrace_parse_loss(struct slice text, uint64_t *count);

/* How many events a comment of the header says were overwritten; 0 for other comments. */
uint64_t ftrace_parse_overwritten(struct slice comment);

#endif
