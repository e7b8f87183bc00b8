#include <expat.h>
#include <yajl/yajl_parse.h>

#include "analysis/pipeline/summary.h"
#include "analysis/tables/tables.h"
#include "collapse/prompt.h"
#include "model/projection.h"
#include "render/export/atrace.h"
#include "render/export/chrome.h"
#include "render/export/pprof.h"
#include "render/export/speedscope.h"
#include "render/flame/flame.h"
#include "render/plot/plot.h"
#include "render/table/writers.h"
#include "trial.h"

/* Declares the buffer `text`, and the output `out` that fills it. */
#define WRITTEN(text, out)                                                                                             \
	CLEANUP(buffer_release) struct buffer text = { 0 };                                                            \
	CLEANUP(output_freep) struct output *(out) = output_to_buffer(&(text))

enum likeness {
	SAME_TOTAL, /* the format cannot spell every name */
	SAME_STACKS,
};

static const char *check_xml(struct output *out, const struct buffer *text)
{
	output_flush(out);
	XML_Parser parser = XML_ParserCreate(NULL);
	bool is_valid = XML_Parse(parser, text->data, (int)text->len, true) == XML_STATUS_OK;
	XML_ParserFree(parser);
	return is_valid ? NULL : "the XML is not well formed";
}

static const char *check_json(struct output *out, const struct buffer *text)
{
	output_flush(out);
	yajl_handle parser = yajl_alloc(NULL, NULL, NULL);
	bool is_valid = yajl_parse(parser, (const unsigned char *)text->data, text->len) == yajl_status_ok &&
	                yajl_complete_parse(parser) == yajl_status_ok;
	yajl_free(parser);
	return is_valid ? NULL : "the JSON is not valid";
}

/* Whether every text format can spell the names: printable ASCII, with no blank at either end. */
static bool has_plain_names(const struct profile *profile)
{
	for (node_id node = 1; node < profile->node_count; node++) {
		struct slice name = profile_frame_name(profile, profile->nodes[node].frame);
		if (!name.len || slice_trim(name).len != name.len || name.ptr[0] == '#')
			return false;
		for (size_t i = 0; i < name.len; i++)
			if (name.ptr[i] < ' ' || name.ptr[i] > '~')
				return false;
	}
	return !profile_has_self(profile, PROFILE_ROOT);
}

/* The stacks, without the line of settings, of which other formats keep only the unit. */
static struct slice stacks_of(const struct trial *trial, struct buffer *folded)
{
	trial_fold(trial, folded);
	struct slice text = buffer_slice(folded);
	if (slice_starts_with(text, "# "))
		slice_next_field(&text, '\n');
	return text;
}

static bool has_prompt(struct slice text)
{
	struct probe probe = { text, true };
	for (struct slice line; probe_next_line(&probe, &line);)
		if (prompt_matches(line))
			return true;
	return false;
}

static const char *check_round_trip(const struct trial *trial, struct slice text, const char *format,
                                    enum likeness likeness)
{
	const struct profile *profile = trial->model.profile;
	if (profile_is_empty(profile))
		return NULL;
	CLEANUP(trial_release) struct trial again;
	struct trial_opts opts = { .format = formats[format_find(format)], .strict = true };
	if (likeness == SAME_TOTAL && !opts.format->is_binary) /* a name could start like a compressed file */
		opts.piece_size = SIZE_MAX;
	if (strcmp(format, "folded") == 0 && has_prompt(text)) {
		CLEANUP(trial_release) struct trial screened;
		const char *broken = trial_read(&screened, text, &(struct trial_opts){ opts.format, .strict = true });
		if (broken || !screened.messages_len)
			return broken ? broken : "a stack like a prompt is dropped in silence";
		opts.piece_size = SIZE_MAX;
	}
	const char *broken = trial_read(&again, text, &opts);
	if (broken || !again.succeeded)
		return broken ? broken : "the output cannot be read back";
	for (int column = 0; column < METRIC_COLUMNS; column++)
		if (weight_compare(profile_total(profile, column), profile_total(again.model.profile, column)) != 0)
			return "the output has another total weight";
	if (profile_is_time(profile) != profile_is_time(again.model.profile))
		return "the output has another unit";
	CLEANUP(buffer_release) struct buffer before = { 0 }, after = { 0 };
	if (likeness == SAME_STACKS && !slice_equal(stacks_of(trial, &before), stacks_of(&again, &after)))
		return "the output has other stacks";
	return NULL;
}

static enum likeness likeness_in_text(const struct trial *trial)
{
	return has_plain_names(trial->model.profile) ? SAME_STACKS : SAME_TOTAL;
}

static const char *check_folded(struct trial *trial)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	trial_fold(trial, &text);
	return check_round_trip(trial, buffer_slice(&text), "folded", likeness_in_text(trial));
}

static const char *check_flame_as(struct trial *trial, const struct flame_opts *opts)
{
	WRITTEN(text, out);
	if (flame_write(out, trial->model.profile, opts, &trial->diag) < 0)
		return "the flame graph was refused";
	const char *broken = check_xml(out, &text);
	return broken || opts->no_script ? broken : check_round_trip(trial, buffer_slice(&text), "svg", SAME_STACKS);
}

