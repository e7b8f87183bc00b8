#include "symbols/jit-map.h"

#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/intmap.h"
#include "io/file.h"
#include "io/process.h"
#include "symbols/jit-dump.h"

#define READ_SIZE 65536
#define TAIL_MAX 128
#define PAGE_BITS 12
/* Code that spans more pages is listed once, under WIDE_CODE, rather than for each page. */
#define PAGE_SPAN_MAX 64
#define WIDE_CODE UINT64_MAX

struct link {
	uint32_t code;
	uint32_t older; /* 1 + a position in `links`, or 0 */
};

struct jit_map {
	struct diag *diag;
	char path[32];
	int folder;           /* the process's /tmp if it is not ours, else AT_FDCWD */
	char file_name[32];   /* from `folder` */
	time_t process_start; /* 0: unknown */
	bool has_warned;
	pid_t live_pid;
	struct jit_dump dump;

	off_t read_len;
	size_t line_number;
	struct buffer tail; /* the last bytes read, by which a rewritten file is noticed */

	struct arena names;
	VECTOR(struct jit_piece) codes; /* oldest first */
	VECTOR(struct link) links;
	struct intmap newest_by_page; /* 1 + a position in `links` */
};

static time_t start_time(pid_t pid)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	char path[sizeof("/proc/-2147483648/stat")];
	snprintf(path, sizeof(path), "/proc/%d/stat", pid);
	regular_file_read(path, &text);
	struct slice rest = buffer_slice(&text);
	const char *name_end = slice_find_last_byte(rest, ')');
	if (!name_end)
		return 0;
	rest = slice_between(name_end + 1, slice_end(rest));
	for (int field = 3; field < 22; field++)
		slice_next_word(&rest);
	uint64_t ticks;
	struct timespec uptime;
	if (!slice_to_u64(slice_next_word(&rest), &ticks) || clock_gettime(CLOCK_BOOTTIME, &uptime) < 0)
		return 0;
	return time(NULL) - uptime.tv_sec + (time_t)(ticks / (uint64_t)sysconf(_SC_CLK_TCK));
}

/* Holding the folder keeps it within reach after a container has ended. */
static int open_own_tmp(pid_t pid)
{
	char path[64];
	snprintf(path, sizeof(path), "/proc/%d/root/tmp", pid);
	struct stat theirs, ours;
	if (stat(path, &theirs) < 0 ||
	    (stat("/tmp", &ours) == 0 && ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino))
		return AT_FDCWD;
	int folder = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	return folder < 0 ? AT_FDCWD : folder;
}

struct jit_map *jit_map_new(pid_t pid, bool is_live, struct diag *diag)
{
	struct jit_map *map = mem_alloc(1, sizeof(*map));
	map->diag = diag;
	map->live_pid = is_live ? pid : 0;
	map->folder = is_live ? open_own_tmp(pid) : AT_FDCWD;
	map->process_start = is_live ? start_time(pid) : 0;
	snprintf(map->path, sizeof(map->path), "/tmp/perf-%d.map", pid);
	snprintf(map->file_name, sizeof(map->file_name), "%sperf-%d.map", map->folder == AT_FDCWD ? "/tmp/" : "",
	         is_live ? process_innermost_id(pid) : pid);
	return map;
}

void jit_map_free(struct jit_map *map)
{
	if (!map)
		return;
	if (map->folder != AT_FDCWD)
		close(map->folder);
	jit_dump_release(&map->dump);
	buffer_release(&map->tail);
	arena_release(&map->names);
	intmap_release(&map->newest_by_page);
	mem_free(map->codes.items);
	mem_free(map->links.items);
	mem_free(map);
}

void jit_map_add_dump(struct jit_map *map, const char *path)
{
	jit_dump_open(&map->dump, path, map->live_pid, map->diag);
}

const char *jit_map_path(const struct jit_map *map)
{
	return map->path;
}

static void list_newest_code(struct jit_map *map, uint64_t page)
{
	uint32_t *newest = intmap_put(&map->newest_by_page, page);
	VECTOR_PUSH(map->links, (struct link){ (uint32_t)map->codes.count - 1, *newest });
	*newest = (uint32_t)map->links.count;
}

