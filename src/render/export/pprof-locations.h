/* Stacks as pprof's locations, functions and mappings, each written when it is first used. */
#ifndef FG_RENDER_EXPORT_PPROF_LOCATIONS_H
#define FG_RENDER_EXPORT_PPROF_LOCATIONS_H

#include "model/profile.h"
#include "render/export/pprof-wire.h"

struct pprof_locations {
	struct pprof_wire *wire;
	const struct profile *profile;
	struct node_location *of_node;
	struct intmap chains;    /* from a frame and the chain that it is inlined into, to a location's id */
	VECTOR(bool) is_written; /* by that id */
	struct intmap functions; /* from a function and a file */
	bool *uses_module;
	struct buffer message, line, function;
};

void pprof_locations_init(struct pprof_locations *locations, struct pprof_wire *wire, const struct profile *profile);
void pprof_locations_release(struct pprof_locations *locations);

/* Append the ids of a stack's locations, innermost first. */
void pprof_locations_add(struct pprof_locations *locations, node_id stack, struct buffer *ids);
/* After the last stack. */
void pprof_locations_write_mappings(struct pprof_locations *locations);

#endif
