/* The sampled stacks of a Chrome trace: V8's profiles, which come in events, and the tables samples and stackFrames. */
#ifndef FG_COLLAPSE_JSON_CHROME_SAMPLES_H
#define FG_COLLAPSE_JSON_CHROME_SAMPLES_H

#include "collapse/json/v8-profile.h"

enum chrome_piece_kind {
	PIECE_START, /* the event Profile */
	PIECE_CHUNK, /* ProfileChunk, which another thread writes */
	PIECE_WHOLE, /* CpuProfile, of older versions */
};

struct chrome_piece {
	enum chrome_piece_kind kind;
	uint32_t profile, thread; /* equal for the same process and id, or process and thread */
	int64_t time_ns;
	int64_t start_ns, end_ns; /* of the profile; the end is INT64_MIN unless the event states it */
	size_t order;
	struct v8_chunk chunk;
};

struct chrome_samples {
	struct v8_store store;
	VECTOR(struct chrome_piece) pieces;
	struct call_nodes frames; /* stackFrames; their ids are texts */
	call_samples list;        /* at first only those that refer to `frames` */
};

void chrome_samples_release(struct chrome_samples *samples);

/* Put every sample in the list, with its stack and length. Returns -1 after reporting. */
int chrome_samples_resolve(struct chrome_samples *samples);

#endif
