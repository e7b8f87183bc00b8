#include "render/export/lane-tracks.h"

/* Past this, a span that fits none of them gets a track to itself. */
#define TRACKS_SEARCHED 64

struct track {
	VECTOR(struct span) open;
	uint64_t last_end_ns;
};

/* From worst to best. A stage starts with its batch, or where the stage before it ended. */
enum fit { FIT_NONE, FIT_INSIDE, FIT_EMPTY, FIT_ADJOINS };

static uint64_t end_of(struct span span)
{
	return span.start_ns + span.duration_ns;
}

static enum fit fit_of(struct track *track, struct span span)
{
	while (track->open.count && end_of(track->open.items[track->open.count - 1]) <= span.start_ns)
		track->last_end_ns = end_of(track->open.items[--track->open.count]);
	if (!track->open.count)
		return FIT_EMPTY;
	struct span outer = track->open.items[track->open.count - 1];
	if (end_of(outer) < end_of(span))
		return FIT_NONE;
	return outer.start_ns == span.start_ns || track->last_end_ns == span.start_ns ? FIT_ADJOINS : FIT_INSIDE;
}

uint32_t *lane_assign_tracks(const struct lane *lane)
{
	uint32_t *assigned = mem_alloc(lane->spans.count, sizeof(*assigned));
	struct track tracks[TRACKS_SEARCHED] = { 0 };
	uint32_t count = 0;
	for (size_t i = 0; i < lane->spans.count; i++) {
		struct span span = lane->spans.items[i].span;
		enum fit best = FIT_NONE;
		for (uint32_t track = 0; track < MIN_OF(count, TRACKS_SEARCHED); track++) {
			enum fit fit = fit_of(&tracks[track], span);
			/* An empty track is no better than an earlier one that holds the span. */
			if (fit > best && (fit != FIT_EMPTY || best == FIT_NONE)) {
				best = fit;
				assigned[i] = track;
			}
		}
		if (best == FIT_NONE)
			assigned[i] = count++;
		if (assigned[i] < TRACKS_SEARCHED)
			VECTOR_PUSH(tracks[assigned[i]].open, span);
	}
	for (size_t track = 0; track < TRACKS_SEARCHED; track++)
		mem_free(tracks[track].open.items);
	return assigned;
}
