/* Sets of pprof's labels, interned. A zeroed table is empty. */
#ifndef FG_MODEL_LABEL_H
#define FG_MODEL_LABEL_H

#include "base/buffer.h"
#include "base/strtab.h"

typedef uint32_t labels_id; /* 0: none */

/* A sample's thread counts as these labels, and is saved as them. */
#define LABEL_THREAD "thread"
#define LABEL_PID "pid"
#define LABEL_TID "tid"

/* Once interned, each text is followed by a NUL. */
struct label {
	struct slice key, value;
	struct slice unit; /* of a number; may be empty */
	bool is_number;    /* the value is its digits */
};

struct label_set {
	const struct label *items;
	size_t count;
};

struct labels {
	VECTOR(struct label_set) sets;
	struct strtab texts, keys;
	struct arena items;
	struct buffer key;
};

void labels_release(struct labels *labels);
labels_id labels_add(struct labels *labels, struct label_set set);

static inline struct label_set labels_get(const struct labels *labels, labels_id id)
{
	return id ? labels->sets.items[id - 1] : (struct label_set){ 0 };
}

#endif
