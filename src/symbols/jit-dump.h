/* Reading a jitdump file while it is written: the code that a JIT has made, with its names and lines. A zeroed one has
 * nothing. */
#ifndef FG_SYMBOLS_JIT_DUMP_H
#define FG_SYMBOLS_JIT_DUMP_H

#include <sys/types.h>

#include "base/buffer.h"
#include "base/diag.h"
#include "symbols/symbol.h"

struct jit_piece {
	uint64_t start, size;
	struct slice name;
	struct slice lines;  /* as the file has them */
	uint64_t moved_from; /* if set, it has the name of the code that was there */
};

struct jit_dump {
	char *path; /* NULL while there is no file */
	struct diag *diag;
	int fd;
	uint64_t offset; /* of the next record; 0 before the header is read */
	bool is_over;
	struct buffer record, lines;
};

/* `pid` is that of a live process, under whose root the path is, or 0. Only the first file counts. */
void jit_dump_open(struct jit_dump *dump, const char *path, pid_t pid, struct diag *diag);
void jit_dump_release(struct jit_dump *dump);

/* The next piece that has been written whole. What it points to lasts until the next call. */
bool jit_dump_next(struct jit_dump *dump, struct jit_piece *piece);

/* Set the symbol's file and line, if the piece has them. */
void jit_piece_find_line(const struct jit_piece *piece, uint64_t address, struct symbol *symbol);

#endif
