/* gmon.out, as a program built with -pg writes it: a header, then histograms of the program counter and counted arcs.
 */
#include <inttypes.h>

#include "collapse/format.h"
#include "collapse/gprof/common.h"
#include "collapse/gprof/program.h"

#define HEADER_SIZE 20
#define DIMENSION_SIZE 15
#define HISTOGRAM_ALIGNMENT 16 /* at most, of its upper address */

enum tag { TAG_HISTOGRAM, TAG_ARC, TAG_BASIC_BLOCKS };

/* What reading a part of the file gives. RECORD_CUT and RECORD_FAILED end the input; only the latter is reported. */
enum { RECORD_FAILED = -1, RECORD_CUT = 0, RECORD_READ = 1 };

struct gmon_opts {
	const char *exe;
};

struct gmon_reader {
	const char *exe;
	struct sink *sink;
	struct program program;
	struct intmap functions; /* from a symbol's position to 1 + its function, for all inputs */
	function_id first_function;
	char unit[DIMENSION_SIZE + 1];

	struct input *in;
	uint64_t load_address; /* where the C library has not taken it off the addresses */
};

struct histogram {
	uint64_t low, high, bin_count;
	double units_per_bin; /* gprof measures code in units of two bytes */
	double sample_weight;
};

static const struct cli_option gmon_options[] = {
	{ CLI_OPTION("exe", "PROGRAM", cli_string, struct gmon_opts, exe), .help = "the program that wrote gmon.out" },
	{ 0 },
};

static void gmon_take_program(void *target, const char *path)
{
	struct gmon_opts *opts = target;
	opts->exe = opts->exe ? opts->exe : path;
}

static enum probe_answer gmon_probe(struct probe probe)
{
	/* The version, in either byte order, starts or ends with zeros. */
	bool matches = probe.head.len >= 8 && slice_starts_with(probe.head, "gmon") && !probe.head.ptr[5] &&
	               !probe.head.ptr[6];
	return matches ? PROBE_CERTAIN : PROBE_NO;
}

static void *gmon_reader_new(const void *opts, struct sink *sink)
{
	struct gmon_reader *reader = mem_alloc(1, sizeof(*reader));
	*reader = (struct gmon_reader){
		.exe = ((const struct gmon_opts *)opts)->exe,
		.sink = sink,
		.first_function = (function_id)sink_graph(sink)->functions.count,
		.unit = METRIC_UNIT_NS,
	};
	return reader;
}

static void gmon_reader_free(void *self)
{
	struct gmon_reader *reader = self;
	program_release(&reader->program);
	intmap_release(&reader->functions);
	mem_free(reader);
}

static int need(struct gmon_reader *reader, size_t size)
{
	if (input_window(reader->in).len < size && input_fill(reader->in, size) < 0)
		return RECORD_FAILED;
	return input_window(reader->in).len >= size ? RECORD_READ : RECORD_CUT;
}

/* Take an integer that `need` has made sure of. */
static uint64_t take(struct gmon_reader *reader, size_t size)
{
	const unsigned char *bytes = (const unsigned char *)input_window(reader->in).ptr;
	uint64_t value = 0;
	for (size_t i = 0; i < size; i++)
		value = value << 8 | bytes[reader->program.is_big_endian ? i : size - 1 - i];
	input_consume(reader->in, size, 0);
	return value;
}

static uint64_t take_address(struct gmon_reader *reader)
{
	return take(reader, reader->program.pointer_size) - reader->load_address;
}

static int refuse_program(struct gmon_reader *reader, const char *why)
{
	return input_error(reader->in,
	                   "it was not written by this build of %s: %s; name the right one, or run it again",
	                   reader->exe, why);
}

static function_id function_of(struct gmon_reader *reader, size_t symbol)
{
	uint32_t *known = intmap_put(&reader->functions, symbol);
	if (!*known) {
		frame_id name = gprof_frame(reader->sink, slice_from(reader->program.symbols.items[symbol].name));
		*known = 1 + callgraph_add_function(sink_graph(reader->sink), name);
	}
	return *known - 1;
}

