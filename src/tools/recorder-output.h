/* Where fg-record's samples go: text as they are taken, or a profile that is written at the end. */
#ifndef FG_TOOLS_RECORDER_OUTPUT_H
#define FG_TOOLS_RECORDER_OUTPUT_H

#include "machine/stacks.h"
#include "tools/writers.h"

/* It points into itself, so it must not be copied or moved. */
struct recorder_output {
	struct stack_consumer *consumer;
	bool uses_stdout;

	struct destination destination;
	bool is_default_picture;
	const struct writer_opts *writing;
	struct diag *diag;
	struct output *out;
	struct perf_opts perf;
	struct input *source; /* names the recording in the sink's messages */
	struct sink sink;
};

/* `path` is that of -o, or NULL. Returns -1 after reporting; release it in either case. */
int recorder_output_init(struct recorder_output *output, const char *path, const struct writer_opts *writing,
                         struct diag *diag);
void recorder_output_release(struct recorder_output *output);

/* After the last sample. Returns -1 after reporting. */
int recorder_output_commit(struct recorder_output *output);

#endif
