/* From what perf knows about an address to frames of the profile. */
#ifndef FG_MACHINE_NAMES_H
#define FG_MACHINE_NAMES_H

#include "machine/options.h"
#include "model/sink.h"

#define PERF_UNKNOWN "[unknown]"

/* As `perf script` prints them. */
struct perf_frame {
	struct slice address; /* hexadecimal */
	struct slice symbol;  /* perhaps with "+0xOFFSET", or PERF_UNKNOWN */
	struct slice module;  /* a path, "[kernel.kallsyms]" and the like, or PERF_UNKNOWN */
};

/* The frames of one address, outermost first: none, one, or an inline chain. */
struct perf_named {
	const frame_id *frames;
	uint32_t count;
	bool is_unknown;        /* perf had no symbol */
	bool takes_source_line; /* under --srcline */
};

struct perf_names;

struct perf_names *perf_names_new(const struct perf_opts *opts, struct sink *sink);
void perf_names_free(struct perf_names *names);

/* The result lasts until the next call. */
struct perf_named perf_names_resolve(struct perf_names *names, const struct perf_frame *frame, bool in_java);

/* `frame` with the file and line of a line of `perf script -F +srcline` appended. */
frame_id perf_names_add_source_line(struct perf_names *names, frame_id frame, struct slice line);

#endif
