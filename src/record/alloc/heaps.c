#include "record/alloc/heaps.h"

#include <math.h>

#include "base/hash.h"

struct block {
	const struct located_sample *stack; /* NULL once it is freed */
	uint64_t time_ns, bytes, objects;
};

void heaps_release(struct heaps *heaps)
{
	for (size_t i = 0; i < heaps->stacks.count; i++)
		located_sample_free(heaps->stacks.items[i]);
	mem_free(heaps->stacks.items);
	intmap_release(&heaps->by_stack);
}

void heap_release(struct heap *heap)
{
	intmap_release(&heap->by_ticket);
	mem_free(heap->blocks.items);
}

/* Millions of blocks may share a few. */
static const struct located_sample *intern(struct heaps *heaps, const struct located_sample *sample)
{
	uint64_t hash = hash_bytes_seeded(sample->head.comm, (uint64_t)sample->head.tid ^ (uintptr_t)sample->jit << 16);
	for (const struct location *at = sample->locations; at < sample->locations + sample->location_count; at++)
		hash = hash_u64(hash ^ at->address) + (uintptr_t)at->binary + at->kind;
	uint32_t *index = intmap_put(&heaps->by_stack, hash);
	if (!*index) {
		VECTOR_PUSH(heaps->stacks, located_sample_copy(sample));
		*index = (uint32_t)heaps->stacks.count;
	}
	return heaps->stacks.items[*index - 1];
}

static int write_metric(struct heaps *heaps, const struct block *block, const char *metric, uint64_t weight,
                        uint64_t time_ns)
{
	struct located_sample sample = *block->stack;
	sample.head.event = slice_from(metric);
	sample.head.period = weight;
	sample.head.time_ns = time_ns;
	sample.is_echo = strcmp(metric, METRIC_ALLOC_SPACE) != 0;
	return weight ? machine_add(heaps->machine, &sample) : 0;
}

int heap_free(struct heaps *heaps, struct heap *heap, uint64_t ticket, uint64_t time_ns)
{
	uint32_t index = intmap_get(&heap->by_ticket, ticket);
	struct block *block = index ? &heap->blocks.items[index - 1] : NULL;
	if (!block || !block->stack)
		return 0;
	int status = write_metric(heaps, block, METRIC_FREED_SPACE, block->bytes, time_ns);
	block->stack = NULL;
	return status;
}

int heap_allocate(struct heaps *heaps, struct heap *heap, uint64_t ticket, uint64_t bytes,
                  const struct located_sample *sample)
{
	double chance = heaps->mean_bytes == 1 || !bytes ? 1 : -expm1(-(double)bytes / (double)heaps->mean_bytes);
	double objects = floor(heaps->spare_objects += 1 / chance);
	heaps->spare_objects -= objects;
	struct block block = { intern(heaps, sample), sample->head.time_ns,
		               chance == 1 ? bytes : (uint64_t)round((double)bytes / chance), (uint64_t)objects };
	if (heap_free(heaps, heap, ticket, block.time_ns) < 0) /* if the news of that was lost */
		return -1;
	uint32_t *index = intmap_put(&heap->by_ticket, ticket);
	if (!*index) {
		VECTOR_PUSH(heap->blocks, block);
		*index = (uint32_t)heap->blocks.count;
	}
	heap->blocks.items[*index - 1] = block;
	if (write_metric(heaps, &block, METRIC_ALLOC_SPACE, block.bytes, block.time_ns) < 0)
		return -1;
	return write_metric(heaps, &block, METRIC_ALLOC_OBJECTS, block.objects, block.time_ns);
}

int heap_end(struct heaps *heaps, struct heap *heap, uint64_t time_ns)
{
	for (size_t i = 0; i < heap->blocks.count; i++) {
		const struct block *block = &heap->blocks.items[i];
		if (!block->stack)
			continue;
		heaps->held_bytes += block->bytes;
		if (write_metric(heaps, block, METRIC_INUSE_SPACE, block->bytes, block->time_ns) < 0 ||
		    write_metric(heaps, block, METRIC_INUSE_OBJECTS, block->objects, block->time_ns) < 0 ||
		    write_metric(heaps, block, METRIC_FREED_SPACE, time_ns ? block->bytes : 0, time_ns) < 0)
			return -1;
	}
	return 0;
}
