/* What is being recorded, and when to stop. There is one in a process, since it takes over the signals. */
#ifndef FG_RECORD_TARGET_H
#define FG_RECORD_TARGET_H

#include <sys/types.h>

#include "base/diag.h"
#include "record/system.h"

struct target {
	struct id_list pids;  /* the command's, or the processes to attach to; none for -a alone */
	bool is_command;      /* our child, which is held just before its exec until target_release */
	bool whole_system;    /* -a */
	bool has_ended;       /* all of them have; for a command, `exit_status` is then set */
	int exit_status;      /* 128 + signal if it was killed; 126 or 127 if it could not be run */
	uint64_t duration_ns; /* -d; 0: no limit */
	bool failed_to_start; /* the command could not be run, and that was reported */
	struct target_private *private;
};

struct target_opts {
	const char *const *command; /* ends with NULL; or NULL */
	bool output_to_stderr;      /* the command's standard output */
	const struct id_list *pids; /* to attach to */
	bool whole_system;
	uint64_t duration_ns;
};

/* Returns -1 after reporting. Call target_finish in either case. */
int target_init(struct target *target, const struct target_opts *opts, struct diag *diag);
/* End a command that still runs, with its descendants, and give back the signals. The fields stay, but for `pids`. */
void target_finish(struct target *target);

/* Let a command exec, and start the clock of `duration_ns`. */
void target_release(struct target *target);

/* Becomes readable when a signal has come or a child has changed state; poll it, then call target_should_stop. */
int target_fd(const struct target *target);

/* Whether the recording is over: the processes have ended, the time is up, a pipe closed, or the user said so. The
 * first Ctrl-C leaves a command a moment to end by itself; SIGTERM and SIGHUP are passed on to it and its descendants.
 */
bool target_should_stop(struct target *target);

#endif
