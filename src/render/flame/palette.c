#include "render/flame/palette.h"

#include "base/hash.h"
#include "base/utf8.h"
#include "model/profile.h"

#define SHADE_BITS 21
#define DARKEST_SHADE 0.25
#define SPELLING_CHARACTERS 3
#define PALEST_CHANGE 210

enum hue { HOT, MEM, IO, RED, GREEN, BLUE, AQUA, YELLOW, PURPLE, ORANGE, ICE };

/* For red, green and blue: base + span * shade.v[source]. */
static const struct channel {
	unsigned base, span, source;
} hues[][3] = {
	[HOT] = { { 205, 50, 2 }, { 0, 230, 0 }, { 0, 55, 1 } },
	[MEM] = { { 0, 0, 0 }, { 190, 50, 1 }, { 0, 210, 0 } },
	[IO] = { { 80, 60, 0 }, { 80, 60, 0 }, { 190, 55, 1 } },
	[RED] = { { 200, 55, 0 }, { 50, 80, 0 }, { 50, 80, 0 } },
	[GREEN] = { { 50, 60, 0 }, { 200, 55, 0 }, { 50, 60, 0 } },
	[BLUE] = { { 80, 60, 0 }, { 80, 60, 0 }, { 205, 50, 0 } },
	[AQUA] = { { 50, 60, 0 }, { 165, 55, 0 }, { 165, 55, 0 } },
	[YELLOW] = { { 175, 55, 0 }, { 175, 55, 0 }, { 50, 20, 0 } },
	[PURPLE] = { { 190, 65, 0 }, { 80, 60, 0 }, { 190, 65, 0 } },
	[ORANGE] = { { 190, 65, 0 }, { 90, 65, 0 }, { 0, 0, 0 } },
	[ICE] = { { 125, 25, 0 }, { 170, 25, 0 }, { 225, 25, 0 } },
};

enum backdrop { ON_YELLOW, ON_GREEN, ON_BLUE, ON_GREY };

static const struct {
	const char *name;
	struct background background;
} backdrops[] = {
	[ON_YELLOW] = { "yellow", { true, 0xeeeeee, 0xeeeeb0 } },
	[ON_GREEN] = { "green", { true, 0xeef2ee, 0xe0ffe0 } },
	[ON_BLUE] = { "blue", { true, 0xeeeeee, 0xe0e0ff } },
	[ON_GREY] = { "grey", { true, 0xf8f8f8, 0xe8e8e8 } },
};

struct palette {
	const char *name;
	enum backdrop backdrop;
	enum hue hue;
	enum hue (*hue_of)(struct slice name, enum frame_kind mark); /* if set, it replaces `hue` */
};

static bool is_in_java_package(struct slice name)
{
	static const char *const roots[] = { "java/", "javax/", "jdk/", "net/", "org/", "com/", "io/", "sun/" };
	slice_eat(&name, "L");
	for (size_t i = 0; i < ARRAY_LEN(roots); i++)
		if (slice_starts_with(name, roots[i]))
			return true;
	return false;
}

static enum hue java_hue(struct slice name, enum frame_kind mark)
{
	if (mark == FRAME_INLINED)
		return AQUA;
	if (mark == FRAME_JIT || is_in_java_package(name) || slice_contains(name, ":::"))
		return GREEN;
	if (slice_contains(name, "::"))
		return YELLOW;
	return mark == FRAME_KERNEL ? ORANGE : RED;
}

static enum hue js_hue(struct slice name, enum frame_kind mark)
{
	const char *slash = slice_find_byte(name, '/');
	if (mark == FRAME_JIT)
		return slash ? GREEN : AQUA;
	if (slice_contains(name, "::"))
		return YELLOW;
	if (slice_is(name, " ") || (slash && slice_contains(slice_between(slash, slice_end(name)), ".js")))
		return GREEN;
	if (slice_find_byte(name, ':'))
		return AQUA;
	return mark == FRAME_KERNEL ? ORANGE : RED;
}

static enum hue perl_hue(struct slice name, enum frame_kind mark)
{
	if (slice_contains(name, "::"))
		return YELLOW;
	if (slice_contains(name, "Perl") || slice_contains(name, ".pl"))
		return GREEN;
	return mark == FRAME_KERNEL ? ORANGE : RED;
}

static enum hue chain_hue(struct slice name, enum frame_kind mark)
{
	(void)name;
	return mark == FRAME_WAKER ? AQUA : BLUE;
}

static const struct palette palettes[] = {
	{ "hot", ON_YELLOW, .hue = HOT },
	{ "mem", ON_GREEN, .hue = MEM },
	{ "io", ON_BLUE, .hue = IO },
	{ "wakeup", ON_BLUE, .hue = AQUA },
	{ "chain", ON_BLUE, .hue_of = chain_hue },
	{ "java", ON_YELLOW, .hue_of = java_hue },
	{ "js", ON_YELLOW, .hue_of = js_hue },
	{ "perl", ON_YELLOW, .hue_of = perl_hue },
	{ "red", ON_GREY, .hue = RED },
	{ "green", ON_GREY, .hue = GREEN },
	{ "blue", ON_GREY, .hue = BLUE },
	{ "aqua", ON_GREY, .hue = AQUA },
	{ "yellow", ON_GREY, .hue = YELLOW },
	{ "purple", ON_GREY, .hue = PURPLE },
	{ "orange", ON_GREY, .hue = ORANGE },
};

