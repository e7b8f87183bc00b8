#include "analysis/lines.h"

line_list lines_weigh(const struct profile *profile)
{
	line_list lines = { 0 };
	CLEANUP(strtab_release) struct strtab keys = { 0 };
	CLEANUP(mem_freep)
	uint32_t *of_frame = mem_alloc(frames_count(profile->frames), sizeof(*of_frame)); /* plus one */
	CLEANUP(mem_freep) uint32_t *of_node = mem_alloc(profile->node_count, sizeof(*of_node));
	for (node_id node = 1; node < profile->node_count; node++) {
		uint32_t *number = &of_frame[frames_index(profile->frames, profile->nodes[node].frame)];
		if (!*number) {
			struct frame frame = frames_get(profile->frames, profile->nodes[node].frame);
			uint32_t key[] = { frame.function, frame.file, frame.line };
			*number = 1 + strtab_intern(&keys, (struct slice){ (const char *)key, sizeof(key) });
			if (*number > lines.count)
				VECTOR_PUSH(lines, (struct line_weights){
							   .function = frame.function, frame.file, frame.line });
		}
		of_node[node] = *number - 1;
	}
	CLEANUP(preorder_release) struct preorder preorder = preorder_of(profile, of_node);
	CLEANUP(mem_freep) struct function_weights *weights = functions_weigh_by(&preorder, METRIC_SHOWN, lines.count);
	for (size_t i = 0; i < lines.count; i++)
		lines.items[i].weights = weights[i];
	return lines;
}
