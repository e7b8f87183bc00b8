/* --time-range, --thread, --label and --no-idle: which samples count at all. The sink applies the first three as
 * samples arrive. */
#ifndef FG_MODEL_SAMPLE_CHOICE_H
#define FG_MODEL_SAMPLE_CHOICE_H

#include "base/intmap.h"
#include "base/pattern.h"
#include "model/sample-log.h"

/* From `begin_ns` up to, but not including, `end_ns`, counted from an input's first time stamp. */
struct time_range {
	bool given;
	uint64_t begin_ns, end_ns;
};

struct thread_choice {
	struct pattern_set names;
	VECTOR(int64_t) ids;
};

/* A sample must have a label that fits each of these. */
struct label_rule {
	struct slice key;
	struct pattern_set values;
};

typedef VECTOR(struct label_rule) label_rules;

/* Zeroed, it keeps all. */
struct sample_choice {
	struct time_range time_range;
	struct thread_choice threads;
	label_rules labels;
	bool drops_idle;
};

extern const struct cli_option sample_choice_options[];

void sample_choice_release(struct sample_choice *choice);

static inline bool sample_choice_names_threads(const struct sample_choice *choice)
{
	return choice->threads.names.newest || choice->threads.ids.count;
}

bool sample_choice_keeps(const struct sample_choice *choice, struct sampled_thread thread, struct label_set labels);

#endif
