#include "tools/writers.h"

#include "render/export/pprof.h"
#include "render/export/speedscope.h"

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
		folded_write(out, profile, &opts->folded);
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
