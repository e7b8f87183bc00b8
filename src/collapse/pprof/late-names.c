#include "collapse/pprof/late-names.h"

#include "machine/gaps.h"

struct saved_mapping {
	struct module module;
	struct binary *binary; /* NULL until an address needs it */
};

struct late_names {
	struct sink *sink;
	struct perf_opts opts;
	struct perf_names *frames;
	struct binary_set *binaries;
	VECTOR(struct saved_mapping) mappings;
	struct intmap mapping_numbers; /* from an id to the index, plus 1 */
	struct intmap unnamed;         /* the same, from the id of a location that is left without a name */
	VECTOR(struct code) codes;
	struct gaps gaps;
};

struct late_names *late_names_new(struct sink *sink)
{
	struct late_names *names = mem_alloc(1, sizeof(*names));
	names->sink = sink;
	names->frames = perf_names_new(&names->opts, false, sink);
	return names;
}

void late_names_free(struct late_names *names)
{
	perf_names_free(names->frames);
	binary_set_free(names->binaries);
	mem_free(names->mappings.items);
	intmap_release(&names->mapping_numbers);
	intmap_release(&names->unnamed);
	mem_free(names->codes.items);
	gaps_release(&names->gaps);
	mem_free(names);
}

void late_names_add_mapping(struct late_names *names, uint64_t id, struct module module)
{
	if (!build_id_from_hex(module.build_id).len || slice_starts_with(module.path, "["))
		return;
	if (!names->binaries) {
		struct binary_opts naming = { .inlined_frames = true,
			                      .lines = sink_wants(names->sink)->keeps_lines,
			                      .debug_folders = sink_debug_folders(names->sink),
			                      .may_download = true,
			                      .only_names = true };
		names->binaries = binary_set_new(&naming, sink_diag(names->sink));
	}
	VECTOR_PUSH(names->mappings, (struct saved_mapping){ module, NULL });
	*intmap_put(&names->mapping_numbers, id) = (uint32_t)names->mappings.count;
}

static struct binary *binary_of(struct late_names *names, struct saved_mapping *mapping)
{
	if (mapping->binary)
		return mapping->binary;
	CLEANUP(buffer_release) struct buffer path = { 0 };
	buffer_add(&path, mapping->module.path);
	struct binary_key key = { buffer_string(&path), build_id_from_hex(mapping->module.build_id),
		                  .start = mapping->module.start, .end = mapping->module.end,
		                  .file_offset = mapping->module.file_offset };
	return mapping->binary = binary_set_get(names->binaries, &key);
}

/* As fg-record and perf's scripts call code without a symbol: [FILE], or [FILE <ADDRESS>]. */
static bool is_unnamed(struct slice name, struct slice path)
{
	struct slice file = slice_basename(path);
	if (!slice_eat(&name, "[") || !slice_equal(slice_take(name, MIN_OF(name.len, file.len)), file))
		return false;
	name = slice_skip(name, file.len);
	return slice_is(name, "]") || slice_starts_with(name, " <");
}

/* Some writers leave a mapping's bounds at 0. A program with fixed addresses shows whether they can be believed. */
static bool find_address(const struct saved_mapping *mapping, uint64_t saved, uint64_t *address)
{
	const struct module *module = &mapping->module;
	GElf_Ehdr header;
	return saved >= module->start &&
	       binary_address_of(mapping->binary, saved - module->start + module->file_offset, address) &&
	       (!module->end || !gelf_getehdr(binary_elf(mapping->binary), &header) || header.e_type != ET_EXEC ||
	        *address == saved);
}

static struct perf_named name_from_binary(struct late_names *names, struct saved_mapping *mapping, uint64_t saved)
{
	struct code code = { .module = mapping->module.path, .binary = binary_of(names, mapping) };
	const struct symbol *symbols;
	size_t count =
		find_address(mapping, saved, &code.address) ? binary_symbols(code.binary, code.address, &symbols) : 0;
	names->codes.count = 0;
	for (size_t i = 0; i < count; i++)
		VECTOR_PUSH(names->codes, code_with_symbol(code, &symbols[i]));
	return count ? perf_names_resolve(names->frames, names->codes.items, count, false) : (struct perf_named){ 0 };
}

struct perf_named late_names_resolve(struct late_names *names, struct saved_location location)
{
	uint32_t number = intmap_get(&names->mapping_numbers, location.mapping);
	if (!number || !location.address)
		return (struct perf_named){ 0 };
	struct saved_mapping *mapping = &names->mappings.items[number - 1];
	struct perf_named named = name_from_binary(names, mapping, location.address);
	bool lacks_name = !location.name.len || is_unnamed(location.name, mapping->module.path);
	if (lacks_name && !named.count)
		*intmap_put(&names->unnamed, location.id) = number;
	/* A name that differs may have been given by --rename. */
	bool fits = lacks_name ||
	            (named.count &&
	             slice_equal(profile_frame_name(sink_profile(names->sink), named.frames[0]), location.name));
	return fits ? named : (struct perf_named){ 0 };
}

void late_names_count(struct late_names *names, uint64_t innermost_id, uint64_t weight)
{
	uint32_t number = intmap_get(&names->unnamed, innermost_id);
	gaps_add(&names->gaps, number ? names->mappings.items[number - 1].binary : NULL,
	         number ? GAP_OF_NAMES : GAP_NONE, weight);
}

void late_names_report(const struct late_names *names)
{
	gaps_report(&names->gaps, GAP_OF_NAMES, sink_diag(names->sink));
}
