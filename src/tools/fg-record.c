#include <limits.h>

#include "base/clock.h"
#include "record/node-launch.h"
#include "record/perf/event-names.h"
#include "record/perf/tracepoints.h"
#include "record/sampler.h"
#include "tools/recorder-output.h"
#include "tools/recorder-summary.h"

#define STATUS_OWN_FAILURE 125
#define DURATION_MAX_SECONDS 1e9
#define ALLOC_BYTES_MAX ((uint64_t)1 << 40)
#define CALL_GRAPH_NAMES "auto, fp or dwarf"
#define SAMPLER_NAMES "auto, perf or ptrace"

enum sampler_choice { SAMPLER_AUTO, SAMPLER_PERF, SAMPLER_PTRACE };

struct recorder_opts {
	struct sampler_opts sampler;
	enum sampler_choice choice;
	struct id_list pids;
	uint64_t max_memory;
	bool whole_system, call_chains;
	double duration_s;
	struct recorder_output_opts output;
	struct diag diag;
};

static const char description[] = "Sample a command, a process or the whole system, with complete stacks and with no\n"
				  "need for perf or frame pointers. At a terminal it writes flamegraph.svg; to a pipe\n"
				  "or a file it writes the text of perf script. It exits as the command did.\n"
				  "\n"
				  "  fg-record -- ./run.exe\n"
				  "  fg-record -p 1234 -d 10 -o server.svg\n";

static const char *parse_call_graph(void *field, const char *value)
{
	struct slice rest = slice_from(value), mode = slice_next_field(&rest, ','); /* perf takes "dwarf,SIZE" */
	if (!slice_is(mode, "auto") && !slice_is(mode, "fp") && !slice_is(mode, "dwarf"))
		return CALL_GRAPH_NAMES;
	*(enum call_graph *)field = slice_is(mode, "fp")      ? CALL_GRAPH_FP
	                            : slice_is(mode, "dwarf") ? CALL_GRAPH_DWARF
	                                                      : CALL_GRAPH_AUTO;
	return NULL;
}

static const char *parse_sampler(void *field, const char *value)
{
	static const char *const names[] = {
		[SAMPLER_AUTO] = "auto", [SAMPLER_PERF] = "perf", [SAMPLER_PTRACE] = "ptrace"
	};
	for (enum sampler_choice choice = 0; choice < ARRAY_LEN(names); choice++) {
		if (strcmp(value, names[choice]) == 0) {
			*(enum sampler_choice *)field = choice;
			return NULL;
		}
	}
	return SAMPLER_NAMES;
}

static const char *parse_event(void *field, const char *value)
{
	static char expected[1024];
	snprintf(expected, sizeof(expected), "%s, or a tracepoint such as sched:sched_switch", perf_event_names());
	return perf_event_name_is_known(value) ? cli_string(field, value) : expected;
}

static const char *parse_alloc(void *field, const char *value)
{
	uint64_t *bytes = field;
	*bytes = ALLOC_DEFAULT_BYTES;
	return value && (cli_size(bytes, value) || *bytes > ALLOC_BYTES_MAX) ? "a size from 1 to 1T, such as 64K"
	                                                                     : NULL;
}

static const char *parse_pids(void *field, const char *value)
{
	struct slice rest = slice_from(value);
	do {
		uint64_t pid;
		if (!slice_to_u64(slice_trim(slice_next_field(&rest, ',')), &pid) || pid < 1 || pid > INT_MAX)
			return "process ids with commas between them";
		VECTOR_PUSH(*(struct id_list *)field, (int)pid);
	} while (rest.len);
	return NULL;
}

static void list_call_graphs(struct buffer *names)
{
	buffer_add_string(names, CALL_GRAPH_NAMES);
}

static void list_samplers(struct buffer *names)
{
	buffer_add_string(names, SAMPLER_NAMES);
}

static void list_events(struct buffer *names)
{
	buffer_add_string(names, perf_event_names());
}

#define RECORD_OPTION(name, value_name, parse, field) CLI_OPTION(name, value_name, parse, struct recorder_opts, field)

