/* From a frame to the child that has it: a small hash table for each parent, and all of them in one array. A parent's
 * children mostly come close together in the input, so its table stays in the processor's cache, as a place in one
 * large table would not. A zeroed struct has no tables. */
#ifndef FG_MODEL_CHILD_TABLES_H
#define FG_MODEL_CHILD_TABLES_H

#include "model/frame.h"

#define CHILD_TABLE_SIZES 32

typedef uint32_t child_table; /* where it starts; 0 is an empty one */

union child_slot {
	struct {
		frame_id frame;
		uint32_t child; /* 0: free */
	};
	struct {
		uint32_t bits;  /* 2^bits slots follow this one */
		uint32_t count; /* or, of an outgrown table, the next such */
	} head;
};

struct child_tables {
	VECTOR(union child_slot) slots;
	child_table outgrown[CHILD_TABLE_SIZES]; /* by bits, for use again */
};

void child_tables_release(struct child_tables *tables);

/* The child, or 0. */
uint32_t child_tables_get(const struct child_tables *tables, child_table table, frame_id frame);

/* Start to bring the table, if it is a small one, into the processor's cache. */
void child_tables_fetch(const struct child_tables *tables, child_table table);

/* For a frame that the table lacks. Returns the table, which may have moved. */
child_table child_tables_add(struct child_tables *tables, child_table table, frame_id frame, uint32_t child);

#endif
