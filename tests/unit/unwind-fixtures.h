/* Snapshots of the programs in tests/data/unwind/, taken now or stored, for the unwinder's tests. */
#ifndef FG_TESTS_UNWIND_FIXTURES_H
#define FG_TESTS_UNWIND_FIXTURES_H

#include "../data/unwind/snapshot.h"
#include "base/buffer.h"
#include "unwind/unwind.h"

struct scene {
	enum arch arch;
	struct diag diag;
	struct binary_set *binaries;
	struct binary *program;
	struct space space;
	struct unwinder *unwinder;
	struct buffer output, names;
	size_t next_offset;

	/* The current snapshot. */
	struct snapshot_header header;
	uint64_t *opinion;
	char *regions[2];
	struct unwind_request request; /* with the whole stack, but not the one under an alternate stack */
};

/* Compile scenes.c. $UNWIND_CC replaces cc, and $UNWIND_RUNNER is put before the program when it is run. NULL after
 * failing the test. */
const char *scene_compile(const char *flags);

/* These leave the first snapshot current, or fail the test. Release the scene in either case. */
bool scene_run(struct scene *scene, const char *program, const char *name, bool asks_libunwind);
bool scene_load_stored(struct scene *scene, enum arch arch);
void scene_release(struct scene *scene);

bool scene_next(struct scene *scene);

/* The stack that a handler on an alternate one has interrupted; empty in other scenes. */
struct stack_bytes scene_outer_stack(const struct scene *scene);

/* The program's own functions and "jit", outermost first, each followed by ';'. It lasts until the next call. */
const char *scene_names(struct scene *scene, struct unwound stack);

struct unwound scene_walk(struct scene *scene);
/* Fail unless the stack ended so, and the regular expression matches all of its scene_names. */
void scene_expect(struct scene *scene, const char *label, struct unwound stack, enum stack_end end,
                  const char *pattern);
/* Walk many damaged forms of the current snapshot. */
void scene_walk_damaged(struct scene *scene, unsigned rounds);

#endif
