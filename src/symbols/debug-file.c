#include "symbols/debug-file.h"

#include <elfutils/libdwelf.h>
#include <limits.h>
#include <stdlib.h>
#include <zlib.h>

#include "symbols/elf-file.h"

#define DEBUG_FOLDER "/usr/lib/debug"

/* A file that is sought, and how to know it. */
struct search {
	pid_t pid;
	struct build_id build_id;
	bool has_crc;
	uint32_t crc;
	struct buffer path; /* of the latest candidate, without the process's root */
};

void debug_file_release(struct debug_file *debug)
{
	dwarf_file_free(debug->dwarf);
	dwarf_file_free(debug->shared_dwarf);
	elf_end(debug->separate);
	elf_end(debug->shared);
	mem_free(debug->separate_path);
	*debug = (struct debug_file){ 0 };
}

/* Build ids decide where both files have one: that saves reading the whole file, and survives dwz. */
static bool is_sought(const struct search *search, Elf *elf)
{
	struct build_id id = elf_file_build_id(elf);
	if (id.len && search->build_id.len)
		return build_id_equal(id, search->build_id);
	size_t size;
	const char *bytes = search->has_crc ? elf_rawfile(elf, &size) : NULL;
	return bytes && crc32_z(0, (const Bytef *)bytes, size) == search->crc;
}

static Elf *open_if_sought(const struct search *search, const char *path)
{
	Elf *elf = elf_file_open(path);
	/* A debug link may bear the name of the stripped file itself. */
	if (elf && is_sought(search, elf) &&
	    (!search->has_crc || elf_file_has_dwarf(elf) || elf_file_section_of_type(elf, SHT_SYMTAB)))
		return elf;
	elf_end(elf);
	return NULL;
}

static Elf *try_path(struct search *search)
{
	const char *path = buffer_string(&search->path);
	Elf *elf = open_if_sought(search, path);
	if (elf || !search->pid)
		return elf;
	CLEANUP(buffer_release) struct buffer rooted = { 0 };
	buffer_printf(&rooted, "/proc/%d/root%s", search->pid, path);
	return open_if_sought(search, buffer_string(&rooted));
}

static Elf *try_build_id(struct search *search)
{
	if (!search->build_id.len)
		return NULL;
	search->path.len = 0;
	buffer_add_string(&search->path, DEBUG_FOLDER);
	build_id_add_path(&search->path, search->build_id);
	buffer_add_string(&search->path, ".debug");
	return try_path(search);
}

static Elf *try_folders(struct search *search, struct debug_folders *folders)
{
	const char *path = debug_folders_find_names(folders, search->build_id);
	Elf *elf = path ? elf_file_open_build(path, search->build_id) : NULL;
	if (elf) {
		search->path.len = 0;
		buffer_add_string(&search->path, path);
	}
	return elf;
}

/* Try `prefix`, the folder of `file`, `subfolder` and `name` joined. */
static Elf *try_beside(struct search *search, const char *prefix, const char *file, const char *subfolder,
                       const char *name)
{
	int folder_len = (int)(slice_basename(slice_from(file)).ptr - file);
	search->path.len = 0;
	buffer_printf(&search->path, "%s%.*s%s%s", prefix, folder_len, file, subfolder, name);
	return try_path(search);
}

static Elf *try_debug_link(struct search *search, Elf *mapped, const char *path)
{
	const char *name = dwelf_elf_gnu_debuglink(mapped, &search->crc);
	if (!name)
		return NULL;
	search->has_crc = true;
	Elf *elf = try_beside(search, "", path, "", name);
	if (!elf)
		elf = try_beside(search, "", path, ".debug/", name);
	return elf ? elf : try_beside(search, DEBUG_FOLDER, path, "", name);
}

