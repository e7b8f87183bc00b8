#include "analysis/android/frames.h"
#include "analysis/tables/tables.h"

enum { PROCESS, FRAME, START, DURATION, BUDGET, LATE, CAUSE, CAUSE_TIME, DELAY, JANK, PID, LAYER, END };

static const struct table_column columns[] = {
	[PROCESS] = { "process", "process", .type = CELL_TEXT },
	[FRAME] = { "frame", "frame", CELL_NUMBER, .is_identifier = true },
	[START] = { "start_ns", "start ns", CELL_NUMBER, .drop_rank = 3, .is_identifier = true },
	[DURATION] = { "duration_ns", "duration", CELL_NS, .sort_rank = 2 },
	[BUDGET] = { "budget_ns", "budget", CELL_NS, .drop_rank = 1 },
	[LATE] = { "late", "late", CELL_NUMBER, .sort_rank = 1 },
	[CAUSE] = { "cause", "cause", .type = CELL_TEXT },
	[CAUSE_TIME] = { "cause_ns", "its time", CELL_NS, .drop_rank = 2 },
	[DELAY] = { "delay_ns", "delay", CELL_NS, .drop_rank = 7 },
	[JANK] = { "jank", "jank", CELL_TEXT, .drop_rank = 4 },
	[PID] = { "pid", "pid", CELL_NUMBER, .drop_rank = 5, .is_identifier = true },
	[LAYER] = { "layer", "layer", CELL_TEXT, .drop_rank = 6 },
	[END] = { 0 },
};

static void add_rows(struct table *table, const struct table_source *source)
{
	const struct display *display = &source->model->display;
	CLEANUP(buffer_release) struct buffer jank = { 0 };
	for (size_t i = 0; i < display->frames.count; i++) {
		const struct drawn_frame *frame = &display->frames.items[i];
		struct cell *row = table_add_row(table);
		row[PROCESS] = cell_text(frame->process);
		row[FRAME] = cell_u64(frame->id);
		row[START] = cell_u64(frame->span.start_ns);
		row[DURATION] = cell_u64(frame->span.duration_ns);
		row[BUDGET] = cell_u64(frame->budget_ns);
		row[LATE] = cell_u64(frame->is_late);
		if (frame->is_late)
			row[CAUSE] = cell_text(slice_from(late_cause_name(frame->cause)));
		if (frame->cause_ns)
			row[CAUSE_TIME] = cell_u64(frame->cause_ns);
		if (frame->is_from_timeline)
			row[DELAY] = cell_u64(frame->delay_ns);
		jank.len = 0;
		jank_describe(&jank, frame->jank);
		if (jank.len)
			row[JANK] = cell_text(arena_copy(&table->texts, buffer_slice(&jank)));
		if (frame->pid > 0)
			row[PID] = cell_u64((uint64_t)frame->pid);
		if (frame->layer.len)
			row[LAYER] = cell_text(frame->layer);
	}
}

const struct table_kind table_frames = { "frames", "Frames", "drawn frames", columns, .add_rows = add_rows };
