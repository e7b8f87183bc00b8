#include "collapse/gst/sources.h"

#include <stdlib.h>

#include "collapse/gst/pace.h"
#include "collapse/gst/record.h"

struct source_pad {
	uint64_t gaps, gaps_ns;
	uint32_t thread;
	struct gst_pace pace;
};

struct source_path {
	uint32_t from, to;
	double delay_ns, buffers;
};

void gst_sources_release(struct gst_sources *sources)
{
	for (size_t i = 0; i < sources->pads.count; i++)
		mem_free(sources->pads.items[i].pace.stays.items);
	strtab_release(&sources->names);
	mem_free(sources->pads.items);
	mem_free(sources->paths.items);
	intmap_release(&sources->path_by_pads);
}

static uint32_t pad_called(struct gst_sources *sources, struct slice name)
{
	uint32_t id = strtab_intern(&sources->names, name);
	if (id == sources->pads.count)
		VECTOR_PUSH(sources->pads, (struct source_pad){ 0 });
	return id;
}

void gst_sources_add_gap(struct gst_sources *sources, struct slice name, uint32_t thread, struct span gap,
                         bool in_range)
{
	uint32_t id = pad_called(sources, name);
	struct source_pad *pad = &sources->pads.items[id];
	pad->thread = thread;
	gst_pace_add(&pad->pace, gap);
	if (!in_range)
		return;
	pad->gaps++;
	pad->gaps_ns += MIN_OF(gap.duration_ns, UINT64_MAX - pad->gaps_ns);
}

void gst_sources_add_delay(struct gst_sources *sources, struct slice from, struct slice to, uint64_t delay_ns)
{
	struct source_path path = { pad_called(sources, from), 0, 0, 0 };
	path.to = pad_called(sources, to);
	uint32_t *index = intmap_put(&sources->path_by_pads, intmap_pair(path.from, path.to));
	if (!*index) {
		VECTOR_PUSH(sources->paths, path);
		*index = (uint32_t)sources->paths.count;
	}
	sources->paths.items[*index - 1].delay_ns += (double)delay_ns;
	sources->paths.items[*index - 1].buffers++;
}

/* A pad of another name, such as a demuxer's, stands for its element. */
static struct slice owner_of(const struct gst_sources *sources, uint32_t pad)
{
	struct slice name = strtab_get(&sources->names, pad);
	gst_chop_pad(&name, "_src");
	return name;
}

static struct element *find_owner(const struct gst_sources *sources, uint32_t pad, struct pipeline *pipeline)
{
	element_id id = strtab_find(&pipeline->names, owner_of(sources, pad));
	return id == STRTAB_NONE ? NULL : &pipeline->elements.items[id];
}

static double mean_delay_ns(const struct source_path *path)
{
	return path->delay_ns / path->buffers;
}

static int by_source_and_delay(const void *left, const void *right)
{
	const struct source_path *a = left, *b = right;
	return a->from != b->from ? COMPARE(a->from, b->from) : COMPARE(mean_delay_ns(a), mean_delay_ns(b));
}

static uint64_t whole_ns(double time_ns)
{
	return time_ns < (double)INT64_MAX ? (uint64_t)time_ns : INT64_MAX;
}

/* An element's part of the delay is what its pad's exceeds that of the pad before it. */
static void add_step(const struct gst_sources *sources, struct pipeline *pipeline, struct element_source *source,
                     uint32_t pad, uint64_t step_ns, int *sinks_over_queues)
{
	struct slice name = strtab_get(&sources->names, pad);
	if (gst_chop_pad(&name, "_sink")) {
		source->reaches_sink = true;
		++*sinks_over_queues;
		return;
	}
	const struct element *owner = find_owner(sources, pad, pipeline);
	if (owner && owner->buffers && !element_is_queue(owner))
		return;
	*sinks_over_queues -= owner && element_is_queue(owner);
	source->held_ns += step_ns;
	if (step_ns > source->holder_ns) {
		uint32_t kept = strtab_intern(&pipeline->class_names, owner_of(sources, pad));
		source->holder = strtab_get(&pipeline->class_names, kept);
		source->holder_ns = step_ns;
	}
}

void gst_sources_conclude(struct gst_sources *sources, struct pipeline *pipeline)
{
	for (size_t pad = 0; pad < sources->pads.count; pad++)
		pipeline->has_gaps |= sources->pads.items[pad].gaps > 0;
	if (!sources->paths.count)
		return;
	pipeline->has_delays = true;
	qsort(sources->paths.items, sources->paths.count, sizeof(struct source_path), by_source_and_delay);
	for (const struct source_path *path = sources->paths.items, *end = path + sources->paths.count; path < end;) {
		uint32_t from = path->from;
		const struct source_pad *pad = &sources->pads.items[from];
		struct element_source source = { .gaps = pad->gaps, .gaps_ns = pad->gaps_ns };
		int sinks_over_queues = 0;
		for (uint64_t before_ns = 0; path < end && path->from == from; path++) {
			add_step(sources, pipeline, &source, path->to, whole_ns(mean_delay_ns(path)) - before_ns,
			         &sinks_over_queues);
			before_ns = whole_ns(mean_delay_ns(path));
		}
		source.may_drive_sink = sinks_over_queues > 0;
		element_id id = pipeline_element(pipeline, owner_of(sources, from));
		struct element *element = &pipeline->elements.items[id];
		if (element->buffers)
			continue;
		element->source = source;
		element->thread = pad->thread;
		element->paced_hz = gst_pace_find(&pad->pace, pipeline);
	}
}
