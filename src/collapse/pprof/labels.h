/* The labels of one of pprof's samples, some of which tell its thread and time. */
#ifndef FG_COLLAPSE_PPROF_LABELS_H
#define FG_COLLAPSE_PPROF_LABELS_H

#include "model/sink.h"

/* It starts zeroed. */
struct pprof_labels {
	bool has_times; /* the profile is one of ours that has them */
	VECTOR(struct label) list;
	struct arena digits;
};

void pprof_labels_release(struct pprof_labels *labels);
void pprof_labels_add_number(struct pprof_labels *labels, struct slice key, int64_t number, struct slice unit);
/* For each of the profile's comments. */
void pprof_labels_note_comment(struct pprof_labels *labels, struct slice comment, struct sink *sink);
/* Returns a sample with only its time, thread and labels, and empties the list. */
struct sample pprof_labels_take(struct pprof_labels *labels, struct sink *sink);

#endif
