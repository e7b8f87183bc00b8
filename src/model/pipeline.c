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

bool element_is_queue(const struct element *element)
{
	struct slice evidence = element->class_name.len ? element->class_name : element->name;
	return element->has_queue_level || holds_in_any_case(evidence, "jitterbuffer") ||
	       (holds_in_any_case(evidence, "queue") && !holds_in_any_case(evidence, "dequeue") &&
	        !holds_in_any_case(evidence, "enqueue"));
}