Elf *debug_file_separate(struct debug_file *debug)
{
	if (debug->separate_sought)
		return debug->separate;
	debug->separate_sought = true;

	struct search search = { .pid = debug->pid, .build_id = debug->build_id };
	Elf *elf = try_build_id(&search);
	if (!elf && debug->mapped)
		elf = try_debug_link(&search, debug->mapped, debug->path);
	Elf *kept = elf_file_has_dwarf(elf) || elf_file_has_dwarf(debug->mapped) ? NULL
	                                                                         : try_folders(&search, debug->folders);
	if (kept) {
		elf_end(elf);
		elf = kept;
	}
	if (elf)
		debug->separate_path = mem_copy_string(search.path.data, search.path.len);
	else
		elf = elf_file_from_perf_cache(search.build_id, "debug");
	buffer_release(&search.path);
	return debug->separate = elf;
}

bool debug_file_has_dwarf(struct debug_file *debug)
{
	return elf_file_has_dwarf(debug->mapped) || elf_file_has_dwarf(debug_file_separate(debug));
}

/* dwz moves what several programs have in common to one file. */
static void attach_shared(struct debug_file *debug, const char *referrer)
{
	const char *name;
	const void *id;
	ssize_t id_len = dwelf_dwarf_gnu_debugaltlink(dwarf_file_dwarf(debug->dwarf), &name, &id);
	if (id_len <= 0)
		return;
	struct search search = { .pid = debug->pid, .build_id = build_id_from(id, (size_t)id_len) };
	if (!debug->shared)
		debug->shared = try_build_id(&search);
	if (!debug->shared)
		debug->shared = try_beside(&search, "", name[0] == '/' ? "" : referrer, "", name);
	char resolved[PATH_MAX]; /* the files under .build-id are often links */
	if (!debug->shared && realpath(referrer, resolved))
		debug->shared = try_beside(&search, "", resolved, "", name);
	if (!debug->shared)
		debug->shared = try_folders(&search, debug->folders);
	buffer_release(&search.path);

	debug->shared_dwarf = debug->shared ? dwarf_file_new(debug->shared, false) : NULL;
	if (!debug->shared_dwarf || !dwarf_file_dwarf(debug->shared_dwarf)) {
		debug->problem = "the file that dwz split from its debug information is missing";
		return;
	}
	dwarf_file_need_units(debug->shared_dwarf);
	dwarf_setalt(dwarf_file_dwarf(debug->dwarf), dwarf_file_dwarf(debug->shared_dwarf));
}

/* Without DWARF in either, the mapped file may still have .debug_frame. */
static Elf *elf_for_dwarf(struct debug_file *debug)
{
	return !elf_file_has_dwarf(debug->mapped) && debug_file_separate(debug) ? debug->separate : debug->mapped;
}

static void open_dwarf(struct debug_file *debug, Elf *elf)
{
	bool is_separate = elf != debug->mapped, has_dwarf = elf_file_has_dwarf(elf);
	debug->dwarf = dwarf_file_new(elf, is_separate);
	if (dwarf_file_dwarf(debug->dwarf))
		attach_shared(debug, is_separate && debug->separate_path ? debug->separate_path : debug->path);
	else if (has_dwarf)
		debug->problem = "libdw cannot read its debug information";
}

struct dwarf_file *debug_file_dwarf(struct debug_file *debug)
{
	Elf *elf = debug->dwarf ? NULL : elf_for_dwarf(debug);
	if (elf)
		open_dwarf(debug, elf);
	return debug->dwarf && dwarf_file_dwarf(debug->dwarf) ? debug->dwarf : NULL;
}

const char *debug_file_problem(const struct debug_file *debug)
{
	const char *problem = debug->dwarf ? dwarf_file_problem(debug->dwarf) : NULL;
	if (!problem && debug->shared_dwarf)
		problem = dwarf_file_problem(debug->shared_dwarf);
	return problem ? problem : debug->problem;
}

Dwarf_CFI *debug_file_frame_rules(struct debug_file *debug)
{
	Elf *elf = elf_for_dwarf(debug);
	GElf_Shdr header;
	bool has_rules = elf_file_section_named(elf, ".debug_frame", &header) ||
	                 elf_file_section_named(elf, ".zdebug_frame", &header);
	return has_rules && debug_file_dwarf(debug) ? dwarf_getcfi(dwarf_file_dwarf(debug->dwarf)) : NULL;
}
