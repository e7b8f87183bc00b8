/* An 'E' closes the innermost open 'B' of its thread, whatever their names. But events need not be in order, and a
 * trace may start anywhere, so names decide where they show that an 'E' has another partner, or none. */
#include "collapse/json/chrome-events.h"

#include <stdlib.h>

/* Of the events of one name, in the current thread. */
struct name_tally {
	int64_t spare_ends; /* how many more 'E' than 'B' there are */
	size_t open_count;
	size_t begins_left, ends_left; /* at the current instant */
	size_t early_ends;             /* which wait for their 'B' */
};

struct pairing {
	VECTOR(struct chrome_event *) open;
	struct name_tally *tallies; /* by name, plus one */
	int64_t last_ns;
	struct chrome_misfits misfits;
};

void chrome_events_release(struct chrome_events *events)
{
	strtab_release(&events->names);
	intmap_release(&events->thread_names);
	intmap_release(&events->process_names);
	mem_free(events->list.items);
	*events = (struct chrome_events){ 0 };
}

/* Before pairing every 'B' and 'E' ends where it starts, so those of one instant stay in the file's order. */
static int compare_events(const void *left, const void *right)
{
	const struct chrome_event *a = left, *b = right;
	if (a->thread != b->thread)
		return COMPARE(a->thread, b->thread);
	if (a->start_ns != b->start_ns)
		return COMPARE(a->start_ns, b->start_ns);
	return a->end_ns != b->end_ns ? COMPARE(b->end_ns, a->end_ns) : COMPARE(a->order, b->order);
}

static struct name_tally *tally_of(const struct pairing *pairing, const struct chrome_event *event)
{
	return &pairing->tallies[event->name == STRTAB_NONE ? 0 : event->name + 1];
}

static void begin_event(struct pairing *pairing, struct chrome_event *begin)
{
	struct name_tally *tally = tally_of(pairing, begin);
	tally->begins_left--;
	if (tally->early_ends) {
		tally->early_ends--;
		return;
	}
	tally->open_count++;
	begin->end_ns = pairing->last_ns;
	VECTOR_PUSH(pairing->open, begin);
}

/* Close the innermost open event; but pass over one that begins at this instant if the names say that it follows. */
static const struct chrome_event *close_event(struct pairing *pairing, const struct chrome_event *end)
{
	struct chrome_event **open = pairing->open.items;
	size_t count = --pairing->open.count;
	struct chrome_event *closed = open[count];
	if (count && closed->start_ns == end->start_ns && closed->name != end->name && end->name != STRTAB_NONE &&
	    open[count - 1]->name == end->name) {
		closed = open[count - 1];
		open[count - 1] = open[count];
	}
	closed->end_ns = end->start_ns;
	tally_of(pairing, closed)->open_count--;
	return closed;
}

static void end_event(struct pairing *pairing, const struct chrome_event *end)
{
	struct name_tally *own = tally_of(pairing, end);
	const struct name_tally *inner =
		pairing->open.count ? tally_of(pairing, pairing->open.items[pairing->open.count - 1]) : NULL;
	own->ends_left--;
	bool names_another = end->name != STRTAB_NONE && inner != own;
	bool is_among_ends = inner && inner->ends_left && own->open_count; /* several close now, in any order */
	if (names_another && !is_among_ends && own->spare_ends <= 0 && own->begins_left > own->early_ends) {
		own->early_ends++;
	} else if (!inner || (names_another && !own->open_count && own->spare_ends > 0 && inner->spare_ends >= 0)) {
		own->spare_ends--;
		pairing->misfits.unpaired++;
	} else {
		bool is_crossed = names_another && own->open_count && !is_among_ends;
		pairing->misfits.crossed += close_event(pairing, end)->name != end->name && is_crossed;
	}
}

static void pair_instant(struct pairing *pairing, struct chrome_event *list, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		tally_of(pairing, &list[i])->begins_left += list[i].phase == 'B';
		tally_of(pairing, &list[i])->ends_left += list[i].phase == 'E';
	}
	for (size_t i = 0; i < count; i++) {
		if (list[i].phase == 'B')
			begin_event(pairing, &list[i]);
		else if (list[i].phase == 'E')
			end_event(pairing, &list[i]);
	}
}

static void pair_thread(struct pairing *pairing, struct chrome_event *list, size_t count)
{
	for (size_t i = 0; i < count; i++)
		tally_of(pairing, &list[i])->spare_ends += (list[i].phase == 'E') - (list[i].phase == 'B');
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && list[end].start_ns == list[first].start_ns)
			end++;
		pair_instant(pairing, &list[first], end - first);
	}
	pairing->misfits.unpaired += pairing->open.count;
	pairing->open.count = 0;
	for (size_t i = 0; i < count; i++)
		*tally_of(pairing, &list[i]) = (struct name_tally){ 0 };
}

struct chrome_misfits chrome_events_pair(struct chrome_events *events)
{
	struct chrome_event *list = events->list.items;
	size_t count = events->list.count;
	if (!count)
		return (struct chrome_misfits){ 0 };
	struct pairing pairing = { .tallies = mem_alloc(events->names.count + 1, sizeof(*pairing.tallies)),
		                   .last_ns = INT64_MIN };
	for (size_t i = 0; i < count; i++)
		pairing.last_ns = MAX_OF(pairing.last_ns, list[i].end_ns);
	qsort(list, count, sizeof(*list), compare_events);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && list[end].thread == list[first].thread)
			end++;
		pair_thread(&pairing, &list[first], end - first);
	}
	qsort(list, count, sizeof(*list), compare_events);
	mem_free(pairing.open.items);
	mem_free(pairing.tallies);
	return pairing.misfits;
}

thread_id chrome_events_thread(const struct chrome_events *events, struct sink *sink, uint32_t thread)
{
	uint32_t name = intmap_get(&events->thread_names, thread);
	struct slice tid = strtab_get(&events->names, thread), pid = slice_next_field(&tid, '/');
	struct sampled_thread known = { slice_from(""), thread_parse_id(pid), thread_parse_id(tid) };
	if (name || known.tid < 0) /* some programs write a name in place of the id */
		known.name = name ? strtab_get(&events->names, name - 1) : tid;
	return sink_thread(sink, known);
}
