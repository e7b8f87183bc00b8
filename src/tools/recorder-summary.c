#include "tools/recorder-summary.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

#include "record/perf/event-names.h"
#include "record/perf/tracepoints.h"
#include "record/system.h"
#include "render/quantity.h"

/* With fewer samples, a picture is mostly chance. */
#define FEW_SAMPLES 10
#define MISSED_SHARE_MAX 0.1
#define MISSED_PERIODS_MAX 3
#define NOTABLE_PERCENT 1
#define IDLE_PERCENT_MAX 50
#define HEAVIEST_PERCENT_MAX 5

static bool weighs_time(const struct sampler_opts *opts)
{
	struct event_choice choice;
	return perf_event_name_parse(opts->event, &choice) && choice.is_clock;
}

/* With perf events each thread has a period of its own on each CPU, and the last part of one is never sampled. */
static bool warn_of_missed_time(const struct recorder_summary *summary, struct diag *diag)
{
	const struct sampler_opts *opts = summary->opts;
	if (summary->used_ptrace || summary->rate_is_spent || opts->off_cpu ||
	    strcmp(opts->event, SAMPLER_CLOCK_EVENT) != 0)
		return false;
	struct cpu_times spent = system_children_times();
	double used_s = (double)(spent.user_ns + (summary->lacks_kernel ? 0 : spent.kernel_ns)) / 1e9;
	double sampled_s = machine_total_weight(summary->counts) / 1e9;
	double last_periods = (double)(summary->counts->births + 1) * (double)sysconf(_SC_NPROCESSORS_ONLN);
	double used_periods = used_s * opts->frequency_hz;
	double missed_periods = MIN_OF((used_s - sampled_s) * opts->frequency_hz, last_periods);
	if (used_periods <= FEW_SAMPLES ||
	    missed_periods <= MAX_OF(used_periods * MISSED_SHARE_MAX, MISSED_PERIODS_MAX))
		return false;
	diag_warn(diag,
	          "the samples stand for %.2f s, but the command used %.2f s of CPU time%s; each thread misses its "
	          "last part of a period, so for short threads and processes raise the rate with -F",
	          sampled_s, used_s, summary->lacks_kernel ? " in user code" : "");
	return true;
}

static void warn_of_few_samples(const struct recorder_summary *summary, struct diag *diag)
{
	const struct sampler_opts *opts = summary->opts;
	bool may_add_waits = strcmp(opts->event, SAMPLER_CLOCK_EVENT) == 0;
	const char *for_rate = tracepoint_is_name(slice_from(opts->event)) ? "leave out -F to take every hit, or "
	                       : summary->rate_is_spent                    ? ""
	                                                                   : "raise the rate with -F, or ";
	uint64_t samples = summary->counts->samples;
	diag_warn(diag, "only %" PRIu64 " sample%s: the run was too short%s for %u Hz; %srepeat the work%s", samples,
	          samples == 1 ? "" : "s", may_add_waits ? " or mostly idle" : "", opts->frequency_hz, for_rate,
	          may_add_waits ? ", or add --off-cpu to see waiting" : "");
}

/* The period of any event but a clock is the kernel's guess at what will give the rate. */
static void warn_of_heavy_sample(const struct recorder_summary *summary, struct diag *diag)
{
	const struct machine_counts *counts = summary->counts;
	if (counts->heaviest <= 1 || !summary->opts->frequency_hz || summary->opts->alloc_bytes ||
	    weighs_time(summary->opts))
		return;
	double percent = 100 * (double)counts->heaviest / machine_total_weight(counts);
	if (percent > HEAVIEST_PERCENT_MAX)
		diag_warn(diag, "one sample stands for %.0f%% of the events, so their number and shares are rough; %s",
		          percent, summary->rate_is_spent ? "repeat the work" : "raise the rate with -F");
}

