#include "symbols/kallsyms.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/file.h"
#include "symbols/cache.h"
#include "symbols/elf-file.h"
#include "symbols/mapped-file.h"

#define RUNNING_PATH "/proc/kallsyms"
#define CACHE_NAME "kallsyms-1"
/* The file gives no sizes. Further than this from a symbol lies code that it does not list. */
#define FUNCTION_SIZE_MAX (256 << 10)

struct kallsyms {
	/* "ADDRESS TYPE NAME [MODULE]" lines, sorted by address. They are searched as they are, since a profile names
	 * few of them. */
	struct slice lines;
	struct buffer text; /* holds them, unless `cache` does */
	/* A mapped file. It has only the kernel's own code, which stays in place until the next boot. */
	struct slice cache;
	struct diag *diag;
};

struct entry {
	uint64_t address;
	struct slice line;
};

struct fields {
	uint64_t address; /* 0: hidden or malformed */
	char type;
	struct slice name, module;
};

/* Returns 0 or an errno. */
static uint64_t take_address(struct slice *line)
{
	uint64_t address = 0;
	slice_hex_to_u64(slice_next_field(line, ' '), &address);
	return address;
}

static struct fields fields_of(struct slice line)
{
	struct fields fields = { .address = take_address(&line) };
	fields.type = slice_last(slice_next_word(&line));
	fields.name = slice_next_word(&line);
	fields.module = slice_next_word(&line);
	return fields;
}

static int compare_entries(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;
	return a->address != b->address ? COMPARE(a->address, b->address) : COMPARE(a->line.ptr, b->line.ptr);
}

/* Half of all lines are __pfx_ marks for the padding before a function; they are left out. */
static void add_sorted_lines(struct buffer *sorted, struct slice text)
{
	VECTOR(struct entry) entries = { 0 };
	bool is_sorted = true;
	for (uint64_t previous = 0; text.len;) {
		struct slice line = slice_next_field(&text, '\n'), rest = line;
		uint64_t address = take_address(&rest);
		if (!address || rest.len < 3 || slice_starts_with(slice_skip(rest, 1), " __pfx_"))
			continue;
		VECTOR_PUSH(entries, (struct entry){ address, line });
		is_sorted &= address >= previous;
		previous = address;
	}
	if (!is_sorted)
		qsort(entries.items, entries.count, sizeof(struct entry), compare_entries);
	for (size_t i = 0; i < entries.count; i++) {
		buffer_add(sorted, entries.items[i].line);
		buffer_add_byte(sorted, '\n');
	}
	mem_free(entries.items);
}

static void load(struct kallsyms *kallsyms, const char *path)
{
	struct diag *diag = kallsyms->diag;
	CLEANUP(buffer_release) struct buffer text = { 0 };
	int error = regular_file_read(path, &text);
	add_sorted_lines(&kallsyms->text, buffer_slice(&text));
	kallsyms->lines = buffer_slice(&kallsyms->text);
	mapped_file_release(&kallsyms->cache);
	if (error)
		diag_warn(diag, "%s: %s; kernel functions are not named", path, strerror(error));
	else if (!kallsyms->lines.len)
		diag_warn(diag,
		          "%s hides its addresses, so kernel functions are not named; use sudo, or "
		          "'sudo sysctl kernel.kptr_restrict=0 kernel.perf_event_paranoid=1'",
		          path);
}

struct kallsyms *kallsyms_new(const char *path, struct diag *diag)
{
	struct kallsyms *kallsyms = mem_alloc(1, sizeof(*kallsyms));
	kallsyms->diag = diag;
	load(kallsyms, path);
	return kallsyms;
}

/* The cache is the boot's id, and then the lines through _etext. */
static void store_in_cache(const struct kallsyms *kallsyms, struct buffer *boot_id)
{
	const char *end = slice_find(kallsyms->lines, " _etext\n");
	if (!end)
		return;
	buffer_add(boot_id, slice_between(kallsyms->lines.ptr, end + strlen(" _etext\n")));
	cache_store(CACHE_NAME, buffer_slice(boot_id));
}

struct kallsyms *kallsyms_of_running(struct diag *diag)
{
	struct kallsyms *kallsyms = mem_alloc(1, sizeof(*kallsyms));
	kallsyms->diag = diag;
	CLEANUP(buffer_release) struct buffer boot_id = { 0 };
	regular_file_read("/proc/sys/kernel/random/boot_id", &boot_id);
	kallsyms->cache = mapped_file_adopt(cache_open(CACHE_NAME));
	kallsyms->lines = cache_content(kallsyms->cache);
	if (boot_id.len && slice_eat(&kallsyms->lines, buffer_string(&boot_id)))
		return kallsyms;
	load(kallsyms, RUNNING_PATH);
	if (boot_id.len)
		store_in_cache(kallsyms, &boot_id);
	return kallsyms;
}

