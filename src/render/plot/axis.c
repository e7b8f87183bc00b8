#include "render/plot/axis.h"

#include <math.h>

#define VALUE_STEPS 5
#define TIME_STEP_PX 90
#define MAX_TIME_STEPS 50
#define PREFIX_COUNT 4
/* Leaves room to round up and to subtract. */
#define LARGEST_VALUE 1e300

/* Each name stands for a thousand of the one before. */
static const struct {
	const char *unit, *names[PREFIX_COUNT];
} units[] = {
	{ "ns", { "ns", "\xc2\xb5s", "ms", "s" } },
	{ "bytes", { "B", "kB", "MB", "GB" } },
	{ "bit/s", { "bit/s", "kbit/s", "Mbit/s", "Gbit/s" } },
	{ "bytes/s", { "B/s", "kB/s", "MB/s", "GB/s" } },
	{ "1/s", { "/s", "k/s", "M/s", "G/s" } },
	{ "Hz", { "Hz", "kHz", "MHz", "GHz" } },
	{ AXIS_UNIT_UP_TO_MHZ, { "Hz", "kHz", "MHz" } },
	{ "percent", { "%" } },
};

static const char *const scales[] = { "", "M", "G", "T" };

/* The least of 1, 2 or 5 times a power of ten that is not below `least`. */
static double round_step(double least)
{
	double power = pow(10, floor(log10(least)));
	return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

struct axis axis_for_values(double low, double high, const char *unit)
{
	low = fmax(fmin(low, 0), -LARGEST_VALUE);
	high = fmin(fmax(high, 0), LARGEST_VALUE);
	if (high - low < 1 / LARGEST_VALUE)
		high = 1;
	double step = round_step((high - low) / VALUE_STEPS);
	if (strcmp(unit, "ns") == 0 || strcmp(unit, "bytes") == 0 || strcmp(unit, "buffers") == 0)
		step = fmax(step, 1);
	return (struct axis){ floor(low / step) * step, ceil(high / step) * step, step, unit };
}

struct axis axis_for_time(double span_ns, double width_px)
{
	double steps = fmin(width_px / TIME_STEP_PX, MAX_TIME_STEPS);
	return (struct axis){ 0, span_ns, round_step(fmax(span_ns / steps, 1)), "ns" };
}

static void format(struct buffer *text, double value, const char *unit, double magnitude, int digits)
{
	for (size_t i = 0; i < sizeof(units) / sizeof(units[0]); i++) {
		if (strcmp(units[i].unit, unit) != 0)
			continue;
		int prefix = 0;
		while (prefix + 1 < PREFIX_COUNT && units[i].names[prefix + 1] && magnitude >= pow(1000, prefix + 1))
			prefix++;
		value /= pow(1000, prefix);
		unit = units[i].names[prefix];
		magnitude = 0;
		break;
	}
	/* In other units, large numbers are shortened so that ticks fit the margin. */
	int scale = magnitude < 1e6 ? 0 : magnitude < 1e9 ? 1 : magnitude < 1e12 ? 2 : 3;
	value /= scale ? pow(1000, scale + 1) : 1;
	buffer_printf(text, "%.*g%s%s%s", fabs(value) < 1000 ? digits : 12, value, scales[scale], *unit ? " " : "",
	              unit);
}

void axis_format_tick(struct buffer *text, const struct axis *axis, double value)
{
	format(text, value, axis->unit, fmax(-axis->low, axis->high), 12);
}

void axis_format_value(struct buffer *text, double value, const char *unit)
{
	format(text, value, unit, fabs(value), 4);
}
