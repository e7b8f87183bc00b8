#include "render/plot/strokes.h"

#define COLOUR_COUNT 12 /* the classes c0 and up in plot.css */

/* A pad is ELEMENT_PAD or ELEMENT.PAD, and a latency belongs to the element where it ends. */
static struct slice owner_of(struct slice name, const struct pipeline *pipeline)
{
	const char *arrow = slice_find(name, TRACE_PATH_ARROW);
	if (arrow)
		name = slice_between(arrow + strlen(TRACE_PATH_ARROW), slice_end(name));
	struct slice guess = name;
	for (size_t len = MIN_OF(name.len, (size_t)PLOT_NAME_MAX); len; len--) {
		struct slice start = { name.ptr, len }, rest = slice_skip(name, len);
		if (rest.len && !slice_eat(&rest, "_") && !slice_eat(&rest, "."))
			continue;
		if (strtab_find(&pipeline->names, start) != STRTAB_NONE)
			return start;
		if (slice_starts_with(rest, "src") || slice_starts_with(rest, "sink"))
			guess = start;
	}
	return guess;
}

void strokes_choose(struct charts *charts, const struct pipeline *pipeline)
{
	struct strtab owners = { 0 };
	for (size_t i = 0; i < charts->list.count; i++) {
		struct chart *chart = &charts->list.items[i];
		unsigned uses[2][COLOUR_COUNT] = { { 0 } };
		for (size_t j = 0; j < chart->tracks.count; j++) {
			struct track *track = &chart->tracks.items[j];
			if (track_is_average(track))
				continue;
			track->colour = strtab_intern(&owners, owner_of(track_name(track), pipeline)) % COLOUR_COUNT;
			track->dashes = uses[track->on_right_axis][track->colour]++;
		}
	}
	strtab_release(&owners);
}

/* Dashes tell the right axis from the left, and a colour's later uses in a chart from its first. */
void strokes_write(struct output *out, const struct track *track)
{
	static const char *const later[] = { "", " dotted", " dash-dotted" };
	if (track_is_average(track))
		output_string(out, "average");
	else
		output_printf(out, "c%u", track->colour);
	output_string(out, track->on_right_axis ? " dashed" : later[track->dashes % ARRAY_LEN(later)]);
}
