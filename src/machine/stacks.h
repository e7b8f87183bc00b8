/* Named stacks, and what takes them from a machine. */
#ifndef FG_MACHINE_STACKS_H
#define FG_MACHINE_STACKS_H

#include <sys/types.h>

#include "io/output.h"
#include "machine/names.h"

/* The outermost frame of a stack whose callers are missing. */
#define STACK_TRUNCATED_NAME "[truncated]"

/* What is at one address, as `perf script` prints it. */
struct place {
	uint32_t count;
	struct perf_frame *frames; /* innermost first */
	const void *note[2];       /* for the consumer, to remember what it made of the place; NULL at first */
};

struct named_sample {
	struct slice comm;
	pid_t pid, tid;
	const char *event;
	bool has_time;
	uint64_t time_ns, period;
	struct place *const *places; /* innermost first */
	size_t place_count;
};

/* The functions return -1 after reporting. */
struct stack_consumer {
	int (*take)(struct stack_consumer *consumer, const struct named_sample *sample, struct arena *notes);
	int (*flush)(struct stack_consumer *consumer); /* may be NULL */
	void (*free)(struct stack_consumer *consumer);
};

/* Folds into the sink, exactly as the reader of `perf script` text would fold the same samples. */
struct stack_consumer *stack_folder_new(const struct perf_opts *opts, struct sink *sink);
/* Its closing warnings: the choice of event, and advice on broken stacks. */
void stack_folder_report(const struct stack_consumer *folder);

/* Writes `perf script` text. It borrows `out`, which the caller commits. */
struct stack_consumer *stack_printer_new(struct output *out);

#endif
