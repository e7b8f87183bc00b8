/* Getting the library into a command, and the mailbox that it writes to. */
#ifndef FG_RECORD_ALLOC_LAUNCH_H
#define FG_RECORD_ALLOC_LAUNCH_H

#include "base/diag.h"

#define ALLOC_LIBRARY "libfg-alloc.so"
#define ALLOC_DEFAULT_BYTES ((uint64_t)512 << 10)

struct mailbox;

/* Refuse a command that cannot load the library; otherwise put all in our environment, for it to inherit. Returns
 * NULL after reporting. */
struct mailbox *alloc_launch_prepare(const char *command, uint64_t mean_bytes, struct diag *diag);
/* The programs that still run stop writing. It takes NULL. */
void alloc_launch_finish(struct mailbox **box);

#endif
