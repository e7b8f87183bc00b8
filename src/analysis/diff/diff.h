/* The difference between two sides, each of one run or several. Runs are added one by one, and none is kept. */
#ifndef FG_ANALYSIS_DIFF_DIFF_H
#define FG_ANALYSIS_DIFF_DIFF_H

#include "analysis/diff/spread.h"
#include "model/profile.h"

struct diff_settings {
	bool strips_hex;  /* each hexadecimal number in a name becomes "0x...", so that addresses are no changes */
	bool drops_marks; /* for a run that comes from a picture, which has none */
	bool gates, finds_noise; /* whether gate.h and noise.h will be asked */
	enum diff_basis gate_basis, noise_basis;
};

enum { DIFF_TOTAL, DIFF_SELF, DIFF_PARTS };

/* Anyone may read the fields. */
struct diff {
	struct diff_settings settings;
	struct profile *pair;  /* a differential: the sums of each side, and after diff_finish their means */
	struct profile scaled; /* zeroed until diff_normalize */
	uint32_t runs[DIFF_SIDES];
	double sample_weight[DIFF_SIDES]; /* in the side's last run; 0 if it is not known to be sampled */

	/* By the pair's functions and nodes; NULL unless the settings ask. */
	struct spread *gated;
	struct spread *functions[DIFF_PARTS], *nodes[DIFF_PARTS];
};

void diff_init(struct diff *diff, struct diff_settings settings);
void diff_release(struct diff *diff);

/* `run` is not differential, and can only be freed afterwards. Returns false if its side would weigh more than 2^64
 * - 1. */
bool diff_add_run(struct diff *diff, enum diff_side side, struct profile *run);
/* Once, when each side has a run. */
void diff_finish(struct diff *diff);

/* Whether there are runs enough for any spread to show. */
static inline bool diff_has_spread(const struct diff *diff)
{
	return diff->runs[DIFF_BEFORE] + diff->runs[DIFF_AFTER] > 2;
}

static inline metric_id diff_column(enum diff_side side)
{
	return side == DIFF_BEFORE ? METRIC_BEFORE : METRIC_SHOWN;
}

/* The pair with columns of its own, of which BEFORE is scaled to the total of AFTER. Whole counts of single runs are
 * rounded down. BEFORE must not be empty. The result borrows all else from the pair, and lasts as long. */
const struct profile *diff_normalize(struct diff *diff);

#endif
