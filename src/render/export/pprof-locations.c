#include "render/export/pprof-locations.h"

static bool is_inlined_into(const struct profile *profile, node_id node)
{
	node_id parent = profile->nodes[node].parent;
	struct frame frame = frames_get(profile->frames, profile->nodes[node].frame);
	if (frame.kind != FRAME_INLINED || parent == PROFILE_ROOT)
		return false;
	struct frame caller = frames_get(profile->frames, profile->nodes[parent].frame);
	return caller.kind != FRAME_THREAD && caller.address == frame.address;
}

void pprof_locations_init(struct pprof_locations *locations, struct pprof_wire *wire, const struct profile *profile)
{
	*locations =
		(struct pprof_locations){ wire, profile, mem_alloc(profile->node_count, sizeof(struct stack_link)),
		                          .uses_module = mem_alloc(profile->frames->modules.count + 1, sizeof(bool)) };
	VECTOR_PUSH(locations->is_written, false);
	for (node_id node = 1; node < profile->node_count; node++) {
		struct stack_link outer = { 0, profile->nodes[node].parent };
		if (is_inlined_into(profile, node))
			outer = locations->of_node[profile->nodes[node].parent];
		uint32_t *id = intmap_put(&locations->chains, intmap_pair(profile->nodes[node].frame, outer.id));
		if (!*id) {
			*id = (uint32_t)locations->is_written.count;
			VECTOR_PUSH(locations->is_written, false);
		}
		locations->of_node[node] = (struct stack_link){ *id, outer.caller };
	}
}

void pprof_locations_release(struct pprof_locations *locations)
{
	mem_free(locations->of_node);
	mem_free(locations->is_written.items);
	mem_free(locations->uses_module);
	intmap_release(&locations->chains);
	intmap_release(&locations->functions);
	buffer_release(&locations->message);
	buffer_release(&locations->line);
	buffer_release(&locations->function);
}

static uint32_t exact_name(struct pprof_wire *wire, struct slice name)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	buffer_add_string(&text, PPROF_EXACT_NAME);
	for (size_t i = 0; i < name.len; i++)
		buffer_printf(&text, "%02x", (unsigned char)name.ptr[i]);
	return pprof_string(wire, buffer_slice(&text));
}

/* Its system name is never its name, or pprof would shorten that. */
static uint32_t function_id_of(struct pprof_locations *locations, struct frame frame)
{
	uint32_t *id = intmap_put(&locations->functions, intmap_pair(frame.function, frame.file));
	if (*id)
		return *id;
	*id = (uint32_t)locations->functions.count;
	struct pprof_wire *wire = locations->wire;
	struct slice name = frames_name(locations->profile->frames, frame.function);
	uint32_t spelled = pprof_string(wire, name);
	pprof_add_number(&locations->function, PPROF_ID, *id);
	pprof_add_number(&locations->function, PPROF_FUNCTION_NAME, spelled);
	if (strtab_get(&wire->strings, spelled).len != name.len)
		pprof_add_number(&locations->function, PPROF_FUNCTION_SYSTEM_NAME, exact_name(wire, name));
	pprof_add_number(&locations->function, PPROF_FUNCTION_FILE,
	                 pprof_string(wire, frames_file(locations->profile->frames, frame.file)));
	pprof_end_message(wire, PPROF_FUNCTION, &locations->function);
	return *id;
}

/* A frame without a module has a mapping without a file. */
static void write_location(struct pprof_locations *locations, node_id node)
{
	const struct profile *profile = locations->profile;
	struct stack_link location = locations->of_node[node];
	node_id top = node;
	while (profile->nodes[top].parent != location.caller)
		top = profile->nodes[top].parent;
	struct frame outermost = frames_get(profile->frames, profile->nodes[top].frame);
	locations->is_written.items[location.id] = locations->uses_module[outermost.module] = true;
	pprof_add_number(&locations->message, PPROF_ID, location.id);
	pprof_add_number(&locations->message, PPROF_LOCATION_MAPPING, outermost.module + 1);
	pprof_add_number(&locations->message, PPROF_LOCATION_ADDRESS, outermost.address);
	for (; node != location.caller; node = profile->nodes[node].parent) {
		struct frame frame = frames_get(profile->frames, profile->nodes[node].frame);
		pprof_add_number(&locations->line, PPROF_LINE_FUNCTION, function_id_of(locations, frame));
		pprof_add_number(&locations->line, PPROF_LINE_NUMBER, frame.line);
		pprof_move_message(&locations->message, PPROF_LOCATION_LINE, &locations->line);
	}
	pprof_end_message(locations->wire, PPROF_LOCATION, &locations->message);
}

void pprof_locations_add(struct pprof_locations *locations, const stack_batch *batch, size_t index, struct buffer *ids)
{
	for (const struct stack_level *level = batch->items; level->of[index] != PROFILE_ROOT; level++) {
		uint32_t id = locations->of_node[level->of[index]].id;
		if (!locations->is_written.items[id])
			write_location(locations, level->of[index]);
		pprof_add_varint(ids, id);
	}
}

/* Saying that it has everything keeps pprof from looking for a program to take names from. */
static void write_mapping(struct pprof_locations *locations, module_id id)
{
	struct module module = id ? locations->profile->frames->modules.items[id - 1] : (struct module){ 0 };
	struct buffer *message = &locations->message;
	locations->uses_module[id] = false;
	pprof_add_number(message, PPROF_ID, id + 1);
	pprof_add_number(message, PPROF_MAPPING_START, module.start);
	pprof_add_number(message, PPROF_MAPPING_END, module.end);
	pprof_add_number(message, PPROF_MAPPING_OFFSET, module.file_offset);
	pprof_add_number(message, PPROF_MAPPING_PATH, pprof_string(locations->wire, module.path));
	pprof_add_number(message, PPROF_MAPPING_BUILD_ID, pprof_string(locations->wire, module.build_id));
	for (unsigned field = PPROF_MAPPING_HAS_FUNCTIONS; field <= PPROF_MAPPING_HAS_INLINED; field++)
		pprof_add_number(message, field, true);
	pprof_end_message(locations->wire, PPROF_MAPPING, message);
}

static bool is_program(struct slice path)
{
	return path.len && path.ptr[0] != '[' && !slice_contains(slice_basename(path), ".so") &&
	       !slice_ends_with(path, ".map");
}

/* pprof takes the first for the main program. */
void pprof_locations_write_mappings(struct pprof_locations *locations)
{
	const struct frames *frames = locations->profile->frames;
	for (module_id id = 1; id <= frames->modules.count; id++)
		if (locations->uses_module[id] && is_program(frames->modules.items[id - 1].path))
			write_mapping(locations, id);
	for (module_id id = 1; id <= frames->modules.count; id++)
		if (locations->uses_module[id])
			write_mapping(locations, id);
	write_mapping(locations, 0);
}
