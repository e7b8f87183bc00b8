/* Stacks as pprof's locations, functions and mappings, each written when it is first used. */
#ifndef FG_RENDER_EXPORT_PPROF_LOCATIONS_H
#define FG_RENDER_EXPORT_PPROF_LOCATIONS_H

#include "base/intmap.h"
#include "model/profile.h"
#include "render/export/pprof-wire.h"
#include "render/export/stack-batch.h"

struct pprof_locations {
	struct pprof_wire *wire;
	const struct profile *profile;
	struct stack_link *of_node; /* a function and those that are inlined into it at one address are one location */
	struct intmap chains;       /* from a frame and the chain that it is inlined into, to a location's id */
	VECTOR(bool) is_written;    /* by that id */
	struct intmap functions;    /* from a function and a file */
	bool *uses_module;
	struct buffer message, line, function;
};

void pprof_locations_init(struct pprof_locations *locations, struct pprof_wire *wire, const struct profile *profile);
void pprof_locations_release(struct pprof_locations *locations);

/* Append the ids of the locations of one stack of a batch that followed `of_node`, innermost first. */
void pprof_locations_add(struct pprof_locations *locations, const stack_batch *batch, size_t index, struct buffer *ids);
/* After the last stack. */
void pprof_locations_write_mappings(struct pprof_locations *locations);

#endif
