/* A GPU's command batches as the driver reported them, and what is worked out from those. A zeroed one is empty. */
#ifndef FG_MODEL_GPU_H
#define FG_MODEL_GPU_H

#include "base/mem.h"
#include "base/strtab.h"
#include "model/metric.h"
#include "model/thread.h"
#include "model/trace.h"

/* A time, count or number that the trace does not give. */
#define GPU_UNKNOWN UINT64_MAX

#define GPU_PREEMPTORS_NAMED 3

struct gpu_preemptor {
	uint64_t context;
	struct slice process;
};

/* Numbers are GPU_UNKNOWN where an event or a field is missing, and ticks also where they were 0. */
struct gpu_batch {
	uint64_t context, timestamp, priority, ring;
	uint64_t queued_ns, ready_ns, sync_ns, submitted_ns, retired_ns, done_ns; /* when each event was written */
	uint64_t sync_ticks, submit_ticks, start_ticks, retire_ticks;
	bool never_runs;              /* a marker, a fence wait or a timeline object */
	bool is_in_range;             /* the others go once their preemptions are counted */
	int32_t pid, tid;             /* of the thread that queued it; 0 if unknown */
	struct slice process, thread; /* their names, in `gpu.names`; empty if unknown */
	thread_id queuer;
	metric_id metric;   /* that its time counts in */
	uint64_t budget_ns; /* of a frame at that time */
	struct span life;   /* from its first event to its last, counted from the start of its input */

	/* Worked out. The hardware's interval is on the trace's clock, and includes the time lost to preemption. */
	uint64_t queue_ns, ring_ns, hardware_ns, total_ns;
	uint64_t hardware_start_ns;
	uint64_t preemptions, preempted_ns;
	struct gpu_preemptor preemptors[GPU_PREEMPTORS_NAMED];
	unsigned preemptor_count;          /* of contexts; one more than are named if there are others */
	double frequency_hz, busy_percent; /* while it ran; NAN if unknown */
	const char *verdict;               /* NULL unless it is slow */
};

/* A slice in which a thread waited for a fence of the GPU or the composer. */
struct fence_wait {
	struct span span;
	int32_t tid;
	struct slice name, thread; /* in `gpu.names` */
};

/* A thread of the GPU or display driver woke another. */
struct driver_wakeup {
	uint64_t time_ns;
	int32_t woken_tid;
	struct slice waker; /* in `gpu.names` */
};

struct gpu {
	struct strtab names;
	VECTOR(struct gpu_batch) batches;      /* by the time of their first event */
	VECTOR(struct fence_wait) fence_waits; /* by their end */
	VECTOR(struct driver_wakeup) wakeups;  /* by time */
	double tick_hz;
	double highest_hz; /* worked out: the highest frequency in the trace, or 0 */
};

static inline void gpu_release(struct gpu *gpu)
{
	strtab_release(&gpu->names);
	mem_free(gpu->batches.items);
	mem_free(gpu->fence_waits.items);
	mem_free(gpu->wakeups.items);
	*gpu = (struct gpu){ 0 };
}

/* A copy that lasts as long as `gpu`. */
static inline struct slice gpu_keep_name(struct gpu *gpu, struct slice name)
{
	uint32_t id = strtab_intern(&gpu->names, name);
	return strtab_get(&gpu->names, id);
}

#endif
