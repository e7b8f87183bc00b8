#include "tools/writers.h"

#include <strings.h>

#include "render/pprof.h"
#include "render/speedscope.h"

static const struct {
	const char *name, *extensions[2];
} writers[] = {
	[WRITER_FOLDED] = { "folded", { "folded" } },
	[WRITER_PPROF] = { "pprof", { "pb.gz", "pprof" } },
	[WRITER_SPEEDSCOPE] = { "speedscope", { "json", "speedscope" } },
	[WRITER_SVG] = { "svg", { "svg" } },
};

bool path_has_extension(const char *path, const char *extension)
{
	if (!path || strlen(path) <= strlen(extension))
		return false;
	const char *dot = path + strlen(path) - strlen(extension) - 1;
	return *dot == '.' && strcasecmp(dot + 1, extension) == 0;
}

enum writer writer_named(const char *name)
{
	for (enum writer writer = WRITER_FOLDED; writer < ARRAY_LEN(writers); writer++)
		if (strcmp(writers[writer].name, name) == 0)
			return writer;
	return WRITER_NONE;
}

enum writer writer_of_path(const char *path)
{
	for (enum writer writer = WRITER_FOLDED; writer < ARRAY_LEN(writers); writer++)
		for (size_t i = 0; i < ARRAY_LEN(writers[writer].extensions); i++)
			if (writers[writer].extensions[i] && path_has_extension(path, writers[writer].extensions[i]))
				return writer;
	return WRITER_NONE;
}

int writer_write(enum writer writer, struct output *out, const struct profile *profile, const struct writer_opts *opts,
                 struct diag *diag)
{
	switch (writer) {
	case WRITER_PPROF:
		return pprof_write(out, profile, diag);
	case WRITER_SPEEDSCOPE:
		return speedscope_write(out, profile, diag);
	case WRITER_SVG:
		return flame_write(out, profile, &opts->flame, diag);
	default:
		folded_write(out, profile, &opts->folded);
		return 0;
	}
}

int writer_save(enum writer writer, const char *path, const struct profile *profile, const struct writer_opts *opts,
                struct diag *diag)
{
	if (writer == WRITER_SVG && profile_is_empty(profile) && output_would_replace(path))
		return 0;
	CLEANUP(output_freep) struct output *out = output_open(path, diag);
	if (!out || writer_write(writer, out, profile, opts, diag) < 0)
		return -1;
	return output_commit(out);
}
