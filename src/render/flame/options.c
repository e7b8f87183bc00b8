#include <math.h>
#include <stdlib.h>

#include "render/flame/options.h"
#include "render/xml.h"

#define FONT_SIZE_MAX_PX 10000
#define BACKGROUND_NAMES "yellow, blue, green, grey"

static const char *parse_width(void *field, const char *value)
{
	if (cli_positive_uint(field, value) || *(unsigned *)field <= 2 * FLAME_MARGIN_PX)
		return "a whole number of pixels above 20";
	return NULL;
}

static const char *parse_font_size(void *field, const char *value)
{
	if (cli_positive_double(field, value) || *(double *)field > FONT_SIZE_MAX_PX)
		return "a number of pixels above 0 and up to 10000";
	return NULL;
}

static const char *parse_min_width(void *field, const char *value)
{
	char *end = NULL;
	double amount = strtod(value, &end);
	bool percent = strcmp(end, "%") == 0;
	if (end == value || (*end && !percent) || !isfinite(amount) || amount < 0)
		return "a number of pixels, or a percentage such as 0.5%";
	*(struct flame_min_width *)field =
		(struct flame_min_width){ percent ? MIN_WIDTH_PERCENT : MIN_WIDTH_PX, amount };
	return NULL;
}

static const char *parse_total(void *field, const char *value)
{
	struct weight total;
	if (weight_parse(slice_from(value), &total) != WEIGHT_VALID)
		return "a count";
	*(struct weight *)field = total;
	return NULL;
}

static const char *parse_palette(void *field, const char *value)
{
	const struct palette *palette = palette_find(value);
	*(const struct palette **)field = palette;
	return palette ? NULL : PALETTE_NAMES;
}

static void list_palettes(struct buffer *names)
{
	buffer_add_string(names, PALETTE_NAMES);
}

static void list_backgrounds(struct buffer *names)
{
	buffer_add_string(names, BACKGROUND_NAMES);
}

static const char *parse_background(void *field, const char *value)
{
	return background_parse(value, field) ? NULL : BACKGROUND_NAMES " or #rrggbb";
}

static const char *parse_encoding(void *field, const char *value)
{
	const char *encoding = xml_find_encoding(value);
	*(const char **)field = encoding;
	return encoding ? NULL : "UTF-8 or an encoding that extends ASCII, such as ISO-8859-1";
}

static const char *parse_source_url(void *field, const char *value)
{
	*(const char **)field = value;
	return strstr(value, "{file}") ? NULL : "an address with {file} and perhaps {line}";
}

static const char *parse_icicle(void *field, const char *value)
{
	(void)value;
	*(enum flame_direction *)field = FLAME_ICICLE;
	return NULL;
}

static const char *parse_upright(void *field, const char *value)
{
	(void)value;
	*(enum flame_direction *)field = FLAME_UPRIGHT;
	return NULL;
}

/* After the field come the help and any further members. */
#define OURS(name, value_name, parse, field, ...)                                                                      \
	{                                                                                                              \
		CLI_OPTION(name, value_name, parse, struct flame_opts, field), .help = __VA_ARGS__                     \
	}
#define PERLS(...) OURS(__VA_ARGS__, .from_perl = true)

const struct cli_option flame_options[] = {
	PERLS("title", "TEXT", cli_string, title, "the heading (default: Flame Graph)",
	      .tolerance = CLI_TOLERATES_EMPTY),
	PERLS("subtitle", "TEXT", cli_string, subtitle, "a second heading"),
	PERLS("countname", "TEXT", cli_string, count_name, "the unit in tooltips; shows time as raw numbers"),
	PERLS("nametype", "TEXT", cli_string, name_type, "the start of the status line (default: Function:)"),
	PERLS("notes", "TEXT", cli_string, notes, "a comment to keep in the file"),
	PERLS("width", "PX", parse_width, width_px, "the width of the image (default: 1200)"),
	PERLS("height", "PX", cli_positive_uint, row_height_px, "the height of one row (default: 16)"),
	PERLS("minwidth", "PX|N%", parse_min_width, min_width,
	      "draw no narrower frames (default: 1; with --static 0.1)"),
	PERLS("fonttype", "FONT", cli_string, font_family, "the font family (default: Verdana)"),
	PERLS("fontsize", "PX", parse_font_size, font_size_px, "the font size (default: 12)"),
	PERLS("fontwidth", "RATIO", cli_positive_double, glyph_width_em, "glyph width over font size (default: 0.59)"),
	PERLS("colors", "PALETTE", parse_palette, palette, PALETTE_NAMES, .choices = list_palettes,
	      .tolerance = CLI_TOLERATES_ANYTHING),
	PERLS("bgcolors", "COLOUR", parse_background, background, "the background: " BACKGROUND_NAMES " or #rrggbb",
	      .choices = list_backgrounds, .tolerance = CLI_TOLERATES_EMPTY),
	OURS("seed", "N", cli_u64, seed, "pick another set of colours"),
	PERLS("hash", NULL, cli_flag, hash, "give similar names similar colours"),
	PERLS("random", NULL, cli_flag, random, "pick new colours for each frame and each run"),
	PERLS("cp", NULL, cli_flag, use_palette_map, "keep colours from run to run in ./palette.map"),
	PERLS("reverse", NULL, cli_flag, reverse, "merge stacks from their leaves"),
	PERLS("inverted", NULL, parse_icicle, direction, "put the root at the top"),
	OURS("icicle", NULL, parse_icicle, direction, "the same as --inverted"),
	OURS("upright", NULL, parse_upright, direction, "put the root at the bottom, whatever the input prefers"),
	PERLS("flamechart", NULL, cli_flag, flamechart, "keep the order of time, and merge only neighbours"),
	PERLS("negate", NULL, cli_flag, negate, "flip the sign of a differential's changes"),
	PERLS("total", "COUNT", parse_total, total, "the count that spans the width (default: the sum)",
	      .tolerance = CLI_TOLERATES_ANYTHING),
	PERLS("factor", "X", cli_positive_double, factor, "multiply the counts that are shown"),
	PERLS("nameattr", "FILE", cli_string, nameattr_path, "tooltips, links and attributes for named functions",
	      .tolerance = CLI_TOLERATES_EMPTY),
	PERLS("encoding", "NAME", parse_encoding, encoding, "the file's encoding (default: UTF-8)",
	      .tolerance = CLI_TOLERATES_ANYTHING),
	OURS("source", NULL, cli_flag, embeds_source, "put the text of the lines that have weight into the file"),
	OURS("source-url", "TEMPLATE", parse_source_url, source_url,
	     "link each line to this address, with {file} and {line}"),
	OURS("static", NULL, cli_flag, no_script, "write only the picture, with no viewer and no hidden frames"),
	{ 0 },
};
