/* Names and lines for the addresses that a profile saved without them, from the files that have its build ids. */
#ifndef FG_COLLAPSE_PPROF_LATE_NAMES_H
#define FG_COLLAPSE_PPROF_LATE_NAMES_H

#include "machine/names.h"

struct late_names;

struct late_names *late_names_new(struct sink *sink);
void late_names_free(struct late_names *names);

/* Its texts are borrowed. */
void late_names_add_mapping(struct late_names *names, uint64_t id, struct module module);

struct saved_location {
	uint64_t id, mapping, address;
	struct slice name; /* of its one function, which has no line; or empty */
};

/* The frames to show in its place, until the next call; none if it is best as it is. */
struct perf_named late_names_resolve(struct late_names *names, struct saved_location location);

/* Count each sample by its location, and say at the end which files are worth finding. */
void late_names_count(struct late_names *names, uint64_t innermost_id, uint64_t weight);
void late_names_report(const struct late_names *names);

#endif
