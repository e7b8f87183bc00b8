/* Captured messages and an input that arrives in pieces, for the tests of src/base. */
#ifndef FG_TESTS_BASE_FIXTURES_H
#define FG_TESTS_BASE_FIXTURES_H

#include "../fuzz/pieces.h"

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

#endif
