/* The text of the source files that a profile names. Each is read once, and each trouble with it is told once. */
#ifndef FG_RENDER_SOURCE_FILES_H
#define FG_RENDER_SOURCE_FILES_H

#include "base/buffer.h"
#include "base/diag.h"
#include "base/strtab.h"

/* So many lines are shown on each side of one that has weight. */
#define SOURCE_CONTEXT_LINES 2

struct source_file {
	struct buffer text;
	VECTOR(struct slice) lines;
	bool is_reported;
};

/* It starts zeroed, but for the first two fields. */
struct source_files {
	uint64_t written_ns; /* when the profile was; 0 if that is not known */
	struct diag *diag;
	struct strtab paths, missing;
	VECTOR(struct source_file) files; /* parallel to `paths` */
	struct buffer scratch;
};

void source_files_release(struct source_files *sources);
/* One warning for all that could not be read. */
void source_files_report(const struct source_files *sources);

/* The file, if it has that line. It lasts until the next call. */
const struct source_file *source_files_find(struct source_files *sources, struct slice path, uint64_t line);
/* A line, counted from 1, with blanks for its tabs. It lasts until the next call. */
struct slice source_files_line(struct source_files *sources, const struct source_file *file, size_t line);

#endif