static const struct cli_option options[] = {
	{ RECORD_OPTION("output", "FILE", cli_string, output.path), .letter = 'o',
	  .help = "write a .svg, .folded, .pb.gz or .json, or under any other name perf script text" },
	{ RECORD_OPTION("freq", "HZ", cli_positive_uint, sampler.frequency_hz), .letter = 'F',
	  .help = "samples a second for each running thread (99; for faults, switches and migrations 9999)" },
	{ RECORD_OPTION("event", "EVENT", parse_event, sampler.event), .letter = 'e', .choices = list_events,
	  .help = "what to sample, such as cycles, page-faults or a tracepoint (cpu-clock)" },
	{ RECORD_OPTION("pid", "PID[,PID]...", parse_pids, pids), .letter = 'p',
	  .help = "record running processes and their descendants; may be repeated" },
	{ RECORD_OPTION("all-cpus", NULL, cli_flag, whole_system), .letter = 'a', .help = "record the whole system" },
	{ RECORD_OPTION("duration", "SECONDS", cli_positive_double, duration_s), .letter = 'd',
	  .help = "stop after this long" },
	{ RECORD_OPTION("off-cpu", NULL, cli_flag, sampler.off_cpu),
	  .help = "add the time that threads are blocked or lack a core: [waiting] and [runnable]" },
	{ RECORD_OPTION("alloc", NULL, parse_alloc, sampler.alloc_bytes), .may_take_value = true,
	  .help = "sample allocations, once in 512K on average or as --alloc=BYTES says; 1 takes all" },
	{ RECORD_OPTION("stacks", NULL, cli_flag, call_chains), .letter = 'g',
	  .help = "record stacks, as it always does" },
	{ RECORD_OPTION("call-graph", "HOW", parse_call_graph, sampler.call_graph), .choices = list_call_graphs,
	  .help = "auto or dwarf: by frame rules; fp: by frame pointers alone" },
	{ RECORD_OPTION("no-inline", NULL, cli_flag, output.no_inline), .help = "leave out inlined frames" },
	{ RECORD_OPTION("no-runtimes", NULL, cli_flag, sampler.no_runtimes),
	  .help = "show native frames, not those of Python, Java or JavaScript" },
	{ RECORD_OPTION("sampler", "NAME", parse_sampler, choice), .choices = list_samplers,
	  .help = "perf, ptrace, or auto: ptrace if perf events are refused" },
	{ RECORD_OPTION("max-memory", "SIZE", cli_size, max_memory),
	  .help = "stop if more memory than this is needed (4G)" },
	{ RECORD_OPTION("quiet", NULL, cli_flag, diag.quiet), .letter = 'q', .help = "no warnings or summary" },
	{ 0 },
};

/* Why the ptrace sampler cannot do what is asked, or NULL. */
static const char *beyond_ptrace(const struct recorder_opts *opts)
{
	if (opts->whole_system)
		return "-a needs perf events";
	return strcmp(opts->sampler.event, SAMPLER_CLOCK_EVENT) != 0 ? "events other than " SAMPLER_CLOCK_EVENT
	                                                               " need perf events"
	                                                             : NULL;
}

/* The flag that has no meaning beside --alloc, or NULL. */
static const char *beside_alloc(const struct recorder_opts *opts)
{
	const struct sampler_opts *sampler = &opts->sampler;
	if (sampler->off_cpu || sampler->frequency_hz || sampler->event)
		return sampler->off_cpu ? "--off-cpu" : sampler->event ? "-e" : "-F";
	return opts->choice != SAMPLER_AUTO           ? "--sampler"
	       : sampler->call_graph == CALL_GRAPH_FP ? "--call-graph fp"
	                                              : NULL;
}

static void fill_in_defaults(struct sampler_opts *sampler)
{
	if (!sampler->event)
		sampler->event = sampler->alloc_bytes ? METRIC_ALLOC_SPACE : SAMPLER_CLOCK_EVENT;
	if (sampler->frequency_hz || tracepoint_is_name(slice_from(sampler->event)))
		return;
	struct event_choice choice;
	bool has_bursts = perf_event_name_parse(sampler->event, &choice) && choice.has_bursts;
	sampler->frequency_hz = has_bursts ? SAMPLER_BURSTS_HZ : SAMPLER_DEFAULT_HZ;
}

static int check_usage(struct recorder_opts *opts, const struct cli *cli)
{
	struct diag *diag = &opts->diag;
	if (!cli->operands.count && !opts->pids.count && !opts->whole_system) {
		cli_print_usage(cli, diag);
		return -1;
	}
	if (opts->pids.count && (cli->operands.count || opts->whole_system))
		return diag_error(diag, "-p goes with neither a command nor -a; -d SECONDS limits the time");
	if (opts->sampler.alloc_bytes && (opts->pids.count || opts->whole_system))
		return diag_error(
			diag,
			"--alloc goes with neither -p nor -a: its library can only be loaded as a command starts");
	if (opts->sampler.alloc_bytes && beside_alloc(opts))
		return diag_error(diag, "--alloc does not go with %s: it samples by bytes, which --alloc=BYTES sets",
		                  beside_alloc(opts));
	fill_in_defaults(&opts->sampler);
	if (opts->output.choices.sink.choice.drops_idle && !opts->sampler.off_cpu)
		return diag_error(diag, "--no-idle needs --off-cpu; without that, idle threads have no samples anyway");
	if (opts->duration_s > DURATION_MAX_SECONDS)
		return diag_error(diag, "-d: %g seconds is too long", opts->duration_s);
	if (opts->sampler.off_cpu && !slice_starts_with(slice_from(opts->sampler.event), SAMPLER_CLOCK_EVENT))
		return diag_error(
			diag, "--off-cpu goes only with " SAMPLER_CLOCK_EVENT ": waiting time cannot be added to %s",
			opts->sampler.event);
	if (opts->choice == SAMPLER_PTRACE && beyond_ptrace(opts))
		return diag_error(diag, "--sampler ptrace: %s", beyond_ptrace(opts));
	return 0;
}

