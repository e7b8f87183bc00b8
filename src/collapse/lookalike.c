#include "collapse/lookalike.h"

#define HEAPTRACK_VERSION_DIGITS 5

/* Each has one of the two tests. */
struct lookalike {
	bool (*matches_head)(struct slice head);
	bool (*matches_line)(struct slice line, struct slice next); /* among the first lines, both trimmed */
	const char *description;
};

static bool is_elf(struct slice head)
{
	return slice_starts_with(head, "\177ELF");
}

static bool starts_with_bytes(struct slice head, const char *bytes, size_t len)
{
	return head.len >= len && memcmp(head.ptr, bytes, len) == 0;
}

static bool is_perf_report(struct slice head)
{
	return slice_starts_with(input_trim_line(head), "#") && slice_contains(head, "\n# Samples: ") &&
	       (slice_contains(head, "\n# Overhead ") || slice_contains(head, "\n# Children "));
}

/* The words 0, 3 and 0, of 64 or 32 bits. */
static bool is_gperftools_cpu(struct slice head)
{
	static const char wide[24] = { [8] = 3 }, narrow[12] = { [4] = 3 };
	return starts_with_bytes(head, wide, sizeof(wide)) || starts_with_bytes(head, narrow, sizeof(narrow));
}

static bool is_pprof_text(struct slice line, struct slice next)
{
	if (slice_is(line, "--- threadz 1 ---") || slice_is(line, "--- heapz 1 ---") ||
	    slice_is(line, "--- contentionz 1 ---"))
		return true;
	if (slice_starts_with(line, "heap profile:"))
		return slice_contains(line, "] @");
	if (slice_starts_with(line, "goroutine profile: total ") ||
	    slice_starts_with(line, "threadcreate profile: total "))
		return slice_contains(next, " @");
	return slice_starts_with(line, "--- ") && slice_starts_with(next, "cycles/second");
}

static bool is_pprof_raw(struct slice line, struct slice next)
{
	return slice_is(line, "--- symbol") && slice_starts_with(next, "binary=");
}

static bool is_jemalloc(struct slice line, struct slice next)
{
	return slice_starts_with(line, "heap_v2/") && slice_starts_with(next, "t*:");
}

static bool is_count_byte(char c)
{
	return is_digit(c) || is_blank(c);
}

/* "v 10400 3", then the program, its command line or the page size. */
static bool is_heaptrack(struct slice line, struct slice next)
{
	if (!slice_eat(&line, "v ") || !(slice_eat(&next, "X ") || slice_eat(&next, "x ") || slice_eat(&next, "I ")))
		return false;
	struct slice version = slice_next_word(&line);
	return version.len == HEAPTRACK_VERSION_DIGITS && slice_all(version, is_hex_digit) &&
	       !slice_all(next, is_count_byte);
}

static bool is_heaptrack_report(struct slice line, struct slice next)
{
	(void)next;
	return slice_starts_with(line, "reading file \"") && slice_contains(line, "\" - please wait");
}

/* The header, the titles of a table, or a row whose header was cut away. */
static bool is_xperf(struct slice line, struct slice next)
{
	(void)next;
	if (slice_is(line, "BeginHeader") || slice_contains(line, "Process Name ( PID),") ||
	    (slice_starts_with(line, "Process Name,") && slice_contains(line, "Weight,")))
		return true;
	return (slice_eat(&line, "SampledProfile,") || slice_eat(&line, "Stack,")) &&
	       slice_all(slice_trim(slice_next_field(&line, ',')), is_digit) && slice_find_byte(line, '!');
}

/* As text, as JSON, as XML, and the table of `jfr summary`. */
static bool is_jfr_print(struct slice line, struct slice next)
{
	return (slice_ends_with(line, " {") && slice_starts_with(next, "startTime = ")) ||
	       (slice_is(line, "\"recording\": {") && slice_starts_with(next, "\"events\": [")) ||
	       (slice_starts_with(line, "<recording ") && slice_is(next, "<events>")) ||
	       (slice_starts_with(line, "Event Type ") && slice_ends_with(line, "Size (bytes)"));
}

