/* The machine's side of the runtimes: it takes a sample through those of its process. */
#ifndef FG_MACHINE_RUNTIMES_WEAVER_H
#define FG_MACHINE_RUNTIMES_WEAVER_H

#include "base/strtab.h"
#include "machine/runtimes/runtime.h"

/* It starts zeroed, but for `diag` and the sample's `places`. */
struct weaver {
	struct walk_guide guide; /* first */
	struct diag *diag;
	struct runtime_instance *runtimes;
	struct runtime_sample sample;
	struct slice parts;
	struct strtab problems; /* that were reported */
};

void weaver_release(struct weaver *weaver);

/* Before the walk. It changes the request, which must last until weaver_finish. */
void weaver_begin(struct weaver *weaver, struct runtime_instance *runtimes, struct unwind_request *request,
                  struct slice snapshot);

/* Once `sample.frames` and `sample.end` are those of the walk. Returns a runtime whose frames they still lack, or NULL.
 */
const struct runtime *weaver_finish(struct weaver *weaver);

#endif
