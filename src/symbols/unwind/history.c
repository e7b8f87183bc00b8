#include "symbols/unwind/history.h"

#include <string.h>

#include "base/intmap.h"

#define AMBIGUOUS_MAX 8192

struct unwind_history {
	struct trail latest;
	struct intmap ambiguous; /* a set of ambiguity_key */
};

void unwind_history_free(struct unwind_history *history)
{
	if (!history)
		return;
	mem_free(history->latest.items);
	intmap_release(&history->ambiguous);
	mem_free(history);
}

static bool same_frame(const struct trail_frame *a, const struct trail_frame *b)
{
	return a->sp == b->sp && a->address == b->address;
}

/* By the page of the stack, so that a deep recursion takes few keys. */
static uint64_t ambiguity_key(const struct trail_frame *frame)
{
	return frame->address ^ frame->sp >> 12 << 44;
}

/* Frames that both stacks have, inside the point where they part. */
static void note_ambiguous(struct unwind_history *history, const struct trail *stack)
{
	const struct trail_frame *old = history->latest.items, *new = stack->items;
	size_t old_left = history->latest.count, new_left = stack->count;

	while (old_left && new_left && same_frame(&old[old_left - 1], &new[new_left - 1]))
		old_left--, new_left--;
	if (history->ambiguous.count > AMBIGUOUS_MAX) {
		intmap_release(&history->ambiguous);
		history->ambiguous = (struct intmap){ 0 };
	}
	while (old_left && new_left) {
		const struct trail_frame *a = &old[old_left - 1], *b = &new[new_left - 1];

		if (same_frame(a, b))
			*intmap_put(&history->ambiguous, ambiguity_key(a)) = 1;
		old_left -= a->sp >= b->sp;
		new_left -= b->sp >= a->sp;
	}
}

static void append(struct trail *trail, const struct trail_frame *frames, size_t count)
{
	MEM_RESERVE(trail->items, trail->capacity, trail->count + count);
	memcpy(trail->items + trail->count, frames, count * sizeof(*frames));
	trail->count += count;
}

void unwind_history_remember(struct unwind_history **history, const struct trail *complete)
{
	if (!*history)
		*history = mem_alloc(1, sizeof(**history));
	note_ambiguous(*history, complete);
	(*history)->latest.count = 0;
	append(&(*history)->latest, complete->items, complete->count);
}

bool unwind_history_is_ambiguous(const struct unwind_history *history, const struct trail_frame *frame)
{
	return history && intmap_get(&history->ambiguous, ambiguity_key(frame));
}

/* Whether `cut` ends as the latest stack does at its frame `at`. An interrupted frame moves, and so do those inside it.
 */
static bool ends_alike(const struct trail *latest, size_t at, const struct trail *cut)
{
	for (size_t back = 0; back < MATCHING_FRAMES && back < cut->count; back++) {
		const struct trail_frame *frame = &cut->items[cut->count - 1 - back];

		if (back && frame->is_interrupted)
			break;
		if (back > at || !same_frame(frame, &latest->items[at - back]))
			return false;
		if (frame->is_interrupted)
			break;
	}
	return true;
}

bool unwind_history_join(const struct unwind_history *history, struct trail *cut)
{
	if (!history || unwind_history_is_ambiguous(history, &cut->items[cut->count - 1]))
		return false;

	const struct trail *latest = &history->latest;

	for (size_t at = 0; at < latest->count; at++) {
		size_t callers = latest->count - at - 1;

		if (ends_alike(latest, at, cut) && cut->count + callers <= UNWIND_DEPTH_MAX) {
			append(cut, latest->items + at + 1, callers);
			return true;
		}
	}
	return false;
}