bool rgb_parse(struct slice text, rgb *colour)
{
	uint64_t value = 0;
	if (slice_eat(&text, "#")) {
		if (text.len != 6 || !slice_hex_to_u64(text, &value))
			return false;
		*colour = (rgb)value;
		return true;
	}
	if (!slice_eat(&text, "rgb(") || !slice_chop(&text, ")"))
		return false;
	*colour = 0;
	for (int channel = 0; channel < 3; channel++) {
		if (!slice_to_u64(slice_trim(channel < 2 ? slice_next_field(&text, ',') : text), &value) || value > 255)
			return false;
		*colour = *colour << 8 | (rgb)value;
	}
	return true;
}

void rgb_format(char text[RGB_TEXT_LEN], rgb colour)
{
	text[0] = '#';
	for (int i = RGB_TEXT_LEN - 1; i > 0; i--, colour >>= 4)
		text[i] = "0123456789abcdef"[colour & 15];
}

bool background_parse(const char *text, struct background *background)
{
	for (size_t i = 0; i < ARRAY_LEN(backdrops); i++) {
		if (strcmp(strcmp(text, "gray") == 0 ? "grey" : text, backdrops[i].name) == 0) {
			*background = backdrops[i].background;
			return true;
		}
	}
	rgb flat = 0;
	if (!rgb_parse(slice_from(text), &flat))
		return false;
	*background = (struct background){ true, flat, flat };
	return true;
}

struct shade shade_from_seed(struct slice name, uint64_t seed)
{
	struct shade shade;
	uint64_t bits = hash_bytes_seeded(name, seed);
	for (size_t i = 0; i < ARRAY_LEN(shade.v); i++, bits >>= SHADE_BITS)
		shade.v[i] = (double)(bits % (1U << SHADE_BITS)) / (1U << SHADE_BITS);
	/* The first number sets the lightness, and black labels are hard to read at its low end. */
	shade.v[0] = DARKEST_SHADE + shade.v[0] * (1 - DARKEST_SHADE);
	return shade;
}

/* Weigh the first characters of the `count` that lie `step` apart, after any "module`" that comes before them. */
static double weigh_spelling(const uint32_t *first, size_t count, ptrdiff_t step)
{
	size_t start = 0;
	for (size_t i = 1; i < count && !start; i++)
		if (first[(ptrdiff_t)i * step] == '`')
			start = i + 1;

	double sum = 0, limit = 1, weight = 1;
	for (unsigned i = 0; i < SPELLING_CHARACTERS && start + i < count; i++) {
		sum += (double)(first[(ptrdiff_t)(start + i) * step] % (10 + i)) / (9 + i) * weight;
		limit += weight;
		weight *= 0.7;
	}
	return 1 - sum / limit;
}

struct shade shade_from_spelling(struct slice name)
{
	CLEANUP(mem_freep) uint32_t *characters = mem_alloc(name.len + 1, sizeof(*characters));
	size_t count = 0;
	while (name.len)
		characters[count++] = utf8_next(&name);
	double backwards = weigh_spelling(characters + (count ? count - 1 : 0), count, -1);
	return (struct shade){ { weigh_spelling(characters, count, 1), backwards, backwards } };
}

const struct palette *palette_find(const char *name)
{
	for (size_t i = 0; i < ARRAY_LEN(palettes); i++)
		if (strcmp(name, palettes[i].name) == 0)
			return &palettes[i];
	return NULL;
}

struct background palette_background(const struct palette *palette)
{
	return backdrops[palette ? palette->backdrop : ON_YELLOW].background;
}

bool palette_marks_wakers(const struct palette *palette)
{
	return palette && palette->hue_of == chain_hue;
}

static enum hue choose_hue(const struct palette *palette, struct slice name, enum frame_kind mark)
{
	if (slice_is(name, PROFILE_WAITING) || slice_is(name, PROFILE_RUNNABLE))
		return ICE;
	if (!palette)
		return HOT;
	return palette->hue_of ? palette->hue_of(name, mark) : palette->hue;
}

rgb palette_colour(const struct palette *palette, struct slice name, enum frame_kind mark, struct shade shade)
{
	const struct channel *channels = hues[choose_hue(palette, name, mark)];
	rgb colour = 0;
	for (int i = 0; i < 3; i++)
		colour = colour << 8 | (channels[i].base + (unsigned)(channels[i].span * shade.v[channels[i].source]));
	return colour;
}

bool palette_separator_colour(struct slice name, rgb *colour)
{
	if (!slice_is(name, "-") && !slice_is(name, "--"))
		return false;
	*colour = name.len == 1 ? 0xc8c8c8 : 0xa0a0a0;
	return true;
}

rgb palette_change_colour(double change, double largest)
{
	if (change == 0)
		return rgb_of(255, 255, 255);
	double size = change < 0 ? -change : change;
	unsigned pale = size < largest ? (unsigned)(PALEST_CHANGE * (largest - size) / largest) : 0;
	return change > 0 ? rgb_of(255, pale, pale) : rgb_of(pale, pale, 255);
}
