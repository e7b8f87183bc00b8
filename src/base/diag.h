/* Messages for the user: one line each, starting with the tool's name. They are escaped as in printable.h, so text
 * from a profile cannot steer a terminal.
 *
 * An error is reported once, where its cause is known, and -1 is passed up. */
#ifndef FG_BASE_DIAG_H
#define FG_BASE_DIAG_H

#include <stdio.h>

#include "base/compiler.h"
#include "base/slice.h"

struct diag {
	const char *tool;
	FILE *stream; /* NULL: standard error */
	bool quiet;   /* no warnings, notes or progress */
	bool strict;  /* a malformed line is an error */
	bool progress_shown;
};

/* "TOOL: MESSAGE". Returns -1. */
int diag_error(struct diag *diag, const char *format, ...) PRINTF_LIKE(2);
/* "TOOL: warning: MESSAGE" */
void diag_warn(struct diag *diag, const char *format, ...) PRINTF_LIKE(2);
/* "TOOL: MESSAGE", unless quiet. */
void diag_note(struct diag *diag, const char *format, ...) PRINTF_LIKE(2);

/* A status line that the next message overwrites. It shows only on a terminal. */
void diag_progress(struct diag *diag, const char *format, ...) PRINTF_LIKE(2);
void diag_clear_progress(struct diag *diag);

/* The start of `text` as a string for "%s", ending in "..." if it was cut. It lasts to the end of the block. */
#define DIAG_EXCERPT_SIZE 96
#define DIAG_EXCERPT(text) diag_excerpt((char[DIAG_EXCERPT_SIZE]){ 0 }, text)
const char *diag_excerpt(char excerpt[DIAG_EXCERPT_SIZE], struct slice text);

#endif
