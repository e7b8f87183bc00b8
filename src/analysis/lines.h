/* A profile summed by source line. */
#ifndef FG_ANALYSIS_LINES_H
#define FG_ANALYSIS_LINES_H

#include "analysis/functions.h"

struct line_weights {
	frame_id function;
	file_id file;
	uint32_t line; /* 0 for all of the function whose line is not known */
	struct function_weights weights;
};

typedef VECTOR(struct line_weights) line_list;

/* In no order, and perhaps with lines that weigh nothing. The caller frees the items. */
line_list lines_weigh(const struct profile *profile);

#endif
