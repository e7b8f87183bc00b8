#include "machine/to-text.h"

#include <inttypes.h>

#include "base/clock.h"
#include "machine/names.h"

#define US_PER_SECOND 1000000
#define ADDRESS_COLUMNS 16

struct selected_code {
	const struct code *code;
	frame_id frame;
};

struct printer {
	struct stack_consumer consumer;
	struct output *out;
	struct sink *sink;
	struct buffer lines;

	/* Only if stacks are changed. */
	struct perf_opts plain_names;
	struct perf_names *names;
	struct selection selection; /* lines stand below the names, and not in them */
	struct selector selector;
	VECTOR(struct selected_code) selected; /* outermost first */
};

/* printf would take a tenth of the time that naming an address does. */
static void add_hex(struct buffer *text, uint64_t value, int columns)
{
	int digits = (63 - __builtin_clzll(value | 1)) / 4 + 1;
	for (; columns > digits; columns--)
		buffer_add_byte(text, ' ');
	while (digits--)
		buffer_add_byte(text, "0123456789abcdef"[value >> 4 * digits & 15]);
}

static void add_line(struct buffer *lines, const struct code *code, struct slice name)
{
	buffer_add_byte(lines, '\t');
	add_hex(lines, code->address, ADDRESS_COLUMNS);
	buffer_add_byte(lines, ' ');
	buffer_add(lines, name);
	if (code->has_symbol) {
		buffer_add_string(lines, "+0x");
		add_hex(lines, code->offset, 0);
	}
	buffer_add_string(lines, " (");
	buffer_add(lines, code->kind == FRAME_INLINED ? slice_from("inlined") : code->module);
	buffer_add_string(lines, ")\n");
	if (code->line && !slice_find_byte(code->file, '\n'))
		buffer_printf(lines, "  %.*s:%u\n", (int)code->file.len, code->file.ptr, code->line);
}

/* The note on a place. */
static const struct slice *lines_of(struct printer *printer, const struct place *place, struct arena *notes)
{
	printer->lines.len = 0;
	for (const struct code *code = place->codes; code < place->codes + place->count; code++)
		add_line(&printer->lines, code, code->function);
	struct slice *lines = arena_alloc(notes, sizeof(*lines));
	*lines = arena_copy(notes, buffer_slice(&printer->lines));
	return lines;
}

static bool is_chosen(struct printer *printer, const struct sample_head *head)
{
	struct sample sample = { .thread = sink_thread(printer->sink,
		                                       (struct sampled_thread){ head->comm, head->pid, head->tid }) };
	return sink_keeps_time(printer->sink, head->time_ns) &&
	       (!sink_wants_threads(printer->sink) || sink_keeps(printer->sink, &sample));
}

static void write_header(struct output *out, const struct sample_head *head, struct slice comm)
{
	uint64_t time_us = head->time_ns / NS_PER_US;
	output_write(out, comm);
	output_printf(out, " %5d/%-5d %5" PRIu64 ".%06" PRIu64 ": %10" PRIu64 " %.*s:\n", (int)head->pid,
	              (int)head->tid, time_us / US_PER_SECOND, time_us % US_PER_SECOND, head->period,
	              (int)head->event.len, head->event.ptr);
}

static int take_whole(struct stack_consumer *consumer, const struct sample_head *head, struct place_list stack,
                      struct arena *notes)
{
	struct printer *printer = (struct printer *)consumer;
	if (!is_chosen(printer, head))
		return 0;
	write_header(printer->out, head, head->comm);
	for (size_t i = 0; i < stack.count; i++) {
		struct place *place = stack.items[i];
		if (!place->note[0])
			place->note[0] = lines_of(printer, place, notes);
		output_write(printer->out, *(const struct slice *)place->note[0]);
	}
	output_byte(printer->out, '\n');
	return 0;
}

static void select_code(struct printer *printer, struct selector_state *state, const struct code *code, bool in_java)
{
	struct perf_named named = perf_names_resolve(printer->names, code, 1, in_java);
	for (uint32_t i = 0; i < named.count; i++) {
		frame_id frame = named.frames[i];
		enum selector_step step = selector_step(&printer->selector, state, &frame);
		if (step == SELECTOR_SKIP || (step == SELECTOR_REPLACE && !printer->selected.count))
			continue;
		printer->selected.count -= step == SELECTOR_REPLACE;
		VECTOR_PUSH(printer->selected, (struct selected_code){ code, frame });
	}
}

static int take_selected(struct stack_consumer *consumer, const struct sample_head *head, struct place_list stack,
                         struct arena *notes)
{
	(void)notes;
	struct printer *printer = (struct printer *)consumer;
	if (!is_chosen(printer, head))
		return 0;
	struct selector_state state = { 0 };
	frame_id root = sink_frame(printer->sink, head->comm);
	selector_step(&printer->selector, &state, &root);
	printer->selected.count = 0;
	for (size_t i = stack.count; i--;)
		for (uint32_t at = stack.items[i]->count; at--;)
			select_code(printer, &state, &stack.items[i]->codes[at], slice_starts_with(head->comm, "java"));
	if (!selector_keeps(&printer->selector, state))
		return 0;

	const struct frames *frames = printer->selector.frames;
	write_header(printer->out, head, frames_name(frames, root));
	printer->lines.len = 0;
	for (size_t i = printer->selected.count; i--;)
		add_line(&printer->lines, printer->selected.items[i].code,
		         frames_name(frames, printer->selected.items[i].frame));
	output_write(printer->out, buffer_slice(&printer->lines));
	output_byte(printer->out, '\n');
	return 0;
}

static int printer_flush(struct stack_consumer *consumer)
{
	output_flush(((struct printer *)consumer)->out);
	return 0;
}

static void printer_free(struct stack_consumer *consumer)
{
	struct printer *printer = (struct printer *)consumer;
	buffer_release(&printer->lines);
	perf_names_free(printer->names);
	selector_release(&printer->selector);
	mem_free(printer->selected.items);
	mem_free(printer);
}

struct stack_consumer *stacks_to_text(struct output *out, struct sink *sink, const struct selection *selection)
{
	struct printer *printer = mem_alloc(1, sizeof(*printer));
	*printer = (struct printer){
		.consumer = { selection_changes_stacks(selection) ? take_selected : take_whole, printer_flush,
		              printer_free },
		.out = out,
		.sink = sink,
		.selection = *selection,
		.selector = { .selection = &printer->selection, .frames = sink_profile(sink)->frames },
	};
	printer->selection.names_lines = false;
	printer->names = perf_names_new(&printer->plain_names, false, sink);
	return &printer->consumer;
}
