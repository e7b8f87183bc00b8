/* The stacks of a Firefox profile's tables. samply saves addresses, which are named here from the files that have
 * their build ids. */
#ifndef FG_COLLAPSE_FIREFOX_STACKS_H
#define FG_COLLAPSE_FIREFOX_STACKS_H

#include "collapse/firefox/tables.h"
#include "model/sink.h"

struct firefox_stacks;

struct firefox_stacks *firefox_stacks_new(struct sink *sink, const struct firefox_tables *shared);
void firefox_stacks_free(struct firefox_stacks *stacks);

/* Turn to a thread, whose stacks start at `root`. */
void firefox_stacks_enter(struct firefox_stacks *stacks, const struct firefox_tables *own, node_id root);

/* The stack in a row of the stack table. What the tables lack becomes [unknown]. */
node_id firefox_stacks_get(struct firefox_stacks *stacks, size_t row);

/* Warn of what had no name. Returns -1 after reporting. */
int firefox_stacks_report(const struct firefox_stacks *stacks);

#endif
