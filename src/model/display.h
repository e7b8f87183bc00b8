/* The frames that Android's apps and compositor drew, and what held their threads up. A zeroed one is empty. */
#ifndef FG_MODEL_DISPLAY_H
#define FG_MODEL_DISPLAY_H

#include "model/thread.h"
#include "model/trace.h"

enum late_cause {
	CAUSE_UNKNOWN,
	CAUSE_APP,
	CAUSE_GPU_HARDWARE,
	/* The rest are waits. */
	CAUSE_APP_BLOCKED,
	CAUSE_APP_RUNNABLE,
	CAUSE_FENCE,
	CAUSE_GPU_QUEUE,
	CAUSE_GPU_RING,
	CAUSE_PREEMPTED,
	CAUSE_COMPOSITOR,
	CAUSE_COUNT,
};

/* FrameTimeline's bits. */
enum jank {
	JANK_COMPOSITOR_SCHEDULING = 1 << 1,
	JANK_PREDICTION = 1 << 2,
	JANK_DISPLAY_HAL = 1 << 3,
	JANK_COMPOSITOR_CPU = 1 << 4,
	JANK_COMPOSITOR_GPU = 1 << 5,
	JANK_APP_DEADLINE = 1 << 6,
	JANK_BUFFER_STUFFING = 1 << 7,
	JANK_UNKNOWN = 1 << 8,
	JANK_COMPOSITOR_STUFFING = 1 << 9,
	JANK_DROPPED = 1 << 10,
};

/* A thread's part in a frame. */
struct frame_leg {
	struct span span;
	int32_t tid;         /* 0 if the trace has none */
	struct slice thread; /* in `display.names` */
	bool has_states;     /* the scheduler was traced, so `stalls` has all the time that it did not run */
};

struct drawn_frame {
	struct slice process, layer; /* in `display.names`; the second may be empty */
	int32_t pid;
	thread_id owner;
	uint64_t id; /* that of its vsync, or else its number in the process */
	struct span span;
	uint64_t budget_ns;
	uint64_t delay_ns; /* by which it started later than FrameTimeline expected */
	struct frame_leg ui, render;
	bool is_from_timeline; /* so its span has the GPU's work already */
	bool is_judged;        /* by FrameTimeline, which says that it `is_late`; else the budget decides */
	bool is_compositor;
	uint32_t jank;

	/* Worked out. */
	bool is_late;
	enum late_cause cause;
	uint64_t cause_ns;         /* 0 where only FrameTimeline says so */
	struct slice cause_thread; /* may be empty */
};

enum stall_kind {
	STALL_RUNNABLE,
	STALL_GPU_FENCE, /* for its own work on the GPU */
	STALL_FENCE,
	STALL_BUFFER, /* for the compositor to give one back */
	STALL_IDLE,   /* in no slice, and not known to be running */
	STALL_BLOCKED,
	STALL_PROCESS_FENCE, /* STALL_FENCE on any thread, by process */
};

/* Those of one kind and thread do not overlap. */
struct stall {
	struct span span;
	int32_t id; /* of the thread */
	enum stall_kind kind;
};

struct display {
	struct strtab names;
	VECTOR(struct drawn_frame) frames;
	VECTOR(struct stall) stalls; /* in no order; of threads, only those that draw frames have any */
};

static inline void display_release(struct display *display)
{
	strtab_release(&display->names);
	mem_free(display->frames.items);
	mem_free(display->stalls.items);
	*display = (struct display){ 0 };
}

#endif
