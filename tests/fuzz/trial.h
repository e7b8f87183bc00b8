/* Reading bytes as the tools would, and what must hold for any bytes at all. The fuzzer and the property tests share
 * this. A broken promise is returned as a sentence; NULL means that all were kept. */
#ifndef FG_TESTS_TRIAL_H
#define FG_TESTS_TRIAL_H

#include "collapse/read.h"

struct trial_opts {
	const struct format *format; /* NULL: detect */
	struct sink_opts sink;
	uint32_t flags; /* a bit for each of the format's own flags */
	bool strict;
	/* Above 0, the reader is called without detection, which would buffer a small input whole, and gets at most
	 * this many bytes with each read. */
	size_t piece_size;
	/* With a number of threads, the bytes are in a file, and pieces are only for doing without detection. */
	struct read_ahead_opts ahead;
};

/* It must not move between trial_read and trial_release. */
struct trial {
	bool succeeded;
	struct model model; /* only after success */
	struct diag diag;
	char *messages;
	size_t messages_len;
};

/* The path of a file in tests/data. It lasts until the next call. */
const char *trial_data_path(const char *name);

/* Promises: a failure is explained, messages are printable, and the weights add up. */
const char *trial_read(struct trial *trial, struct slice bytes, const struct trial_opts *opts);
void trial_release(struct trial *trial);

/* Append the profile as folded text. */
void trial_fold(const struct trial *trial, struct buffer *folded);

/* Promise: the result is the same however the bytes arrive, and on any number of threads. */
const char *trial_split(struct slice bytes, const struct trial_opts *opts);

/* Promises: the output is well formed, and one that we can read comes back whole. A folded stack with the shape of
 * a prompt gets a warning, and comes back from the reader alone. */
struct trial_writer {
	const char *name;
	const char *(*check)(struct trial *trial);
	struct sink_opts needs; /* of the reading */
};

extern const struct trial_writer trial_writers[];
extern const size_t trial_writer_count;

#endif
