/* The events of an Android trace into the model, whether they came as text or from Perfetto. They may come in any
 * order: the session keeps compact records, and sorts them when an input ends. Functions that return int give -1 after
 * reporting. */
#ifndef FG_COLLAPSE_ANDROID_SESSION_H
#define FG_COLLAPSE_ANDROID_SESSION_H

#include "base/cli.h"
#include "collapse/android/states.h"
#include "model/sink.h"

struct android_opts {
	double tick_hz;  /* 0: 19.2 MHz */
	double frame_hz; /* 0: as the trace says */
};

/* The flags of both formats; their target is a struct android_opts. */
extern const struct cli_option android_options[];

/* When an event was written, and by whom. */
struct android_origin {
	uint64_t time_ns;
	int32_t tid, pid;  /* 0 if unknown */
	struct slice task; /* the thread's name; empty if unknown */
};

/* A field of a kernel event, under either of its spellings. */
struct android_field {
	struct slice key;
	struct slice text; /* as printed, or a string's value; else empty */
	uint64_t number;   /* with `is_number`; a negative one in two's complement */
	bool is_number;
};

/* 0 is an event that the session has no use for. */
typedef unsigned android_event;
android_event android_event_find(struct slice name);

struct android_session;

#define ANDROID_HZ_PER_KHZ 1e3
#define ANDROID_HZ_PER_MHZ 1e6

/* These have the shapes that struct format asks for, so that a reader's state may be the session itself. */
void *android_session_new(const void *opts, struct sink *sink);
void android_session_free(void *self);

/* Call at the end of each input: it sorts the records and fills the sink. */
int android_end_input(struct android_session *session);

/* Bytes that the session keeps until the input ends. Equal bytes have one number, and 0 stands for none. */
typedef uint32_t android_name;
android_name android_intern(struct android_session *session, struct slice bytes);
struct slice android_text(const struct android_session *session, android_name name);

static inline struct slice android_keep_name(struct android_session *session, struct slice name)
{
	return android_text(session, android_intern(session, name));
}

/* The body of a tracing_mark_write: "B|pid|name", "C|pid|name|value" and so on. */
void android_add_marker(struct android_session *session, const struct android_origin *origin, struct slice body);
void android_add_event(struct android_session *session, const struct android_origin *origin, android_event event,
                       const struct android_field *fields, size_t field_count);
/* For any other event, so that the trace's start and end are known. */
void android_pass_time(struct android_session *session, uint64_t time_ns);
/* The kernel dropped events here. `count` is 0 if it did not say how many. */
void android_note_lost(struct android_session *session, uint64_t count);

/* Around the kernel's events, where the input has others too. */
void android_set_from_kernel(struct android_session *session, bool is_from_kernel);
/* One processor's events are complete only from this time on. All that came earlier, on any, are dropped. */
void android_note_kernel_start(struct android_session *session, uint64_t time_ns);

/* A scheduler's event. Only a thread that is blocked is changed by being woken. */
void android_change_state(struct android_session *session, uint64_t time_ns, int32_t tid, enum android_state state);

/* From a table of processes; these outrank the names that events carry. A `pid` of 0 is unknown. */
void android_name_thread(struct android_session *session, int32_t tid, int32_t pid, struct slice name);
void android_name_process(struct android_session *session, int32_t pid, struct slice name);

/* The id under which slices are put on a track that is no thread. It differs for each `number`. */
int32_t android_name_track(struct android_session *session, uint32_t number, int32_t pid, struct slice name);

/* A slice on the origin's thread, from a source other than markers. An end without a name is the innermost one's. */
void android_begin_slice(struct android_session *session, const struct android_origin *origin, android_name name);
void android_end_slice(struct android_session *session, const struct android_origin *origin, android_name name);

/* If not, a value or a wakeup is only a time that has passed. */
bool android_keeps_trace(const struct android_session *session);
/* A value from a source other than kernel events and markers. `kind` and `unit` must be string constants. Returns its
 * counter, or NULL if the value is not kept. */
struct counter_series *android_add_counter(struct android_session *session, const char *kind, struct slice name,
                                           const char *unit, struct counter_point point);
void android_add_cpu_frequency(struct android_session *session, uint64_t time_ns, uint64_t cpu, uint64_t khz);
/* A process's counter, which for MediaTek's names is the GPU's frequency or load. */
void android_add_process_counter(struct android_session *session, uint64_t time_ns, int32_t pid, struct slice name,
                                 double value);
/* A render stage on a hardware queue. `pid` is 0 if unknown. */
void android_add_stage(struct android_session *session, android_name queue, android_name stage, int32_t pid,
                       struct span span);

/* A frame as FrameTimeline expected it to go, or as it went. Its time has been passed already. */
struct android_timeline_frame {
	struct span span;
	uint64_t id;
	int32_t pid;
	android_name layer;
	uint32_t jank;
	bool is_expected, is_compositor;
	bool is_early; /* it was shown no later than planned */
};

void android_add_timeline_frame(struct android_session *session, const struct android_timeline_frame *frame);

/* A sampled call stack. */
struct android_sample {
	uint64_t time_ns, weight;
	int32_t pid, tid;    /* the second is 0 for a whole process */
	android_name frames; /* the bytes of frame_ids of android_sink, outermost first */
	uint32_t measure;
};

struct sink *android_sink(const struct android_session *session);
/* For a sample. `unit` must be a string constant, and is empty for plain samples. */
uint32_t android_measure(struct android_session *session, struct slice name, const char *unit);
void android_add_sample(struct android_session *session, const struct android_sample *sample);

#endif