/* Share a bin's samples among the functions that it overlaps, by gprof's arithmetic so that the two agree. */
static void add_bin(struct gmon_reader *reader, const struct histogram *histogram, uint64_t bin, uint64_t samples)
{
	const struct program *program = &reader->program;
	uint64_t low = histogram->low / 2 + (uint64_t)(histogram->units_per_bin * (double)bin);
	uint64_t high = histogram->low / 2 + (uint64_t)(histogram->units_per_bin * (double)(bin + 1));
	for (size_t symbol = program_find(program, low * 2 + 1); low < high; symbol++) {
		uint64_t end = high;
		if (symbol + 1 < program->symbols.count)
			end = MIN_OF(high, program->symbols.items[symbol + 1].start / 2);
		double weight =
			(double)samples * histogram->sample_weight * (double)(end - low) / histogram->units_per_bin;
		function_id id = function_of(reader, symbol);
		struct graph_function *function = &sink_graph(reader->sink)->functions.items[id];
		function->self = gprof_add(function->self, (uint64_t)(weight + 0.5));
		low = end;
	}
}

/* glibc's histogram ends where the code does, which tells one build from nearly every other. */
static int check_range(struct gmon_reader *reader, struct histogram *histogram)
{
	const struct program *program = &reader->program;
	if (histogram->low > histogram->high || histogram->high > INT64_MAX)
		return refuse_program(reader, "its addresses make no sense");
	if (!program->uses_glibc_profiler || !program->etext) {
		uint64_t start = program->symbols.items[1].start;
		uint64_t end = program->symbols.items[program->symbols.count - 1].start;
		if (histogram->high <= start || histogram->low >= end)
			return refuse_program(reader, "its samples lie outside the code");
		return 0;
	}
	if (program->is_relocatable && histogram->low > program->etext) {
		reader->load_address = histogram->low;
		histogram->high -= histogram->low;
		histogram->low = 0;
	}
	if (histogram->high - program->etext >= HISTOGRAM_ALIGNMENT)
		return refuse_program(reader, "the size of the code differs");
	return 0;
}

static int read_histogram_header(struct gmon_reader *reader, struct histogram *histogram)
{
	int status = need(reader, 2 * reader->program.pointer_size + 8 + DIMENSION_SIZE + 1);
	if (status != RECORD_READ)
		return status;
	histogram->low = take_address(reader);
	histogram->high = take_address(reader);
	histogram->bin_count = take(reader, 4);
	uint64_t rate = take(reader, 4);
	const char *text = input_window(reader->in).ptr;
	struct slice dimension = { text, strnlen(text, DIMENSION_SIZE) };
	bool is_time = slice_is(dimension, "seconds");
	if (!rate || !dimension.len || !is_letter(text[0]))
		return refuse_program(reader, "its histogram does not fit the program's word size, or is damaged");
	if (!is_time) {
		memcpy(reader->unit, dimension.ptr, dimension.len);
		reader->unit[dimension.len] = '\0';
	}
	input_consume(reader->in, DIMENSION_SIZE + 1, 0);
	if (check_range(reader, histogram) < 0)
		return RECORD_FAILED;

	uint64_t units = (histogram->high - histogram->low) / 2;
	histogram->units_per_bin = (double)units / (double)MAX_OF(histogram->bin_count, UINT64_C(1));
	histogram->sample_weight = (is_time ? 1e9 : 1) / (double)rate;
	return RECORD_READ;
}

static int read_histogram(struct gmon_reader *reader)
{
	struct histogram histogram = { 0 };
	int status = read_histogram_header(reader, &histogram);
	for (uint64_t bin = 0; status == RECORD_READ && bin < histogram.bin_count; bin++) {
		status = need(reader, 2);
		uint64_t samples = status == RECORD_READ ? take(reader, 2) : 0;
		if (samples)
			add_bin(reader, &histogram, bin, samples);
	}
	return status;
}

