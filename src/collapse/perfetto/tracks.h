/* Track events, which programs write with Perfetto's SDK. On a thread's track they are its slices; on any other track
 * they are what atrace calls asynchronous slices. */
#ifndef FG_COLLAPSE_PERFETTO_TRACKS_H
#define FG_COLLAPSE_PERFETTO_TRACKS_H

#include "collapse/perfetto/state.h"

void perfetto_read_track(struct perfetto *trace, struct slice message);
void perfetto_read_track_defaults(struct perfetto *trace, struct slice message);
void perfetto_read_track_event(struct perfetto *trace, struct slice message);

#endif
