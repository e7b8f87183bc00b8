/* The names of threads and processes, who ran when, and who woke whom. */
#ifndef FG_COLLAPSE_PERFETTO_THREADS_H
#define FG_COLLAPSE_PERFETTO_THREADS_H

#include "collapse/perfetto/state.h"

/* Names are gathered, and given to the session at the end. */
#define PERFETTO_NAMED_BY_TABLE UINT64_MAX
void perfetto_name_thread(struct perfetto *trace, int32_t tid, struct slice name, uint64_t time_ns);
void perfetto_give_thread_names(struct perfetto *trace);
void perfetto_add_switch(struct perfetto *trace, uint64_t time_ns, int32_t previous_tid, uint64_t previous_state,
                         int32_t next_tid);
void perfetto_add_wakeup(struct perfetto *trace, struct android_origin waker, uint64_t woken_tid);
void perfetto_read_process_tree(struct perfetto *trace, struct slice message);
void perfetto_read_compact_sched(struct perfetto *trace, struct slice message, uint64_t cpu, uint64_t offset_ns);

#endif
