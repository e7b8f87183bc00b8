/* How a flame graph is to be drawn. */
#ifndef FG_RENDER_FLAME_OPTIONS_H
#define FG_RENDER_FLAME_OPTIONS_H

#include "base/cli.h"
#include "model/weight.h"
#include "render/flame/palette.h"

#define FLAME_MARGIN_PX 10

enum flame_direction {
	FLAME_AS_PROFILE_PREFERS,
	FLAME_UPRIGHT,
	FLAME_ICICLE,
};

struct flame_min_width {
	enum { MIN_WIDTH_DEFAULT, MIN_WIDTH_PX, MIN_WIDTH_PERCENT } unit;
	double amount;
};

/* Zero means the default everywhere. Other values must be ones that flame_options accepts. */
struct flame_opts {
	const char *title, *subtitle, *notes;
	const char *count_name, *name_type;
	const char *encoding; /* a result of xml_find_encoding */
	const char *nameattr_path;
	const char *source_url;
	bool embeds_source;

	unsigned width_px, row_height_px;
	struct flame_min_width min_width;
	const char *font_family;
	double font_size_px;
	double glyph_width_em;

	const struct palette *palette;
	struct background background;
	uint64_t seed;
	bool hash, random, use_palette_map;

	enum flame_direction direction;
	bool reverse;
	bool flamechart; /* the profile must keep the order of its samples */
	bool negate;
	bool no_script;
	struct weight total;
	double factor;
};

/* Their target is a struct flame_opts. */
extern const struct cli_option flame_options[];

#endif
