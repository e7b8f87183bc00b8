/* An input whose bytes arrive in pieces. */
#ifndef FG_TESTS_PIECES_H
#define FG_TESTS_PIECES_H

#include "io/input.h"

/* In place of a seed: each piece is as large as it may be. */
#define PIECES_EVEN UINT64_MAX

/* An input called "in" that borrows `bytes`, and gets from 1 to `piece_max` of them with each read. */
struct input *input_in_pieces(struct slice bytes, size_t piece_max, uint64_t seed, struct diag *diag);

#endif
