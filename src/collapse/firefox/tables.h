/* A profile in the Firefox Profiler's processed format, as it was read: tables, stored by column, whose cells are
 * mostly rows of other tables. */
#ifndef FG_COLLAPSE_FIREFOX_TABLES_H
#define FG_COLLAPSE_FIREFOX_TABLES_H

#include <math.h>

#include "base/mem.h"
#include "base/slice.h"

/* Null is NaN. */
typedef VECTOR(double) firefox_column;

enum firefox_table_column {
	COLUMN_STACK_FRAME,
	COLUMN_STACK_PREFIX,
	COLUMN_STACK_PREFIX_OFFSET, /* in its place from version 66: how many rows back; 0 for none */
	COLUMN_FRAME_FUNCTION,
	COLUMN_FRAME_LINE,
	COLUMN_FRAME_ADDRESS, /* from the start of its library */
	COLUMN_FRAME_LIBRARY, /* from version 70; before, that of its function's resource */
	COLUMN_FUNCTION_NAME,
	COLUMN_FUNCTION_FILE,
	COLUMN_FUNCTION_SOURCE, /* in its place from version 58 */
	COLUMN_FUNCTION_RESOURCE,
	COLUMN_RESOURCE_LIBRARY,
	COLUMN_SOURCE_FILE,
	TABLE_COLUMNS,
};

struct firefox_library {
	struct slice name, path, code_id;
};

/* Over the versions, these moved one by one from each thread to the profile. */
struct firefox_tables {
	firefox_column columns[TABLE_COLUMNS];
	VECTOR(struct slice) strings;
	VECTOR(struct firefox_library) libraries;
};

enum firefox_series_kind { SERIES_SAMPLES, SERIES_JS_ALLOCATIONS, SERIES_NATIVE_ALLOCATIONS, SERIES_KINDS };
enum firefox_series_column { COLUMN_STACK, COLUMN_TIME, COLUMN_TIME_DELTA, COLUMN_WEIGHT, COLUMN_CPU, SERIES_COLUMNS };

struct firefox_series {
	firefox_column columns[SERIES_COLUMNS];
	struct slice weight_type;
	bool is_whole; /* else its weights may be missing */
};

struct firefox_thread {
	struct slice name;
	int64_t pid, tid;
	struct firefox_tables tables;
	struct firefox_series series[SERIES_KINDS];
};

struct firefox_profile {
	struct firefox_tables shared;
	VECTOR(struct firefox_thread) threads;
	struct slice time_unit, cpu_unit;
};

static inline double firefox_cell(const firefox_column *column, size_t row)
{
	return row < column->count ? column->items[row] : NAN;
}

#define FIREFOX_NO_ROW SIZE_MAX

/* FIREFOX_NO_ROW for null, -1 or any other number that is no row. */
static inline size_t firefox_row(const firefox_column *column, size_t row)
{
	double cell = firefox_cell(column, row);
	return cell >= 0 && cell < UINT32_MAX && cell == (double)(size_t)cell ? (size_t)cell : FIREFOX_NO_ROW;
}

#endif
