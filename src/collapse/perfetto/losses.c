#include "collapse/perfetto/losses.h"

#include <inttypes.h>

enum { STATS_BUFFER = 1 };
enum {
	BUFFER_OVERWRITTEN = 3,
	BUFFER_BYTES_OVERWRITTEN = 13,
	BUFFER_DISCARDED = 18,
	BUFFER_WRITER_LOSS,
	BUFFER_FIELDS
};
enum { FTRACE_PHASE = 1, FTRACE_CPU, FTRACE_FIELDS };
enum { CPU_OVERRUN = 3, CPU_DROPPED = 8, CPU_FIELDS };
enum { PHASE_START = 1, PHASE_END };

/* The figures are totals, so the latest count. */
void perfetto_read_trace_stats(struct perfetto *trace, struct slice message)
{
	struct perfetto_losses *losses = &trace->losses;
	losses->overwritten_bytes = losses->overwritten_chunks = losses->discarded_chunks = losses->writer_gaps = 0;
	for (struct protobuf_field field, buffer[BUFFER_FIELDS];
	     perfetto_find(trace, &message, STATS_BUFFER, &field);) {
		PERFETTO_INDEX(trace, field.bytes, buffer);
		losses->overwritten_chunks += buffer[BUFFER_OVERWRITTEN].value;
		losses->overwritten_bytes += buffer[BUFFER_BYTES_OVERWRITTEN].value;
		losses->discarded_chunks += buffer[BUFFER_DISCARDED].value;
		losses->writer_gaps += buffer[BUFFER_WRITER_LOSS].value;
	}
}

void perfetto_read_ftrace_stats(struct perfetto *trace, struct slice message)
{
	struct protobuf_field stats[FTRACE_FIELDS], field, cpu[CPU_FIELDS];
	PERFETTO_INDEX(trace, message, stats);
	uint64_t lost = 0;
	while (perfetto_find(trace, &message, FTRACE_CPU, &field)) {
		PERFETTO_INDEX(trace, field.bytes, cpu);
		lost += cpu[CPU_OVERRUN].value + cpu[CPU_DROPPED].value;
	}
	if (stats[FTRACE_PHASE].value == PHASE_START)
		trace->losses.earlier_kernel_events = lost + 1;
	else if (stats[FTRACE_PHASE].value == PHASE_END && trace->losses.earlier_kernel_events &&
	         lost >= trace->losses.earlier_kernel_events)
		android_note_lost(trace->session, lost - (trace->losses.earlier_kernel_events - 1));
}

void perfetto_count_unread(struct perfetto *trace, struct slice message)
{
	(void)message;
	trace->losses.unread_profiles++;
}

void perfetto_report_losses(struct perfetto *trace, const struct input *in)
{
	const struct perfetto_losses *losses = &trace->losses;
	const struct {
		uint64_t count;
		const char *what;
	} kinds[] = {
		{ losses->discarded_chunks,
		  "a buffer was full, so the end is missing; raise its size_kb. Chunks discarded" },
		{ losses->overwritten_chunks,
		  "a ring buffer was full, so the start is lost; raise its size_kb. Chunks overwritten" },
		{ losses->overwritten_chunks ? 0 : losses->overwritten_bytes,
		  "a ring buffer was full, so the start is lost; raise its size_kb. Bytes overwritten" },
		{ losses->legacy_events,
		  "of track events in the legacy form, only plain slices are read. Events left out" },
		{ losses->unread_profiles,
		  "Java heap graphs, deobfuscation maps and stack_sample packets are not read. Packets left out" },
		{ MAX_OF(losses->gaps, losses->writer_gaps),
		  "packets were dropped, so slices may be missing or too long. Gaps" },
		{ losses->stateless_packets,
		  "some packets refer to names and clocks that were lost. Packets left out" },
		{ losses->samples, "the profiler could not keep up; lower its frequency. Samples lost" },
		{ losses->unknown_stacks, "some call stacks are not in the trace. Samples under [unknown]" },
		{ losses->cut_heaps,
		  "heapprofd stopped early; raise shmem_size_bytes or the sampling interval. Heap dumps cut" },
	};
	for (size_t i = 0; i < ARRAY_LEN(kinds); i++)
		if (kinds[i].count)
			diag_warn(in->diag, "%s: %s: %" PRIu64, in->name, kinds[i].what, kinds[i].count);
}
