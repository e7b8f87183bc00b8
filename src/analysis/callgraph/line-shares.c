#include "analysis/callgraph/line-shares.h"

#define LEAD_SHARE 1e-4

struct line_account {
	frame_id frame;
	uint64_t self, given;
};

struct line_cursor {
	size_t first, count, next;
	uint64_t self, given;
};

void line_shares_init(struct line_shares *shares, const struct callgraph *graph, double total)
{
	*shares = (struct line_shares){ mem_alloc(graph->lines.count, sizeof(struct line_account)),
		                        mem_alloc(graph->functions.count, sizeof(struct line_cursor)),
		                        1 + (uint64_t)(total * LEAD_SHARE) };
	for (size_t i = 0; i < graph->lines.count; i++)
		shares->cursors[graph->lines.items[i].function].count++;
	for (size_t function = 0, first = 0; function < graph->functions.count; function++) {
		shares->cursors[function].first = first;
		first += shares->cursors[function].count;
		shares->cursors[function].count = 0;
	}
	for (size_t i = 0; i < graph->lines.count; i++) {
		struct graph_line line = graph->lines.items[i];
		struct line_cursor *cursor = &shares->cursors[line.function];
		shares->lines[cursor->first + cursor->count++] = (struct line_account){ line.frame, line.self, 0 };
		cursor->self += line.self;
	}
}

void line_shares_release(struct line_shares *shares)
{
	mem_free(shares->lines);
	mem_free(shares->cursors);
}

int line_shares_add(struct line_shares *shares, struct sink *sink, function_id function, node_id stack, uint64_t amount)
{
	struct line_cursor *cursor = &shares->cursors[function];
	node_id caller = sink_profile(sink)->nodes[stack].parent;
	cursor->given += amount;
	for (size_t tried = 0; amount && cursor->self && tried < cursor->count; tried++) {
		struct line_account *line = &shares->lines[cursor->first + cursor->next];
		unsigned __int128 due = (unsigned __int128)line->self * cursor->given / cursor->self + shares->lead;
		uint64_t part = MIN_OF(amount, (uint64_t)MIN_OF(due, line->self) - line->given);
		if (part && sink_sample(sink, sink_child(sink, caller, line->frame), weight_of(part)) < 0)
			return -1;
		line->given += part;
		amount -= part;
		cursor->next = (cursor->next + (amount > 0)) % cursor->count;
	}
	return sink_sample(sink, stack, weight_of(amount));
}
