#include "render/flame/geometry.h"

#define DEFAULT_WIDTH_PX 1200
#define DEFAULT_ROW_HEIGHT_PX 16
#define DEFAULT_FONT_SIZE_PX 12
#define DEFAULT_GLYPH_WIDTH_EM 0.59
#define STATIC_MIN_WIDTH_PX 0.1
/* With the whole profile in the file, the picture needs only what can be seen. */
#define VISIBLE_MIN_WIDTH_PX 1.0

static double min_weight(const struct flame_opts *opts, double total, double span_px)
{
	struct flame_min_width min_width = opts->min_width;
	double default_px = opts->no_script ? STATIC_MIN_WIDTH_PX : VISIBLE_MIN_WIDTH_PX;
	if (min_width.unit == MIN_WIDTH_PERCENT)
		return total * min_width.amount / 100;
	return total * (min_width.unit == MIN_WIDTH_PX ? min_width.amount : default_px) / span_px;
}

void flame_geometry_init(struct flame_geometry *geometry, const struct flame_opts *opts, struct weight total,
                         bool icicle, bool has_subtitle)
{
	double width = opts->width_px ? opts->width_px : DEFAULT_WIDTH_PX;
	double row_height = opts->row_height_px ? opts->row_height_px : DEFAULT_ROW_HEIGHT_PX;
	double frame_height = MAX_OF(row_height - 1, 1);
	double font_size = opts->font_size_px > 0 ? opts->font_size_px : DEFAULT_FONT_SIZE_PX;
	double span = width - 2 * FLAME_MARGIN_PX;
	*geometry = (struct flame_geometry){
		.width = width,
		.row_height = row_height,
		.frame_height = frame_height,
		.font_size = font_size,
		.glyph_width = font_size * (opts->glyph_width_em > 0 ? opts->glyph_width_em : DEFAULT_GLYPH_WIDTH_EM),
		.header_height = font_size * (has_subtitle ? 5 : 3),
		.label_baseline = frame_height / 2 + font_size / 4,
		.icicle = icicle,
		.total = total,
		.px_per_weight = weight_is_zero(total) ? 0 : span / weight_to_double(total),
		.min_weight = min_weight(opts, weight_to_double(total), span),
	};
}

void flame_geometry_set_depth(struct flame_geometry *geometry, uint32_t max_depth)
{
	double rows_bottom = geometry->header_height + (max_depth + 1) * geometry->row_height;
	geometry->height = rows_bottom + 2 * geometry->font_size + FLAME_MARGIN_PX;
	geometry->root_y = geometry->icicle ? geometry->header_height : rows_bottom - geometry->frame_height;
	geometry->row_step = geometry->icicle ? geometry->row_height : -geometry->row_height;
}
