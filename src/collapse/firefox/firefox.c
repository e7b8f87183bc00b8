/* The Firefox Profiler's processed format, which samply and others write too. Its tables may come in any order, so the
 * columns that matter are kept until the document ends. The columns tell the layout, whatever the version. */
#include "base/arena.h"
#include "collapse/firefox/samples.h"
#include "collapse/json/stream.h"

#define NEWEST_VERSION 70

enum {
	DOCUMENT = JSON_FIRST_PLACE,
	META,
	FORMAT_VERSION,
	UNITS,
	TIME_UNIT,
	CPU_UNIT,
	SHARED,
	THREADS,
	THREAD,
	THREAD_NAME,
	PID,
	TID,
	LIBRARIES,
	LIBRARY,
	LIBRARY_NAME,
	LIBRARY_PATH,
	LIBRARY_CODE_ID,
	STRINGS,
	STRING,
	STACK_TABLE,
	FRAME_TABLE,
	FUNCTION_TABLE,
	RESOURCE_TABLE,
	SOURCE_TABLE,
	WEIGHT_TYPE,
	CELL,
	SERIES, /* these three are the first of a run, in the order of tables.h */
	SERIES_COLUMN = SERIES + SERIES_KINDS,
	TABLE_COLUMN = SERIES_COLUMN + SERIES_COLUMNS,
	PLACES_END = TABLE_COLUMN + TABLE_COLUMNS,
};

/* clang-format off */
#define COLUMN_RULES(table, key, place) \
	{ table, key, JSON_ARRAY, place }, \
	{ place, NULL, JSON_NUMBER | JSON_NULL, CELL }
#define SERIES_RULES(key, place) \
	{ THREAD, key, JSON_OBJECT, place }, \
	{ place, "weightType", JSON_STRING, WEIGHT_TYPE }, \
	COLUMN_RULES(place, "stack", SERIES_COLUMN + COLUMN_STACK), \
	COLUMN_RULES(place, "time", SERIES_COLUMN + COLUMN_TIME), \
	COLUMN_RULES(place, "timeDeltas", SERIES_COLUMN + COLUMN_TIME_DELTA), \
	COLUMN_RULES(place, "weight", SERIES_COLUMN + COLUMN_WEIGHT), \
	COLUMN_RULES(place, "duration", SERIES_COLUMN + COLUMN_WEIGHT) /* its name before version 29 */
#define TABLE_RULES(owner) \
	{ owner, "stringArray", JSON_ARRAY, STRINGS }, \
	{ owner, "stackTable", JSON_OBJECT, STACK_TABLE }, \
	{ owner, "frameTable", JSON_OBJECT, FRAME_TABLE }, \
	{ owner, "funcTable", JSON_OBJECT, FUNCTION_TABLE }, \
	{ owner, "resourceTable", JSON_OBJECT, RESOURCE_TABLE }
/* clang-format on */

