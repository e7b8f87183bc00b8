/* What one of GStreamer's tracers wrote. */
#ifndef FG_COLLAPSE_GST_RECORD_H
#define FG_COLLAPSE_GST_RECORD_H

#include "base/slice.h"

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

#endif
