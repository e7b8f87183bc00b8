/* A profile's drop_frames and keep_frames: the functions that go, with all that they call. A zeroed rule drops none. */
#ifndef FG_COLLAPSE_PPROF_DROPPING_H
#define FG_COLLAPSE_PPROF_DROPPING_H

#include "base/buffer.h"
#include "base/pattern.h"

struct dropping {
	struct pattern_set drop, keep;
	struct buffer name;
};

/* Both are in the syntax of RE2, and `keep` may be empty. Returns false, and drops none, if one is beyond us. */
bool dropping_init(struct dropping *dropping, struct slice drop, struct slice keep);
void dropping_release(struct dropping *dropping);

bool dropping_takes(struct dropping *dropping, struct slice function);

#endif
