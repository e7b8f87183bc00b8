/* The boxes that a flame graph draws, collected from the tags of flamegraph.pl, inferno, py-spy or our own files. */
#ifndef FG_COLLAPSE_SVG_PICTURE_H
#define FG_COLLAPSE_SVG_PICTURE_H

#include "collapse/xml-input.h"

/* Lengths are in what the file uses: pixels, percent or samples. */
struct picture_box {
	double left, width, y;
	double fine_left; /* the best that is known of the left edge */
	struct weight count;
	uint32_t name;  /* in `names` */
	uint32_t order; /* in the file */
	bool has_count, is_root;
};

/* A frame whose tags are still being read. */
struct picture_draft {
	struct picture_box box;
	struct buffer tooltip, label, stated_name;
	bool has_rect, has_tooltip, has_exact_count;
};

/* It starts zeroed. */
struct picture {
	VECTOR(struct picture_box) boxes;
	struct strtab names;
	struct buffer unit;
	size_t decimals;      /* the most that a left edge has */
	bool is_ours;         /* so a caller precedes its callees */
	bool counts_time;     /* in nanoseconds, rounded to three digits */
	bool has_exact_edges; /* in samples */
	bool is_differential;
	bool is_complete; /* the element that holds all frames has ended */
	bool says_empty;

	unsigned frames_depth; /* of that element; 0 outside it */
	struct picture_draft draft;
};

void picture_release(struct picture *picture);

/* Pass every tag. A start tag returns where the element's text is to be added, or NULL. */
struct buffer *picture_start_tag(struct picture *picture, const struct xml_tag *tag);
void picture_end_tag(struct picture *picture, const struct xml_tag *tag);

#endif
