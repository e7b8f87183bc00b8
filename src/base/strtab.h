/* Interned byte strings, numbered from 0 in order of arrival. A zeroed table is empty. */
#ifndef FG_BASE_STRTAB_H
#define FG_BASE_STRTAB_H

#include "base/arena.h"

#define STRTAB_NONE UINT32_MAX

struct strtab {
	struct slice *strings; /* each is followed by a NUL, and its bytes never move */
	size_t count, capacity;
	struct strtab_slot *slots;
	size_t slot_count;
	struct arena bytes;
};

void strtab_release(struct strtab *table);

/* The string's number; it equals the earlier `count` if the string is new. */
uint32_t strtab_intern(struct strtab *table, struct slice string);

/* The string's number, or STRTAB_NONE. */
uint32_t strtab_find(const struct strtab *table, struct slice string);

/* The same for each of the strings, with the waits for memory overlapping. */
void strtab_find_many(const struct strtab *table, const struct slice *strings, size_t count, uint32_t *ids);

static inline struct slice strtab_get(const struct strtab *table, uint32_t id)
{
	return table->strings[id];
}

#endif
