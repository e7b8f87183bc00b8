#include "render/plot/canvas.h"

#include <math.h>

#include "base/utf8.h"

#define ELLIPSIS "\xe2\x80\xa6"

static struct slice skip_chars(struct slice text, size_t count)
{
	while (count--)
		utf8_next(&text);
	return text;
}

size_t canvas_count_chars(struct slice name)
{
	size_t count = 0;
	for (struct slice rest = name; rest.len; count++)
		utf8_next(&rest);
	return count;
}

size_t canvas_add_name(struct canvas *canvas, struct slice name, size_t max_chars)
{
	size_t count = canvas_count_chars(name);
	max_chars = MAX_OF(MIN_OF(max_chars, PLOT_NAME_MAX), 3);
	if (count <= max_chars) {
		buffer_add(&canvas->text, name);
		return count;
	}
	size_t head = max_chars / 2, tail = max_chars - head - 1;
	buffer_add(&canvas->text, slice_between(name.ptr, skip_chars(name, head).ptr));
	buffer_add_string(&canvas->text, ELLIPSIS);
	buffer_add(&canvas->text, skip_chars(name, count - tail));
	return max_chars;
}

void canvas_flush_text(struct canvas *canvas)
{
	xml_text(&canvas->xml, buffer_slice(&canvas->text));
	canvas->text.len = 0;
}

void canvas_text(struct canvas *canvas, const char *classes, double x, double y)
{
	output_printf(canvas->xml.out, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">", classes, x, y);
	canvas_flush_text(canvas);
	output_string(canvas->xml.out, "</text>\n");
}

void canvas_begin_series(struct canvas *canvas, struct slice name)
{
	output_string(canvas->xml.out, "<g class=\"series\" data-name=\"");
	canvas_add_name(canvas, name, PLOT_NAME_MAX);
	canvas_flush_text(canvas);
	output_byte(canvas->xml.out, '"');
}

double canvas_x(const struct canvas *canvas, uint64_t time_ns)
{
	double fraction = axis_fraction(&canvas->time, (double)(time_ns - MIN_OF(time_ns, canvas->charts->origin_ns)));
	return canvas->left + fmin(fmax(fraction, 0), 1) * (canvas->right - canvas->left);
}

void canvas_write_time(struct canvas *canvas, uint64_t time_ns)
{
	uint64_t origin_ns = canvas->charts->origin_ns;
	if (time_ns < origin_ns)
		output_byte(canvas->xml.out, '-');
	output_u64(canvas->xml.out, MAX_OF(time_ns, origin_ns) - MIN_OF(time_ns, origin_ns));
}

void canvas_grid(struct canvas *canvas, const struct axis *axis, double height)
{
	double first = ceil(axis->low / axis->step);
	for (int tick = 0; tick <= floor(axis->high / axis->step) - first; tick++) {
		double value = (first + tick) * axis->step;
		double x = canvas->left + axis_fraction(axis, value) * (canvas->right - canvas->left);
		output_printf(canvas->xml.out, "<path class=\"grid\" d=\"M%.1f 0v%g\"/>", x, height + 4);
		axis_format_tick(&canvas->text, axis, value);
		canvas_text(canvas, "muted middle", x, height + 17);
	}
}

void canvas_time_axis(struct canvas *canvas, double height)
{
	output_string(canvas->xml.out, "<g class=\"time-axis\">\n");
	canvas_grid(canvas, &canvas->time, height);
	output_string(canvas->xml.out, "</g>\n");
}
