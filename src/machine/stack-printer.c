/* Named stacks as the text of `perf script`. */
#include <inttypes.h>

#include "base/clock.h"
#include "machine/stacks.h"

#define US_PER_SECOND 1000000

struct stack_printer {
	struct stack_consumer consumer;
	struct output *out;
	struct buffer lines;
};

static void add_line(struct buffer *lines, const struct perf_frame *frame)
{
	struct slice padding = slice_from("\t                ");
	buffer_add(lines, slice_take(padding, padding.len - frame->address.len));
	buffer_add(lines, frame->address);
	buffer_add_byte(lines, ' ');
	buffer_add(lines, frame->symbol);
	buffer_add_string(lines, " (");
	buffer_add(lines, frame->module);
	buffer_add_string(lines, ")\n");
}

/* The note on a place. */
static const struct slice *lines_of(struct stack_printer *printer, const struct place *place, struct arena *notes)
{
	printer->lines.len = 0;
	for (const struct perf_frame *frame = place->frames; frame < place->frames + place->count; frame++)
		add_line(&printer->lines, frame);
	struct slice *lines = arena_alloc(notes, sizeof(*lines));
	*lines = arena_copy(notes, buffer_slice(&printer->lines));
	return lines;
}

static int printer_take(struct stack_consumer *consumer, const struct named_sample *sample, struct arena *notes)
{
	struct stack_printer *printer = (struct stack_printer *)consumer;
	uint64_t time_us = sample->time_ns / NS_PER_US;
	output_write(printer->out, sample->comm);
	output_printf(printer->out, " %5d/%-5d %5" PRIu64 ".%06" PRIu64 ": %10" PRIu64 " %s:\n", (int)sample->pid,
	              (int)sample->tid, time_us / US_PER_SECOND, time_us % US_PER_SECOND, sample->period,
	              sample->event);
	for (size_t i = 0; i < sample->place_count; i++) {
		struct place *place = sample->places[i];
		if (!place->note[0])
			place->note[0] = lines_of(printer, place, notes);
		output_write(printer->out, *(const struct slice *)place->note[0]);
	}
	output_byte(printer->out, '\n');
	return 0;
}

static int printer_flush(struct stack_consumer *consumer)
{
	output_flush(((struct stack_printer *)consumer)->out);
	return 0;
}

static void printer_free(struct stack_consumer *consumer)
{
	buffer_release(&((struct stack_printer *)consumer)->lines);
	mem_free(consumer);
}

struct stack_consumer *stack_printer_new(struct output *out)
{
	struct stack_printer *printer = mem_alloc(1, sizeof(*printer));
	*printer = (struct stack_printer){ .consumer = { printer_take, printer_flush, printer_free }, .out = out };
	return &printer->consumer;
}
