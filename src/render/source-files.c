#include "render/source-files.h"

#include "base/clock.h"
#include "base/home.h"
#include "io/file.h"

#define TAB_WIDTH 4
#define SOURCE_SIZE_MAX ((off_t)64 << 20)

void source_files_release(struct source_files *sources)
{
	for (size_t i = 0; i < sources->files.count; i++) {
		buffer_release(&sources->files.items[i].text);
		mem_free(sources->files.items[i].lines.items);
	}
	mem_free(sources->files.items);
	strtab_release(&sources->paths);
	strtab_release(&sources->missing);
	buffer_release(&sources->scratch);
}

void source_files_report(const struct source_files *sources)
{
	size_t count = sources->missing.count;
	if (count == 1)
		diag_warn(sources->diag, "cannot read the source %s; run this in the folder that has it",
		          strtab_get(&sources->missing, 0).ptr);
	else if (count)
		diag_warn(sources->diag,
		          "cannot read %zu source files, such as %s; run this in the folder that has them", count,
		          strtab_get(&sources->missing, 0).ptr);
}

/* Where the profile's path leads nowhere, as on another machine, ever shorter ends of it are tried from here. */
static const char *find_file(struct source_files *sources, struct slice path, struct stat *status)
{
	sources->scratch.len = 0;
	home_expand(&sources->scratch, path);
	const char *rest = buffer_string(&sources->scratch);
	while (rest && (stat(rest, status) < 0 || !S_ISREG(status->st_mode) || status->st_size > SOURCE_SIZE_MAX)) {
		rest = strchr(rest, '/');
		rest = rest ? rest + 1 : NULL;
	}
	return rest;
}

static void load(struct source_files *sources, struct source_file *file, struct slice path)
{
	struct stat status;
	const char *found = find_file(sources, path, &status);
	if (!found || regular_file_read(found, &file->text) != 0) {
		file->is_reported = true;
		strtab_intern(&sources->missing, path);
		return;
	}
	if (found != sources->scratch.data)
		diag_note(sources->diag, "taking ./%s for %s", found, path.ptr);
	if (sources->written_ns && clock_ns_of(status.st_mtim) > sources->written_ns)
		diag_warn(sources->diag, "%s is newer than the profile, so its lines may have moved", found);
	for (struct slice rest = buffer_slice(&file->text); rest.len;)
		VECTOR_PUSH(file->lines, slice_trim_right(slice_next_field(&rest, '\n')));
}

const struct source_file *source_files_find(struct source_files *sources, struct slice path, uint64_t line)
{
	uint32_t number = strtab_intern(&sources->paths, path);
	if (number == sources->files.count) {
		VECTOR_PUSH(sources->files, (struct source_file){ 0 });
		load(sources, &sources->files.items[number], strtab_get(&sources->paths, number));
	}
	struct source_file *file = &sources->files.items[number];
	if (line <= file->lines.count)
		return file;
	if (!file->is_reported)
		diag_warn(sources->diag, "%s is too short to be the source that was profiled",
		          strtab_get(&sources->paths, number).ptr);
	file->is_reported = true;
	return NULL;
}

struct slice source_files_line(struct source_files *sources, const struct source_file *file, size_t line)
{
	struct slice bytes = file->lines.items[line - 1];
	struct buffer *text = &sources->scratch;
	text->len = 0;
	for (size_t i = 0; i < bytes.len; i++) {
		buffer_add_byte(text, (char)(bytes.ptr[i] == '\t' ? ' ' : bytes.ptr[i]));
		while (bytes.ptr[i] == '\t' && text->len % TAB_WIDTH)
			buffer_add_byte(text, ' ');
	}
	return buffer_slice(text);
}
