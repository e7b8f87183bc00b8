/* The slices and the samples of a Chrome trace as two metrics, on one clock. */
#ifndef FG_COLLAPSE_JSON_CHROME_EMIT_H
#define FG_COLLAPSE_JSON_CHROME_EMIT_H

#include "collapse/json/chrome-events.h"
#include "collapse/json/chrome-samples.h"

/* What the documents of one input have offered so far. It starts zeroed. */
struct chrome_metrics {
	metric_id slices, samples;
	bool has_slices, has_samples;
};

/* For one document, whose lists it reorders and changes. Returns -1 after reporting. */
int chrome_emit(struct chrome_metrics *metrics, struct chrome_events *events, struct chrome_samples *samples,
                struct sink *sink);

#endif
