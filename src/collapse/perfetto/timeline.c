#include "collapse/perfetto/timeline.h"

enum { EVENT_EXPECTED_DISPLAY = 1, EVENT_ACTUAL_DISPLAY, EVENT_EXPECTED_SURFACE, EVENT_ACTUAL_SURFACE, EVENT_END };
enum { FRAME_COOKIE = 1, FRAME_TOKEN, DISPLAY_PID, DISPLAY_PRESENT, DISPLAY_JANK = 7 };
enum { SURFACE_PID = 4, SURFACE_LAYER, SURFACE_PRESENT, SURFACE_JANK = 9, FRAME_FIELDS };
enum { PRESENT_ON_TIME = 1, PRESENT_EARLY = 3, PRESENT_DROPPED };

static void begin_frame(struct perfetto *trace, struct perfetto_frame *open, uint32_t kind,
                        const struct protobuf_field *fields)
{
	bool is_display = kind <= EVENT_ACTUAL_DISPLAY;
	bool is_expected = kind == EVENT_EXPECTED_DISPLAY || kind == EVENT_EXPECTED_SURFACE;
	uint64_t present = fields[is_display ? DISPLAY_PRESENT : SURFACE_PRESENT].value;
	open->has_start = true;
	open->frame = (struct android_timeline_frame){
		.span.start_ns = trace->time_ns,
		.id = fields[FRAME_TOKEN].value,
		.pid = (int32_t)fields[is_display ? DISPLAY_PID : SURFACE_PID].value,
		.layer = is_display ? 0 : perfetto_name(trace, fields[SURFACE_LAYER].bytes),
		.jank = (uint32_t)fields[is_display ? DISPLAY_JANK : SURFACE_JANK].value |
		        (present == PRESENT_DROPPED ? JANK_DROPPED : 0),
		.is_expected = is_expected,
		.is_compositor = is_display,
		.is_early = present == PRESENT_ON_TIME || present == PRESENT_EARLY,
	};
}

void perfetto_read_frame_timeline(struct perfetto *trace, struct slice message)
{
	android_pass_time(trace->session, trace->time_ns);
	struct protobuf_field event, fields[FRAME_FIELDS];
	if (!android_keeps_trace(trace->session) || !perfetto_next(trace, &message, &event) || event.number > EVENT_END)
		return;
	PERFETTO_INDEX(trace, event.bytes, fields);
	uint32_t index = PERFETTO_PLACE(trace->frames, &trace->frame_by_cookie, fields[FRAME_COOKIE].value);
	if (event.number == EVENT_END)
		trace->frames.items[index].end_ns = trace->time_ns;
	else
		begin_frame(trace, &trace->frames.items[index], event.number, fields);
}

void perfetto_give_frames(struct perfetto *trace)
{
	for (size_t i = 0; i < trace->frames.count; i++) {
		struct perfetto_frame *each = &trace->frames.items[i];
		each->frame.span.duration_ns = each->end_ns - each->frame.span.start_ns;
		if (each->has_start && each->end_ns && each->end_ns >= each->frame.span.start_ns)
			android_add_timeline_frame(trace->session, &each->frame);
	}
}
