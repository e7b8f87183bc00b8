/* Named stacks as the text of `perf script`, with source lines as -F +srcline prints them where they are known. */
#ifndef FG_MACHINE_TO_TEXT_H
#define FG_MACHINE_TO_TEXT_H

#include "io/output.h"
#include "machine/stacks.h"
#include "model/selection.h"
#include "model/sink.h"

/* It borrows `out`, which the caller commits. The sink only chooses samples and holds names. A stack always has its
 * thread in the header, so `selection` can rename that but not remove it, and must have no prefix. */
struct stack_consumer *stacks_to_text(struct output *out, struct sink *sink, const struct selection *selection);

#endif
