/* Where a tool's result goes, and in what format. A file's extension never lies: one that is known here gives that
 * format or a usage error, and a final .gz compresses. Any other name gets the format that a flag asks for, or else
 * the tool's usual one. */
#ifndef FG_TOOLS_DESTINATION_H
#define FG_TOOLS_DESTINATION_H

#include "io/output.h"

/* A tool offers a list of these, which starts with its usual one and ends with OUTPUT_NONE. */
enum output_format {
	OUTPUT_NONE,
	OUTPUT_FOLDED,
	OUTPUT_PPROF,
	OUTPUT_SPEEDSCOPE,
	OUTPUT_SVG,
	OUTPUT_CHROME,
	OUTPUT_ATRACE,
	OUTPUT_TEXT,
	OUTPUT_TSV,
	OUTPUT_CSV,
	OUTPUT_JSON,
	OUTPUT_PERF_TEXT,
};

struct destination {
	const char *path; /* NULL or "-": standard output */
	enum output_format format;
	bool is_compressed;
};

/* For a flag's value, in any case. OUTPUT_NONE if none of those offered has that name. */
enum output_format output_format_named(const enum output_format *offered, const char *name);
void output_format_list(const enum output_format *offered, struct buffer *choices);

/* Whatever its case. `path` may be NULL. */
bool path_has_extension(const char *path, const char *extension);

/* Fill in the rest from `path`. `asked` is the format that a flag names, or OUTPUT_NONE. Returns -1 after reporting a
 * usage error. */
int destination_choose(struct destination *destination, const enum output_format *offered, enum output_format asked,
                       struct diag *diag);

/* `has_failed` is for a picture that only says that there is nothing to draw: it replaces no file, and is discarded
 * where it would. Returns NULL after reporting. */
struct output *destination_open(const struct destination *destination, bool has_failed, struct diag *diag);

#endif
