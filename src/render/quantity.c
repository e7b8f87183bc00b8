#include "render/quantity.h"

#include <math.h>

#define PREFIX_COUNT 4
#define ALL_DIGITS 12
#define VALUE_DIGITS 4

/* Each name stands for a thousand of the one before. */
static const struct known_unit {
	const char *unit, *names[PREFIX_COUNT];
} units[] = {
	{ "ns", { "ns", "\xc2\xb5s", "ms", "s" } },
	{ "bytes", { "B", "kB", "MB", "GB" } },
	{ "bit/s", { "bit/s", "kbit/s", "Mbit/s", "Gbit/s" } },
	{ "bytes/s", { "B/s", "kB/s", "MB/s", "GB/s" } },
	{ "1/s", { "/s", "k/s", "M/s", "G/s" } },
	{ "Hz", { "Hz", "kHz", "MHz", "GHz" } },
	{ QUANTITY_UP_TO_MHZ, { "Hz", "kHz", "MHz" } },
	{ "percent", { "%" } },
};

static const char *const scales[] = { "", "M", "G", "T" };

static const struct known_unit *find_unit(const char *unit)
{
	for (size_t i = 0; i < ARRAY_LEN(units); i++)
		if (strcmp(units[i].unit, unit) == 0)
			return &units[i];
	return NULL;
}

bool quantity_knows(const char *unit)
{
	return find_unit(unit) != NULL;
}

static void add(struct buffer *text, double value, const char *unit, double magnitude, int digits)
{
	const struct known_unit *known = find_unit(unit);
	int power = 0, scale = 0;
	if (known) {
		while (power + 1 < PREFIX_COUNT && known->names[power + 1] && magnitude >= pow(1000, power + 1))
			power++;
		unit = known->names[power];
	} else if (magnitude >= 1e6) { /* so that ticks fit the margin */
		scale = magnitude < 1e9 ? 1 : magnitude < 1e12 ? 2 : 3;
		power = scale + 1;
	}
	value /= pow(1000, power);
	buffer_printf(text, "%.*g%s%s%s", fabs(value) < 1000 ? digits : ALL_DIGITS, value, scales[scale],
	              *unit ? " " : "", unit);
}

void quantity_add(struct buffer *text, double value, const char *unit)
{
	add(text, value, unit, fabs(value), VALUE_DIGITS);
}

void quantity_add_exact(struct buffer *text, double value, const char *unit, double magnitude)
{
	add(text, value, unit, magnitude, ALL_DIGITS);
}
