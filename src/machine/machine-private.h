/* What machine.c, which follows threads and mappings, shares with machine-samples.c, which locates samples in them. */
#ifndef FG_MACHINE_MACHINE_PRIVATE_H
#define FG_MACHINE_MACHINE_PRIVATE_H

#include "machine/delivery.h"
#include "machine/machine.h"
#include "machine/runtimes/weaver.h"
#include "machine/tasks.h"

struct machine {
	struct machine_opts opts;
	struct diag *diag;
	struct binary_set *binaries;
	struct places *places;
	struct tasks tasks;
	struct carried_names carried;
	bool carries_names;
	struct recognitions recognitions;
	bool needs_snapshots, needs_haste;

	struct unwinder *unwinder;
	struct weaver weaver;
	VECTOR(struct location) locations;
	struct machine_counts counts;
	struct delivery delivery;
};

/* Made when it is first needed. */
struct jit_code *machine_jit_of(struct machine *machine, struct process *process);

/* For an address that is in no mapping, when the recording carries its names: map it if a JIT's map among those has it.
 */
const struct mapping *machine_map_carried_jit(struct machine *machine, struct process *process, uint64_t address);

#endif