static int read_arc(struct gmon_reader *reader)
{
	int status = need(reader, 2 * reader->program.pointer_size + 4);
	if (status != RECORD_READ)
		return status;
	function_id caller = function_of(reader, program_find(&reader->program, take_address(reader)));
	function_id callee = function_of(reader, program_find(&reader->program, take_address(reader)));
	uint64_t calls = take(reader, 4);
	callgraph_add_arc(sink_graph(reader->sink), caller, callee, calls);
	if (caller != callee) {
		sink_graph(reader->sink)->functions.items[callee].calls += calls;
		sink_graph(reader->sink)->functions.items[callee].has_calls = true;
	}
	return RECORD_READ;
}

static int skip_basic_blocks(struct gmon_reader *reader)
{
	size_t size = 2 * reader->program.pointer_size;
	int status = need(reader, 4);
	for (uint64_t left = status == RECORD_READ ? take(reader, 4) : 0; left; left--) {
		status = need(reader, size);
		if (status != RECORD_READ)
			break;
		input_consume(reader->in, size, 0);
	}
	return status;
}

static int read_records(struct gmon_reader *reader)
{
	static int (*const readers[])(struct gmon_reader *) = {
		[TAG_HISTOGRAM] = read_histogram,
		[TAG_ARC] = read_arc,
		[TAG_BASIC_BLOCKS] = skip_basic_blocks,
	};
	int status;
	while ((status = need(reader, 1)) == RECORD_READ) {
		uint64_t offset = reader->in->offset, tag = take(reader, 1);
		if (tag >= ARRAY_LEN(readers))
			return input_damaged(reader->in, "unknown record at byte %" PRIu64 "; the rest is left out",
			                     offset);
		status = readers[tag](reader);
		if (status == RECORD_FAILED)
			return -1;
		sink_count_records(reader->sink, 1);
		if (status == RECORD_CUT)
			return input_damaged(reader->in, "it is cut off in the record at byte %" PRIu64, offset);
	}
	return status;
}

static int read_header(struct gmon_reader *reader)
{
	int status = need(reader, HEADER_SIZE);
	if (status == RECORD_FAILED)
		return -1;
	if (status == RECORD_CUT || !slice_starts_with(input_window(reader->in), "gmon"))
		return input_error(reader->in, "it does not start with the whole header of a gmon.out");
	input_consume(reader->in, 4, 0);
	uint64_t version = take(reader, 4);
	if (version == UINT64_C(1) << 24)
		return refuse_program(reader, "the byte order differs");
	if (version != 1)
		return input_error(reader->in,
		                   "version %" PRIu64 " of gmon.out is unknown; pipe in the output of gprof", version);
	input_consume(reader->in, HEADER_SIZE - 8, 0);
	return 0;
}

static int gmon_read(void *self, struct input *in)
{
	struct gmon_reader *reader = self;
	reader->in = in;
	reader->load_address = 0;
	if (!reader->exe)
		return input_error(
			in, "a gmon.out holds no names; name the program that wrote it before it, or with --exe");
	if (!reader->program.elf && program_load(&reader->program, reader->exe, in->diag) < 0)
		return -1;
	if (!reader->program.is_profiled)
		return refuse_program(reader, "that was not built with -pg");
	if (read_header(reader) < 0 || read_records(reader) < 0)
		return -1;
	return gprof_close_graph(reader->sink, reader->first_function, reader->unit);
}

const struct format gmon_format = {
	.name = "gmon",
	.description = "gmon.out, from a program built with -pg; name that first",
	.probe = gmon_probe,
	.is_binary = true,
	.options = gmon_options,
	.opts_size = sizeof(struct gmon_opts),
	.take_program = gmon_take_program,
	.reader_new = gmon_reader_new,
	.read = gmon_read,
	.reader_free = gmon_reader_free,
};