/* The largest cause, if it is notable. */
static const char *cause_of_truncation(const struct recorder_summary *summary)
{
	const uint64_t *weights = summary->counts->weights;
	enum stack_end most = STACK_OUTGROWN;
	for (enum stack_end end = most; end < STACK_END_COUNT; end++)
		most = weights[end] > weights[most] ? end : most;
	if ((double)weights[most] < machine_total_weight(summary->counts) * NOTABLE_PERCENT / 100)
		return "";
	if (most == STACK_UNSEEN && summary->opts->off_cpu)
		return ": no stack was taken of that time, as when waits or threads are many and short";
	if (most == STACK_UNSEEN)
		return summary->used_ptrace ? ": no sample saw that time, as when threads are short or run exec" : "";
	if (most == STACK_UNCOPIED)
		return ": there was no stack to copy, as in the middle of exec";
	if (most == STACK_TRUNCATED)
		return !summary->used_ptrace && summary->opts->call_graph == CALL_GRAPH_FP
		               ? ": kernel.perf_event_max_stack limits the frames of --call-graph fp"
		               : ": frame rules or registers were missing";
	return summary->could_use_ptrace && !summary->used_ptrace
	               ? ": the kernel's copy of the stack was too short, and --sampler ptrace copies all of it"
	               : ": the copy of the stack was too short";
}

static void print_counts(const struct recorder_summary *summary, struct diag *diag)
{
	const struct machine_counts *counts = summary->counts;
	double total = machine_total_weight(counts), complete = (double)counts->weights[STACK_COMPLETE];
	double tenths = total > 0 ? floor(1000 * complete / total) : 0; /* so that 100.0% means all */
	bool is_time = weighs_time(summary->opts);
	/* A chain of frame pointers does not tell whether it has reached the thread's start. */
	bool can_tell = summary->used_ptrace || summary->opts->call_graph != CALL_GRAPH_FP;

	CLEANUP(buffer_release) struct buffer line = { 0 };
	buffer_printf(&line, "%" PRIu64 " sample%s", counts->samples, counts->samples == 1 ? "" : "s");
	if (summary->opts->alloc_bytes) {
		buffer_add_string(&line, " for ");
		quantity_add(&line, total, "bytes");
		buffer_add_string(&line, " allocated and ");
		quantity_add(&line, (double)summary->held_bytes, "bytes");
		buffer_add_string(&line, " still held");
	} else if (is_time) {
		buffer_printf(&line, " for %.3f s", total / 1e9);
	} else {
		buffer_printf(&line, " for %.0f event%s", total, total == 1 ? "" : "s");
	}
	if (total > 0 && can_tell)
		buffer_printf(&line, ", %.1f%% of the %s with complete stacks", tenths / 10,
		              is_time                      ? "time"
		              : summary->opts->alloc_bytes ? "bytes"
		                                           : "events");
	if (complete < total)
		buffer_printf(&line, "; %.1f%% under " STACK_TRUNCATED_NAME "%s", (1000 - tenths) / 10,
		              cause_of_truncation(summary));
	diag_note(diag, "%s", buffer_string(&line));
}

void recorder_summary_print(const struct recorder_summary *summary, struct diag *diag)
{
	bool has_missed = warn_of_missed_time(summary, diag);
	const struct sampler_opts *opts = summary->opts;
	bool is_few = summary->counts->samples < FEW_SAMPLES;
	if (has_missed || !is_few || !opts->frequency_hz || opts->alloc_bytes || opts->off_cpu)
		print_counts(summary, diag);
	else
		warn_of_few_samples(summary, diag);
	warn_of_heavy_sample(summary, diag);
	if (is_few && opts->alloc_bytes > 1)
		diag_warn(diag,
		          "so few samples can miss much; --alloc=1 takes every call of a shared library's malloc");
	double idle = idle_tally_percent(&summary->counts->idle);
	if (idle > IDLE_PERCENT_MAX && idle < 100 && !summary->drops_idle)
		diag_note(diag, "%.0f%% of the time is in threads that hardly ran; --no-idle leaves them out", idle);
}
