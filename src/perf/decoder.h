/* The kernel's event records, from ring buffers or from a perf.data file, put in time order and applied to a machine.
 */
#ifndef FG_PERF_DECODER_H
#define FG_PERF_DECODER_H

#include "machine/machine.h"
#include "perf/record.h"

#define DECODER_KERNEL_PATH "[kernel.kallsyms]"

/* Where the kernel ends a call chain, unless kernel.perf_event_max_stack says otherwise. */
#define DECODER_USUAL_CHAIN_DEPTH 127

/* When more bytes than this wait for a round to end, the oldest records are applied at once. */
#define DECODER_QUEUE_SIZE_MAX ((size_t)128 << 20)

struct decoder_counts {
	uint64_t lost, throttles, malformed;
	uint64_t lost_chains;  /* deferred ones that never came */
	uint64_t lost_samples; /* as perf and the hardware count them; this overlaps `lost` */
};

struct decoder;

struct decoder *decoder_new(enum arch arch, struct machine *machine);
void decoder_free(struct decoder *decoder);

/* Returns the event's number. With several events, samples are matched to them by the ids that are added. */
size_t decoder_add_event(struct decoder *decoder, const struct event_layout *layout);
void decoder_add_id(struct decoder *decoder, size_t event, uint64_t id);
bool decoder_find_event(const struct decoder *decoder, uint64_t id, size_t *event);

size_t decoder_event_count(const struct decoder *decoder);
struct event_layout *decoder_event(struct decoder *decoder, size_t event);

/* Once the events are added: the recording is simpleperf's. Returns where to put the names that it carries. */
struct carried_names *decoder_expect_simpleperf(struct decoder *decoder);
bool decoder_is_of_simpleperf(const struct decoder *decoder);

/* What a recording tells apart from its records. It holds for those that are not yet applied. */
void decoder_set_arch(struct decoder *decoder, enum arch arch);
void decoder_name_event(struct decoder *decoder, size_t event, struct slice name);
void decoder_add_build_id(struct decoder *decoder, struct slice path, struct build_id build_id);

/* Take one whole record, header included, in this machine's byte order; what is needed of it is copied. Returns false
 * if it is malformed. */
bool decoder_push(struct decoder *decoder, struct slice record);
/* The same for a sample that has a snapshot. */
bool decoder_push_with(struct decoder *decoder, struct slice record, struct slice snapshot);
/* Only parse it; false if it is of no use. Once all events and ids are added, any thread may call this. */
bool decoder_peek(const struct decoder *decoder, struct slice bytes, struct perf_record *record);

/* It hears each record in order, before the machine does. It returns 1 to keep it from that, or -1 for a failure. */
typedef int decoder_listener(void *context, const struct perf_record *record);
void decoder_listen(struct decoder *decoder, decoder_listener *listener, void *context);

/* These apply records to the machine, and return -1 when its consumer has failed. */

/* Every source has been drained once: apply the records no newer than the newest of the round before. */
int decoder_end_round(struct decoder *decoder);
/* For a caller that knows that no record older than `time_ns` can still come; UINT64_MAX applies all. */
int decoder_apply_until(struct decoder *decoder, uint64_t time_ns);

const struct decoder_counts *decoder_counts(const struct decoder *decoder);

#endif
