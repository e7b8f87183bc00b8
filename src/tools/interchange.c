#include "tools/interchange.h"

#include "render/pprof.h"
#include "render/speedscope.h"

static const struct interchange interchanges[] = {
	{ "pprof", { ".pb.gz", ".pprof" }, pprof_write },
	{ "speedscope", { ".json", ".speedscope" }, speedscope_write },
};

const struct interchange *interchange_named(const char *name)
{
	for (size_t i = 0; i < ARRAY_LEN(interchanges); i++)
		if (strcmp(interchanges[i].name, name) == 0)
			return &interchanges[i];
	return NULL;
}

const struct interchange *interchange_of_path(const char *path)
{
	for (size_t i = 0; path && i < ARRAY_LEN(interchanges); i++)
		for (size_t each = 0; each < ARRAY_LEN(interchanges[i].extensions); each++)
			if (slice_ends_with(slice_from(path), interchanges[i].extensions[each]))
				return &interchanges[i];
	return NULL;
}
