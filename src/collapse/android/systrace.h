/* systrace's HTML: a viewer, then blocks with tables of processes and with ftrace text. */
#ifndef FG_COLLAPSE_ANDROID_SYSTRACE_H
#define FG_COLLAPSE_ANDROID_SYSTRACE_H

#include "collapse/android/ftrace.h"

/* Whether a page starts here, or below a banner. */
bool systrace_is_html(struct slice head);

/* Whether the start of an HTML page shows it to be systrace's. */
bool systrace_recognise(struct slice head);

/* Returns -1 after reporting. */
int systrace_read(struct ftrace_reader *reader);

#endif
