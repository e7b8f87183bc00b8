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
	if (slice_is(line, "BeginHeader") || slice_contains(line, "Process Name ( PID),"))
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
	{ NULL, is_jfr_print, "the output of jfr print or jfr summary; give the recording itself" },
};

/* A function may have any name, so a line of frames joined by ';' proves nothing. */
static bool has_line(struct probe probe, const struct lookalike *lookalike)
{
	struct slice line = slice_from(""), next;
	for (int i = 0; i < PROBE_HEADER_LINES_MAX && probe_next_line(&probe, &next); i++, line = next) {
		next = slice_trim_left(next);
		if (lookalike->matches_line(line, next) && !(slice_find_byte(line, ';') && probe_is_folded(line)))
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
