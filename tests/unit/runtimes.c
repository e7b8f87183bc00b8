/* The parts of the runtimes that need no process. */
#include "../fuzz/trial.h"
#include "base-fixtures.h"
#include "machine/runtimes/hotspot/prologue.h"
#include "machine/runtimes/python/lines.h"
#include "machine/runtimes/runtime.h"
#include "symbols/jit-dump.h"
#include "unit.h"

/* One function, as three releases compile it. The lines are what their own co_lines() and findlinestarts() give. */
UNIT_TEST(runtimes, python_lines_are_the_interpreters_own)
{
	static const struct {
		struct python_lines lines;
		struct {
			uint32_t offset, line;
		} starts[12]; /* the last is the end */
	} rows[] = {
		{ { 9, BYTES("\x00\x01\x08\x01\x04\x01\x0a\x7f\x00\x7f\x00\x2f\x0a\x01"), 1 },
		  { { 0, 2 }, { 8, 3 }, { 12, 4 }, { 22, 305 }, { 32, 306 }, { 50, 0 } } },
		{ { 10, BYTES("\x08\x01\x04\x01\x08\x01\x02\x80\x00\x7f\x00\x7f\x0a\x2f\x12\x01"), 1 },
		  { { 0, 2 }, { 8, 3 }, { 12, 4 }, { 20, 0 }, { 22, 305 }, { 32, 306 }, { 50, 0 } } },
		{ { 13,
		    BYTES("\x80\x00\xdb\x0b\x0c\x80\x61\xdf\x07\x08\x80\x71\xdc\x06\x07\x88\x01\x86\x64\xf1\x05\x00\x0c"
		          "\x0d\xf4\x5e\x09\x00\x08\x09\x84\x73\xdc\x0b\x0c\x8d\x33\xf8\x8c\x31\x8d\x33\xfa"),
		    1 },
		  { { 0, 1 },
		    { 2, 2 },
		    { 12, 3 },
		    { 30, 4 },
		    { 56, 2 },
		    { 60, 305 },
		    { 80, 306 },
		    { 102, 0 },
		    { 104, 306 },
		    { 126, 0 },
		    { 132, 0 } } },
	};
	for (size_t row = 0; row < ARRAY_LEN(rows); row++)
		for (size_t i = 0; rows[row].starts[i + 1].offset; i++)
			for (uint32_t offset = rows[row].starts[i].offset; offset < rows[row].starts[i + 1].offset;
			     offset += 2)
				UNIT_CHECK(python_line_at(rows[row].lines, offset) == rows[row].starts[i].line,
				           "3.%u at %u", rows[row].lines.minor, offset);
}

UNIT_TEST(runtimes, hotspot_frames_grow_and_shrink_by_the_instruction)
{
	/* A probe of the stack; push rbp; sub rsp, 16; nop. */
	static const struct slice pushing = BYTES("\x89\x84\x24\x00\xc0\xfe\xff\x55\x48\x83\xec\x10\x90");
	CU_ASSERT(prologue_state(pushing, 0) == FRAME_IS_ABSENT);
	CU_ASSERT(prologue_state(pushing, 7) == FRAME_IS_ABSENT);
	CU_ASSERT(prologue_state(pushing, 8) == FRAME_IS_PUSHED);
	CU_ASSERT(prologue_state(pushing, 12) == FRAME_IS_WHOLE);

	/* sub rsp, 24; mov [rsp + 16], rbp; nop. */
	static const struct slice storing = BYTES("\x48\x81\xec\x18\x00\x00\x00\x48\x89\x6c\x24\x10\x90");
	CU_ASSERT(prologue_state(storing, 0) == FRAME_IS_ABSENT);
	CU_ASSERT(prologue_state(storing, 7) == FRAME_IS_BARE);
	CU_ASSERT(prologue_state(storing, 12) == FRAME_IS_WHOLE);

	/* add rsp, 16; pop rbp; the poll's cmp and ja; ret; and its stub. */
	static const struct slice leaving =
		BYTES("\x48\x83\xc4\x10\x5d\x49\x3b\xa7\x40\x03\x00\x00\x0f\x87\x01\x00\x00\x00\xc3\x90");
	CU_ASSERT(epilogue_state(leaving, 0) == FRAME_IS_WHOLE);
	CU_ASSERT(epilogue_state(leaving, 4) == FRAME_IS_PUSHED);
	CU_ASSERT(epilogue_state(leaving, 5) == FRAME_IS_ABSENT);
	CU_ASSERT(epilogue_state(leaving, 12) == FRAME_IS_ABSENT);
	CU_ASSERT(epilogue_state(leaving, 18) == FRAME_IS_ABSENT);
	CU_ASSERT(epilogue_state(leaving, 19) == FRAME_IS_WHOLE);
}

UNIT_TEST(runtimes, the_tiers_of_a_javascript_function_have_one_name)
{
	static const struct {
		const char *code, *function, *file;
	} rows[] = {
		{ "JS:*work /srv/app.js:3:14", "work (app.js)", "/srv/app.js" },
		{ "JS:~work /srv/app.js:3:14", "work (app.js)", "/srv/app.js" },
		{ "LazyCompile:^work file:///srv/my app.mjs:3", "work (my app.mjs)", "/srv/my app.mjs" },
		{ "JS:+get size /srv/app.js:9:1", "get size (app.js)", "/srv/app.js" },
		{ "JS:~ node:internal/url:20:5", "anonymous:20 (node:internal/url)", "node:internal/url" },
		{ "JS:inflate-12-turbofan", "inflate", "" },
		{ "Builtin:ArrayMap", NULL, NULL },
	};
	for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
		CLEANUP(buffer_release) struct buffer function = { 0 };
		struct slice file;
		bool is_script = node_runtime.rename(slice_from(rows[i].code), &function, &file);
		UNIT_CHECK(rows[i].function ? is_script && slice_is(buffer_slice(&function), rows[i].function) &&
		                                      slice_is(file, rows[i].file)
		                            : !is_script,
		           "%s became %s", rows[i].code, buffer_string(&function));
	}
}

/* The file has code at 0x1000 with two lines, which then moves to 0x2000. */
UNIT_TEST(runtimes, a_jitdump_has_names_lines_and_moves)
{
	struct diag diag = { .tool = "test" };
	CLEANUP(jit_dump_release) struct jit_dump dump = { 0 };
	struct jit_piece piece = { 0 };
	struct symbol symbol = { 0 };
	jit_dump_open(&dump, trial_data_path("side-files/jit-dump.dump"), 0, &diag);
	CU_ASSERT_FATAL(jit_dump_next(&dump, &piece));
	CU_ASSERT(piece.start == 0x1000 && piece.size == 0x20 && slice_is(piece.name, "work"));
	jit_piece_find_line(&piece, 0x100f, &symbol);
	CU_ASSERT(symbol.line == 7 && slice_is(symbol.file, "work.rb"));
	jit_piece_find_line(&piece, 0x1010, &symbol);
	CU_ASSERT(symbol.line == 9 && slice_is(symbol.file, "work.rb"));
	CU_ASSERT(jit_dump_next(&dump, &piece) && piece.start == 0x2000 && piece.moved_from == 0x1000);
	CU_ASSERT(!jit_dump_next(&dump, &piece));
}
