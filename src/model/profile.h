/* A profile: a call tree over interned frames, with a self weight for each node, and perhaps a log of its samples.
 *
 * Node 0 is the root and has no frame. A parent precedes its children, so a forward pass over the nodes goes from the
 * top down and a backward pass from the bottom up; nothing needs recursion. Siblings are in no particular order. Nodes
 * and frames may exist that carry no weight, and writers leave those out. Where frames are detailed, one function may
 * have several nodes under one caller: see projection.h.
 *
 * Anyone may read the fields. `traits`, `noise` and the words of `metrics` may be set; all else changes only through
 * the functions below. */
#ifndef FG_MODEL_PROFILE_H
#define FG_MODEL_PROFILE_H

#include "model/child-tables.h"
#include "model/frame.h"
#include "model/noise.h"
#include "model/sample-log.h"

#define PROFILE_ROOT ((node_id)0)
#define PROFILE_DEPTH_MAX 100000
/* How early a pass over the nodes starts to fetch what it will need from elsewhere. */
#define PROFILE_NODES_AHEAD 32
/* The name of a frame that marks time which is not work. */
#define PROFILE_WAITING "[waiting]"
/* The same for time in which a thread was ready to run, but had no core. */
#define PROFILE_RUNNABLE "[runnable]"
/* And of one under which the functions of many small estimated paths stand side by side. */
#define PROFILE_OTHER_PATHS "[other paths]"

struct profile_node {
	node_id parent;
	frame_id frame;
	node_id first_child, next_sibling; /* 0: none */
	uint32_t depth;                    /* the root's is 0 */
	child_table later_children;        /* all but the first; for profile.c alone */
};

struct profile_traits {
	char sampled[METRIC_WORD_SIZE]; /* the unit of the event that was sampled, if known; it is not saved */
	double sample_weight;           /* the mean, if the input counts its samples, and else 0; it is not saved */
	uint64_t written_ns;            /* when the newest input was, by the wall clock; 0 if that is not known */
	bool icicle;                    /* best drawn with the root on top */
	bool estimated;                 /* paths were made from a call graph, not observed */
	bool from_picture;              /* recovered from drawn frames, so narrow ones and marks are missing */
	bool had_noise;                 /* an input told noise from change; see `noise` for whether that still holds */
};

struct profile {
	struct profile_traits traits;
	struct frames *frames;
	struct profile_node *nodes;
	size_t node_count;
	struct metric metrics[METRICS_MAX];
	metric_id metric_count;
	bool differential;     /* METRIC_BEFORE is the baseline, and there is no further metric */
	struct sample_log log; /* it has no samples, or all of them */
	struct noise *noise;   /* owned, or NULL. It is for this very tree, which then takes no more weight. */

	size_t node_capacity;
	struct child_tables child_tables;
};

struct profile *profile_new(void);
/* An empty profile with the traits and metrics of `model`. The two share one table of frames, so frame ids carry
 * over, and may be freed in either order. */
struct profile *profile_new_like(const struct profile *model);
void profile_free(struct profile *profile);
void profile_freep(struct profile **profile);

static inline frame_id profile_frame(struct profile *profile, struct slice name)
{
	return frames_add_function(profile->frames, name);
}

static inline struct slice profile_frame_name(const struct profile *profile, frame_id frame)
{
	return frames_name(profile->frames, frame);
}

/* Functions are numbered below this. */
static inline size_t profile_function_count(const struct profile *profile)
{
	return profile->frames->names.count;
}

/* The child of `parent` with that frame, added if it is new. */
node_id profile_child(struct profile *profile, node_id parent, frame_id frame);

struct profile_walk {
	node_id from;
	const frame_id *frames; /* any numbers will do */
	size_t count;           /* not 0 */
};

/* Bring into the processor's cache what profile_child will need for these walks, which are used up. */
void profile_fetch_walks(const struct profile *profile, struct profile_walk *walks, size_t count);

