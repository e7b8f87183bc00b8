#include "collapse/json/chrome-samples.h"

#include <stdlib.h>

void chrome_samples_release(struct chrome_samples *samples)
{
	v8_store_release(&samples->store);
	call_nodes_release(&samples->frames);
	mem_free(samples->pieces.items);
	mem_free(samples->list.items);
	*samples = (struct chrome_samples){ .store = samples->store, .frames = samples->frames };
}

static int compare_threads(const void *left, const void *right)
{
	const struct call_sample *a = left, *b = right;
	return COMPARE(a->thread, b->thread);
}

static int resolve_table(struct chrome_samples *samples)
{
	struct call_sample *list = samples->list.items;
	size_t count = samples->list.count;
	if (!count)
		return 0;
	samples->frames.zero_id = call_nodes_text(&samples->frames, slice_from("0"));
	if (call_nodes_index(&samples->frames, 0, samples->frames.list.count) < 0)
		return -1;
	qsort(list, count, sizeof(*list), compare_threads);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && list[end].thread == list[first].thread)
			end++;
		if (call_nodes_resolve(&samples->frames, &list[first], end - first, INT64_MIN, 0) < 0)
			return -1;
	}
	return call_nodes_end_tree(&samples->frames);
}

static int compare_pieces(const void *left, const void *right)
{
	const struct chrome_piece *a = left, *b = right;
	if (a->profile != b->profile)
		return COMPARE(a->profile, b->profile);
	if (a->time_ns != b->time_ns)
		return COMPARE(a->time_ns, b->time_ns);
	return a->kind != b->kind ? COMPARE(a->kind, b->kind) : COMPARE(a->order, b->order);
}

/* How many of the pieces are one run of the profiler: a second start with the same id begins another. `head` becomes
 * the one that tells its thread and start. */
static size_t measure_run(const struct chrome_piece *pieces, size_t count, const struct chrome_piece **head)
{
	size_t end = 1;
	for (*head = pieces; end < count && pieces[end].profile == pieces->profile; end++) {
		if (pieces[end].kind == PIECE_CHUNK)
			continue;
		if ((*head)->kind != PIECE_CHUNK)
			break;
		*head = &pieces[end];
	}
	return end;
}

static int resolve_profiles(struct chrome_samples *samples)
{
	struct chrome_piece *pieces = samples->pieces.items;
	size_t count = samples->pieces.count, untimed_count = 0;
	if (!count)
		return 0;
	qsort(pieces, count, sizeof(*pieces), compare_pieces);
	for (size_t i = 0; i < count;) {
		const struct chrome_piece *head;
		size_t end = i + measure_run(&pieces[i], count - i, &head);
		struct v8_run run = { .start_ns = head->start_ns,
			              .end_ns = INT64_MIN,
			              .thread = head->thread,
			              .first_sample = samples->list.count };
		for (; i < end; i++) {
			if (v8_run_add(&run, &samples->store, &pieces[i].chunk, &samples->list) < 0)
				return -1;
			run.end_ns = MAX_OF(run.end_ns, pieces[i].end_ns);
			untimed_count += v8_chunk_is_timed(&pieces[i].chunk) ? 0 : pieces[i].chunk.samples.count;
		}
		if (v8_run_end(&run, &samples->store, &samples->list) < 0)
			return -1;
	}
	if (!untimed_count)
		return 0;
	return input_damaged(sink_input(samples->frames.sink),
	                     "JavaScript samples that are left out, as their event has not as many timeDeltas: %zu",
	                     untimed_count);
}

int chrome_samples_resolve(struct chrome_samples *samples)
{
	return resolve_table(samples) < 0 ? -1 : resolve_profiles(samples);
}