static bool is_vtune_graph(struct slice line, struct slice next)
{
	return slice_starts_with(line, "Index ") && slice_contains(line, ":Children ") &&
	       slice_starts_with(next, "----- ");
}

#define USE_PPROF "convert it with `pprof -proto PROGRAM FILE`"
#define USE_HEAPTRACK_PRINT "write the stacks with `heaptrack_print --print-flamegraph stacks.folded RECORDING`"

static const struct lookalike lookalikes[] = {
	{ is_elf, NULL,
	  "a program, not a profile; record it with `fg-record -- PROGRAM`, or name it before its "
	  "gmon.out" },
	{ is_perf_report, NULL,
	  "the output of perf report, which has no whole stacks; give the perf.data file itself, or `perf script`" },
	{ is_gperftools_cpu, NULL, "a CPU profile of gperftools; " USE_PPROF },
	{ NULL, is_pprof_text, "a profile in the text of gperftools or of Go's debug=1; " USE_PPROF },
	{ NULL, is_pprof_raw, "the output of gperftools' pprof --raw; convert it with `pprof --collapsed FILE`" },
	{ NULL, is_jemalloc, "a heap profile of jemalloc; convert it with `jeprof --collapsed PROGRAM FILE`" },
	{ NULL, is_heaptrack, "a recording of heaptrack; " USE_HEAPTRACK_PRINT },
	{ NULL, is_heaptrack_report, "the report of heaptrack_print; " USE_HEAPTRACK_PRINT },
	{ NULL, is_xperf,
	  "the text of xperf; fold the trace's stacks with UIforETW's xperf_to_collapsedstacks.py, or export them from "
	  "PerfView for speedscope" },
	{ NULL, is_vtune_graph,
	  "the gprof-cc report of VTune; write its top-down report, with `-call-stack-mode all -format csv`" },
	{ NULL, is_jfr_print, "the output of jfr print or jfr summary; give the recording itself" },
};

/* Marks that a profile of a known format may have too, among its names. */
struct signature {
	const char *start; /* after any white space */
	const char *parts[2];
	const char *description;
};

#define USE_FIREFOX "open it at profiler.firefox.com, and download it from there"
#define USE_SPEEDSCOPE "open it with `speedscope FILE`, and export it from there"
#define IS_GECKO "a profile of Firefox in the raw Gecko format; " USE_FIREFOX

