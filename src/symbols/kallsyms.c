#include "symbols/kallsyms.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/file.h"
#include "symbols/cache.h"
#include "symbols/elf-file.h"
#include "symbols/kernel-lookup.h"
#include "symbols/mapped-file.h"

#define RUNNING_PATH "/proc/kallsyms"
#define CACHE_NAME "kallsyms-1"
/* The file gives no sizes. Further than this from a symbol lies code that it does not list. */
#define FUNCTION_SIZE_MAX (256 << 10)
#define FIRST_NAME "_stext"
#define LAST_MARK " _etext\n"
#define PADDING_PREFIX "__pfx_"
#define READ_SIZE (16 << 10)
/* Room for this much spares copying the text as it grows, and 8 MB at the peak. */
#define USUAL_OWN_SIZE (8 << 20)

/* Both lists are "ADDRESS TYPE NAME [MODULE]" lines, sorted by address. They are searched as they are, since a profile
 * names few of them. */
struct kallsyms {
	const char *path;
	struct diag *diag;
	FILE *file;
	char read_buffer[READ_SIZE];
	int error;

	struct kernel_lookup *lookup; /* or NULL; it is asked before any list is read */

	/* The kernel's own, at least through _etext. It stays in place until the next boot, and then moves as one. */
	struct slice own;
	bool lacks_own;         /* so far */
	uint64_t shift;         /* from those lines' addresses to the present ones */
	struct slice copy;      /* a mapped file that holds them, or else */
	struct buffer own_text; /* this does */

	bool has_others;
	struct buffer others; /* modules, BPF programs, and what ran at boot */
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

static void add_sorted_lines(struct buffer *sorted, struct slice text)
{
	VECTOR(struct entry) entries = { 0 };
	while (text.len) {
		struct slice line = slice_next_field(&text, '\n'), rest = line;
		VECTOR_PUSH(entries, (struct entry){ take_address(&rest), line });
	}
	if (entries.count)
		qsort(entries.items, entries.count, sizeof(struct entry), compare_entries);
	for (size_t i = 0; i < entries.count; i++) {
		buffer_add(sorted, entries.items[i].line);
		buffer_add_byte(sorted, '\n');
	}
	mem_free(entries.items);
}

static void open_file(struct kallsyms *kallsyms)
{
	struct stat status;
	int fd = regular_file_open(AT_FDCWD, kallsyms->path, &status);
	if (fd < 0) {
		kallsyms->error = errno;
		return;
	}
	kallsyms->file = fdopen(fd, "r");
	if (!kallsyms->file)
		mem_exit_exhausted();
	setvbuf(kallsyms->file, kallsyms->read_buffer, _IOFBF, sizeof(kallsyms->read_buffer));
}

static bool is_hidden(struct slice address)
{
	while (slice_eat(&address, "0"))
		continue;
	return !address.len;
}

/* Append the file's next lines, through the one that ends in `mark`, or with NULL all. Says whether the mark came, with
 * the lines in order. On many kernels half of them mark the padding before a function; those are left out. */
static bool read_through(struct kallsyms *kallsyms, const char *mark, struct buffer *text)
{
	if (!kallsyms->file && !kallsyms->error)
		open_file(kallsyms);
	char *bytes = NULL;
	size_t capacity = 0;
	bool is_sorted = true, is_found = false;
	for (size_t previous = text->len; !is_found && !kallsyms->error;) {
		ssize_t len = getline(&bytes, &capacity, kallsyms->file);
		if (len < 0) {
			kallsyms->error = feof(kallsyms->file) ? 0 : errno;
			break;
		}
		struct slice line = { bytes, (size_t)len }, rest = line, address = slice_next_field(&rest, ' ');
		if (is_hidden(address) || rest.len < 3 || slice_starts_with(slice_skip(rest, 1), " " PADDING_PREFIX))
			continue;
		buffer_add(text, line);
		/* The addresses have one width, and comparing them as text saves 4 ms. */
		is_sorted &= memcmp(text->data + previous, address.ptr, address.len) <= 0;
		previous = text->len - line.len;
		is_found = mark && slice_ends_with(line, mark);
	}
	free(bytes);
	return is_found && is_sorted;
}

/* All the lines that are yet unread, and those that were read but made no list. */
static void read_others(struct kallsyms *kallsyms)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	kallsyms->has_others = true;
	if (kallsyms->own.ptr != kallsyms->own_text.data)
		buffer_add(&text, buffer_slice(&kallsyms->own_text));
	read_through(kallsyms, NULL, &text);
	add_sorted_lines(&kallsyms->others, buffer_slice(&text));
	if (kallsyms->error)
		diag_warn(kallsyms->diag, "%s: %s; kernel functions are not named", kallsyms->path,
		          strerror(kallsyms->error));
	else if (!kallsyms->others.len && !kallsyms->own.len)
		diag_warn(kallsyms->diag,
		          "%s hides its addresses, so kernel functions are not named; use sudo, or "
		          "'sudo sysctl kernel.kptr_restrict=0 kernel.perf_event_paranoid=1'",
		          kallsyms->path);
}