static struct sampler *choose_sampler(struct recorder_opts *opts, struct target *target, struct machine *machine)
{
	struct diag *diag = &opts->diag;
	CLEANUP(buffer_release) struct buffer refusal = { 0 };
	if (opts->choice != SAMPLER_PTRACE) {
		struct sampler *sampler = perf_sampler_new(&opts->sampler, target, machine, &refusal, diag);
		if (sampler || !refusal.len)
			return sampler;
		if (opts->choice == SAMPLER_PERF || beyond_ptrace(opts)) {
			diag_error(diag, "%s", buffer_string(&refusal));
			return NULL;
		}
	}
	opts->choice = SAMPLER_PTRACE;
	return ptrace_sampler_new(&opts->sampler, target, machine, buffer_string(&refusal), diag);
}

static int sample(struct recorder_opts *opts, struct mailbox *box, struct target *target, struct machine *machine,
                  struct recorder_summary *summary)
{
	struct sampler *sampler = box ? alloc_sampler_new(&opts->sampler, box, target, machine, &opts->diag)
	                              : choose_sampler(opts, target, machine);
	if (!sampler)
		return -1;
	int status = sampler->run(sampler);
	*summary = (struct recorder_summary){
		.opts = &opts->sampler,
		.counts = machine_counts(machine),
		.used_ptrace = opts->choice == SAMPLER_PTRACE,
		.could_use_ptrace = !beyond_ptrace(opts),
		.rate_is_spent = sampler->rate_is_spent,
		.lacks_kernel = sampler->lacks_kernel,
		.held_bytes = sampler->held_bytes,
		.drops_idle = opts->output.choices.sink.choice.drops_idle,
	};
	sampler->free(sampler);
	return status;
}

static void note_node(void *launch, pid_t pid)
{
	node_launch_note(launch, pid);
}

/* `command` ends with NULL, or is NULL. */
static int record(struct recorder_opts *opts, const char *const *command)
{
	CLEANUP(recorder_output_release) struct recorder_output output;
	if (recorder_output_init(&output, &opts->output, &opts->sampler, &opts->diag) < 0)
		return STATUS_OWN_FAILURE;
	CLEANUP(alloc_launch_finish) struct mailbox *box = NULL;
	if (command && opts->sampler.alloc_bytes &&
	    !(box = alloc_launch_prepare(*command, opts->sampler.alloc_bytes, &opts->diag)))
		return STATUS_OWN_FAILURE;

	struct target_opts wanted = {
		.command = command,
		.output_to_stderr = output.uses_stdout,
		.pids = &opts->pids,
		.whole_system = opts->whole_system,
		.duration_ns = (uint64_t)(opts->duration_s * 1000 * NS_PER_MS),
	};
	struct target target;
	struct recorder_summary summary;
	CLEANUP(node_launch_finish) struct node_launch node = { 0 };
	bool reads_runtimes = !opts->sampler.no_runtimes;
	if (command && reads_runtimes)
		node_launch_prepare(&node, command, &opts->diag);
	struct machine *machine = machine_new(&(struct machine_opts){ true, output.naming, reads_runtimes,
	                                                              opts->whole_system ? NULL : note_node, &node,
	                                                              opts->sampler.off_cpu },
	                                      output.consumer, &opts->diag);
	bool failed =
		target_init(&target, &wanted, &opts->diag) < 0 || sample(opts, box, &target, machine, &summary) < 0;
	target_finish(&target);
	if (!failed && !target.failed_to_start) {
		failed = machine_finish(machine) < 0;
		recorder_summary_print(&summary, &opts->diag);
		failed = failed || recorder_output_commit(&output) < 0;
	}
	machine_free(machine);
	return failed ? STATUS_OWN_FAILURE : target.exit_status;
}

int main(int argc, char **argv)
{
	struct recorder_opts opts = {
		.max_memory = MEM_DEFAULT_LIMIT,
		.diag = { .tool = "fg-record" },
	};
	CLEANUP(cli_release)
	struct cli cli = {
		.usage = "[OPTION]... {-- COMMAND [ARGUMENT]... | -p PID | -a}",
		.description = description,
		.operand_ends_options = true,
	};
	VECTOR_PUSH(cli.groups, (struct cli_group){ "Recording", options, &opts, false });
	choices_add_groups(&opts.output.choices, &cli);
	VECTOR_PUSH(cli.groups, (struct cli_group){ "Naming", perf_naming_options, &opts.output.names, false });
	VECTOR_PUSH(cli.groups, (struct cli_group){ "Drawing", flame_options, &opts.output.writing.flame, false });
	mem_set_limit(MEM_DEFAULT_LIMIT, opts.diag.tool);
	mem_set_exit_status(STATUS_OWN_FAILURE);

	enum cli_result result = cli_parse(&cli, argc, argv, &opts.diag);
	int status = result == CLI_DONE ? STATUS_DONE : STATUS_OWN_FAILURE;
	if (result == CLI_RUN && check_usage(&opts, &cli) == 0) {
		mem_set_limit(opts.max_memory, opts.diag.tool);
		if (cli.operands.count)
			VECTOR_PUSH(cli.operands, NULL);
		status = record(&opts, cli.operands.items);
	}
	mem_free(opts.pids.items);
	choices_release(&opts.output.choices);
	return status;
}
