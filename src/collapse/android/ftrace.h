/* Lines of ftrace text into a session, whichever container they came in. */
#ifndef FG_COLLAPSE_ANDROID_FTRACE_H
#define FG_COLLAPSE_ANDROID_FTRACE_H

#include "collapse/android/session.h"

#define FTRACE_KINDS_CACHED 256
#define FTRACE_NAME_MAX 48
#define FTRACE_HEADS_CACHED 2048
#define FTRACE_HEAD_MAX 64

enum ftrace_use { FTRACE_UNUSED, FTRACE_MARKER, FTRACE_SWITCH, FTRACE_WAKEUP, FTRACE_FIELDS };

/* What is known of the events of one name. */
struct ftrace_kind {
	char name[FTRACE_NAME_MAX];
	size_t name_len;
	enum ftrace_use use;
	android_event event;
	size_t field_count, last_value_len; /* of the latest, to tell whether a last line is cut off */
};

/* Who wrote the lines that have this text before their time. */
struct ftrace_head {
	char text[FTRACE_HEAD_MAX];
	int32_t tid, pid;
	uint8_t len, task_start, task_len;
};

/* For one input. Set the first three and zero the rest. */
struct ftrace_reader {
	struct android_session *session;
	struct sink *sink;
	struct input *in;
	size_t time_column, latest_head; /* of the latest event */
	bool has_started;                /* what comes before the header or the first event is a banner */
	struct ftrace_kind kinds[FTRACE_KINDS_CACHED];
	struct ftrace_head heads[FTRACE_HEADS_CACHED];
};

enum ftrace_use ftrace_use_of(struct slice event);

/* Each returns -1 after reporting. */
int ftrace_read_line(struct ftrace_reader *reader, struct slice text);
int ftrace_read_all(struct ftrace_reader *reader);

#endif
