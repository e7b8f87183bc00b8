/* The colours of frames and backgrounds. Palettes have the names and ranges that flamegraph.pl gives them. */
#ifndef FG_RENDER_FLAME_PALETTE_H
#define FG_RENDER_FLAME_PALETTE_H

#include "base/slice.h"
#include "model/frame.h"

typedef uint32_t rgb; /* 0xrrggbb */

#define RGB_TEXT_LEN 7
/* That of a change which is within the spread between runs. */
#define PALETTE_NOISE ((rgb)0xd2d2d2)
#define PALETTE_NAMES "hot, mem, io, wakeup, chain, java, js, perl, red, green, blue, aqua, yellow, purple or orange"

/* A vertical gradient. */
struct background {
	bool is_set;
	rgb top, bottom;
};

/* A place within a palette's range of colours: three numbers from 0 to 1. */
struct shade {
	double v[3];
};

struct palette;

static inline rgb rgb_of(unsigned red, unsigned green, unsigned blue)
{
	return red << 16 | green << 8 | blue;
}

/* "#rrggbb" or "rgb(r,g,b)". */
bool rgb_parse(struct slice text, rgb *colour);
/* "#rrggbb", without a NUL. */
void rgb_format(char text[RGB_TEXT_LEN], rgb colour);

/* yellow, blue, green, grey, or one flat colour. */
bool background_parse(const char *text, struct background *background);

/* As if at random, but the same for the same name and seed. */
struct shade shade_from_seed(struct slice name, uint64_t seed);
/* That of flamegraph.pl --hash, in which names that start and end alike look alike. */
struct shade shade_from_spelling(struct slice name);

/* NULL if there is none of that name. Wherever a palette is asked for, NULL means hot. */
const struct palette *palette_find(const char *name);
struct background palette_background(const struct palette *palette);

/* Whether frames beyond a "--" frame belong to the thread that woke this one, and count as annotated with "_[w]". */
bool palette_marks_wakers(const struct palette *palette);

/* `name` is without its mark. */
rgb palette_colour(const struct palette *palette, struct slice name, enum frame_kind mark, struct shade shade);

/* Whether the frame is a separator, which has one grey in every kind of graph. */
bool palette_separator_colour(struct slice name, rgb *colour);

/* Red for growth, blue for shrinkage, white for neither; strongest where `change` is `largest` or its negative. */
rgb palette_change_colour(double change, double largest);

#endif
