#include "collapse/read.h"

#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

#include "collapse/detect.h"
#include "io/file.h"

struct read_run {
	const struct read_opts *opts;
	struct sink *sink;
	const char *program;
	struct input *latest; /* kept for the messages of readers that finish late */
	void *readers[];      /* for each row of the format table; NULL until it is needed */
};

void read_opts_init(struct read_opts *opts)
{
	*opts = (struct read_opts){ .format_opts = mem_alloc(format_count, sizeof(void *)) };
	for (size_t i = 0; i < format_count; i++)
		opts->format_opts[i] = mem_alloc(1, formats[i]->opts_size);
}

void read_opts_release(struct read_opts *opts)
{
	for (size_t i = 0; i < format_count; i++)
		mem_free(opts->format_opts[i]);
	mem_free(opts->format_opts);
}

struct read_run *read_run_new(const struct read_opts *opts, struct sink *sink)
{
	struct read_run *run = mem_alloc(1, sizeof(*run) + format_count * sizeof(void *));
	run->opts = opts;
	run->sink = sink;
	return run;
}

void read_run_free(struct read_run *run)
{
	if (!run)
		return;
	for (size_t i = 0; i < format_count; i++)
		if (run->readers[i] && formats[i]->reader_free)
			formats[i]->reader_free(run->readers[i]);
	input_free(run->latest);
	mem_free(run);
}

void read_run_freep(struct read_run **run)
{
	read_run_free(*run);
}

bool read_run_take_program(struct read_run *run, const char *path)
{
	struct stat status;
	char magic[SELFMAG];
	int fd = regular_file_open(AT_FDCWD, path, &status);
	if (fd < 0)
		return false;
	if (read(fd, magic, SELFMAG) == SELFMAG && memcmp(magic, ELFMAG, SELFMAG) == 0)
		run->program = path;
	close(fd);
	for (size_t i = 0; i < format_count && run->program; i++)
		if (formats[i]->take_program)
			formats[i]->take_program(run->opts->format_opts[i], path);
	return run->program != NULL;
}

int read_run_add(struct read_run *run, struct input *in)
{
	input_free(run->latest);
	run->latest = in;
	sink_begin_input(run->sink, in->name, in);

	int index = detect_format(in, run->opts->from, run->opts->fallback);
	if (index < 0)
		return -1;
	const struct format *format = formats[index];
	if (run->program && !format->take_program)
		return diag_error(
			in->diag,
			"%s is a program, which goes only before a gmon.out; %s is in the format '%s', and needs none",
			run->program, in->name, format->name);
	if (!run->readers[index])
		run->readers[index] =
			format->reader_new ? format->reader_new(run->opts->format_opts[index], run->sink) : run->sink;
	if (format->read(run->readers[index], in) < 0)
		return -1;

	if (!sink_records(run->sink) && in->malformed_count)
		return diag_error(in->diag, "%s; nothing in this input is in the format '%s'",
		                  buffer_string(&in->first_malformed), format->name);
	input_report_malformed(in);
	return sink_end_input(run->sink);
}

static bool has_flags(const struct read_run *run, size_t index)
{
	const char *opts = run->opts->format_opts[index];
	for (size_t i = 0; i < formats[index]->opts_size; i++)
		if (opts[i])
			return true;
	return false;
}

/* A saved profile seems to be its source, but its frames have been named already. */
static void check_flags(const struct read_run *run)
{
	const char *saved = NULL;
	bool is_flagged = false;
	for (size_t i = 0; i < format_count; i++) {
		if (run->readers[i] && !formats[i]->is_saved_form)
			return;
		saved = run->readers[i] ? formats[i]->name : saved;
		is_flagged |= has_flags(run, i);
	}
	if (saved && is_flagged)
		diag_warn(sink_diag(run->sink),
		          "the flags for other formats do nothing to %s input; --weight picks an event, and --thread a "
		          "thread",
		          saved);
}

int read_run_finish(struct read_run *run)
{
	check_flags(run);
	for (size_t i = 0; i < format_count; i++)
		if (run->readers[i] && formats[i]->finish && formats[i]->finish(run->readers[i]) < 0)
			return -1;
	return 0;
}
