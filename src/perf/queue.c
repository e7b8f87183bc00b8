#include "perf/queue.h"

/* A record's size is a 16-bit number, so a block holds several of the largest. One with a runtime's snapshot may need a
 * block of its own size. */
#define BLOCK_ROOM ((size_t)256 << 10)

/* Records are stored one after the other, and a block is used again once all of its records have left. */
struct queue_block {
	struct queue_block *next_spare;
	size_t size, used, records;
	_Alignas(struct perf_record) char room[];
};

struct queue_entry {
	uint64_t key, arrival;
	const struct perf_record *record;
	struct queue_block *block;
};

static void retire_if_empty(struct record_queue *queue, struct queue_block *block)
{
	if (block->records)
		return;
	if (block == queue->filling)
		queue->filling = NULL;
	block->next_spare = queue->spare;
	queue->spare = block;
	queue->size -= block->size;
}

static void start_block(struct record_queue *queue, size_t size)
{
	struct queue_block *block = queue->spare;
	if (block)
		queue->spare = block->next_spare;
	if (!block || block->size != size)
		block = mem_resize(block, 1, sizeof(*block) + size);
	*block = (struct queue_block){ .size = size };
	queue->filling = block;
	queue->size += size;
}

void record_queue_release(struct record_queue *queue)
{
	while (record_queue_pop(queue, UINT64_MAX))
		continue;
	for (struct queue_block *block = queue->spare, *next; block; block = next) {
		next = block->next_spare;
		mem_free(block);
	}
	mem_free(queue->heap.items);
}

static bool comes_before(const struct queue_entry *a, const struct queue_entry *b)
{
	return a->key != b->key ? a->key < b->key : a->arrival < b->arrival;
}

static const struct perf_record *store(struct record_queue *queue, const struct perf_record *record)
{
	const size_t alignment = _Alignof(struct perf_record);
	size_t size = (sizeof(*record) + record_parts_size(record) + alignment - 1) / alignment * alignment;
	if (!queue->filling || queue->filling->used + size > queue->filling->size)
		start_block(queue, MAX_OF(size, BLOCK_ROOM));

	struct queue_block *block = queue->filling;
	struct perf_record *copy = (struct perf_record *)(block->room + block->used);
	*copy = record_copy(record, (char *)(copy + 1));
	block->used += size;
	block->records++;
	return copy;
}

void record_queue_push(struct record_queue *queue, uint64_t key, const struct perf_record *record)
{
	const struct perf_record *copy = store(queue, record);
	struct queue_entry entry = { key, queue->arrivals++, copy, queue->filling };
	VECTOR_PUSH(queue->heap, entry);

	struct queue_entry *heap = queue->heap.items;
	size_t at = queue->heap.count - 1;
	for (; at && comes_before(&entry, &heap[(at - 1) / 2]); at = (at - 1) / 2)
		heap[at] = heap[(at - 1) / 2];
	heap[at] = entry;
}

const struct perf_record *record_queue_pop(struct record_queue *queue, uint64_t key_max)
{
	struct queue_entry *heap = queue->heap.items;
	if (!queue->heap.count || heap[0].key > key_max)
		return NULL;

	size_t count = --queue->heap.count, at = 0;
	struct queue_entry first = heap[0], last = heap[count];
	for (size_t child; (child = 2 * at + 1) < count; at = child) {
		if (child + 1 < count && comes_before(&heap[child + 1], &heap[child]))
			child++;
		if (!comes_before(&heap[child], &last))
			break;
		heap[at] = heap[child];
	}
	heap[at] = last;

	first.block->records--;
	retire_if_empty(queue, first.block);
	return first.record;
}
