/* What the parts of the sink share. */
#ifndef FG_MODEL_SINK_PRIVATE_H
#define FG_MODEL_SINK_PRIVATE_H

#include "model/sink.h"

/* In place of a metric: the sample's count is its weight in METRIC_SHOWN. */
#define SINK_SHOWN_COUNTS (UINT16_MAX - 1)

struct sink_input {
	const char *name;
	struct input *in;
	uint64_t records, other_records;
	bool has_unit, has_picked, has_times, has_threads;
	bool kept_untimed, dropped_threadless;
	uint64_t start_ns, earliest_ns;
};

struct sink {
	struct sink_opts opts;
	struct diag *diag;
	struct model model;
	bool chooses_origins; /* by thread or label */
	bool chooses, may_log;
	struct intmap verdicts; /* from a thread and labels to 1 + whether they are kept */

	double counted_weight, counted_samples; /* of those in METRIC_SHOWN that have a count */

	unsigned input_count;
	struct sink_input input;
	struct buffer offered;    /* the names of its measures */
	struct strtab label_keys; /* that it has */

	const char *unit_source;    /* the first input that stated the unit */
	const char *unitless_input; /* the first that had records and stated none */
	bool has_named_shown, has_lost_metrics, lines_are_excused, lines_are_explained, seeks_programs;
};

/* Each part's share of sink_end_input. */
int sink_check_weight(struct sink *sink);
/* Cut a sample that is kept to --time-range, if it weighs its own length. False if nothing is left of it. */
bool sink_clip(const struct sink *sink, struct sample *sample);
int sink_check_choice(struct sink *sink);

#endif
