#include "collapse/android/slice-names.h"

enum slice_meaning slice_meaning_of(struct slice name)
{
	struct slice rest = name, word = slice_next_word(&rest);
	if (slice_is(word, "Choreographer#doFrame"))
		return SLICE_UI_FRAME;
	if (slice_is(word, "DrawFrame") || slice_is(word, "DrawFrames"))
		return SLICE_RENDER_FRAME;
	if (slice_is(word, "dequeueBuffer"))
		return SLICE_BUFFER_WAIT;
	if (slice_contains(name, "GPU completion") && !slice_starts_with(name, "Trace "))
		return SLICE_GPU_FENCE_WAIT;
	if ((slice_contains(name, "HWC release") && !slice_starts_with(name, "Trace ")) ||
	    slice_contains(name, "waitForever") ||
	    ((slice_contains(name, "wait") || slice_contains(name, "Wait")) &&
	     (slice_contains(name, "fence") || slice_contains(name, "Fence"))))
		return SLICE_FENCE_WAIT;
	return SLICE_PLAIN;
}

/* "Choreographer#doFrame 123", or "Choreographer#doFrame - resynced to 124 in 5.1ms" within that. */
uint64_t slice_frame_id(struct slice name)
{
	uint64_t id = 0;
	while (name.len && !slice_to_u64(slice_next_word(&name), &id))
		id = 0;
	return id;
}

bool slice_is_ended_by(struct slice name, struct slice end)
{
	return slice_equal(slice_trim(slice_next_field(&name, '|')), slice_trim(slice_next_field(&end, '|')));
}

void slice_add_shape(struct buffer *shape, struct slice name)
{
	for (size_t i = 0; i < name.len; i++)
		if (!is_digit(name.ptr[i]))
			buffer_add_byte(shape, name.ptr[i]);
		else if (!i || !is_digit(name.ptr[i - 1]))
			buffer_add_byte(shape, 'N');
}
