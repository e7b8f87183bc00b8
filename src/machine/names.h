/* From the functions at an address to frames of the profile, named as stackcollapse-perf.pl names them. */
#ifndef FG_MACHINE_NAMES_H
#define FG_MACHINE_NAMES_H

#include "machine/options.h"
#include "machine/stacks.h"
#include "model/sink.h"

/* The frames of one address, outermost first: none, one, or an inline chain. */
struct perf_named {
	const frame_id *frames;
	uint32_t count;
	bool is_unknown;        /* there was no symbol */
	bool takes_source_line; /* a line below it in the text of perf script is that of its innermost frame */
};

struct perf_names;

/* With `full_names`, the code of a binary has them, and they are left as they are. */
struct perf_names *perf_names_new(const struct perf_opts *opts, bool full_names, struct sink *sink);
void perf_names_free(struct perf_names *names);

/* `codes` are innermost first. The result lasts until the next call. */
struct perf_named perf_names_resolve(struct perf_names *names, const struct code *codes, size_t count, bool in_java);
const struct perf_named *perf_named_copy(struct perf_named named, struct arena *arena);

/* `frame` with ':' and `place` after its name, for --srcline. */
frame_id perf_names_add_place(struct perf_names *names, frame_id frame, struct slice place);

#endif
