/* What decoder.c, which orders records, shares with decoder-apply.c, which acts on them. */
#ifndef FG_PERF_DECODER_PRIVATE_H
#define FG_PERF_DECODER_PRIVATE_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/intmap.h"
#include "base/strtab.h"
#include "perf/decoder.h"
#include "perf/deferred.h"
#include "perf/queue.h"
#include "perf/sample.h"

struct decoder {
	enum arch arch;
	struct machine *machine;
	struct carried_names *carried; /* NULL unless the recording is simpleperf's */
	struct decoder_counts counts;

	VECTOR(struct event_layout) events;
	struct intmap event_of_id; /* its number plus 1 */
	struct arena event_names;
	decoder_listener *listener;
	void *listener_context;

	struct strtab paths;
	VECTOR(struct build_id) build_ids; /* parallel to `paths` */

	struct record_queue queue;
	uint64_t newest_ns, round_newest_ns;
	bool has_failed;

	struct deferred deferred;
	struct sample_room sample_room;
	struct buffer path;
};

/* Where the build id of a path is kept; its length is 0 until it is known. */
struct build_id *decoder_build_id_of(struct decoder *decoder, struct slice path);

/* Returns -1 when the machine's consumer has failed. */
int decoder_apply(struct decoder *decoder, const struct perf_record *record);
/* The same, after the last record. */
int decoder_apply_held(struct decoder *decoder);

#endif
