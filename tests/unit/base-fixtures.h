/* Captured messages and an input that arrives in pieces, for the tests of src/base. */
#ifndef FG_TESTS_BASE_FIXTURES_H
#define FG_TESTS_BASE_FIXTURES_H

#include "io/input.h"

/* A string literal, NUL bytes included, as the initialiser of a slice. */
#define BYTES(literal)                                                                                                 \
	{                                                                                                              \
		literal, sizeof(literal) - 1                                                                           \
	}

/* Collects what the tool "tool" reports to `diag`. It must not move while open. */
struct messages {
	struct diag diag;
	char *text;
	size_t len;
};

void messages_init(struct messages *messages);
void messages_release(struct messages *messages);
/* Fail unless exactly `expected` was reported; NULL stands for nothing. */
void messages_expect(struct messages *messages, const char *row_name, const char *expected);
bool messages_contain(struct messages *messages, const char *part);

/* An input called "in" that borrows `bytes`, and gets from 1 to `piece_max` of them with each read. */
struct input *input_in_pieces(struct slice bytes, size_t piece_max, uint64_t seed, struct diag *diag);

#endif
