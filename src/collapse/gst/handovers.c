#include "collapse/gst/handovers.h"

/* One match could be chance. */
#define VOTES_MIN 3

struct handover {
	uint64_t time_ns, earlier_time_ns, gap_ns; /* its latest */
	uint32_t votes[2];                         /* by whether the thread differs */
};

void gst_handovers_release(struct gst_handovers *handovers)
{
	strtab_release(&handovers->names);
	mem_free(handovers->elements.items);
}

/* A buffer's two records come in either order. After the first, the figures match nothing. */
static void examine(const struct gst_handovers *handovers, struct handover *element, uint32_t thread)
{
	if (!element->gap_ns || !element->earlier_time_ns || element->time_ns == element->earlier_time_ns)
		return;
	uint64_t input_gap_ns = element->gap_ns - element->time_ns + element->earlier_time_ns;
	for (size_t i = 0; i < MIN_OF(handovers->gap_count, HANDOVER_GAPS_KEPT); i++)
		if (handovers->gaps[i].gap_ns == input_gap_ns)
			element->votes[handovers->gaps[i].thread != thread]++;
}

void gst_handovers_add(struct gst_handovers *handovers, const struct gst_record *record, uint32_t thread)
{
	bool is_gap = record->tracer == GST_SCHEDULETIME;
	struct slice name = is_gap ? record->pad : record->element;
	if (is_gap)
		handovers->gaps[handovers->gap_count++ % HANDOVER_GAPS_KEPT] =
			(struct handover_gap){ record->duration_ns, thread };
	if (is_gap && !gst_chop_pad(&name, "_src"))
		return;
	uint32_t id = strtab_intern(&handovers->names, name);
	if (id == handovers->elements.count)
		VECTOR_PUSH(handovers->elements, (struct handover){ 0 });
	struct handover *element = &handovers->elements.items[id];
	if (is_gap) {
		element->gap_ns = record->duration_ns;
	} else {
		element->earlier_time_ns = element->time_ns;
		element->time_ns = record->duration_ns;
	}
	examine(handovers, element, thread);
}

void gst_handovers_conclude(const struct gst_handovers *handovers, struct pipeline *pipeline)
{
	for (uint32_t i = 0; i < handovers->elements.count; i++) {
		const uint32_t *votes = handovers->elements.items[i].votes;
		element_id id = strtab_find(&pipeline->names, strtab_get(&handovers->names, i));
		if (id != STRTAB_NONE && votes[true] >= VOTES_MIN + (uint64_t)VOTES_MIN * votes[false])
			pipeline->elements.items[id].only_holds = true;
		else if (id != STRTAB_NONE && votes[false] >= VOTES_MIN)
			pipeline->elements.items[id].is_fed_on_its_thread = true;
	}
}
