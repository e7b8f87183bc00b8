#include "tools/writers.h"

#include "model/projection.h"
#include "render/export/pprof.h"
#include "render/export/speedscope.h"

void writer_ask(enum output_format format, const struct writer_opts *opts, struct sink_opts *sink)
{
	bool is_whole = format == OUTPUT_PPROF || (format == OUTPUT_SVG && !opts->flame.no_script);
	sink->keeps_lines = sink->keeps_modules = sink->keeps_metrics = is_whole;
	sink->keeps_threads = sink->keeps_times = is_whole || format == OUTPUT_SPEEDSCOPE;
	sink->keeps_addresses = format == OUTPUT_PPROF;
	sink->keeps_order = format == OUTPUT_SVG && opts->flame.flamechart;
}

static void write_folded(struct output *out, const struct profile *profile, const struct folded_opts *opts)
{
	CLEANUP(projection_release) struct projection functions = projection_of(profile);
	folded_write(out, functions.profile, opts);
}

int writer_write(enum output_format format, struct output *out, const struct profile *profile,
                 const struct writer_opts *opts, struct diag *diag)
{
	switch (format) {
	case OUTPUT_PPROF:
		return pprof_write(out, profile, diag);
	case OUTPUT_SPEEDSCOPE:
		return speedscope_write(out, profile, diag);
	case OUTPUT_SVG:
		return flame_write(out, profile, &opts->flame, diag);
	default:
		write_folded(out, profile, &opts->folded);
		return 0;
	}
}

int writer_save(const struct destination *destination, const struct profile *profile, const struct writer_opts *opts,
                struct diag *diag)
{
	bool has_failed = destination->format == OUTPUT_SVG && profile_is_empty(profile);
	CLEANUP(output_freep) struct output *out = destination_open(destination, has_failed, diag);
	if (!out || writer_write(destination->format, out, profile, opts, diag) < 0)
		return -1;
	return output_commit(out);
}
