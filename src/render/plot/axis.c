#include "render/plot/axis.h"

#include <math.h>

#include "render/quantity.h"

#define VALUE_STEPS 5
#define TIME_STEP_PX 90
#define MAX_TIME_STEPS 50
/* Leaves room to round up and to subtract. */
#define LARGEST_VALUE 1e300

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

struct axis axis_for_time(double from_ns, double to_ns, double width_px)
{
	double steps = fmin(width_px / TIME_STEP_PX, MAX_TIME_STEPS);
	return (struct axis){ from_ns, to_ns, round_step(fmax((to_ns - from_ns) / steps, 1)), "ns" };
}

void axis_format_tick(struct buffer *text, const struct axis *axis, double value)
{
	quantity_add_exact(text, value, axis->unit, fmax(-axis->low, axis->high));
}
