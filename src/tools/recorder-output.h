/* Where fg-record's samples go: text as they are taken, or a profile that is written at the end. */
#ifndef FG_TOOLS_RECORDER_OUTPUT_H
#define FG_TOOLS_RECORDER_OUTPUT_H

#include "machine/options.h"
#include "record/sampler.h"
#include "tools/choices.h"
#include "tools/writers.h"

/* What the flags say of the output. */
struct recorder_output_opts {
	const char *path; /* that of -o, or NULL */
	struct choices choices;
	struct perf_opts names;
	bool no_inline;
	struct writer_opts writing;
};

struct recorder_output {
	struct stack_consumer *consumer;
	struct binary_opts naming; /* for the machine */
	bool uses_stdout;

	struct destination destination;
	bool is_default_picture;
	const struct recorder_output_opts *opts;
	struct diag *diag;
	struct output *out;
	struct sink *sink;
};

/* Returns -1 after reporting; release it in either case. */
int recorder_output_init(struct recorder_output *output, struct recorder_output_opts *opts,
                         const struct sampler_opts *sampler, struct diag *diag);
void recorder_output_release(struct recorder_output *output);

/* After the last sample. Returns -1 after reporting. */
int recorder_output_commit(struct recorder_output *output);

#endif
