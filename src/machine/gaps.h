/* How much of a profile is in files that gave it no names or no lines, and what would help. Zeroed, it is empty. */
#ifndef FG_MACHINE_GAPS_H
#define FG_MACHINE_GAPS_H

#include "symbols/binary.h"

enum gap { GAP_OF_NAMES, GAP_OF_LINES, GAP_NONE };

struct gaps {
	VECTOR(struct gaps_of_binary) by_binary;
	double total;
};

void gaps_release(struct gaps *gaps);

/* Count every sample, by its innermost code outside the kernel. With GAP_NONE, `binary` may be NULL. */
void gaps_add(struct gaps *gaps, struct binary *binary, enum gap gap, uint64_t weight);

/* Speak of the gaps that matter to the profile. */
void gaps_report(const struct gaps *gaps, enum gap gap, struct diag *diag);

#endif
