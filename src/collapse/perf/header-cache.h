/* A sample's header nearly always differs from the one before only in its digits, and then has its fields in the same
 * columns. A zeroed cache is empty. */
#ifndef FG_COLLAPSE_PERF_HEADER_CACHE_H
#define FG_COLLAPSE_PERF_HEADER_CACHE_H

#include "collapse/perf/syntax.h"

#define HEADER_CACHE_LINE_MAX 128

struct header_cache {
	char line[HEADER_CACHE_LINE_MAX];
	size_t len;
	struct perf_header header; /* borrows from `line` */
};

/* Remember a line of the kind HEADER_SAMPLE. */
void header_cache_put(struct header_cache *cache, struct slice line, const struct perf_header *header);

/* If the line is like the one remembered, do what perf_parse_header would and return true. */
bool header_cache_get(const struct header_cache *cache, struct slice line, struct perf_header *header);

#endif
