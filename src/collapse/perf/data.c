/* The format perf-data: what `perf record` writes, unwound and named as the recorder does it. */
#include <inttypes.h>

#include "collapse/format.h"
#include "collapse/perf/data-records.h"
#include "machine/to-sink.h"

struct data_opts {
	struct perf_opts perf;
	bool no_inline;
};

struct data_reader {
	struct machine_opts machine_opts;
	struct stack_consumer *consumer;
};

/* --help lists these under the text format. */
#define AS_FOR_TEXT(name, field)                                                                                       \
	{                                                                                                              \
		CLI_OPTION(name, NULL, cli_flag, struct data_opts, perf.field), .from_perl = true                      \
	}

static const struct cli_option data_options[] = {
	AS_FOR_TEXT("pid", pid),
	AS_FOR_TEXT("tid", tid),
	AS_FOR_TEXT("kernel", kernel),
	AS_FOR_TEXT("jit", jit),
	AS_FOR_TEXT("all", all),
	AS_FOR_TEXT("addrs", addrs),
	AS_FOR_TEXT("inline", inlines),
	AS_FOR_TEXT("context", context),
	AS_FOR_TEXT("srcline", srcline),
	{ CLI_OPTION("event-filter", "EVENT", cli_string, struct data_opts, perf.event_filter), .from_perl = true },
	{ CLI_OPTION("no-inline", NULL, cli_flag, struct data_opts, no_inline),
	  .help = "leave inlined frames out; the options for perf input apply too" },
	{ 0 },
};

/* The header's size follows the magic, and has zeros in it, which tells it from a stack that starts with these letters.
 */
static enum probe_answer data_probe(struct probe probe)
{
	struct slice head = probe.head;
	if (!slice_eat(&head, "PERFILE2") && !slice_eat(&head, "2ELIFREP") && !slice_eat(&head, "PERFFILE"))
		return PROBE_NO;
	return head.len < 2 || !head.ptr[1] ? PROBE_CERTAIN : PROBE_NO;
}

static void *data_reader_new(const void *options, struct sink *sink)
{
	const struct data_opts *opts = options;
	struct data_reader *reader = mem_alloc(1, sizeof(*reader));
	reader->machine_opts.naming = perf_binary_opts(&opts->perf, !opts->no_inline, sink);
	reader->consumer = stacks_to_sink(&opts->perf, &reader->machine_opts.naming, sink);
	return reader;
}

static void data_reader_free(void *self)
{
	struct data_reader *reader = self;
	reader->consumer->free(reader->consumer);
	mem_free(reader);
}

static void report_losses(struct input *in, const struct decoder_counts *counts, uint64_t samples,
                          bool is_of_simpleperf)
{
	uint64_t lost = MAX_OF(counts->lost, counts->lost_samples);
	const char *rate_flag = is_of_simpleperf ? "-f" : "-F";
	if (lost)
		diag_warn(in->diag,
		          "%s: %s lost %" PRIu64
		          " sample%s (%.1f%%); record with larger buffers (-m) or a lower rate (%s)",
		          in->name, is_of_simpleperf ? "simpleperf" : "perf", lost, lost == 1 ? "" : "s",
		          100 * (double)lost / ((double)lost + (double)samples), rate_flag);
	if (counts->lost_chains)
		diag_warn(in->diag,
		          "%s: the deferred user stacks of %" PRIu64
		          " of its samples never came, as when a thread ends or stays in the kernel; those stand "
		          "on " STACK_TRUNCATED_NAME,
		          in->name, counts->lost_chains);
	if (counts->throttles)
		diag_warn(in->diag, "%s: the kernel throttled sampling %" PRIu64 " time%s; record at a lower rate (%s)",
		          in->name, counts->throttles, counts->throttles == 1 ? "" : "s", rate_flag);
}

static int read_recording(struct data_reader *reader, struct input *in, struct decoder *decoder,
                          struct machine *machine)
{
	struct data_extent extent = { 0 };
	if (data_header_read(in, decoder, &extent) < 0 || data_records_read(in, &extent, decoder) < 0 ||
	    decoder_apply_until(decoder, UINT64_MAX) < 0 || machine_finish(machine) < 0)
		return -1;
	if (decoder_is_of_simpleperf(decoder))
		stacks_to_sink_expect_simpleperf(reader->consumer);
	report_losses(in, decoder_counts(decoder), machine_counts(machine)->samples, decoder_is_of_simpleperf(decoder));
	return 0;
}

/* Each recording has its own processes, events and binaries. */
static int data_read(void *self, struct input *in)
{
	struct data_reader *reader = self;
	reader->machine_opts.naming.written_before_ns = in->written_ns;
	struct machine *machine = machine_new(&reader->machine_opts, reader->consumer, in->diag);
	struct decoder *decoder = decoder_new(ARCH_OTHER, machine);
	int status = read_recording(reader, in, decoder, machine);
	machine_free(machine);
	decoder_free(decoder);
	return status;
}

static int data_finish(void *self)
{
	struct data_reader *reader = self;
	stacks_to_sink_report(reader->consumer);
	return 0;
}

const struct format perf_data_format = {
	.name = "perf-data",
	.description = "the perf.data of perf record or simpleperf, from a file or a pipe",
	.probe = data_probe,
	.is_binary = true,
	.options = data_options,
	.opts_size = sizeof(struct data_opts),
	.reader_new = data_reader_new,
	.read = data_read,
	.finish = data_finish,
	.reader_free = data_reader_free,
};
