/* The figures that follow the name in a frame's tooltip. */
#ifndef FG_RENDER_FLAME_TITLE_H
#define FG_RENDER_FLAME_TITLE_H

#include "render/flame/layout.h"
#include "render/flame/options.h"
#include "render/xml.h"

struct flame_titles {
	struct buffer unit; /* escaped, after a blank */
	bool as_time;
	bool differential;
	double change_sign;
	double factor;
	double total;
	/* A frame often weighs what its parent does, so the last result is kept. */
	struct flame_box last_box;
	struct buffer last_text;
};

/* `total` is the weight that counts as 100%. */
void flame_titles_init(struct flame_titles *titles, struct xml *xml, const struct profile *profile,
                       const struct flame_opts *opts, struct weight total);
void flame_titles_release(struct flame_titles *titles);

/* " (1,234 samples, 5.67%)", " (1.21 s, 5.67%)" or " (30 samples, 71.43%; +47.62%)": escaped, and valid until
 * the next call. */
struct slice flame_titles_figures(struct flame_titles *titles, struct xml *xml, const struct flame_box *box);

#endif
