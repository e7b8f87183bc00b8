/* What a picture holds beyond the tree of its functions: their modules and lines, the metrics, and the samples with
 * their times, threads and labels. */
#ifndef FG_RENDER_FLAME_EMBEDDED_SAMPLES_H
#define FG_RENDER_FLAME_EMBEDDED_SAMPLES_H

#include "model/projection.h"
#include "render/flame/embedded-text.h"

struct embedded_samples {
	const struct projection *projection;
	sample_list room;
	const sample_list *list;
	bool *is_used;    /* by the nodes of the source: a sample is at it or below */
	uint64_t step_ns; /* all times and spans are multiples of it; 0 if there is none but 0 */
	bool has_spans, has_fractions;
};

/* How the tree was written. */
struct embedded_numbers {
	const uint32_t *of_name, *of_node; /* by function, and by the nodes of the projection */
	size_t name_count, node_count;
};

/* `list` stays NULL if the tree says all. */
void embedded_samples_init(struct embedded_samples *samples, const struct projection *projection);
void embedded_samples_release(struct embedded_samples *samples);

void embedded_samples_write(const struct embedded_samples *samples, struct embedded_text *text,
                            const struct embedded_numbers *numbers);

#endif
