/* The notes that the tracer and the recorder send each other. Neither ever waits for the other to read. */
#ifndef FG_RECORD_PTRACE_CHANNEL_H
#define FG_RECORD_PTRACE_CHANNEL_H

#include <sys/types.h>

#include "base/buffer.h"
#include "record/task.h"
#include "unwind/unwind.h"

enum note_kind {
	NOTE_ATTACHED,
	NOTE_FORK, /* the value is the parent's id */
	NOTE_EXEC,
	NOTE_EXIT,
	NOTE_NAME,     /* the body is the thread's name */
	NOTE_CODE,     /* the body is the executable lines of /proc/PID/maps */
	NOTE_SAMPLE,   /* the body is a stack, and the value its weight */
	NOTE_BLOCK,    /* the body is the stack that the thread waits in */
	NOTE_UNBLOCK,  /* the body is a wait_end */
	NOTE_RUNNABLE, /* as a sample, but of time without a core */
	NOTE_END,      /* the body is a tracer_totals */

	NOTE_WANT_REGISTERS, /* to the tracer: this thread's waits cannot be unwound from the two that /proc shows */
	NOTE_WANT_HASTE,     /* to the tracer: send notes sooner */
};

struct note {
	enum note_kind kind;
	pid_t pid, tid;
	uint32_t body_size;
	uint64_t time_ns, value;
};

/* Then come `stack_size` bytes from the stack pointer on, those from `outer_start` on, and last a runtime's snapshot.
 */
struct stack_head {
	struct unwind_registers registers;
	uint64_t stack_size, outer_start, snapshot_size;
};

struct wait_end {
	uint64_t blocked_ns, runnable_ns;
};

struct tracer_totals {
	uint64_t dropped_stacks;           /* the recorder did not read them in time */
	uint64_t polled_threads;           /* sampled by interrupts, since no timer would do */
	uint64_t timers_left;              /* in processes that run on */
	uint64_t calls_cut;                /* by the end of the recording */
	char unprivileged[TASK_NAME_SIZE]; /* a program that tracing kept from changing its user or group */
	bool gave_up;                      /* the recorder did not read at all */
};

struct channel {
	int fd; /* of a stream socket */
	struct buffer out, in;
	size_t sent, taken;
	bool has_ended; /* the other side sends no more */
};

/* Closes the socket too. */
void channel_release(struct channel *channel);

void channel_post(struct channel *channel, struct note note, struct slice body);
/* Send as much as the socket takes now. What is meant for a side that has gone is dropped. */
void channel_flush(struct channel *channel);

static inline size_t channel_backlog(const struct channel *channel)
{
	return channel->out.len - channel->sent;
}

/* Read some of what has come. */
void channel_fill(struct channel *channel);
/* The next note that has been read whole. Its body lasts until channel_fill, and is not aligned. */
bool channel_take(struct channel *channel, struct note *note, struct slice *body);

#endif