void kallsyms_free(struct kallsyms *kallsyms)
{
	if (!kallsyms)
		return;
	buffer_release(&kallsyms->text);
	mapped_file_release(&kallsyms->cache);
	mem_free(kallsyms);
}

/* Of the names for one address, the highest rank wins, as among ELF symbols. 0: not a function. */
static uint64_t rank(struct fields fields)
{
	static const char types[] = "wWtT";
	const char *type = memchr(types, fields.type, sizeof(types) - 1);
	if (!type || !fields.name.len || slice_is(fields.name, "_etext") || slice_is(fields.name, "_einittext"))
		return 0;
	/* The linker's marks, such as __entry_text_start, are global, but a function's own name says more. */
	bool is_mark = slice_ends_with(fields.name, "_text_start") || slice_ends_with(fields.name, "_text_end");
	uint64_t underscores = 0;
	while (underscores < MIN_OF(fields.name.len, 255) && fields.name.ptr[underscores] == '_')
		underscores++;
	/* A system call's entry for 32-bit programs is often an alias of the ordinary one. */
	is_mark = is_mark || slice_starts_with(fields.name, "__ia32_");
	return (uint64_t)!is_mark << 42 | (uint64_t)(type - types) << 40 | (255 - underscores) << 32 |
	       (uint32_t)fields.name.len;
}

/* Remove the line that the last byte of `*text` belongs to, and return what `*text` had of it. */
static struct slice take_last_line(struct slice *text)
{
	const char *newline = slice_find_last_byte(slice_take(*text, text->len - 1), '\n');
	struct slice line = newline ? slice_between(newline + 1, slice_end(*text)) : *text;
	text->len -= line.len;
	return line;
}

/* The lines whose address is no higher. */
static struct slice lines_up_to(struct slice lines, uint64_t address)
{
	size_t low = 0, high = lines.len;
	while (low < high) {
		struct slice before = slice_take(lines, low + (high - low) / 2 + 1);
		take_last_line(&before);
		struct slice after = slice_skip(lines, before.len), line = slice_next_field(&after, '\n');
		if (take_address(&line) > address)
			high = before.len;
		else
			low = lines.len - after.len;
	}
	return slice_take(lines, low);
}

bool kallsyms_find(struct kallsyms *kallsyms, uint64_t address, struct symbol *symbol, struct slice *module)
{
	*module = slice_from("[kernel.kallsyms]");
	struct slice below = lines_up_to(kallsyms->lines, address);
	if (kallsyms->cache.len && (!below.len || below.len == kallsyms->lines.len)) {
		load(kallsyms, RUNNING_PATH); /* a module or a BPF program */
		below = lines_up_to(kallsyms->lines, address);
	}

	uint64_t start = 0, best_rank = 0;
	while (below.len) {
		struct slice line = take_last_line(&below);
		struct fields fields = fields_of(slice_next_field(&line, '\n'));
		if ((start && fields.address != start) || address - fields.address >= FUNCTION_SIZE_MAX)
			break;
		start = fields.address;
		if (rank(fields) <= best_rank)
			continue;
		best_rank = rank(fields);
		*symbol = (struct symbol){ .name = fields.name, .offset = address - start };
		if (fields.module.len)
			*module = fields.module;
	}
	return best_rank > 0;
}

uint64_t kallsyms_address_of(struct kallsyms *kallsyms, const char *name)
{
	for (struct slice rest = kallsyms->lines; rest.len;) {
		struct fields fields = fields_of(slice_next_field(&rest, '\n'));
		if (slice_is(fields.name, name))
			return fields.address;
	}
	return 0;
}

struct build_id kallsyms_running_build_id(void)
{
	CLEANUP(buffer_release) struct buffer notes = { 0 };
	regular_file_read("/sys/kernel/notes", &notes);
	Elf64_Nhdr note;
	for (uint64_t at = 0; at + sizeof(note) <= notes.len;) {
		memcpy(&note, notes.data + at, sizeof(note));
		uint64_t name = at + sizeof(note), body = name + ((uint64_t)note.n_namesz + 3) / 4 * 4;
		at = body + ((uint64_t)note.n_descsz + 3) / 4 * 4;
		if (at <= notes.len && note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof(ELF_NOTE_GNU) &&
		    !memcmp(notes.data + name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)))
			return build_id_from(notes.data + body, note.n_descsz);
	}
	return (struct build_id){ 0 };
}
