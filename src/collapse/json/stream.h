/* JSON, read as a stream. A reader lists the places in a document that it wants, and is called for their values. */
#ifndef FG_COLLAPSE_JSON_STREAM_H
#define FG_COLLAPSE_JSON_STREAM_H

#include "collapse/format.h"

#define JSON_DEPTH_MAX 1000

/* Readers number their places from JSON_FIRST_PLACE to 63. */
enum { JSON_IGNORED, JSON_OUTSIDE, JSON_FIRST_PLACE };

enum json_type { JSON_OBJECT = 1, JSON_ARRAY = 2, JSON_STRING = 4, JSON_NUMBER = 8, JSON_BOOLEAN = 16 };
#define JSON_SCALAR (JSON_NUMBER | JSON_STRING)
#define JSON_ANY (JSON_SCALAR | JSON_OBJECT | JSON_ARRAY | JSON_BOOLEAN)
/* As the types of a rule without a key: it is for each key that no earlier rule names, and the next rule is for each
 * value. */
#define JSON_KEYS 32

/* The member `key` of `parent`, or with NULL each of its items, is `place` if it has one of `types`. Any other type is
 * an error, but null counts as absent. A list of rules ends with a zeroed one. */
struct json_rule {
	int parent;
	const char *key;
	unsigned types;
	int place;
};

/* Among the types of a rule: null is not absent, but taken with an empty text. */
#define JSON_NULL 64
/* Or it is an error, for items whose positions matter. JavaScript writes null for a number that is not finite. */
#define JSON_NEEDED 128

struct json_stream;

struct json_syntax {
	const struct json_rule *rules;
	/* For a string or a number, with its text, and at the end of an object or array. Returns -1 after reporting. */
	int (*take)(void *reader, struct json_stream *stream, int place, struct slice text);
	/* For a last document that does not end. NULL: it is an error. */
	int (*take_unfinished)(void *reader, bool is_between_items_of_bare_array);
	/* At the start of an object or array. May be NULL. */
	void (*begin)(void *reader, int place);
	/* If set, a fault in the JSON is a warning that ends the input, and this gives what was read before it. */
	int (*salvage)(void *reader);
};

/* Read every document of an input, below any banner. Returns -1 after reporting. */
int json_read(struct input *in, const struct json_syntax *syntax, void *reader);

/* Certain if the head is JSON up to one of the places whose bits are set; only possible below a banner. */
enum probe_answer json_probe(struct probe probe, const struct json_rule *rules, uint64_t places);
/* Whether the head is JSON that has one of the places, and ends before its document does. */
bool json_probe_unfinished(struct probe probe, const struct json_rule *rules, uint64_t places);
#define JSON_BIT(place) (UINT64_C(1) << (place))

/* Report at the current line and byte. Returns -1. */
int json_fail(struct json_stream *stream, const char *format, ...) PRINTF_LIKE(2);

/* These read a number exactly, and return -1 after reporting one that does not fit. */
int json_amount(struct json_stream *stream, struct slice text, struct weight *amount);
int json_index(struct json_stream *stream, struct slice text, uint32_t *index);
/* Rounded to nanoseconds. Two results can be added or subtracted without overflow. */
int json_microseconds(struct json_stream *stream, struct slice text, int64_t *time_ns);
#define JSON_TIME_MAX_NS (INT64_MAX / 2)

#endif
