/* What the parts of a session share: the records of the current input, and its threads. */
#ifndef FG_COLLAPSE_ANDROID_SESSION_PRIVATE_H
#define FG_COLLAPSE_ANDROID_SESSION_PRIVATE_H

#include "collapse/android/session.h"
#include "collapse/android/slice-names.h"
#include "collapse/android/states.h"

enum android_record_type {
	RECORD_BEGIN,       /* subject: the name */
	RECORD_END,         /* subject: the name, or 0 for the thread's innermost slice */
	RECORD_ASYNC_BEGIN, /* subject: the index in `async_begins` */
	RECORD_ASYNC_END,   /* subject: the key */
	RECORD_COUNTER,     /* subject: the index in `counter_events` */
	RECORD_BATCH,       /* subject: the index in `batch_events` */
	RECORD_WAKEUP,      /* subject: the thread that is woken */
};

struct android_record {
	uint64_t time_ns;
	uint32_t thread : 28; /* in `threads` */
	uint32_t is_from_kernel : 1;
	enum android_record_type type : 3;
	uint32_t subject;
};

struct async_begin {
	android_name name;
	uint32_t key; /* in `async_keys` */
};

struct counter_event {
	struct counter_series *counter;
	double value;
};

enum batch_stage { BATCH_QUEUED, BATCH_READY, BATCH_SYNC, BATCH_SUBMITTED, BATCH_RETIRED, BATCH_DONE };

struct batch_event {
	uint32_t context, timestamp;
	enum batch_stage stage;
	bool never_runs;
	uint64_t priority, ring; /* these and the ticks are GPU_UNKNOWN where missing */
	uint64_t ticks;          /* of a retired batch, at its start */
	uint64_t retire_ticks;
};

struct open_slice {
	android_name name;
	node_id stack;
	enum slice_meaning meaning; /* only with a trace */
	uint64_t start_ns;
	uint64_t own_ns[ANDROID_WOKEN]; /* by state */
	size_t first_stretch;           /* in its thread's `stretches` */
};

/* A part of a slice's own time. */
struct stretch {
	struct span span;
	enum android_state state;
};

/* The UI thread's or the render thread's part of a frame. */
struct frame_slice {
	struct span span;
	uint64_t id; /* 0: none */
	uint32_t thread;
	bool is_render;
};

/* The best first. */
enum vsync_source { VSYNC_APP, VSYNC_COMPOSITOR, VSYNC_HARDWARE, VSYNC_TIMELINE, VSYNC_SOURCES };

struct android_thread {
	int32_t tid, pid; /* a track's first is negative */
	bool is_named_by_table, has_slices;
	struct state_log states;
	struct slice name, process_name; /* the second only for a main thread; empty if unknown */

	/* While the records are replayed. */
	struct state_cursor cursor;
	bool draws_frames;
	enum android_state state;
	uint64_t now_ns, frame_id;
	VECTOR(struct open_slice) open;
	uint32_t open_by_meaning[SLICE_MEANINGS];
	VECTOR(struct stretch) stretches; /* of the open slices; only where times matter */
	node_id stack;                    /* 0 until it has a slice */
	thread_id id;                     /* once it has */
	struct lane *lane;
	struct slice batch_thread, batch_process; /* its names in the model, once it has queued a batch */
};

struct render_stage {
	struct span span;
	android_name queue, name;
	int32_t pid;
};

enum span_kind { SPAN_KIND_SLICE, SPAN_KIND_ASYNC, SPAN_KIND_STAGE, SPAN_KINDS };

/* What is worked out once for each name, however many spans have it. */
struct name_use {
	bool has_frame, is_judged;
	enum slice_meaning meaning;
	frame_id frame;
	uint32_t label; /* in the trace, plus one */
	struct span_series *series[SPAN_KINDS];
};

struct android_session {
	const struct android_opts *opts;
	struct sink *sink;
	struct strtab names, async_keys;
	VECTOR(struct android_record) records;
	VECTOR(struct async_begin) async_begins;
	VECTOR(struct counter_event) counter_events;
	VECTOR(struct batch_event) batch_events;
	size_t queued_batches;
	VECTOR(struct render_stage) stages;
	VECTOR(struct android_thread) threads;
	struct intmap thread_by_tid;   /* to the index, plus one */
	uint32_t recent_threads[1024]; /* a guess at the index, by the low bits of the tid */
	VECTOR(struct android_timeline_frame) timeline;
	VECTOR(uint64_t) vsyncs[VSYNC_SOURCES];
	VECTOR(struct android_sample) samples;
	VECTOR(struct measure) measures;
	bool is_from_kernel;
	uint64_t first_ns[2]; /* by `is_from_kernel` */
	uint64_t kernel_valid_ns, lost_events, losses;

	/* While the records are replayed. */
	struct name_use *name_uses; /* by android_name */
	metric_id *metrics;         /* by measure */
	metric_id slice_metric;
	bool needs_stretches;
	uint64_t threads_without_states;
	enum vsync_source vsync_source;
	VECTOR(struct frame_slice) frame_slices;

	struct buffer scratch;
};

void android_forget_input(struct android_session *session);

/* The thread's index; it is added if it is new. */
uint32_t android_thread_index(struct android_session *session, int32_t tid);
/* The name, or else the number. It lasts as long as the input. */
struct slice android_thread_label(struct android_session *session, uint32_t thread);
struct slice android_process_label(struct android_session *session, int32_t pid);

thread_id android_thread_id(struct android_session *session, uint32_t index);

static inline bool android_is_track(const struct android_thread *thread)
{
	return thread->tid < 0;
}

/* The lane of this kind for a whole process. */
struct lane *android_process_lane(struct android_session *session, const char *kind, int32_t pid);

/* The two ends of a slice that is on no thread have the same `key`. The origin's process owns it. Only for a
 * session that keeps the trace. */
void android_begin_async(struct android_session *session, const struct android_origin *origin, android_name name,
                         struct slice key);
void android_end_async(struct android_session *session, const struct android_origin *origin, struct slice key);

/* A value of a process's counter, which may be one that marks vsyncs. */
void android_note_vsync(struct android_session *session, struct slice counter, uint64_t time_ns);
/* Once all have been noted; then the second tells how long a frame that starts at a time may take. */
void android_choose_vsyncs(struct android_session *session);
uint64_t android_budget_ns(const struct android_session *session, uint64_t time_ns);

/* Tell the sink what the input measures, and set `metrics` and `slice_metric`. */
int android_offer_metrics(struct android_session *session);

/* Add a record, whose time and thread are the origin's. */
void android_keep(struct android_session *session, const struct android_origin *origin, enum android_record_type type,
                  uint32_t subject);

/* Whether a thread of this name belongs to the GPU or display driver. */
bool android_is_driver_thread(struct slice name);

/* Each goes through its part of the sorted records, and fills the sink. */
void android_replay_batches(struct android_session *session);
int android_replay_slices(struct android_session *session);
int android_replay_stages(struct android_session *session);
int android_replay_samples(struct android_session *session);
void android_replay_frames(struct android_session *session); /* after the slices */

/* For those: the stack under `parent` of a name from the records, or of any other. */
node_id android_child(struct android_session *session, node_id parent, android_name name);
static inline node_id android_child_called(struct sink *sink, node_id parent, struct slice name)
{
	return sink_child(sink, parent, sink_frame(sink, name));
}

/* A span goes to `lane` on a timeline, and otherwise, with NULL, to the statistics of its name. */
int android_add_span(struct android_session *session, enum span_kind kind, struct lane *lane, android_name name,
                     struct span span, enum span_role role);

#endif
