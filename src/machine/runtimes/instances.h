/* The table of runtimes, and which of them run in a process. */
#ifndef FG_MACHINE_RUNTIMES_INSTANCES_H
#define FG_MACHINE_RUNTIMES_INSTANCES_H

#include "machine/runtimes/runtime.h"

enum { RUNTIME_COUNT = 7 };
extern const struct runtime *const runtime_table[RUNTIME_COUNT];

size_t runtime_number(const struct runtime *runtime);

/* What each binary of a set was found to be. A zeroed one knows none. */
struct recognitions {
	VECTOR(uint8_t) by_binary;
};

/* If the mapping is of a runtime that the list lacks, add that and return it; else NULL. */
struct runtime_instance *instances_note_mapping(struct runtime_instance **list, struct recognitions *known, pid_t pid,
                                                const struct mapping *mapping);
/* For a child, which knows nothing that its parent has learnt. */
struct runtime_instance *instances_copy(const struct runtime_instance *list, pid_t pid);
void instances_free(struct runtime_instance **list);

/* Whether it has a problem, which it has once it may not read the process's memory. */
bool instance_has_problem(struct runtime_instance *instance);

#endif