static const struct signature signatures[] = {
	{ "{\"label\":",
	  { "\"duration\"", "\"markers\"" },
	  "a recording of Firefox's old developer tools; " USE_SPEEDSCOPE },
	{ "{", { "\"stackwalk\"", "\"schema\"" }, IS_GECKO },
	{ "{", { "\"stackwalk\"", "\"markerSchema\"" }, IS_GECKO },
	{ "{", { "\"breakpadId\"", "\"offset\"" }, IS_GECKO },
	{ "{", { "\"profileJSONWithSymbolicationTable" }, "a profile of Firefox's Cleopatra; " USE_FIREFOX },
	{ "\xdc\xdfJSLB",
	  { 0 },
	  "a profile of the Firefox Profiler in its binary form; have samply write JSON, with `-o profile.json.gz`" },
	{ "{", { "\"total_ticks\"", "\"cost_centres\"" }, "a profile of GHC in JSON; " USE_SPEEDSCOPE },
	{ "{", { "\"dhatFileVersion\"" }, "a heap profile of DHAT; " USE_FIREFOX },
	{ "{", { "\"recording\"", "\"discontinuities\"" }, "a timeline of Safari; " USE_SPEEDSCOPE },
	{ "{", { "\"gc_samples\"", "\"missed_samples\"" }, "the JSON of Ruby's stackprof; " USE_SPEEDSCOPE },
	{ "\4\10{",
	  { "gc_samples", "missed_samples" },
	  "a dump of Ruby's stackprof; convert it with `stackprof --stackcollapse FILE`" },
	{ "rbspy0",
	  { "\n{" },
	  "a raw recording of rbspy; convert it with `rbspy report --format collapsed --input FILE --output OUT`" },
	{ "{",
	  { "\"frame_records\"" },
	  "a session of pyinstrument; convert it with `pyinstrument --load FILE -r speedscope`" },
	{ "",
	  { " function calls ", "ncalls  tottime  percall  cumtime" },
	  "the table that cProfile prints, which has no callers; save the profile with `python -m cProfile -o FILE "
	  "SCRIPT`" },
	{ "MOJ", { "austin" }, "a recording of Austin; convert it with `mojo2austin FILE OUT`" },
	{ "{",
	  { "\"snapshot\"", "\"node_fields\"" },
	  "a heap snapshot of V8, which has objects and not stacks; record with `node --heap-prof APP`" },
	{ "v8-version,",
	  { 0 },
	  "the log of node --prof; record with `node --cpu-prof APP`, or run `node --prof-process --preprocess FILE | "
	  "speedscope -` and export it from there" },
	{ "{", { "\"code\"", "\"SHARED_LIB\"" }, "the output of node --prof-process --preprocess; " USE_SPEEDSCOPE },
	{ "Nettrace",
	  { "!FastSerialization" },
	  "a trace of .NET; convert it with `dotnet-trace convert --format Speedscope FILE`" },
	{ "JAVA PROFILE 1.0",
	  { 0 },
	  "a heap dump or profile of HPROF; record with `java "
	  "-XX:StartFlightRecording=filename=FILE.jfr,settings=profile`" },
	{ "desc:",
	  { "\ntime_unit: ", "\nsnapshot=" },
	  "the output of Massif; run `valgrind --tool=massif --xtree-memory=full COMMAND`, and give its xtmemory.kcg "
	  "file" },
	{ "NYTProf ", { "\n:" }, "a profile of Perl's NYTProf; convert it with `nytprofcalls FILE`" },
	{ "",
	  { "Function Stack", ":Self" },
	  "a report of VTune, but not as CSV whose first column is Function Stack; export it with `-report top-down "
	  "-format csv`" },
	{ "",
	  { "Function Name", "Exclusive Samples" },
	  "a table of Visual Studio whose first columns are not Level and Function Name; export the call tree" },
	{ "",
	  { "Self Weight", "Symbol Name" },
	  "a table of Instruments whose columns are not Weight, Self Weight and, last, Symbol Name, parted by tabs; "
	  "paste what Deep Copy gives" },
	{ "hdrbhetb", { 0 }, "an event log of GHC; convert it with `hs-speedscope FILE`" },
};

/* A function may have any name, so a line of frames joined by ';' proves nothing. */
static bool is_stack(struct slice line)
{
	return slice_find_byte(line, ';') && probe_is_folded(line);
}

static bool has_line(struct probe probe, const struct lookalike *lookalike)
{
	struct slice line = slice_from(""), next;
	for (int i = 0; i < PROBE_HEADER_LINES_MAX && probe_next_line(&probe, &next); i++, line = next) {
		next = slice_trim_left(next);
		if (lookalike->matches_line(line, next) && !is_stack(line))
			return true;
	}
	return false;
}

const char *lookalike_describe(struct probe probe)
{
	for (const struct lookalike *row = lookalikes; row < lookalikes + ARRAY_LEN(lookalikes); row++)
		if (row->matches_head ? row->matches_head(probe.head) : has_line(probe, row))
			return row->description;
	return NULL;
}

const char *lookalike_describe_unclaimed(struct probe probe)
{
	struct slice head = input_trim_line(probe.head);
	while (head.len && (is_blank(head.ptr[0]) || head.ptr[0] == '\n'))
		head = slice_skip(head, 1);
	struct slice rest = head, line = slice_trim_right(slice_next_field(&rest, '\n'));
	if (is_stack(line))
		return NULL;
	for (const struct signature *row = signatures; row < signatures + ARRAY_LEN(signatures); row++) {
		bool matches = slice_starts_with(head, row->start);
		for (size_t i = 0; i < ARRAY_LEN(row->parts) && row->parts[i]; i++)
			matches = matches && slice_contains(head, row->parts[i]);
		if (matches)
			return row->description;
	}
	return NULL;
}
