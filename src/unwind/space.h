/* The executable mappings of a process. A zeroed space is empty. */
#ifndef FG_UNWIND_SPACE_H
#define FG_UNWIND_SPACE_H

#include "base/mem.h"
#include "symbols/binary.h"

struct mapping {
	uint64_t start, end;
	uint64_t file_offset;  /* of `start` */
	struct binary *binary; /* NULL: anonymous memory, such as a JIT's code */
};

struct space {
	VECTOR(struct mapping) mappings; /* sorted and disjoint */
};

void space_release(struct space *space);
void space_copy(struct space *target, const struct space *source);

/* Replaces whatever it overlaps, since nothing reports munmap. */
void space_map(struct space *space, struct mapping mapping);

/* NULL if nothing is mapped there. The result lasts until the space changes. */
const struct mapping *space_find(const struct space *space, uint64_t address);

static inline uint64_t mapping_file_offset(const struct mapping *mapping, uint64_t address)
{
	return address - mapping->start + mapping->file_offset;
}

#endif
