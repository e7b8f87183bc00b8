/* The file that a command would run. */
#ifndef FG_RECORD_COMMAND_FILE_H
#define FG_RECORD_COMMAND_FILE_H

#include <sys/stat.h>

/* The first file of that name that execvp would try, open for reading; or -1. */
int command_file_open(const char *name, struct stat *status);

#endif
