#include "base-fixtures.h"

#include <err.h>
#include <stdlib.h>

#include "unit.h"

struct piece_source {
	struct input_source source;
	struct slice rest;
	size_t piece_max;
	uint64_t random;
};

void messages_init(struct messages *messages)
{
	*messages = (struct messages){ .diag.tool = "tool" };
	messages->diag.stream = open_memstream(&messages->text, &messages->len);
	if (!messages->diag.stream)
		err(EXIT_FAILURE, "open_memstream");
}

void messages_release(struct messages *messages)
{
	fclose(messages->diag.stream);
	free(messages->text);
}

void messages_expect(struct messages *messages, const char *row_name, const char *expected)
{
	fflush(messages->diag.stream);
	UNIT_CHECK(strcmp(messages->text, expected ? expected : "") == 0, "%s: reported '%s'", row_name,
	           messages->text);
}

bool messages_contain(struct messages *messages, const char *part)
{
	fflush(messages->diag.stream);
	return strstr(messages->text, part) != NULL;
}

static ssize_t read_piece(struct input_source *source, struct input *in, char *bytes, size_t size)
{
	(void)in;
	struct piece_source *pieces = (struct piece_source *)source;
	size_t count = 1 + unit_random(&pieces->random) % MIN_OF(pieces->piece_max, size);
	count = MIN_OF(count, pieces->rest.len);
	memcpy(bytes, pieces->rest.ptr, count);
	pieces->rest = slice_skip(pieces->rest, count);
	return (ssize_t)count;
}

static void free_pieces(struct input_source *source)
{
	mem_free(source);
}

struct input *input_in_pieces(struct slice bytes, size_t piece_max, uint64_t seed, struct diag *diag)
{
	struct piece_source *pieces = mem_alloc(1, sizeof(*pieces));
	*pieces = (struct piece_source){ { read_piece, free_pieces }, bytes, piece_max, seed };
	return input_new("in", &pieces->source, diag);
}