static const struct json_rule rules[] = {
	{ JSON_OUTSIDE, NULL, JSON_OBJECT, DOCUMENT },
	{ DOCUMENT, "meta", JSON_OBJECT, META },
	{ DOCUMENT, "libs", JSON_ARRAY, LIBRARIES },
	{ DOCUMENT, "shared", JSON_OBJECT, SHARED },
	{ DOCUMENT, "threads", JSON_ARRAY, THREADS },
	{ META, "preprocessedProfileVersion", JSON_NUMBER, FORMAT_VERSION },
	{ META, "sampleUnits", JSON_OBJECT, UNITS },
	{ UNITS, "time", JSON_STRING, TIME_UNIT },
	{ UNITS, "threadCPUDelta", JSON_STRING, CPU_UNIT },
	{ LIBRARIES, NULL, JSON_OBJECT, LIBRARY },
	{ LIBRARY, "name", JSON_STRING, LIBRARY_NAME },
	{ LIBRARY, "path", JSON_STRING, LIBRARY_PATH },
	{ LIBRARY, "codeId", JSON_STRING, LIBRARY_CODE_ID },
	{ THREADS, NULL, JSON_OBJECT, THREAD },
	{ THREAD, "name", JSON_STRING, THREAD_NAME },
	{ THREAD, "pid", JSON_STRING | JSON_NUMBER, PID },
	{ THREAD, "tid", JSON_STRING | JSON_NUMBER, TID },
	{ THREAD, "libs", JSON_ARRAY, LIBRARIES },
	TABLE_RULES(THREAD),
	TABLE_RULES(SHARED),
	{ SHARED, "sources", JSON_OBJECT, SOURCE_TABLE },
	{ STRINGS, NULL, JSON_STRING | JSON_NULL, STRING },
	COLUMN_RULES(STACK_TABLE, "frame", TABLE_COLUMN + COLUMN_STACK_FRAME),
	COLUMN_RULES(STACK_TABLE, "prefix", TABLE_COLUMN + COLUMN_STACK_PREFIX),
	COLUMN_RULES(STACK_TABLE, "prefixOffset", TABLE_COLUMN + COLUMN_STACK_PREFIX_OFFSET),
	COLUMN_RULES(FRAME_TABLE, "func", TABLE_COLUMN + COLUMN_FRAME_FUNCTION),
	COLUMN_RULES(FRAME_TABLE, "line", TABLE_COLUMN + COLUMN_FRAME_LINE),
	COLUMN_RULES(FRAME_TABLE, "address", TABLE_COLUMN + COLUMN_FRAME_ADDRESS),
	COLUMN_RULES(FRAME_TABLE, "lib", TABLE_COLUMN + COLUMN_FRAME_LIBRARY),
	COLUMN_RULES(FUNCTION_TABLE, "name", TABLE_COLUMN + COLUMN_FUNCTION_NAME),
	COLUMN_RULES(FUNCTION_TABLE, "fileName", TABLE_COLUMN + COLUMN_FUNCTION_FILE),
	COLUMN_RULES(FUNCTION_TABLE, "source", TABLE_COLUMN + COLUMN_FUNCTION_SOURCE),
	COLUMN_RULES(FUNCTION_TABLE, "resource", TABLE_COLUMN + COLUMN_FUNCTION_RESOURCE),
	COLUMN_RULES(RESOURCE_TABLE, "lib", TABLE_COLUMN + COLUMN_RESOURCE_LIBRARY),
	COLUMN_RULES(SOURCE_TABLE, "filename", TABLE_COLUMN + COLUMN_SOURCE_FILE),
	SERIES_RULES("samples", SERIES + SERIES_SAMPLES),
	SERIES_RULES("jsAllocations", SERIES + SERIES_JS_ALLOCATIONS),
	SERIES_RULES("nativeAllocations", SERIES + SERIES_NATIVE_ALLOCATIONS),
	COLUMN_RULES(SERIES + SERIES_SAMPLES, "threadCPUDelta", SERIES_COLUMN + COLUMN_CPU),
	{ 0 },
};

struct firefox {
	struct sink *sink;
	struct firefox_profile profile;
	struct arena texts;
	bool is_processed;

	/* Those that are being read. */
	struct firefox_thread *thread;
	struct firefox_series *series;
	firefox_column *column;
	struct firefox_library library;
};

static void release_tables(struct firefox_tables *tables)
{
	for (size_t i = 0; i < TABLE_COLUMNS; i++)
		mem_free(tables->columns[i].items);
	mem_free(tables->strings.items);
	mem_free(tables->libraries.items);
}

static void reset(struct firefox *file)
{
	for (size_t i = 0; i < file->profile.threads.count; i++) {
		struct firefox_thread *thread = &file->profile.threads.items[i];
		release_tables(&thread->tables);
		for (size_t kind = 0; kind < SERIES_KINDS; kind++)
			for (size_t column = 0; column < SERIES_COLUMNS; column++)
				mem_free(thread->series[kind].columns[column].items);
	}
	mem_free(file->profile.threads.items);
	release_tables(&file->profile.shared);
	arena_release(&file->texts);
	*file = (struct firefox){ .sink = file->sink };
}

static struct firefox_tables *open_tables(struct firefox *file)
{
	return file->thread ? &file->thread->tables : &file->profile.shared;
}

