#include "model/pipeline.h"

void pipeline_release(struct pipeline *pipeline)
{
	strtab_release(&pipeline->names);
	strtab_release(&pipeline->class_names);
	mem_free(pipeline->elements.items);
	mem_free(pipeline->links.items);
	sample_log_release(&pipeline->timings);
	intmap_release(&pipeline->known_links);
	*pipeline = (struct pipeline){ 0 };
}

element_id pipeline_element(struct pipeline *pipeline, struct slice name)
{
	element_id id = strtab_intern(&pipeline->names, name);
	if (id == pipeline->elements.count)
		VECTOR_PUSH(pipeline->elements,
		            (struct element){ .name = strtab_get(&pipeline->names, id), .class_name = slice_from("") });
	return id;
}

void pipeline_set_class(struct pipeline *pipeline, element_id element, struct slice class_name)
{
	uint32_t id = strtab_intern(&pipeline->class_names, class_name);
	pipeline->elements.items[element].class_name = strtab_get(&pipeline->class_names, id);
}

void pipeline_link(struct pipeline *pipeline, element_id from, element_id to)
{
	uint32_t *known = intmap_put(&pipeline->known_links, intmap_pair(from, to));
	if (!*known)
		VECTOR_PUSH(pipeline->links, (struct link){ from, to });
	*known = 1;
}

static bool holds_in_any_case(struct slice text, const char *word)
{
	size_t len = strlen(word);
	for (; text.len >= len; text = slice_skip(text, 1))
		if (strncasecmp(text.ptr, word, len) == 0)
			return true;
	return false;
}

static bool is_called(const struct element *element, const char *word)
{
	return holds_in_any_case(element->class_name.len ? element->class_name : element->name, word);
}

bool element_is_queue(const struct element *element)
{
	return element->has_queue_level || element->only_holds || is_called(element, "jitterbuffer") ||
	       (is_called(element, "queue") && !is_called(element, "dequeue") && !is_called(element, "enqueue"));
}

static bool waits_for_clock(const struct element *element)
{
	return element->follows_clock || is_called(element, "clocksync");
}

uint64_t element_busy_ns(const struct element *element)
{
	return element_is_queue(element) || waits_for_clock(element) ? 0 : element->own_ns;
}

/* An encoder both holds frames and works on them. */
enum element_role element_role(const struct pipeline *pipeline, const struct element *element)
{
	if (!element->buffers)
		return ELEMENT_UNTIMED;
	if (element_is_queue(element))
		return ELEMENT_HOLDS;
	if (waits_for_clock(element))
		return ELEMENT_WAITS;
	bool mostly_holds = element->own_ns < element->time_ns / 2 && element->own_ns < pipeline->run_ns / 4;
	return mostly_holds ? ELEMENT_HOLDS : ELEMENT_WORKS;
}

double pipeline_load(const struct pipeline *pipeline, element_id element)
{
	if (pipeline->verdict.limit == LIMIT_SOURCE && pipeline->verdict.element == element)
		return pipeline->verdict.share;
	return pipeline_share(pipeline, element_busy_ns(&pipeline->elements.items[element]));
}
