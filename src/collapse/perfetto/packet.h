/* What surrounds a packet's payload: its sequence, interned data, defaults and time. */
#ifndef FG_COLLAPSE_PERFETTO_PACKET_H
#define FG_COLLAPSE_PERFETTO_PACKET_H

#include "collapse/perfetto/state.h"

/* Returns the packet's field of compressed packets, if it has one. */
struct protobuf_field perfetto_read_packet(struct perfetto *trace, struct slice bytes);
void perfetto_release(struct perfetto *trace);

#endif