static void begin(void *reader, int place)
{
	struct firefox *file = reader;
	if (place == THREAD) {
		VECTOR_PUSH(
			file->profile.threads,
			(struct firefox_thread){ .name = slice_from(""), .pid = THREAD_NO_ID, .tid = THREAD_NO_ID });
		file->thread = &file->profile.threads.items[file->profile.threads.count - 1];
	} else if (place == LIBRARY) {
		file->library = (struct firefox_library){ slice_from(""), slice_from(""), slice_from("") };
	} else if (place >= TABLE_COLUMN) {
		file->column = &open_tables(file)->columns[place - TABLE_COLUMN];
	} else if (place >= SERIES_COLUMN) {
		file->column = &file->series->columns[place - SERIES_COLUMN];
	} else if (place >= SERIES) {
		file->series = &file->thread->series[place - SERIES];
	}
	file->is_processed |= place == FUNCTION_TABLE;
}

static int take_cell(struct firefox *file, struct json_stream *stream, struct slice text)
{
	bool is_negative = slice_eat(&text, "-");
	struct weight size = { 0 };
	if (text.len && !slice_to_u64(text, &size.whole) && json_amount(stream, text, &size) < 0)
		return -1;
	VECTOR_PUSH(*file->column, !text.len ? NAN : is_negative ? -weight_to_double(size) : weight_to_double(size));
	return 0;
}

static void take_version(struct firefox *file, struct slice text)
{
	uint64_t version;
	file->is_processed = true;
	if (slice_to_u64(text, &version) && version > NEWEST_VERSION)
		diag_warn(sink_diag(file->sink),
		          "%s: this profile is of version %s, and is read as one of %d, the newest known",
		          sink_input(file->sink)->name, DIAG_EXCERPT(text), NEWEST_VERSION);
}

static int end_document(void *reader)
{
	struct firefox *file = reader;
	if (!file->is_processed && !sink_records(file->sink))
		return sink_error(file->sink,
		                  "this is not a processed profile of the Firefox Profiler: it has no 'funcTable'");
	int status = firefox_samples_add(&file->profile, file->sink);
	reset(file);
	return status;
}

static struct slice *text_at(struct firefox *file, int place)
{
	switch (place) {
	case TIME_UNIT:
		return &file->profile.time_unit;
	case CPU_UNIT:
		return &file->profile.cpu_unit;
	case THREAD_NAME:
		return &file->thread->name;
	case WEIGHT_TYPE:
		return &file->series->weight_type;
	case LIBRARY_NAME:
		return &file->library.name;
	case LIBRARY_PATH:
		return &file->library.path;
	case LIBRARY_CODE_ID:
		return &file->library.code_id;
	default:
		return NULL;
	}
}

static int take(void *reader, struct json_stream *stream, int place, struct slice text)
{
	struct firefox *file = reader;
	switch (place) {
	case CELL:
		return take_cell(file, stream, text);
	case STRING:
		VECTOR_PUSH(open_tables(file)->strings, arena_copy(&file->texts, text));
		return 0;
	case LIBRARY:
		VECTOR_PUSH(open_tables(file)->libraries, file->library);
		return 0;
	case PID: /* samply adds .1 to an id that was used before */
	case TID:
		*(place == PID ? &file->thread->pid : &file->thread->tid) =
			thread_parse_id(slice_next_field(&text, '.'));
		return 0;
	case THREAD:
		file->thread = NULL;
		return 0;
	case FORMAT_VERSION:
		take_version(file, text);
		return 0;
	case DOCUMENT:
		return end_document(file);
	default:
		if (place >= SERIES && place < SERIES_COLUMN)
			file->series->is_whole = true;
		else if (text_at(file, place))
			*text_at(file, place) = arena_copy(&file->texts, text);
		return 0;
	}
}

static int read_firefox(void *sink, struct input *in)
{
	CLEANUP(reset) struct firefox file = { .sink = sink };
	return json_read(in,
	                 &(struct json_syntax){ .rules = rules, .take = take, .begin = begin, .salvage = end_document },
	                 &file);
}

static enum probe_answer probe_firefox(struct probe probe)
{
	_Static_assert(PLACES_END <= 64, "each place has a bit");
	return json_probe(probe, rules,
	                  JSON_BIT(FORMAT_VERSION) | JSON_BIT(FUNCTION_TABLE) |
	                          JSON_BIT(TABLE_COLUMN + COLUMN_FRAME_FUNCTION) | JSON_BIT(STRINGS));
}

const struct format firefox_format = {
	.name = "firefox",
	.description = "the Firefox Profiler's processed JSON, which samply writes too",
	.probe = probe_firefox,
	.read = read_firefox,
};
