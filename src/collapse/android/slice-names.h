/* What the name of one of Android's slices says of it. */
#ifndef FG_COLLAPSE_ANDROID_SLICE_NAMES_H
#define FG_COLLAPSE_ANDROID_SLICE_NAMES_H

#include "base/buffer.h"

enum slice_meaning {
	SLICE_PLAIN,
	SLICE_UI_FRAME,     /* Choreographer#doFrame */
	SLICE_RENDER_FRAME, /* DrawFrames */
	SLICE_BUFFER_WAIT,
	SLICE_FENCE_WAIT,
	SLICE_GPU_FENCE_WAIT,
	SLICE_MEANINGS,
};

enum slice_meaning slice_meaning_of(struct slice name);

static inline bool slice_is_frame(enum slice_meaning meaning)
{
	return meaning == SLICE_UI_FRAME || meaning == SLICE_RENDER_FRAME;
}

/* The id of a frame's vsync, or 0 if its name has none. */
uint64_t slice_frame_id(struct slice name);

/* Whether an end marker with this name is that of the slice. Either may have further fields behind a '|'. */
bool slice_is_ended_by(struct slice name, struct slice end);

/* Append the name with N for each number. */
void slice_add_shape(struct buffer *shape, struct slice name);

#endif
