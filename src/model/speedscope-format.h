/* What the reader and the writer of speedscope's files must agree on. */
#ifndef FG_MODEL_SPEEDSCOPE_FORMAT_H
#define FG_MODEL_SPEEDSCOPE_FORMAT_H

/* In a file of ours, the stacks of each thread's profile are whole, and it is called "NAME (PID/TID)". An id that is
 * not known is empty. Samples without a thread are in a profile of this name. */
#define SPEEDSCOPE_EXPORTER "fg-tools@"
#define SPEEDSCOPE_NO_THREAD "profile"

#endif
