/* The threads and stacks of one chunk, as the sink knows them. Each is worked out when a sample first needs it. */
#ifndef FG_COLLAPSE_JFR_STACKS_H
#define FG_COLLAPSE_JFR_STACKS_H

#include "collapse/jfr/samples.h"
#include "model/sink.h"

struct jfr_stacks;

struct jfr_stacks *jfr_stacks_new(const struct jfr_chunk *chunk, int64_t pid, struct sink *sink);
void jfr_stacks_free(struct jfr_stacks *stacks);

/* Set the stack and the thread of `placed`. Returns -1 after reporting. */
int jfr_stacks_place(struct jfr_stacks *stacks, const struct jfr_sample *sample, struct sample *placed);

/* Whether a sample referred to a stack or a method that is not in the chunk. */
bool jfr_stacks_lack_names(const struct jfr_stacks *stacks);

#endif
