#include "symbols/jit-dump.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "io/file.h"

#define MAGIC 0x4a695444
#define NAME_SIZE_MAX 4096
#define LINES_SIZE_MAX ((uint32_t)16 << 20)
/* V8 adds the size of the header that `perf inject` puts before the code to the addresses of its lines. */
#define V8_LINE_SHIFT 0x40

enum { CODE_LOAD, CODE_MOVE, CODE_LINES };

struct file_header {
	uint32_t magic, version, size;
};

struct record_header {
	uint32_t kind, size;
	uint64_t time;
};

/* Then come the name and the code. */
struct load {
	uint32_t pid, tid;
	uint64_t mapping, start, size, number;
};

struct move {
	uint32_t pid, tid;
	uint64_t mapping, old_start, start, size;
};

/* Then come entries, each followed by a file's name. */
struct lines_header {
	uint64_t start, count;
};

struct line_entry {
	uint64_t address;
	uint32_t line, column;
};

void jit_dump_open(struct jit_dump *dump, const char *path, pid_t pid, struct diag *diag)
{
	if (dump->path)
		return;
	CLEANUP(buffer_release) struct buffer rooted = { 0 };
	buffer_printf(&rooted, "/proc/%d/root%s", pid, path);
	struct stat status;
	int fd = pid ? regular_file_open(AT_FDCWD, buffer_string(&rooted), &status) : -1;
	fd = fd < 0 ? regular_file_open(AT_FDCWD, path, &status) : fd;
	if (fd >= 0)
		*dump = (struct jit_dump){ mem_copy_string(path, strlen(path)), diag, .fd = fd };
}

void jit_dump_release(struct jit_dump *dump)
{
	if (dump->path)
		close(dump->fd);
	mem_free(dump->path);
	buffer_release(&dump->record);
	buffer_release(&dump->lines);
}

static bool read_at(const struct jit_dump *dump, uint64_t offset, void *bytes, size_t size)
{
	return pread(dump->fd, bytes, size, (off_t)offset) == (ssize_t)size;
}

static bool give_up(struct jit_dump *dump)
{
	diag_warn(dump->diag, "%s: byte %" PRIu64 ": this is not a jitdump's %s, so later code has no names",
	          dump->path, dump->offset, dump->offset ? "record" : "header");
	dump->is_over = true;
	return false;
}

/* Of code, only the start is read. */
static bool next_record(struct jit_dump *dump, struct record_header *header, struct slice *body)
{
	struct file_header file = { 0 };
	if (!dump->offset && !read_at(dump, 0, &file, sizeof(file)))
		return false;
	if (!dump->offset && (file.magic != MAGIC || file.size < sizeof(file)))
		return give_up(dump);
	dump->offset = dump->offset ? dump->offset : file.size;
	if (!read_at(dump, dump->offset, header, sizeof(*header)))
		return false;
	if (header->size < sizeof(*header))
		return give_up(dump);
	size_t size =
		MIN_OF(header->size - sizeof(*header), header->kind == CODE_LINES ? LINES_SIZE_MAX : NAME_SIZE_MAX);
	*body = (struct slice){ buffer_reserve(&dump->record, size), size };
	if (!read_at(dump, dump->offset + sizeof(*header), dump->record.data, size))
		return false;
	dump->offset += header->size;
	return true;
}

/* The lines of a piece come before it. */
bool jit_dump_next(struct jit_dump *dump, struct jit_piece *piece)
{
	struct record_header header;
	for (struct slice body; dump->path && !dump->is_over && next_record(dump, &header, &body);) {
		struct load load;
		struct move move;
		struct lines_header lines_header;
		if (header.kind == CODE_LINES) {
			dump->lines.len = 0;
			buffer_add(&dump->lines, body);
		} else if (header.kind == CODE_MOVE && slice_read(&body, &move, sizeof(move))) {
			*piece = (struct jit_piece){ move.start, move.size, .moved_from = move.old_start };
			return true;
		} else if (header.kind == CODE_LOAD && slice_read(&body, &load, sizeof(load))) {
			struct slice lines = buffer_slice(&dump->lines);
			*piece = (struct jit_piece){ load.start, load.size, .name = slice_next_field(&body, '\0') };
			if (slice_read(&lines, &lines_header, sizeof(lines_header)) && lines_header.start == load.start)
				piece->lines = lines;
			dump->lines.len = 0;
			return true;
		}
	}
	return false;
}

void jit_piece_find_line(const struct jit_piece *piece, uint64_t address, struct symbol *symbol)
{
	struct slice rest = piece->lines, file = slice_from("");
	address += slice_starts_with(piece->name, "JS:") || slice_starts_with(piece->name, "LazyCompile:")
	                   ? V8_LINE_SHIFT
	                   : 0;
	for (struct line_entry entry; slice_read(&rest, &entry, sizeof(entry)) && entry.address <= address;) {
		struct slice name = slice_next_field(&rest, '\0');
		file = slice_is(name, "\xff") ? file : name;
		symbol->file = file;
		symbol->line = entry.line <= INT32_MAX ? entry.line : 0;
	}
}
