/* Which frames were late, and why. docs/frames.md states the rules. */
#ifndef FG_ANALYSIS_ANDROID_FRAMES_H
#define FG_ANALYSIS_ANDROID_FRAMES_H

#include "model/sink.h"

/* Once the batches have their stages and preemptions. It leaves the frames in time order, and adds their lanes. */
void drawn_frames_analyse(struct sink *sink);

/* Append sentences about each process's frames. */
void drawn_frames_describe(struct buffer *text, const struct display *display);

const char *late_cause_name(enum late_cause cause);
/* Append FrameTimeline's words for the bits. */
void jank_describe(struct buffer *text, uint32_t jank);

#endif
