/* A helper program that we talk to over its standard input and output. No shell is involved, its messages are
 * dropped, and it has a process group of its own, so that Ctrl-C at the terminal leaves it running. */
#ifndef FG_SYMBOLS_CHILD_H
#define FG_SYMBOLS_CHILD_H

#include "io/input.h"

struct child;

/* `argv` ends with NULL; its first word is looked for on PATH and must outlive the child. Returns NULL with errno set,
 * and reports nothing. */
struct child *child_new(const char *const *argv, struct diag *diag);
/* Ends the program if it still runs. */
void child_free(struct child *child);

/* For short requests, whose answers are read before the next. False if the program is gone; there is no SIGPIPE. */
bool child_send(struct child *child, struct slice request);

/* The next whole line that it prints, until the next call. False once the program is gone. */
bool child_next_line(struct child *child, struct slice *line);

#endif
