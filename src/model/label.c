#include "model/label.h"

void labels_release(struct labels *labels)
{
	mem_free(labels->sets.items);
	strtab_release(&labels->texts);
	strtab_release(&labels->keys);
	arena_release(&labels->items);
	buffer_release(&labels->key);
}

static struct slice kept(struct labels *labels, struct slice text)
{
	uint32_t number = strtab_intern(&labels->texts, text);
	return strtab_get(&labels->texts, number);
}

labels_id labels_add(struct labels *labels, struct label_set set)
{
	if (!set.count)
		return 0;
	labels->key.len = 0;
	for (const struct label *label = set.items; label < set.items + set.count; label++) {
		uint32_t numbers[] = { strtab_intern(&labels->texts, label->key),
			               strtab_intern(&labels->texts, label->value),
			               strtab_intern(&labels->texts, label->unit), label->is_number };
		buffer_add(&labels->key, (struct slice){ (const char *)numbers, sizeof(numbers) });
	}
	uint32_t number = strtab_intern(&labels->keys, buffer_slice(&labels->key));
	if (number < labels->sets.count)
		return 1 + number;

	struct label *items = arena_alloc(&labels->items, set.count * sizeof(*items));
	for (size_t i = 0; i < set.count; i++)
		items[i] = (struct label){ kept(labels, set.items[i].key), kept(labels, set.items[i].value),
			                   kept(labels, set.items[i].unit), set.items[i].is_number };
	VECTOR_PUSH(labels->sets, (struct label_set){ items, set.count });
	return 1 + number;
}
