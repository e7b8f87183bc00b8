/* A file that is written under a temporary name beside its place, and moved there once it is whole. Until then an
 * exit or a fatal signal removes it; signals that the program handles or ignores are left alone. Not thread-safe. */
#ifndef FG_IO_STAGED_FILE_H
#define FG_IO_STAGED_FILE_H

struct staged_file;

/* Takes the owner and permissions of the file now at `path`, if there is one. `path` must outlive the result, and the
 * caller closes `*fd`. Returns NULL with errno set. */
struct staged_file *staged_file_new(const char *path, int *fd);

/* Returns -1 with errno set. */
int staged_file_commit(struct staged_file *file);

/* Removes a file that was not committed. */
void staged_file_free(struct staged_file *file);

#endif
