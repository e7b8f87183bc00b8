/* Frame lines repeat, so each raw line is remembered with the frames that it gave. A long capture has any number of
 * distinct addresses, so the memo is bounded: when it is full it starts again. A zeroed memo is empty. */
#ifndef FG_COLLAPSE_PERF_MEMO_H
#define FG_COLLAPSE_PERF_MEMO_H

#include "base/arena.h"
#include "perf/names.h"

struct line_memo {
	struct memo_slot *slots;
	size_t count, slot_count;
	struct arena entries;
	bool had_module; /* whether the latest new line named its module */
};

void line_memo_release(struct line_memo *memo);

/* The frames of a line, from the memo or else through `names`. Returns false if it is not a frame line. The result
 * lasts until the next call. */
bool line_memo_resolve(struct line_memo *memo, struct perf_names *names, struct slice line, bool in_java,
		       struct perf_named *named);

#endif
