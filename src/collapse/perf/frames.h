/* From the frame lines of `perf script` text to frames of the profile. */
#ifndef FG_COLLAPSE_PERF_FRAMES_H
#define FG_COLLAPSE_PERF_FRAMES_H

#include "collapse/perf/syntax.h"
#include "machine/names.h"

struct text_frames;

struct text_frames *text_frames_new(const struct perf_opts *opts, struct sink *sink);
void text_frames_free(struct text_frames *frames);

/* The result lasts until the next call. */
struct perf_named text_frames_resolve(struct text_frames *frames, const struct perf_frame *frame, bool in_java);
/* If not, the result depends only on the module, the symbol without its offset, and `in_java`. */
bool text_frames_need_addresses(const struct text_frames *frames);
/* Whether, under --inline, the last result came from the binary, and so has the address's inlined functions. */
bool text_frames_used_binary(const struct text_frames *frames);

/* `frame` with what a line of `perf script -F +srcline` says of it. */
frame_id text_frames_add_source(struct text_frames *frames, frame_id frame, struct slice line);

#endif