/* Save memory once the tree is complete: profile_child must not be called again. */
void profile_drop_index(struct profile *profile);
/* Move the nodes of `source`, without their weights, to a profile that has no nodes or weight yet, and the same
 * frames by the same ids. All that is then left of `source` is its frames and weights. */
void profile_take_tree(struct profile *profile, struct profile *source);
/* Start a column again with no weight, and return the old one for the caller to release. There must be no log. */
struct weight_column profile_take_column(struct profile *profile, metric_id metric);

/* Add METRIC_BEFORE, to a profile that has no weight or has that already. */
void profile_make_differential(struct profile *profile);

/* Both return false if a total would pass 2^64 - 1. The first leaves the log alone, so it is for a metric that has a
 * column, while the log is empty or has the weight already. The second starts the log if need be. */
bool profile_add(struct profile *profile, node_id node, metric_id metric, struct weight weight);
bool profile_log(struct profile *profile, const struct sample *sample);

/* Keep the samples of `source`'s log for which `destination`, by their stack, gives a node of `profile`, which has no
 * weight yet. If there is no log, the weights of the nodes move in the same way. `source` loses its log. */
#define PROFILE_NOWHERE UINT32_MAX
void profile_take_weights(struct profile *profile, struct profile *source, const node_id *destination);

/* Keep only those samples of the log, which is closed, that pass the test. */
typedef bool sample_test(const void *context, const struct profile *profile, const struct sample *sample);
void profile_keep_samples(struct profile *profile, sample_test *passes, const void *context);

/* The first of that name, or METRIC_NONE. */
metric_id profile_find_metric(const struct profile *profile, const char *name);
/* Whether the stack ends in PROFILE_WAITING or PROFILE_RUNNABLE. */
bool profile_is_wait(const struct profile *profile, node_id stack);

/* The log's samples, or else one for each weight of a node, made in `room`, which the caller frees. */
const sample_list *profile_samples(const struct profile *profile, sample_list *room);

/* What a sample adds to the column of `metric`. */
static inline struct weight profile_weight_of(const struct profile *profile, const struct sample *sample,
                                              metric_id metric)
{
	if (sample->metric == metric)
		return sample->weight;
	return weight_of(metric == METRIC_SHOWN && profile->metrics[sample->metric].counts_are_shown ? sample->count
	                                                                                             : 0);
}

static inline metric_id profile_column_count(const struct profile *profile)
{
	return profile->differential ? METRIC_COLUMNS : 1;
}

/* These are zero for METRIC_BEFORE unless the profile is differential. */
static inline struct weight profile_self(const struct profile *profile, metric_id metric, node_id node)
{
	const struct weight_column *self = &profile->metrics[metric].self;
	return self->whole ? weight_column_get(self, node) : weight_of(0);
}

static inline struct weight profile_total(const struct profile *profile, metric_id metric)
{
	return metric < profile_column_count(profile) ? profile->metrics[metric].total : weight_of(0);
}

/* Whether a stack ends at this node, in either column. */
static inline bool profile_has_self(const struct profile *profile, node_id node)
{
	return !weight_is_zero(profile_self(profile, METRIC_SHOWN, node)) ||
	       !weight_is_zero(profile_self(profile, METRIC_BEFORE, node));
}

static inline bool profile_is_empty(const struct profile *profile)
{
	return weight_is_zero(profile_total(profile, METRIC_SHOWN)) &&
	       weight_is_zero(profile_total(profile, METRIC_BEFORE));
}

static inline bool profile_has_fractions(const struct profile *profile)
{
	return profile->metrics[METRIC_SHOWN].self.nanos || profile->metrics[METRIC_BEFORE].self.nanos;
}

static inline const char *profile_unit(const struct profile *profile)
{
	return profile->metrics[METRIC_SHOWN].unit;
}

static inline bool profile_is_time(const struct profile *profile)
{
	return strcmp(profile_unit(profile), METRIC_UNIT_NS) == 0;
}

/* Each node's weight with that of its descendants, in a column that the profile has. The caller releases the result. */
struct weight_column profile_totals(const struct profile *profile, metric_id metric);

#endif