/* Remove the line that the last byte of `*text` belongs to, and return what `*text` had of it. */
static struct slice take_last_line(struct slice *text)
{
	const char *newline = slice_find_last_byte(slice_take(*text, text->len - 1), '\n');
	struct slice line = newline ? slice_between(newline + 1, slice_end(*text)) : *text;
	text->len -= line.len;
	return line;
}

/* The first lines, for which `holds` is true. It must be false for all the others. */
static struct slice lines_while(struct slice lines, bool (*holds)(struct slice line, uint64_t value), uint64_t value)
{
	size_t low = 0, high = lines.len;
	while (low < high) {
		struct slice before = slice_take(lines, low + (high - low) / 2 + 1);
		take_last_line(&before);
		struct slice after = slice_skip(lines, before.len);
		if (holds(slice_next_field(&after, '\n'), value))
			low = lines.len - after.len;
		else
			high = before.len;
	}
	return slice_take(lines, low);
}

static bool is_at_or_below(struct slice line, uint64_t address)
{
	return take_address(&line) <= address;
}

static bool is_in_no_module(struct slice line, uint64_t unused)
{
	(void)unused;
	return !fields_of(line).module.len;
}

static uint64_t address_in(struct slice lines, const char *name)
{
	while (lines.len) {
		struct fields fields = fields_of(slice_next_field(&lines, '\n'));
		if (slice_is(fields.name, name))
			return fields.address;
	}
	return 0;
}

/* Under sudo, HOME may be another user's, whose files are not trusted. */
static struct slice map_own_file(const char *path)
{
	struct stat status;
	int fd = regular_file_open(AT_FDCWD, path, &status);
	struct slice file = mapped_file_adopt(fd);
	if (fd >= 0 && status.st_uid != geteuid())
		mapped_file_release(&file);
	return file;
}

/* The first lines of the present file say where the kernel is now. */
static bool take_copy(struct kallsyms *kallsyms, const char *path)
{
	kallsyms->copy = map_own_file(path);
	if (!kallsyms->copy.len)
		return false;
	struct slice own = lines_while(kallsyms->copy, is_in_no_module, 0);
	uint64_t start = address_in(own, FIRST_NAME);
	if (!start || !read_through(kallsyms, " " FIRST_NAME "\n", &kallsyms->own_text)) {
		mapped_file_release(&kallsyms->copy);
		return false;
	}
	kallsyms->own = own;
	kallsyms->shift = address_in(buffer_slice(&kallsyms->own_text), FIRST_NAME) - start;
	return true;
}

static void read_own(struct kallsyms *kallsyms, const char *copy_path)
{
	if (copy_path && take_copy(kallsyms, copy_path))
		return;
	buffer_reserve(&kallsyms->own_text, USUAL_OWN_SIZE);
	if (!kallsyms->own_text.len && read_through(kallsyms, LAST_MARK, &kallsyms->own_text))
		kallsyms->own = buffer_slice(&kallsyms->own_text);
	else
		read_others(kallsyms);
}

static struct kallsyms *new_unread(const char *path, struct diag *diag)
{
	struct kallsyms *kallsyms = mem_alloc(1, sizeof(*kallsyms));
	kallsyms->path = path;
	kallsyms->diag = diag;
	kallsyms->own = slice_from("");
	return kallsyms;
}

struct kallsyms *kallsyms_new(const char *path, const char *copy_path, struct diag *diag)
{
	struct kallsyms *kallsyms = new_unread(path, diag);
	read_own(kallsyms, copy_path);
	return kallsyms;
}

/* The cache is the boot's id, and then the lines through _etext. */
static bool take_cache(struct kallsyms *kallsyms, const char *boot_id)
{
	kallsyms->copy = mapped_file_adopt(cache_open(CACHE_NAME));
	struct slice lines = cache_content(kallsyms->copy);
	if (slice_eat(&lines, boot_id))
		kallsyms->own = lines;
	else
		mapped_file_release(&kallsyms->copy);
	return kallsyms->copy.len;
}

