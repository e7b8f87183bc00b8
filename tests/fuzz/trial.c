#include "trial.h"

#include <err.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "analysis/stacks.h"
#include "base/utf8.h"
#include "model/projection.h"
#include "pieces.h"
#include "render/export/folded.h"

const char *trial_data_path(const char *name)
{
	static char path[PATH_MAX];
	const char *top = getenv("srcdir");
	snprintf(path, sizeof(path), "%s/tests/data/%s", top ? top : ".", name);
	return path;
}

/* --inline is left out, because it opens the files that the input names. */
static void set_flags(const struct format *format, void *target, uint32_t flags)
{
	for (const struct cli_option *option = format->options; option && option->name; option++, flags >>= 1) {
		void *field = (char *)target + option->offset;
		if (strcmp(option->name, "exe") == 0)
			option->parse(field, trial_data_path("gprof/primes.symbols"));
		else if (flags & 1 && !option->value_name && strcmp(option->name, "inline") != 0)
			option->parse(field, NULL);
	}
}

static struct input *open_input(struct slice bytes, const struct trial_opts *opts, struct diag *diag)
{
	if (!opts->ahead.threads)
		return opts->piece_size ? input_in_pieces(bytes, opts->piece_size, PIECES_EVEN, diag)
		                        : input_from_bytes("in", bytes, diag);
	char path[] = "/tmp/fg-trial-XXXXXX";
	int fd = mkstemp(path);
	if (fd < 0 || write(fd, bytes.ptr, bytes.len) != (ssize_t)bytes.len || close(fd) < 0)
		err(EXIT_FAILURE, "%s", path);
	struct input *in = input_open(path, diag);
	if (!in || unlink(path) < 0)
		err(EXIT_FAILURE, "%s", path);
	in->name = "in";
	in->read_ahead = opts->ahead;
	return in;
}

static int read_in_pieces(struct sink *sink, struct slice bytes, const struct trial_opts *opts, const void *format_opts)
{
	const struct format *format = opts->format;
	CLEANUP(input_freep) struct input *in = open_input(bytes, opts, sink_diag(sink));
	sink_begin_input(sink, in->name, in);
	void *reader = format->reader_new ? format->reader_new(format_opts, sink) : sink;
	bool failed = format->read(reader, in) < 0 || sink_end_input(sink) < 0 ||
	              (format->finish && format->finish(reader) < 0);
	input_report_malformed(in);
	if (format->reader_free)
		format->reader_free(reader);
	return failed ? -1 : 0;
}

static bool read_model(struct trial *trial, struct slice bytes, const struct trial_opts *opts)
{
	CLEANUP(read_opts_release) struct read_opts read;
	read_opts_init(&read);
	read.from = opts->format;
	for (size_t i = 0; i < format_count; i++)
		set_flags(formats[i], read.format_opts[i], formats[i] == opts->format ? opts->flags : 0);

	CLEANUP(sink_freep) struct sink *sink = sink_new(&opts->sink, &trial->diag);
	CLEANUP(read_run_freep) struct read_run *run = read_run_new(&read, sink);
	if (opts->piece_size) {
		if (read_in_pieces(sink, bytes, opts, read.format_opts[format_find(opts->format->name)]) < 0)
			return false;
	} else if (read_run_add(run, open_input(bytes, opts, &trial->diag)) < 0 || read_run_finish(run) < 0) {
		return false;
	}
	return stacks_derive(sink) == 0 && sink_take_model(sink, &trial->model) == 0;
}

static struct slice messages_of(const struct trial *trial)
{
	return (struct slice){ trial->messages, trial->messages_len };
}

static bool is_printable(struct slice text)
{
	while (text.len) {
		uint32_t code = utf8_next(&text);
		if (code == UTF8_INVALID || (code < 0x20 && code != '\n') || (code >= 0x7f && code < 0xa0))
			return false;
	}
	return true;
}

static bool has_error(struct slice messages)
{
	while (messages.len)
		if (!slice_starts_with(slice_next_field(&messages, '\n'), "trial: warning: "))
			return true;
	return false;
}

static const char *check_profile(const struct profile *profile)
{
	for (size_t i = 0; i < profile->log.samples.count; i++) {
		const struct sample *sample = &profile->log.samples.items[i];
		if (sample->stack >= profile->node_count || sample->thread > profile->log.threads.list.count)
			return "a sample has a stack or a thread that does not exist";
	}
	for (int column = 0; column < METRIC_COLUMNS; column++) {
		struct weight sum = { 0 };
		for (node_id node = 0; node < profile->node_count; node++)
			if (!weight_add(&sum, profile_self(profile, column, node)))
				return "the weights overflow";
		if (weight_compare(sum, profile_total(profile, column)) != 0)
			return "the weights do not add up to the total";
		for (size_t i = 0; i < profile->log.samples.count && column < (int)profile_column_count(profile); i++)
			sum = weight_difference(
				sum, profile_weight_of(profile, &profile->log.samples.items[i], (metric_id)column));
		if (profile->log.samples.count && !weight_is_zero(sum))
			return "the log does not add up to the total";
	}
	return NULL;
}

const char *trial_read(struct trial *trial, struct slice bytes, const struct trial_opts *opts)
{
	*trial = (struct trial){ .diag = { .tool = "trial", .strict = opts->strict } };
	trial->diag.stream = open_memstream(&trial->messages, &trial->messages_len);
	trial->succeeded = read_model(trial, bytes, opts);
	fflush(trial->diag.stream);
	if (!is_printable(messages_of(trial)))
		return "a message has control characters";
	if (!trial->succeeded)
		return has_error(messages_of(trial)) ? NULL : "reading failed without an error message";
	return check_profile(trial->model.profile);
}

void trial_release(struct trial *trial)
{
	if (trial->diag.stream)
		fclose(trial->diag.stream);
	free(trial->messages);
	model_release(&trial->model);
}

void trial_fold(const struct trial *trial, struct buffer *folded)
{
	CLEANUP(output_freep) struct output *out = output_to_buffer(folded);
	CLEANUP(projection_release) struct projection functions = projection_of(trial->model.profile);
	folded_write(out, functions.profile, &(struct folded_opts){ 0 });
	output_flush(out);
}

const char *trial_split(struct slice bytes, const struct trial_opts *opts)
{
	struct trial_opts at_once = *opts;
	at_once.piece_size = opts->piece_size ? SIZE_MAX : 0;
	at_once.ahead.threads = MIN_OF(opts->ahead.threads, 1);
	CLEANUP(trial_release) struct trial whole = { 0 }, split = { 0 };
	const char *broken = trial_read(&whole, bytes, &at_once);
	if (broken || (broken = trial_read(&split, bytes, opts)))
		return broken;
	if (whole.succeeded != split.succeeded)
		return "whether reading succeeds depends on how the bytes arrive";
	if (!whole.succeeded && !opts->ahead.threads)
		return NULL;
	if (!slice_equal(messages_of(&whole), messages_of(&split)))
		return "the messages depend on how the bytes arrive";
	if (!whole.succeeded)
		return NULL;

	CLEANUP(buffer_release) struct buffer expected = { 0 }, got = { 0 };
	trial_fold(&whole, &expected);
	trial_fold(&split, &got);
	return slice_equal(buffer_slice(&expected), buffer_slice(&got)) ? NULL
	                                                                : "the stacks depend on how the bytes arrive";
}
