/* A frame's tooltip: "NAME (1,234 samples, 5.67%)", in a differential with "; +1.20%" before the last bracket. */
#ifndef FG_COLLAPSE_SVG_TOOLTIP_H
#define FG_COLLAPSE_SVG_TOOLTIP_H

#include "model/weight.h"

/* The slices borrow from the text. */
struct tooltip {
	struct slice name, unit;
	struct weight count;
	bool is_root; /* only the root's share is written without decimals */
	bool has_change;
};

/* Returns false if the text has another form. */
bool tooltip_parse(struct slice text, struct tooltip *tooltip);

/* If the unit is one of time, as in "1.21 s", convert the count to nanoseconds and return true. */
bool tooltip_convert_time(struct tooltip *tooltip);

#endif