static void add_piece(struct jit_map *map, struct jit_piece code)
{
	if (!code.size || !code.name.len || code.size > UINT64_MAX - code.start)
		return;
	code.name = arena_copy(&map->names, code.name);
	if (code.lines.len)
		code.lines = arena_copy(&map->names, code.lines);
	VECTOR_PUSH(map->codes, code);
	uint64_t first = code.start >> PAGE_BITS, last = (code.start + code.size - 1) >> PAGE_BITS;
	if (last - first >= PAGE_SPAN_MAX)
		first = last = WIDE_CODE;
	for (uint64_t i = 0; i <= last - first; i++)
		list_newest_code(map, first + i);
}

static bool next_hex(struct slice *line, uint64_t *value)
{
	struct slice word = slice_next_word(line);
	slice_eat(&word, "0x");
	return slice_hex_to_u64(word, value);
}

static void add_line(struct jit_map *map, struct slice line)
{
	map->line_number++;
	struct jit_piece code = { 0 };
	struct slice rest = line;
	if (!next_hex(&rest, &code.start) || !next_hex(&rest, &code.size) || code.size > UINT64_MAX - code.start) {
		if (!map->has_warned && slice_trim(line).len) {
			map->has_warned = true;
			diag_warn(map->diag, "%s:%zu: expected an address, a size and a name, found '%s'", map->path,
			          map->line_number, DIAG_EXCERPT(line));
		}
		return;
	}
	code.name = slice_trim(rest);
	add_piece(map, code);
}

/* Java writes its whole map anew each time that it is asked. */
static bool was_rewritten(const struct jit_map *map, int fd)
{
	char bytes[TAIL_MAX];
	ssize_t count = pread(fd, bytes, map->tail.len, map->read_len - (off_t)map->tail.len);
	return count < 0 || !slice_equal((struct slice){ bytes, (size_t)count }, buffer_slice(&map->tail));
}

static void add_lines(struct jit_map *map, struct slice lines)
{
	map->read_len += (off_t)lines.len;
	map->tail.len = 0;
	buffer_add(&map->tail, slice_skip(lines, lines.len - MIN_OF(lines.len, TAIL_MAX)));
	while (lines.len)
		add_line(map, slice_next_field(&lines, '\n'));
}

static void read_new_lines(struct jit_map *map, int fd)
{
	if (was_rewritten(map, fd)) {
		map->read_len = 0;
		map->line_number = map->tail.len = 0;
	}
	CLEANUP(buffer_release) struct buffer text = { 0 };
	for (;;) {
		char *room = buffer_reserve(&text, READ_SIZE);
		ssize_t count = pread(fd, room, READ_SIZE, map->read_len + (off_t)text.len);
		if (count <= 0)
			return;
		text.len += (size_t)count;
		const char *newline = slice_find_last_byte((struct slice){ room, (size_t)count }, '\n');
		if (!newline)
			continue;
		struct slice lines = slice_between(text.data, newline + 1);
		add_lines(map, lines);
		text.len -= lines.len;
		memmove(text.data, newline + 1, text.len);
	}
}

/* Where a process writes both, the dump comes last, and so wins. */
bool jit_map_refresh(struct jit_map *map)
{
	struct stat status;
	size_t count = map->codes.count;
	int fd = regular_file_open(map->folder, map->file_name, &status);
	/* An older file was left by another process with the same id. Both times are rounded. */
	if (fd >= 0 && (!map->process_start || status.st_mtime >= map->process_start - 2))
		read_new_lines(map, fd);
	if (fd >= 0)
		close(fd);
	for (struct jit_piece piece; jit_dump_next(&map->dump, &piece);) {
		struct symbol moved;
		if (piece.moved_from && jit_map_find(map, piece.moved_from, &moved))
			piece.name = moved.name;
		add_piece(map, piece);
	}
	return map->codes.count > count;
}

/* 1 + the position of the newest code at the address among that listed for the page, or 0. */
static uint32_t find_in_page(const struct jit_map *map, uint64_t page, uint64_t address)
{
	for (uint32_t number = intmap_get(&map->newest_by_page, page); number;) {
		struct link link = map->links.items[number - 1];
		if (address - map->codes.items[link.code].start < map->codes.items[link.code].size)
			return link.code + 1;
		number = link.older;
	}
	return 0;
}

bool jit_map_find(struct jit_map *map, uint64_t address, struct symbol *symbol)
{
	uint32_t narrow = find_in_page(map, address >> PAGE_BITS, address),
		 wide = find_in_page(map, WIDE_CODE, address);
	if (!narrow && !wide)
		return false;
	const struct jit_piece *code = &map->codes.items[MAX_OF(narrow, wide) - 1];
	*symbol = (struct symbol){ .name = code->name, .offset = address - code->start };
	jit_piece_find_line(code, address, symbol);
	return true;
}
