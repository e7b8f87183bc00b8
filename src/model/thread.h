/* The threads that samples come from, interned. One that changes its name becomes another. A zeroed table is empty. */
#ifndef FG_MODEL_THREAD_H
#define FG_MODEL_THREAD_H

#include "base/buffer.h"
#include "base/strtab.h"

typedef uint32_t thread_id; /* 0: unknown */

#define THREAD_NO_ID (-1)

struct sampled_thread {
	struct slice name; /* once interned, followed by a NUL; may be empty */
	int64_t pid, tid;  /* negative: unknown */
};

struct threads {
	VECTOR(struct sampled_thread) list;
	struct strtab keys;
	struct buffer key;
};

void threads_release(struct threads *threads);

/* 0 if nothing is known of it. */
thread_id threads_add(struct threads *threads, struct sampled_thread thread);

static inline struct sampled_thread threads_get(const struct threads *threads, thread_id id)
{
	return id ? threads->list.items[id - 1] : (struct sampled_thread){ slice_from(""), THREAD_NO_ID, THREAD_NO_ID };
}

/* THREAD_NO_ID unless the text is digits. */
static inline int64_t thread_parse_id(struct slice text)
{
	uint64_t id;
	return slice_to_u64(text, &id) && id < INT64_MAX ? (int64_t)id : THREAD_NO_ID;
}

static inline int64_t thread_parse_hex_id(struct slice text)
{
	uint64_t id;
	return slice_hex_to_u64(text, &id) && id < INT64_MAX ? (int64_t)id : THREAD_NO_ID;
}

#endif
