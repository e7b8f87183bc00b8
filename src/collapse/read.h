/* Reading any inputs into a sink. */
#ifndef FG_COLLAPSE_READ_H
#define FG_COLLAPSE_READ_H

#include "collapse/format.h"

struct read_opts {
	const struct format *from;     /* NULL: detect */
	const struct format *fallback; /* for what detection does not know; NULL: refuse that */
	void **format_opts;            /* for each row of the format table, the target of its options */
};

void read_opts_init(struct read_opts *opts);
void read_opts_release(struct read_opts *opts);

/* One run over one or more inputs, which are merged. */
struct read_run;

struct read_run *read_run_new(const struct read_opts *opts, struct sink *sink);
void read_run_free(struct read_run *run);
void read_run_freep(struct read_run **run);

/* If the file is a program, it is taken as the one that wrote the inputs, as in "gprof PROGRAM gmon.out". */
bool read_run_take_program(struct read_run *run, const char *path);

/* Takes ownership of `in`, whose name must outlive the sink. All return -1 after reporting. */
int read_run_add(struct read_run *run, struct input *in);
/* After the last input. */
int read_run_finish(struct read_run *run);

#endif