static const char *check_flame(struct trial *trial)
{
	return check_flame_as(trial, &(struct flame_opts){ 0 });
}

static const char *check_flame_chart(struct trial *trial)
{
	return check_flame_as(trial, &(struct flame_opts){ .flamechart = true });
}

static const char *check_flame_reversed(struct trial *trial)
{
	return check_flame_as(trial, &(struct flame_opts){ .reverse = true, .no_script = true });
}

/* The format has no fractions, which are rounded with a warning. */
static const char *check_pprof(struct trial *trial)
{
	WRITTEN(text, out);
	const struct profile *profile = trial->model.profile;
	if (pprof_write(out, profile, &trial->diag) < 0)
		return profile->differential || profile_total(profile, METRIC_SHOWN).whole >= INT64_MAX / 2
		               ? NULL
		               : "pprof was refused";
	if (output_commit(out) < 0)
		return "pprof was not completed";
	return profile_has_fractions(profile)
	               ? NULL
	               : check_round_trip(trial, buffer_slice(&text), "pprof", likeness_in_text(trial));
}

static const char *check_speedscope(struct trial *trial)
{
	WRITTEN(text, out);
	if (speedscope_write(out, trial->model.profile, &trial->diag) < 0)
		return trial->model.profile->differential ? NULL : "speedscope was refused";
	const char *broken = check_json(out, &text);
	return broken ? broken : check_round_trip(trial, buffer_slice(&text), "speedscope", likeness_in_text(trial));
}

static const char *write_report(const struct report *report)
{
	WRITTEN(text, out);
	table_write_json(out, report);
	const char *broken = check_json(out, &text);
	table_write_csv(out, report);
	table_write_tsv(out, report);
	output_flush(out);
	text.len = 0;
	table_write_text(out, report);
	output_flush(out);
	return slice_find_byte(buffer_slice(&text), '\033') ? "a text table has an escape character" : broken;
}

static const char *check_tables(struct trial *trial)
{
	static const struct selection no_filters;
	CLEANUP(buffer_release) struct buffer summary = { 0 };
	summary_describe(&summary, &trial->model);
	struct report report = { .summary = buffer_slice(&summary),
		                 .unit = profile_unit(trial->model.profile),
		                 .width = 80 };
	CLEANUP(projection_release) struct projection functions = projection_of(trial->model.profile);
	CLEANUP(preorder_release) struct preorder preorder = { 0 };
	struct table_source source = { &trial->model, functions.profile, &no_filters, .text_width = 80, &preorder };
	for (size_t i = 0; i < table_kind_count; i++)
		VECTOR_PUSH(report.tables, table_build(table_kinds[i], &source, (struct table_order){ 0 }));
	const char *broken = write_report(&report);
	for (size_t i = 0; i < table_kind_count; i++)
		table_release(&report.tables.items[i]);
	mem_free(report.tables.items);
	return broken;
}

static const char *check_plot(struct trial *trial)
{
	WRITTEN(text, out);
	plot_write(out, &trial->model, (struct time_range){ 0 }, &(struct plot_opts){ 0 });
	return check_xml(out, &text);
}

static const char *check_chrome(struct trial *trial)
{
	WRITTEN(text, out);
	chrome_write(out, &trial->model.trace);
	return check_json(out, &text);
}

static const char *check_atrace(struct trial *trial)
{
	WRITTEN(text, out);
	atrace_write(out, &trial->model.trace);
	output_flush(out);
	CLEANUP(trial_release) struct trial again;
	return trial_read(&again, buffer_slice(&text),
	                  &(struct trial_opts){ .format = formats[format_find("atrace")] });
}

#define KEEPS_ALL                                                                                                      \
	.keeps_lines = true, .keeps_modules = true, .keeps_threads = true, .keeps_times = true, .keeps_metrics = true

const struct trial_writer trial_writers[] = {
	{ "folded", check_folded, { .keeps_trace = false } },
	{ "flame graph", check_flame, { KEEPS_ALL } },
	{ "flame chart", check_flame_chart, { KEEPS_ALL, .keeps_order = true } },
	{ "reversed flame graph", check_flame_reversed, { .keeps_trace = false } },
	{ "pprof", check_pprof, { KEEPS_ALL, .keeps_addresses = true } },
	{ "speedscope", check_speedscope, { .keeps_threads = true, .keeps_times = true } },
	{ "tables", check_tables, { .keeps_lines = true, .keeps_threads = true, .keeps_trace = true } },
	{ "plot", check_plot, { .keeps_trace = true, .keeps_timeline = true } },
	{ "chrome", check_chrome, { .keeps_trace = true, .keeps_timeline = true } },
	{ "atrace", check_atrace, { .keeps_trace = true, .keeps_timeline = true, .keeps_source = true } },
};

const size_t trial_writer_count = ARRAY_LEN(trial_writers);
