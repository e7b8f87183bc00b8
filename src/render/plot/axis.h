/* Round ticks. page/axis.js does the same after a zoom. */
#ifndef FG_RENDER_PLOT_AXIS_H
#define FG_RENDER_PLOT_AXIS_H

#include "base/buffer.h"

/* A range with a tick at each multiple of `step`. */
struct axis {
	double low, high, step;
	const char *unit;
};

/* From zero or below, in round steps, to cover `low` and `high`. */
struct axis axis_for_values(double low, double high, const char *unit);
struct axis axis_for_time(double from_ns, double to_ns, double width_px);

/* Where `value` lies: 0 at the low end and 1 at the high one. */
static inline double axis_fraction(const struct axis *axis, double value)
{
	return (value - axis->low) / (axis->high - axis->low);
}

/* Append, say, "2.5 ms". All ticks of an axis have the same prefix. */
void axis_format_tick(struct buffer *text, const struct axis *axis, double value);

#endif
