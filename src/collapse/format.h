/* The table of input formats. Detection, --from, --list-formats and the readers' part of --help all come from it. */
#ifndef FG_COLLAPSE_FORMAT_H
#define FG_COLLAPSE_FORMAT_H

#include "base/cli.h"
#include "model/sink.h"

#define PROBE_SIZE_MAX ((size_t)1 << 20)
/* A header is looked for among this many lines, which leaves room for a banner above it. */
#define PROBE_HEADER_LINES_MAX 200

enum probe_answer { PROBE_NO, PROBE_POSSIBLE, PROBE_CERTAIN };

/* The start of an input, already decompressed and in UTF-8. */
struct probe {
	struct slice head;
	bool is_whole; /* else the last line of `head` may be incomplete */
};

struct format {
	const char *name;
	const char *description;
	/* It may be asked twice: with a short head, and with up to PROBE_SIZE_MAX bytes if no format was certain. */
	enum probe_answer (*probe)(struct probe probe);
	bool is_binary;               /* text has its colour escapes removed */
	bool is_saved_form;           /* these tools write it, with all that the input had */
	bool starts_lines_with_names; /* so a time stamp before each would pass for part of one */
	bool has_no_break_spaces;     /* its reader expects them, in numbers or as padding */
	/* If a capture is a folder: the names in it, ending with NULL. The first is the file that is probed and read,
	 * whichever of them or the folder the user names. */
	const char *const *folder_members;

	/* The reader's own flags, and the size of the zeroed struct that they fill; none if 0. */
	const struct cli_option *options;
	size_t opts_size;

	/* If its inputs need the program that wrote them, which may be named before them: take that path. */
	void (*take_program)(void *opts, const char *path);

	/* A reader lives from its format's first input to the end of the run, so several files read as one stream.
	 * If nothing has to last, this and `reader_free` are NULL, and `read` gets the sink as its reader. */
	void *(*reader_new)(const void *opts, struct sink *sink);
	/* Read one input into the sink. Returns 0, or -1 after reporting. */
	int (*read)(void *reader, struct input *in);
	/* After the last input: emit what was held back, and give the closing warnings. Returns as `read` does.
	 * May be NULL. */
	int (*finish)(void *reader);
	void (*reader_free)(void *reader);
};

/* In the order of probing: the first certain answer wins, and failing that the first possible one. */
extern const struct format *const formats[];
extern const size_t format_count;

/* The format's index in the table, or -1. */
int format_find(const char *name);

/* Take the next complete line of a probe's head, without its terminator and trailing blanks. */
bool probe_next_line(struct probe *probe, struct slice *line);

/* Certain if `is_header` accepts one of the first lines that is not also a folded stack. */
enum probe_answer probe_header(struct probe probe, bool (*is_header)(struct slice line));

/* Whether the line ends in a blank and a count. A function may have any name, so such a line proves no other format. */
bool probe_is_folded(struct slice line);

#endif
