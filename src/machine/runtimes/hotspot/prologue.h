/* How much of its frame a method that HotSpot has compiled for x86-64 has at an instruction. */
#ifndef FG_MACHINE_RUNTIMES_HOTSPOT_PROLOGUE_H
#define FG_MACHINE_RUNTIMES_HOTSPOT_PROLOGUE_H

#include "base/slice.h"

/* How many bytes before and after an instruction are looked at. */
#define PROLOGUE_REACH 48

enum frame_state {
	FRAME_IS_WHOLE,
	FRAME_IS_BARE,   /* it has its size, but the caller's frame pointer is still in its register */
	FRAME_IS_PUSHED, /* only that frame pointer is on the stack */
	FRAME_IS_ABSENT,
};

/* For an instruction at `at` in `code`, before the frame is complete. The method's entry is at 0, or before. */
enum frame_state prologue_state(struct slice code, size_t at);
/* For any later one. */
enum frame_state epilogue_state(struct slice code, size_t at);

#endif
