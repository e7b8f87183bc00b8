#include "tools/record-summary.h"

#include <inttypes.h>
#include <math.h>
#include <sys/resource.h>

/* With fewer samples, a picture is mostly chance. */
#define FEW_SAMPLES 10
#define COVERED_SHARE_MIN 0.7

void record_summary_check_time(const struct sampler_opts *opts, uint64_t samples, struct diag *diag)
{
	struct rusage usage;
	if (opts->off_cpu || strcmp(opts->event, SAMPLER_CLOCK_EVENT) != 0 || getrusage(RUSAGE_CHILDREN, &usage) < 0)
		return;
	double used_s = (double)usage.ru_utime.tv_sec + (double)usage.ru_utime.tv_usec / 1e6;
	double sampled_s = (double)samples / opts->frequency_hz;
	if (used_s * opts->frequency_hz > FEW_SAMPLES && sampled_s < used_s * COVERED_SHARE_MIN)
		diag_warn(diag,
		          "the samples stand for %.2f s, but the command ran for %.2f s in user code; processes "
		          "shorter than one period are missed, so raise the rate with -F",
		          sampled_s, used_s);
}

void record_summary_print(const struct sampler_opts *opts, const struct machine_counts *counts, struct diag *diag)
{
	const uint64_t *ends = counts->stack_ends;
	uint64_t mended = ends[STACK_COMPLETED_LIVE] + ends[STACK_JOINED];
	uint64_t stacks = ends[STACK_COMPLETE] + mended + ends[STACK_TRUNCATED];
	CLEANUP(buffer_release) struct buffer summary = { 0 };
	buffer_printf(&summary, "%" PRIu64 " sample%s", counts->samples, counts->samples == 1 ? "" : "s");
	if (stacks && opts->call_graph != CALL_GRAPH_FP)
		buffer_printf(&summary, ", %.1f%% with complete stacks",
		              floor(1000.0 * (double)(stacks - ends[STACK_TRUNCATED]) / (double)stacks) / 10);
	if (mended)
		buffer_printf(&summary, " (%" PRIu64 " completed from live memory, %" PRIu64 " from an earlier stack)",
		              ends[STACK_COMPLETED_LIVE], ends[STACK_JOINED]);
	if (ends[STACK_TRUNCATED])
		buffer_printf(&summary, "; %" PRIu64 " under " STACK_TRUNCATED_NAME, ends[STACK_TRUNCATED]);

	if (counts->samples >= FEW_SAMPLES)
		diag_note(diag, "%s", buffer_string(&summary));
	else
		diag_warn(diag,
		          "only %" PRIu64 " samples: the run was too short or mostly idle for %u Hz; "
		          "raise the rate with -F, repeat the work, or add --off-cpu to see waiting",
		          counts->samples, opts->frequency_hz);
}
