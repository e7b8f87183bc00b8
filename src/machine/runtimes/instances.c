#include "machine/runtimes/instances.h"

enum { NOT_YET_ASKED, NO_RUNTIME, FIRST_RUNTIME };

const struct runtime *const runtime_table[RUNTIME_COUNT] = {
	&go_runtime, &python_runtime, &hotspot_runtime, &node_runtime, &ruby_runtime, &php_runtime, &dotnet_runtime,
};

size_t runtime_number(const struct runtime *runtime)
{
	size_t number = 0;
	while (number + 1 < RUNTIME_COUNT && runtime_table[number] != runtime)
		number++;
	return number;
}

static const struct runtime *recognise(struct recognitions *known, struct binary *binary)
{
	uint32_t id = binary_id(binary);
	while (known->by_binary.count <= id)
		VECTOR_PUSH(known->by_binary, NOT_YET_ASKED);
	uint8_t *answer = &known->by_binary.items[id];
	Elf *elf = *answer == NOT_YET_ASKED ? binary_live_elf(binary) : NULL;
	for (size_t i = 0; elf && i < RUNTIME_COUNT && *answer == NOT_YET_ASKED; i++)
		if (gelf_getclass(elf) == ELFCLASS64 && runtime_table[i]->recognise(elf, binary))
			*answer = (uint8_t)(FIRST_RUNTIME + i);
	*answer = MAX_OF(*answer, NO_RUNTIME);
	return *answer == NO_RUNTIME ? NULL : runtime_table[*answer - FIRST_RUNTIME];
}

static struct runtime_instance *new_instance(const struct runtime *runtime, pid_t pid, struct binary *binary,
                                             uint64_t bias)
{
	struct runtime_instance *instance = mem_alloc(1, MAX_OF(runtime->instance_size, sizeof(*instance)));
	*instance = (struct runtime_instance){ runtime, pid, binary, bias, .memory.pid = pid };
	return instance;
}

struct runtime_instance *instances_note_mapping(struct runtime_instance **list, struct recognitions *known, pid_t pid,
                                                const struct mapping *mapping)
{
	const struct runtime *runtime = mapping->binary ? recognise(known, mapping->binary) : NULL;
	while (runtime && *list && (*list)->runtime != runtime)
		list = &(*list)->next;
	if (!runtime || *list)
		return NULL;
	return *list = new_instance(
		       runtime, pid, mapping->binary,
		       binary_load_bias(mapping->binary, mapping->start, mapping->end, mapping->file_offset));
}

struct runtime_instance *instances_copy(const struct runtime_instance *list, pid_t pid)
{
	struct runtime_instance *copy = NULL;
	for (struct runtime_instance **end = &copy; list; list = list->next, end = &(*end)->next)
		*end = new_instance(list->runtime, pid, list->binary, list->bias);
	return copy;
}

void instances_free(struct runtime_instance **list)
{
	for (struct runtime_instance *instance; (instance = *list);) {
		*list = instance->next;
		if (instance->runtime->release)
			instance->runtime->release(instance);
		remote_release(&instance->memory);
		buffer_release(&instance->problem);
		mem_free(instance);
	}
}

bool instance_has_problem(struct runtime_instance *instance)
{
	if (instance->memory.is_denied && !instance->problem.len)
		buffer_printf(&instance->problem,
		              "there is no permission to read the memory of a %s process, so its stacks are native "
		              "ones; start it under fg-record, or use sudo or 'sudo sysctl kernel.yama.ptrace_scope=0'",
		              instance->runtime->name);
	return instance->problem.len > 0;
}
