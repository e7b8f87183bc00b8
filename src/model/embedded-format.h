/* What the reader and the writer of the profile in a picture must agree on; see docs/svg-format.md. */
#ifndef FG_MODEL_EMBEDDED_FORMAT_H
#define FG_MODEL_EMBEDDED_FORMAT_H

#define EMBEDDED_NAMESPACE "urn:fg-tools:profile"
#define EMBEDDED_VERSION 2

#define EMBEDDED_DIGIT_ZERO 63
#define EMBEDDED_DIGIT_BITS 5
#define EMBEDDED_DIGIT_CONTINUES (1U << EMBEDDED_DIGIT_BITS)

enum embedded_part {
	EMBEDDED_NAMES,
	EMBEDDED_TREE,
	EMBEDDED_RUNS,
	EMBEDDED_TEXTS,
	EMBEDDED_METRICS,
	EMBEDDED_MODULES,
	EMBEDDED_FRAMES,
	EMBEDDED_STACKS,
	EMBEDDED_THREADS,
	EMBEDDED_LABELS,
	EMBEDDED_ORIGINS,
	EMBEDDED_SAMPLES,
	EMBEDDED_NOISE,
	EMBEDDED_PARTS,
};

static inline const char *embedded_element(enum embedded_part part)
{
	static const char *const elements[] = { "names",   "tree",    "runs",   "texts",   "metrics",
		                                "modules", "frames",  "stacks", "threads", "labels",
		                                "origins", "samples", "noise" };
	return elements[part];
}

enum { EMBEDDED_NODE_HAS_WEIGHTS = 1, EMBEDDED_NODE_CLIMBS = 2, EMBEDDED_NODE_FLAG_BITS = 2 };
enum { EMBEDDED_METRIC_HAS_COUNTS = 1, EMBEDDED_METRIC_COUNTS_ARE_SHOWN = 2 };
enum { EMBEDDED_KIND_BITS = 4 };
enum { EMBEDDED_SAMPLE_HAS_WEIGHT = 1, EMBEDDED_SAMPLE_HAS_COUNT = 2, EMBEDDED_SAMPLE_FLAG_BITS = 2 };

#endif
