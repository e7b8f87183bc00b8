/* The fields and the string table of a pprof file that is being written. It starts zeroed but for `out`. */
#ifndef FG_RENDER_EXPORT_PPROF_WIRE_H
#define FG_RENDER_EXPORT_PPROF_WIRE_H

#include "base/strtab.h"
#include "io/output.h"
#include "model/pprof-format.h"

struct pprof_wire {
	struct output *out;
	struct buffer pending; /* fields of the profile that are not yet written */
	struct strtab strings;
	struct buffer text;
};

void pprof_wire_release(struct pprof_wire *wire);

void pprof_add_varint(struct buffer *to, uint64_t value);
/* Zero, the default, is left out. */
void pprof_add_number(struct buffer *to, unsigned field, uint64_t value);
/* Make `from` a field of `to`, and empty it. */
void pprof_move_message(struct buffer *to, unsigned field, struct buffer *from);
/* The same for a field of the profile. */
void pprof_end_message(struct pprof_wire *wire, unsigned field, struct buffer *from);

/* Its index. Bytes that are not UTF-8 are spelled \xNN. */
uint32_t pprof_string(struct pprof_wire *wire, struct slice text);
/* After the last message. */
void pprof_wire_finish(struct pprof_wire *wire);

#endif
