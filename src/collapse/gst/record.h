/* What one of GStreamer's tracers wrote. */
#ifndef FG_COLLAPSE_GST_RECORD_H
#define FG_COLLAPSE_GST_RECORD_H

#include "base/slice.h"

/* A time or a size that the record does not give. */
#define GST_NONE UINT64_MAX

enum gst_tracer {
	GST_PROCTIME,        /* element, duration_ns */
	GST_ELEMENT_LATENCY, /* element, duration_ns */
	GST_STATS_TIME,      /* element, duration_ns: worked out from GST_STATS_BUFFER */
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
	GST_THREAD_RUSAGE, /* usage */
	GST_PROCESS_RUSAGE,
	GST_STATS_ELEMENT, /* stats.index, stats.is_bin, from (its name), pad (its class) */
	GST_STATS_PAD,     /* stats.index, stats.direction, from (its name) */
	GST_STATS_BUFFER,  /* stats.index (of the pad), stats.element, stats.peer_pad, stats.peer, size_bytes */
	GST_TRACER_COUNT,
};

/* The first tracers time elements. */
#define GST_TIMERS (GST_STATS_TIME + 1)

enum gst_measure { GST_BUFFERS, GST_BYTES, GST_TIME_NS, GST_MEASURE_COUNT };

/* Only the fields that its tracer lists are read. Names are as the tracer spelled them, unescaped. */
struct gst_record {
	enum gst_tracer tracer;
	uint64_t time_ns;    /* when it was written */
	uint32_t pid;        /* 0 if unknown */
	struct slice thread; /* text whose first word is the thread's address; empty if unknown */
	struct slice element, pad, from;
	uint64_t duration_ns;
	double value;
	unsigned core;
	struct {
		uint64_t size, limit; /* a limit of 0 is none */
	} level[GST_MEASURE_COUNT];
	uint64_t pts_ns, size_bytes;
	struct {
		uint64_t id, average, current, time_ns; /* loads are in thousandths */
	} usage;
	struct {
		uint64_t time_ns, index, is_bin, direction, element, peer_pad, peer;
	} stats;
};

/* If `pad` ends in `suffix`, or in that and a number, leave in it only its element's name. */
static inline bool gst_chop_pad(struct slice *pad, const char *suffix)
{
	struct slice rest = *pad;
	while (is_digit(slice_last(rest)))
		rest.len--;
	if (rest.len < pad->len)
		slice_chop(&rest, "_");
	if (!slice_chop(&rest, suffix))
		return false;
	*pad = rest;
	return true;
}

#endif
