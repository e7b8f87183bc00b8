/* SurfaceFlinger's FrameTimeline. */
#ifndef FG_COLLAPSE_PERFETTO_TIMELINE_H
#define FG_COLLAPSE_PERFETTO_TIMELINE_H

#include "collapse/perfetto/state.h"

void perfetto_read_frame_timeline(struct perfetto *trace, struct slice message);
/* At the end, since a frame's end may be written before its start. */
void perfetto_give_frames(struct perfetto *trace);

#endif
