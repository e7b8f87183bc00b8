/* A profile: a call tree over interned names, with a self weight for each node.
 *
 * Node 0 is the root and has no name. A parent precedes its children, so a forward pass over the nodes goes from the
 * top down and a backward pass from the bottom up; nothing needs recursion. Siblings are in no particular order. Nodes
 * and names may exist that carry no weight, and writers leave those out. No name holds a ';' or a newline.
 *
 * Anyone may read the fields. `traits` may be set; all else changes only through the functions below. */
#ifndef FG_MODEL_PROFILE_H
#define FG_MODEL_PROFILE_H

#include "base/intmap.h"
#include "base/mem.h"
#include "base/strtab.h"
#include "model/weight.h"

typedef uint32_t frame_id;
typedef uint32_t node_id;

#define PROFILE_ROOT ((node_id)0)
#define PROFILE_DEPTH_MAX 100000
#define PROFILE_UNIT_SIZE 64
#define PROFILE_UNIT_NS "ns"
/* The name of a frame that marks time which is not work. */
#define PROFILE_WAITING "[waiting]"
/* And of one under which the functions of many small estimated paths stand side by side. */
#define PROFILE_OTHER_PATHS "[other paths]"

enum profile_column {
	COLUMN_VALUE,  /* the only one, or a differential's "after" */
	COLUMN_BEFORE, /* only in a differential */
	COLUMN_COUNT,
};

struct profile_node {
	node_id parent;
	frame_id frame;
	node_id first_child, next_sibling; /* 0: none */
	uint32_t depth;                    /* the root's is 0 */
};

/* Neighbouring samples with the same stack. */
struct profile_run {
	node_id node;
	struct weight weight[COLUMN_COUNT];
};

struct profile_traits {
	char unit[PROFILE_UNIT_SIZE];    /* one word; empty for plain samples */
	char sampled[PROFILE_UNIT_SIZE]; /* the unit of the event that was sampled, if known; it is not saved */
	bool icicle;                     /* best drawn with the root on top */
	bool estimated;                  /* paths were made from a call graph, not observed */
	bool from_picture;               /* recovered from drawn frames, so narrow ones and annotations are missing */
};

struct profile {
	struct profile_traits traits;
	struct strtab *names;
	struct profile_node *nodes;
	size_t node_count;
	bool differential;
	struct weight_column self[COLUMN_COUNT];
	struct weight total[COLUMN_COUNT];
	bool keeps_runs; /* for flame charts */
	VECTOR(struct profile_run) runs;

	size_t node_capacity;
	struct intmap later_children;
};

struct profile *profile_new(bool keeps_runs);
/* An empty profile with the traits and columns of `model`. The two share one table of names, so frame ids carry
 * over, and may be freed in either order. */
struct profile *profile_new_like(const struct profile *model);
void profile_free(struct profile *profile);
void profile_freep(struct profile **profile);

/* Intern a name. A ';' in it becomes ':', and a newline a blank. */
frame_id profile_frame(struct profile *profile, struct slice name);

static inline struct slice profile_frame_name(const struct profile *profile, frame_id frame)
{
	return strtab_get(profile->names, frame);
}

/* Without a final _[k], _[j], _[i] or _[w], which mark kernel, JIT, inlined and waker frames. */
struct slice profile_without_annotation(struct slice name);

/* The child of `parent` with that name, added if it is new. */
node_id profile_child(struct profile *profile, node_id parent, frame_id frame);

/* Add COLUMN_BEFORE. */
void profile_make_differential(struct profile *profile);

/* Add to a node's self weights; `weight[COLUMN_BEFORE]` must be zero unless the profile is differential. Returns false,
 * having added nothing, if a total would pass 2^64 - 1. */
bool profile_add(struct profile *profile, node_id node, const struct weight weight[COLUMN_COUNT]);

static inline struct weight profile_self(const struct profile *profile, enum profile_column column, node_id node)
{
	return profile->self[column].whole ? weight_column_get(&profile->self[column], node) : weight_of(0);
}

/* Whether a stack ends at this node, in either column. */
static inline bool profile_has_self(const struct profile *profile, node_id node)
{
	return !weight_is_zero(profile_self(profile, COLUMN_VALUE, node)) ||
	       !weight_is_zero(profile_self(profile, COLUMN_BEFORE, node));
}

static inline bool profile_is_empty(const struct profile *profile)
{
	return weight_is_zero(profile->total[COLUMN_VALUE]) && weight_is_zero(profile->total[COLUMN_BEFORE]);
}

static inline bool profile_is_time(const struct profile *profile)
{
	return strcmp(profile->traits.unit, PROFILE_UNIT_NS) == 0;
}

/* Each node's weight with that of its descendants, in a column that the profile has. The caller releases the result. */
struct weight_column profile_totals(const struct profile *profile, enum profile_column column);

#endif
