/* The records of GStreamer's tracers into the model, whether they came from a debug log or from a CTF folder. */
#ifndef FG_COLLAPSE_GST_SESSION_H
#define FG_COLLAPSE_GST_SESSION_H

#include "base/cli.h"
#include "model/sink.h"

/* A time or a size that the record does not give. */
#define GST_NONE UINT64_MAX

enum gst_tracer {
	GST_PROCTIME,        /* element, duration_ns */
	GST_ELEMENT_LATENCY, /* element, duration_ns */
	GST_INTERLATENCY,    /* from, pad, duration_ns */
	GST_LATENCY,         /* from, pad (both as ELEMENT_PAD), duration_ns */
	GST_SCHEDULETIME,    /* pad, duration_ns */
	GST_FRAMERATE,       /* pad, value */
	GST_BITRATE,         /* pad, value */
	GST_CPUUSAGE,        /* core, value */
	GST_QUEUELEVEL,      /* element, level */
	GST_BUFFER,          /* pad (as ELEMENT:PAD), pts_ns, size_bytes */
	GST_PERF_FPS,        /* gst-perf's three: element, value */
	GST_PERF_BPS,
	GST_PERF_CPU,
	GST_TRACER_COUNT,
};

enum gst_measure { GST_BUFFERS, GST_BYTES, GST_TIME_NS, GST_MEASURE_COUNT };

/* Only the fields that its tracer lists are read. Names are as the tracer spelled them, unescaped. */
struct gst_record {
	enum gst_tracer tracer;
	uint64_t time_ns; /* when it was written */
	uint32_t pid;     /* 0 if unknown */
	struct slice element, pad, from;
	uint64_t duration_ns;
	double value;
	unsigned core;
	struct {
		uint64_t size, limit; /* a limit of 0 is none */
	} level[GST_MEASURE_COUNT];
	uint64_t pts_ns, size_bytes;
};

struct gst_opts {
	const char *pipeline_path;
};

/* The flags of both formats; their target is a struct gst_opts. */
extern const struct cli_option gst_options[];

/* These have the shapes that struct format asks for, so that a reader's state may be the session itself. */
void *gst_session_new(const void *opts, struct sink *sink);
int gst_session_finish(void *self);
void gst_session_free(void *self);

struct gst_session;

/* It counts sink->records, and applies --time-range. Returns -1 after reporting. */
int gst_session_add(struct gst_session *session, const struct gst_record *record);

/* Use this dot file, which was found beside the trace, unless --pipeline names another. */
void gst_session_suggest_pipeline(struct gst_session *session, const char *path);

#endif
