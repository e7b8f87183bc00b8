/* The tree of functions in a picture's profile, which every version has. */
#ifndef FG_COLLAPSE_SVG_EMBEDDED_TREE_H
#define FG_COLLAPSE_SVG_EMBEDDED_TREE_H

#include "collapse/svg/embedded-digits.h"

/* The attributes and elements of <profile>. It starts zeroed. */
struct embedded {
	uint64_t node_count, step_ns, bucket_ns;
	bool differential, has_fractions, has_spans;
	struct buffer unit;
	struct buffer parts[EMBEDDED_PARTS];
	bool has_part[EMBEDDED_PARTS];
	struct buffer margin; /* the text between the start tag and the first part */
};

struct embedded_node {
	uint32_t parent, name;
	struct weight owed[METRIC_COLUMNS]; /* its self weights, less the runs or samples that have been read */
};

struct embedded_tree {
	VECTOR(frame_id) functions; /* by name */
	VECTOR(struct embedded_node) nodes;
};

static inline struct embedded_digits embedded_digits_of(const struct embedded *embedded, enum embedded_part part,
                                                        struct sink *sink)
{
	return (struct embedded_digits){ sink, part, buffer_slice(&embedded->parts[part]), embedded->has_fractions };
}

void embedded_tree_release(struct embedded_tree *tree);

/* These return -1 after reporting. `tree` starts zeroed. */
int embedded_tree_read(struct embedded_tree *tree, const struct embedded *embedded, struct sink *sink);
/* For the element that `digits` reads, which must account for all of the tree's weight. */
int embedded_tree_pay(struct embedded_node *node, metric_id metric, struct weight weight,
                      const struct embedded_digits *digits);
int embedded_tree_check_paid(const struct embedded_tree *tree, const struct embedded_digits *digits);

#endif
