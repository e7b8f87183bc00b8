/* Each sample with its time, thread and labels, in order of arrival. A zeroed log is empty.
 *
 * Samples that differ only in weight merge if they have no time. Those that have one stay apart up to a limit; past it,
 * they merge within ever wider buckets of time. Weights and counts stay exact. */
#ifndef FG_MODEL_SAMPLE_LOG_H
#define FG_MODEL_SAMPLE_LOG_H

#include "model/label.h"
#include "model/metric.h"
#include "model/thread.h"

#define SAMPLE_LOG_EXACT_MAX 4000000

typedef uint32_t node_id;

struct sample {
	struct weight weight;
	uint64_t count;   /* how many samples it stands for; 0 if that is not known */
	uint64_t time_ns; /* with `has_time`; in the log, since the start of its input */
	uint64_t span_ns; /* how long it lasted; a range of time keeps it for any overlap, and cuts it if that is its
	                     weight */
	node_id stack;
	thread_id thread;
	labels_id labels;
	metric_id metric;
	bool has_time;
};

typedef VECTOR(struct sample) sample_list;

struct sample_log {
	sample_list samples;
	struct threads threads;
	struct labels labels;
	bool keeps_order;   /* samples without a time merge only with their neighbours */
	uint64_t bucket_ns; /* all times are multiples of it; 0 while they are exact */
	bool has_widened;
	size_t limit; /* of samples that have a time; 0: SAMPLE_LOG_EXACT_MAX */

	size_t timed_count, indexed_count, slot_count;
	uint64_t latest_ns;
	uint32_t *slots; /* each is 0, or the position of a sample plus one */
};

void sample_log_release(struct sample_log *log);

/* The caller has made sure that the sums fit. */
void sample_log_add(struct sample_log *log, struct sample sample);
/* Times are to be no finer than this. */
void sample_log_coarsen(struct sample_log *log, uint64_t bucket_ns);
/* After the last sample. A log that has had to widen its buckets ends at no more than half of its limit. From now on
 * the samples may be changed in place. */
void sample_log_close(struct sample_log *log);

#endif
