/* node names its code only if it is told to as it starts, and then leaves files behind. */
#ifndef FG_RECORD_NODE_LAUNCH_H
#define FG_RECORD_NODE_LAUNCH_H

#include <pthread.h>
#include <sys/types.h>

#include "base/diag.h"
#include "base/intmap.h"
#include "base/strtab.h"

/* It starts zeroed. */
struct node_launch {
	bool leaves_files;
	time_t start;
	struct intmap pids;
	struct strtab folders; /* that those ran in */
	struct diag *diag;

	int news_fd; /* of files made in those */
	int end_fd;
	pthread_t watcher;
	bool is_watching;
};

/* If the command, which ends with NULL, is node or one of its scripts: put the flags in our environment, for it to
 * inherit, and say so. */
void node_launch_prepare(struct node_launch *launch, const char *const *command, struct diag *diag);
/* One of the command's processes runs node. */
void node_launch_note(struct node_launch *launch, pid_t pid);
/* Remove their files, and release all. */
void node_launch_finish(struct node_launch *launch);

#endif
