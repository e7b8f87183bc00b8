#include "tools/destination.h"

#include <strings.h>

#include "base/cli.h"

static const struct {
	const char *name, *extensions[2];
	const char *tool; /* to send the user to */
} output_formats[] = {
	[OUTPUT_FOLDED] = { "folded", { "folded" }, "fg-collapse" },
	[OUTPUT_PPROF] = { "pprof", { "pb.gz", "pprof" }, "fg-collapse" },
	[OUTPUT_SPEEDSCOPE] = { "speedscope", { "json", "speedscope" }, "fg-collapse" },
	[OUTPUT_SVG] = { "svg", { "svg" }, "fg-svg" },
	[OUTPUT_CHROME] = { "chrome", { "json" }, "fg-plot" },
	[OUTPUT_ATRACE] = { "atrace", { "atrace" }, "fg-plot" },
	[OUTPUT_TEXT] = { .name = "text" },
	[OUTPUT_TSV] = { "tsv", { "tsv" }, "fg-report" },
	[OUTPUT_CSV] = { "csv", { "csv" }, "fg-report" },
	[OUTPUT_JSON] = { "json", { "json" }, "fg-report" },
	[OUTPUT_PERF_TEXT] = { .name = "perf script" },
};

/* What people expect of a tool that draws, and what they can do with its SVG instead. */
static const struct {
	const char *extension, *remedy;
} conversions[] = {
	{ "png", "convert it with 'rsvg-convert -o FILE.png FILE.svg'" },
	{ "pdf", "convert it with 'rsvg-convert -f pdf -o FILE.pdf FILE.svg'" },
	{ "html", "open it in a browser, or make a still picture with 'rsvg-convert -o FILE.png FILE.svg'" },
};

static const char *const other_compressions[] = { "zst", "xz", "bz2" };

enum output_format output_format_named(const enum output_format *offered, const char *name)
{
	while (*offered && strcasecmp(output_formats[*offered].name, name) != 0)
		offered++;
	return *offered;
}

void output_format_list(const enum output_format *offered, struct buffer *choices)
{
	for (; *offered; offered++)
		cli_add_choice(choices, output_formats[*offered].name);
}

static bool chop_extension(struct slice *name, const char *extension)
{
	size_t len = strlen(extension);
	if (name->len <= len || name->ptr[name->len - len - 1] != '.' ||
	    strncasecmp(slice_end(*name) - len, extension, len) != 0)
		return false;
	name->len -= len + 1;
	return true;
}

/* A further .gz does not hide it. */
static bool says(const char *path, const char *extension)
{
	struct slice name = slice_from(path);
	return chop_extension(&name, extension) || (chop_extension(&name, "gz") && chop_extension(&name, extension));
}

bool path_has_extension(const char *path, const char *extension)
{
	struct slice name = slice_from(path ? path : "");
	return chop_extension(&name, extension);
}

/* The format's extension that `path` has, or NULL. */
static const char *extension_of(const char *path, enum output_format format)
{
	for (size_t i = 0; i < ARRAY_LEN(output_formats[format].extensions); i++) {
		const char *extension = output_formats[format].extensions[i];
		if (extension && says(path, extension))
			return extension;
	}
	return NULL;
}

static int refuse_other_tools_format(const char *path, enum output_format format, const enum output_format *offered,
                                     struct diag *diag)
{
	CLEANUP(buffer_release) struct buffer own = { 0 };
	for (; *offered; offered++)
		if (output_formats[*offered].extensions[0])
			buffer_printf(&own, "%s.%s", !own.len ? "" : (offered[1] ? ", " : " or "),
			              output_formats[*offered].extensions[0]);
	return diag_error(diag, "%s: this tool writes %s; for .%s, use %s", path, buffer_string(&own),
	                  extension_of(path, format), output_formats[format].tool);
}

/* For a name that says none of the formats offered: it must not say anything else. */
static int check_says_nothing(const char *path, const enum output_format *offered, struct diag *diag)
{
	for (enum output_format format = OUTPUT_FOLDED; format < ARRAY_LEN(output_formats); format++)
		if (extension_of(path, format))
			return refuse_other_tools_format(path, format, offered, diag);
	for (size_t i = 0; i < ARRAY_LEN(conversions); i++)
		if (says(path, conversions[i].extension))
			return diag_error(diag, "%s: .%s is not written; %s FILE.svg and %s", path,
			                  conversions[i].extension,
			                  output_format_named(offered, "svg") ? "write" : "have fg-svg write",
			                  conversions[i].remedy);
	for (size_t i = 0; i < ARRAY_LEN(other_compressions); i++)
		if (path_has_extension(path, other_compressions[i]))
			diag_warn(diag, "%s is not compressed as its name says; only .gz is", path);
	return 0;
}

int destination_choose(struct destination *destination, const enum output_format *offered, enum output_format asked,
                       struct diag *diag)
{
	const char *path = destination->path ? destination->path : "-";
	if (path_has_extension(path, "gz.gz"))
		return diag_error(diag, "%s: the output is compressed only once; leave out the last .gz", path);
	destination->is_compressed = path_has_extension(path, "gz");

	const enum output_format *said = offered;
	while (*said && !extension_of(path, *said))
		said++;
	if (!*said) {
		destination->format = asked ? asked : offered[0];
		return check_says_nothing(path, offered, diag);
	}
	if (asked && asked != *said)
		return diag_error(diag, "%s: the name says %s, but the format asked for is %s", path,
		                  output_formats[*said].name, output_formats[asked].name);
	destination->format = *said;
	return 0;
}

struct output *destination_open(const struct destination *destination, bool has_failed, struct diag *diag)
{
	bool is_discarded = has_failed && output_would_replace(destination->path);
	struct output *out = output_open(is_discarded ? "/dev/null" : destination->path, diag);
	if (out && destination->is_compressed)
		output_compress(out);
	return out;
}
