#include "model/renaming.h"

#include "base/demangle.h"

const char *rename_rules_parse(void *field, const char *value)
{
	const char *sign = strrchr(value, '='), *expected;
	if (!sign || sign == value)
		return "RE=TEXT";
	CLEANUP(mem_freep) char *expression = mem_copy_string(value, (size_t)(sign - value));
	struct pattern *pattern = pattern_new(expression, &expected);
	if (!pattern)
		return expected;
	VECTOR_PUSH(*(rename_rules *)field, (struct rename_rule){ pattern, slice_from(sign + 1) });
	return NULL;
}

void renaming_release(struct renaming *renaming)
{
	for (size_t i = 0; i < renaming->rules.count; i++)
		pattern_free(renaming->rules.items[i].pattern);
	mem_free(renaming->rules.items);
}

struct slice renaming_apply(const struct renaming *renaming, struct slice name, struct buffer *room)
{
	room->len = 0;
	if (!renaming->demangles || !demangle_within(room, name))
		buffer_add(room, name);
	buffer_string(room);
	for (size_t i = 0; i < renaming->rules.count; i++) {
		CLEANUP(buffer_release) struct buffer before = *room;
		*room = (struct buffer){ 0 };
		pattern_replace(renaming->rules.items[i].pattern, buffer_slice(&before),
		                renaming->rules.items[i].replacement, room);
		buffer_string(room);
	}
	return buffer_slice(room);
}
