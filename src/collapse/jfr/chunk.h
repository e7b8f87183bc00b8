/* One chunk of a flight recording: a header, and then events, each behind its size and type. Among them are the
 * metadata, which declares the types, and checkpoints, which fill the pools of threads, stacks, methods and names.
 * Either may follow the events that need it, so a chunk is read whole; it needs nothing from another. */
#ifndef FG_COLLAPSE_JFR_CHUNK_H
#define FG_COLLAPSE_JFR_CHUNK_H

#include "collapse/jfr/types.h"

#define JFR_HEADER_SIZE 68

struct jfr_header {
	unsigned major, minor;
	uint64_t size; /* UINT64_MAX if the writer never came to state it */
	uint64_t last_checkpoint, metadata;
	uint64_t start_ns, start_ticks, ticks_per_second;
	bool is_unfinished;
};

struct jfr_chunk {
	struct jfr_header header;
	struct slice bytes;
	struct jfr_types types;    /* empty if the metadata is lost */
	VECTOR(struct slice) runs; /* of whole events; damage lies between them */
	struct intmap *pools;      /* for each type, from keys to constants */
	VECTOR(const char *) constants;
	const char *damage, *damage_at; /* the first that was found; else NULL */
};

struct jfr_event {
	uint64_t type_id;
	const char *at;
	struct jfr_cursor body;
};

/* Constants are numbered from 1, across all pools. */
typedef uint32_t jfr_constant;

/* Whether the bytes start with the magic number. */
bool jfr_starts_chunk(struct slice bytes);
/* False unless the bytes start with a whole header that can be used. The version is set even then. */
bool jfr_header_read(struct jfr_header *header, struct slice bytes);

/* It borrows `bytes`, which start with the header and may be fewer than that states. */
void jfr_chunk_init(struct jfr_chunk *chunk, struct jfr_header header, struct slice bytes);
void jfr_chunk_release(struct jfr_chunk *chunk);
void jfr_chunk_note_damage(struct jfr_chunk *chunk, const char *at, const char *what);

/* Take a whole event from the start of `run`, if there is one. */
bool jfr_next_event(struct slice *run, struct jfr_event *event);
/* Its type; NULL for metadata and checkpoints, and for an undeclared one, which is damage. */
const struct jfr_type *jfr_chunk_event_type(struct jfr_chunk *chunk, const struct jfr_event *event);

/* What the value refers to; 0 if that is nothing, or is not in the chunk. */
jfr_constant jfr_chunk_find(const struct jfr_chunk *chunk, struct jfr_value value);
/* The fields of what the value refers to; without that, false and none. */
bool jfr_chunk_follow(const struct jfr_chunk *chunk, struct jfr_value value, struct jfr_record *record);
/* For reading the value itself. It must be in a record. */
struct jfr_cursor jfr_chunk_cursor(const struct jfr_chunk *chunk, const char *at);
/* Replace `text` with the string that the value is, refers to or wraps, and return that. */
struct slice jfr_chunk_text(const struct jfr_chunk *chunk, struct jfr_value value, struct buffer *text);

uint64_t jfr_chunk_span_ns(const struct jfr_chunk *chunk, uint64_t ticks);
/* By the wall clock. */
uint64_t jfr_chunk_time_ns(const struct jfr_chunk *chunk, uint64_t ticks);

#endif
