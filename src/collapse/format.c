#include "collapse/format.h"

#include "collapse/count.h"

extern const struct format atrace_format;
extern const struct format aix_format, elfutils_format, faulthandler_format, gdb_format, wcp_format;
extern const struct format ibmjava_format, java_exceptions_format, jstack_format;
extern const struct format callgrind_format, perf_sched_format, xctrace_format, xdebug_format;
extern const struct format jfr_format;
extern const struct format gmon_format, gprof_format;
extern const struct format art_format, cprofile_format, firefox_format, heapprofile_format;
extern const struct format perfetto_format, simpleperf_text_format, simpleperf_proto_format;
extern const struct format chrome_format, cpuprofile_format, speedscope_format;
extern const struct format pprof_format, go_format;
extern const struct format bcc_format, bpftrace_format, dtrace_format, ljp_format, stap_format;
extern const struct format bpftrace_json_format, jcmd_json_format;
extern const struct format gst_ctf_format, gst_log_format;
extern const struct format scope_format, scope_table_format;
extern const struct format macos_sample_format, instruments_format, vtune_format, vtune_mc_format;
extern const struct format vsprof_format, pmc_format, ghc_format;
extern const struct format perf_data_format, svg_format, perf_text_format, folded_format;

const struct format *const formats[] = {
	&perf_data_format,
	&gst_ctf_format,
	&jfr_format,
	&gmon_format,
	&cprofile_format,
	&art_format,
	&pprof_format,
	&go_format,
	&simpleperf_proto_format,
	&simpleperf_text_format,
	&perfetto_format,
	&heapprofile_format,
	&firefox_format,
	&speedscope_format,
	&chrome_format,
	&cpuprofile_format,
	&atrace_format,
	&svg_format,
	&scope_format,
	&scope_table_format,
	&gst_log_format,
	&macos_sample_format,
	&instruments_format,
	&vtune_format,
	&vtune_mc_format,
	&vsprof_format,
	&pmc_format,
	&ghc_format,
	&perf_text_format,
	&gprof_format,
	&xctrace_format,
	&callgrind_format,
	&xdebug_format,
	&perf_sched_format,
	&bpftrace_format,
	&bpftrace_json_format,
	&bcc_format,
	&stap_format,
	&dtrace_format,
	&ljp_format,
	&jstack_format,
	&jcmd_json_format,
	&ibmjava_format,
	&elfutils_format,
	&gdb_format,
	&faulthandler_format,
	&aix_format,
	&wcp_format,
	&java_exceptions_format,
	&folded_format, /* the loosest syntax goes last */
};

const size_t format_count = ARRAY_LEN(formats);

int format_find(const char *name)
{
	for (size_t i = 0; i < format_count; i++)
		if (strcmp(formats[i]->name, name) == 0)
			return (int)i;
	return -1;
}

bool probe_next_line(struct probe *probe, struct slice *line)
{
	size_t available = probe->head.len;
	struct slice text = slice_next_field(&probe->head, '\n');
	*line = input_trim_line(text);
	return text.len < available || (available && probe->is_whole);
}

enum probe_answer probe_header(struct probe probe, bool (*is_header)(struct slice line))
{
	struct slice line;
	for (int i = 0; i < PROBE_HEADER_LINES_MAX && probe_next_line(&probe, &line); i++)
		if (is_header(line) && !probe_is_folded(line))
			return PROBE_CERTAIN;
	return PROBE_NO;
}

bool probe_is_folded(struct slice line)
{
	return count_is_decimal(slice_last_word(&line)) && slice_last(line) == ' ';
}
