#include "pieces.h"

#include "base/hash.h"

struct piece_source {
	struct input_source source;
	struct slice rest;
	size_t piece_max;
	uint64_t seed;
};

static ssize_t read_piece(struct input_source *source, struct input *in, char *bytes, size_t size)
{
	(void)in;
	struct piece_source *pieces = (struct piece_source *)source;
	size_t count = MIN_OF(pieces->piece_max, size);
	if (pieces->seed != PIECES_EVEN)
		count = 1 + hash_u64(hash_u64(pieces->seed) + pieces->rest.len) % count;
	count = MIN_OF(count, pieces->rest.len);
	if (count)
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
	*pieces = (struct piece_source){ { .read = read_piece, .free = free_pieces }, bytes, piece_max, seed };
	return input_new("in", &pieces->source, diag);
}
