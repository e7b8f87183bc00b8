/* The lines of `perf script` text. Lines come without trailing blanks, and results borrow from them. */
#ifndef FG_COLLAPSE_PERF_SYNTAX_H
#define FG_COLLAPSE_PERF_SYNTAX_H

#include "machine/stacks.h"

/* COMM [PID/]TID [[CPU]] [TIME:] [PERIOD] [EVENT:] [payload], of which `perf script -F` can leave out any. */
struct perf_header {
	struct sample_head head;             /* without its ids */
	struct slice pid, tid, time, period; /* as they are written */
	struct slice payload;
	bool period_too_large;
};

enum perf_header_kind {
	HEADER_NONE,
	HEADER_RECORD,    /* PERF_RECORD_COMM and the like: no sample */
	HEADER_IF_FRAMES, /* so few fields that it is a header only if a frame line follows */
	HEADER_SAMPLE,
};

enum perf_header_kind perf_parse_header(struct slice line, struct perf_header *header);

/* Fill in those of its head. */
void perf_parse_header_ids(struct perf_header *header);

/* Set the numbers of a header that has a time from its `time` and `period`. False if they are too large. */
bool perf_parse_header_numbers(struct perf_header *header);

struct perf_frame {
	struct slice address; /* hexadecimal */
	struct slice symbol;  /* perhaps with "+0xOFFSET", or CODE_UNKNOWN */
	struct slice module;  /* a path, "[kernel.kallsyms]" and the like, "inlined", or CODE_UNKNOWN */
};

enum perf_frame_kind { FRAME_NONE, FRAME_WITHOUT_MODULE, FRAME_WITH_MODULE };

/* ADDRESS SYMBOL (MODULE). Only an indented line may lack the module. */
enum perf_frame_kind perf_parse_frame(struct slice line, struct perf_frame *frame);

/* What `perf script -F` prints below the frames: registers, instruction bytes, page sizes and source code. */
bool perf_is_trailer(struct slice line);

/* The sampled address that follows the event in a capture without call chains. */
bool perf_parse_header_frame(const struct perf_header *header, struct perf_frame *frame);

#endif