static void read_own_of_running(struct kallsyms *kallsyms)
{
	CLEANUP(buffer_release) struct buffer boot_id = { 0 };
	regular_file_read("/proc/sys/kernel/random/boot_id", &boot_id);
	if (boot_id.len && take_cache(kallsyms, buffer_string(&boot_id)))
		return;
	CLEANUP(buffer_release) struct buffer path = { 0 };
	bool may_have_copy = build_id_add_perf_path(&path, kallsyms_running_build_id(), "kallsyms");
	read_own(kallsyms, may_have_copy ? buffer_string(&path) : NULL);
	if (boot_id.len && kallsyms->own.len && !kallsyms->copy.len)
		cache_store(CACHE_NAME, (struct slice[]){ buffer_slice(&boot_id), kallsyms->own }, 2);
}

struct kallsyms *kallsyms_of_running(bool may_ask_kernel, struct diag *diag)
{
	struct kallsyms *kallsyms = new_unread(RUNNING_PATH, diag);
	kallsyms->lookup = may_ask_kernel ? kernel_lookup_new() : NULL;
	kallsyms->lacks_own = true;
	return kallsyms;
}

static struct slice own_of(struct kallsyms *kallsyms)
{
	if (kallsyms->lacks_own)
		read_own_of_running(kallsyms);
	kallsyms->lacks_own = false;
	return kallsyms->own;
}

void kallsyms_free(struct kallsyms *kallsyms)
{
	if (!kallsyms)
		return;
	if (kallsyms->file)
		fclose(kallsyms->file);
	kernel_lookup_free(kallsyms->lookup);
	mapped_file_release(&kallsyms->copy);
	buffer_release(&kallsyms->own_text);
	buffer_release(&kallsyms->others);
	mem_free(kallsyms);
}

/* The linker's marks, such as __entry_text_start, are global, but a function's own name says more. And a system call's
 * entry for 32-bit programs is often an alias of the ordinary one. */
static bool is_poor_name(struct slice name)
{
	return slice_ends_with(name, "_text_start") || slice_ends_with(name, "_text_end") ||
	       slice_starts_with(name, "__ia32_");
}

/* Of the names for one address, the highest rank wins, as among ELF symbols. 0: not a function. */
static uint64_t rank(struct fields fields)
{
	static const char types[] = "wWtT";
	const char *type = memchr(types, fields.type, sizeof(types) - 1);
	if (!type || !fields.name.len || slice_is(fields.name, "_etext") || slice_is(fields.name, "_einittext"))
		return 0;
	uint64_t underscores = 0;
	while (underscores < MIN_OF(fields.name.len, 255) && fields.name.ptr[underscores] == '_')
		underscores++;
	return (uint64_t)!is_poor_name(fields.name) << 42 | (uint64_t)(type - types) << 40 | (255 - underscores) << 32 |
	       (uint32_t)fields.name.len;
}

/* `below` has the lines up to the address. */
static bool find_in(struct slice below, uint64_t address, struct symbol *symbol, struct slice *module)
{
	uint64_t start = 0, best_rank = 0;
	while (below.len) {
		struct slice line = take_last_line(&below);
		struct fields fields = fields_of(slice_next_field(&line, '\n'));
		if (slice_starts_with(fields.name, PADDING_PREFIX))
			continue;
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

static struct slice others_of(struct kallsyms *kallsyms)
{
	if (!kallsyms->has_others)
		read_others(kallsyms);
	return buffer_slice(&kallsyms->others);
}

/* The kernel tells only the first name at an address, and does not say that BPF programs are in the module [bpf]. */
static bool is_good_answer(const struct symbol *symbol)
{
	return symbol->offset < FUNCTION_SIZE_MAX && !is_poor_name(symbol->name) &&
	       !slice_starts_with(symbol->name, "bpf_prog_") && !slice_starts_with(symbol->name, "bpf_trampoline_");
}

static bool find_anywhere(struct kallsyms *kallsyms, uint64_t address, struct symbol *symbol, struct slice *module)
{
	*module = slice_from("[kernel.kallsyms]");
	if (kallsyms->lookup && kernel_lookup_find(kallsyms->lookup, address, symbol, module) && is_good_answer(symbol))
		return true;
	struct slice own = own_of(kallsyms);
	uint64_t listed = address - kallsyms->shift;
	struct slice below = lines_while(own, is_at_or_below, listed);
	return (below.len < own.len && find_in(below, listed, symbol, module)) ||
	       find_in(lines_while(others_of(kallsyms), is_at_or_below, address), address, symbol, module);
}

bool kallsyms_find(struct kallsyms *kallsyms, uint64_t address, struct symbol *symbol, struct slice *module)
{
	if (!find_anywhere(kallsyms, address, symbol, module))
		return false;
	slice_eat(&symbol->name, "__pi_"); /* a second name, for the code that runs first at boot */
	return true;
}

uint64_t kallsyms_address_of(struct kallsyms *kallsyms, const char *name)
{
	uint64_t listed = address_in(own_of(kallsyms), name);
	return listed ? listed + kallsyms->shift : address_in(others_of(kallsyms), name);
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
