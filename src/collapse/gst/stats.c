#include "collapse/gst/stats.h"

#include <inttypes.h>

#define DIRECTION_SINK 2
#define NO_ELEMENT UINT32_MAX /* the peer of a pad that is not linked */

/* An element or a pad. */
struct stats_object {
	struct slice name, class_name;
	bool is_bin, is_sink_pad;
	uint64_t push_ns; /* of its latest buffer; 0 for none */

	/* Of the latest buffer that came in. */
	uint32_t source; /* plus one; 0 for none */
	uint32_t input_thread;
	uint64_t input_ns, source_ns;
};

void gst_stats_release(struct gst_stats *stats)
{
	strtab_release(&stats->names);
	mem_free(stats->objects.items);
	intmap_release(&stats->elements);
	intmap_release(&stats->pads);
	intmap_release(&stats->pusher_by_thread);
	buffer_release(&stats->from);
	buffer_release(&stats->to);
	*stats = (struct gst_stats){ 0 };
}

static struct slice keep(struct gst_stats *stats, struct slice name)
{
	uint32_t id = strtab_intern(&stats->names, name);
	return strtab_get(&stats->names, id);
}

/* One that was never declared, as in the tail of a log, is known by its number. */
static uint32_t object_of(struct gst_stats *stats, struct intmap *map, const struct gst_record *record, uint64_t number)
{
	uint32_t *index = intmap_put(map, intmap_pair(record->pid, (uint32_t)number));
	if (!*index) {
		stats->from.len = 0;
		buffer_printf(&stats->from, "%s %" PRIu64, map == &stats->pads ? "pad" : "element", number);
		VECTOR_PUSH(stats->objects, (struct stats_object){ .name = keep(stats, buffer_slice(&stats->from)) });
		*index = (uint32_t)stats->objects.count;
	}
	return *index - 1;
}

void gst_stats_declare(struct gst_stats *stats, const struct gst_record *record)
{
	bool is_pad = record->tracer == GST_STATS_PAD;
	uint32_t index = object_of(stats, is_pad ? &stats->pads : &stats->elements, record, record->stats.index);
	stats->objects.items[index] = (struct stats_object){
		.name = keep(stats, record->from),
		.class_name = keep(stats, record->pad),
		.is_bin = !is_pad && record->stats.is_bin,
		.is_sink_pad = is_pad && record->stats.direction == DIRECTION_SINK,
	};
}

static element_id element_of(struct pipeline *pipeline, const struct stats_object *object)
{
	element_id id = pipeline_element(pipeline, object->name);
	if (!pipeline->elements.items[id].class_name.len && object->class_name.len)
		pipeline_set_class(pipeline, id, object->class_name);
	return id;
}

static struct slice join(struct buffer *joined, struct slice element, const char *between, struct slice pad)
{
	joined->len = 0;
	buffer_add(joined, element);
	buffer_add_string(joined, between);
	buffer_add(joined, pad);
	return buffer_slice(joined);
}

static struct slice source_pad(struct buffer *joined, const struct stats_object *element)
{
	return join(joined, element->name, "_", slice_from("src"));
}

static void tell_sources(struct gst_stats *stats, struct gst_sources *sources, const struct stats_object *pusher,
                         uint32_t thread, uint64_t time_ns, bool in_range)
{
	struct slice pad = source_pad(&stats->to, pusher);
	if (pusher->source && in_range)
		gst_sources_add_delay(sources, source_pad(&stats->from, &stats->objects.items[pusher->source - 1]), pad,
		                      time_ns - MIN_OF(time_ns, pusher->source_ns));
	else if (!pusher->source && pusher->push_ns && pusher->push_ns <= time_ns)
		gst_sources_add_gap(sources, pad, thread, (struct span){ pusher->push_ns, time_ns - pusher->push_ns },
		                    in_range);
}

static void hand_over(struct gst_stats *stats, struct pipeline *pipeline, uint32_t from, uint32_t to, uint32_t thread)
{
	const struct stats_object *pusher = &stats->objects.items[from];
	struct stats_object *peer = &stats->objects.items[to];
	element_id feeder = element_of(pipeline, pusher);
	pipeline_link(pipeline, feeder, element_of(pipeline, peer));
	peer->source = pusher->source ? pusher->source : from + 1;
	peer->source_ns = pusher->source ? pusher->source_ns : pusher->push_ns;
	peer->input_ns = pusher->push_ns;
	peer->input_thread = thread;
}

bool gst_stats_push(struct gst_stats *stats, struct gst_record *record, uint32_t thread, struct pipeline *pipeline,
                    struct gst_sources *sources, bool in_range)
{
	uint32_t pad = object_of(stats, &stats->pads, record, record->stats.index);
	/* A pull is reported from the end that receives. */
	bool is_pull = stats->objects.items[pad].is_sink_pad;
	uint64_t giver = is_pull ? record->stats.peer : record->stats.element;
	uint64_t taker = is_pull ? record->stats.element : record->stats.peer;
	if (giver == NO_ELEMENT || taker == NO_ELEMENT)
		return false;
	if (is_pull)
		pad = object_of(stats, &stats->pads, record, record->stats.peer_pad);
	uint32_t from = object_of(stats, &stats->elements, record, giver);
	uint32_t to = object_of(stats, &stats->elements, record, taker);

	struct stats_object *pusher = &stats->objects.items[from];
	if (!pusher->is_bin) {
		tell_sources(stats, sources, pusher, thread, record->time_ns, in_range);
		record->element = pusher->name;
		record->pad = join(&stats->to, pusher->name, ":", stats->objects.items[pad].name);
		record->duration_ns =
			pusher->source ? record->time_ns - MIN_OF(record->time_ns, pusher->input_ns) : GST_NONE;
		pusher->push_ns = record->time_ns;
		element_id id = element_of(pipeline, pusher);
		pipeline->elements.items[id].only_holds |= pusher->source && pusher->input_thread != thread;
		*intmap_put(&stats->pusher_by_thread, thread) = from + 1;
	}
	uint32_t real_pusher = intmap_get(&stats->pusher_by_thread, thread);
	if (real_pusher && !stats->objects.items[to].is_bin)
		hand_over(stats, pipeline, real_pusher - 1, to, thread);
	return !pusher->is_bin;
}

/* Only the steps before a sink count, so its delay need only be the longest. */
void gst_stats_find_sinks(struct gst_stats *stats, struct gst_sources *sources)
{
	for (size_t i = 0; i < stats->objects.count; i++) {
		const struct stats_object *sink = &stats->objects.items[i];
		if (sink->source && !sink->push_ns)
			gst_sources_add_delay(sources,
			                      source_pad(&stats->from, &stats->objects.items[sink->source - 1]),
			                      join(&stats->to, sink->name, "_", slice_from("sink")), INT64_MAX);
	}
}
