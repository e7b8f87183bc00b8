#include "symbols/kallsyms.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "symbols/cache.h"
#include "symbols/elf-file.h"

#define RUNNING_PATH "/proc/kallsyms"
#define CACHE_NAME "kallsyms-1"
#define READ_SIZE 65536
/* The file gives no sizes. Further than this from a symbol lies code that it does not list. */
#define FUNCTION_SIZE_MAX (256 << 10)

struct entry {
	uint64_t address;
	uint32_t line; /* where its "TYPE NAME [MODULE]" starts in the text */
};

struct kallsyms {
	struct buffer text;
	VECTOR(struct entry) entries; /* by address */
	struct diag *diag;
	bool is_cached; /* then it has only the kernel's own code, which stays in place until the next boot */
};

struct fields {
	char type;
	struct slice name, module;
};

/* Takes the descriptor, which may be -1. Returns 0 or an errno. */
static int read_all(int fd, struct buffer *text)
{
	if (fd < 0)
		return errno;
	ssize_t count;
	while ((count = read(fd, buffer_reserve(text, READ_SIZE), READ_SIZE)) > 0 || (count < 0 && errno == EINTR))
		text->len += (size_t)MAX_OF(count, 0);
	int error = count < 0 ? errno : 0;
	close(fd);
	return error;
}

static int read_file(const char *path, struct buffer *text)
{
	struct stat status;
	return read_all(regular_file_open(AT_FDCWD, path, &status), text);
}

static int compare_entries(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;
	return a->address != b->address ? COMPARE(a->address, b->address) : COMPARE(a->line, b->line);
}

/* Only addresses are parsed here; the rest of a line waits until it is found. */
static void index_lines(struct kallsyms *kallsyms)
{
	bool is_sorted = true;
	uint64_t previous = 0;
	for (struct slice rest = buffer_slice(&kallsyms->text); rest.len;) {
		struct slice line = slice_next_field(&rest, '\n');
		uint64_t address;
		if (!slice_hex_to_u64(slice_next_field(&line, ' '), &address) || !address || line.len < 3)
			continue;
		VECTOR_PUSH(kallsyms->entries, (struct entry){ address, (uint32_t)(line.ptr - kallsyms->text.data) });
		is_sorted &= address >= previous;
		previous = address;
	}
	if (!is_sorted)
		qsort(kallsyms->entries.items, kallsyms->entries.count, sizeof(struct entry), compare_entries);
}

static void load(struct kallsyms *kallsyms, const char *path)
{
	struct diag *diag = kallsyms->diag;
	kallsyms->text.len = kallsyms->entries.count = 0;
	kallsyms->is_cached = false;
	int error = read_file(path, &kallsyms->text);
	if (error) {
		diag_warn(diag, "%s: %s; kernel functions are not named", path, strerror(error));
		return;
	}
	index_lines(kallsyms);
	if (!kallsyms->entries.count)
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
	const char *end = slice_find(buffer_slice(&kallsyms->text), " _etext\n");
	if (!end || !kallsyms->entries.count)
		return;
	for (struct slice rest = slice_between(kallsyms->text.data, end + strlen(" _etext\n")); rest.len;) {
		struct slice line = slice_next_field(&rest, '\n');
		if (!slice_contains(line, " __pfx_")) /* padding before a function: half of all lines */
			buffer_add(boot_id, (struct slice){ line.ptr, line.len + 1 });
	}
	cache_store(CACHE_NAME, buffer_slice(boot_id));
}

struct kallsyms *kallsyms_of_running(struct diag *diag)
{
	struct kallsyms *kallsyms = mem_alloc(1, sizeof(*kallsyms));
	kallsyms->diag = diag;
	CLEANUP(buffer_release) struct buffer boot_id = { 0 };
	read_file("/proc/sys/kernel/random/boot_id", &boot_id);
	read_all(cache_open(CACHE_NAME), &kallsyms->text);
	if (boot_id.len && slice_starts_with(buffer_slice(&kallsyms->text), buffer_string(&boot_id)))
		index_lines(kallsyms);
	kallsyms->is_cached = kallsyms->entries.count > 0;
	if (kallsyms->is_cached)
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
	mem_free(kallsyms->entries.items);
	mem_free(kallsyms);
}

static struct fields fields_of(const struct kallsyms *kallsyms, size_t position)
{
	struct slice rest = slice_skip(buffer_slice(&kallsyms->text), kallsyms->entries.items[position].line);
	struct slice line = slice_next_field(&rest, '\n');
	struct fields fields = { .type = slice_last(slice_next_word(&line)) };
	fields.name = slice_next_word(&line);
	fields.module = slice_next_word(&line);
	return fields;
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

static size_t count_up_to(const struct kallsyms *kallsyms, uint64_t address)
{
	size_t low = 0, high = kallsyms->entries.count;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (kallsyms->entries.items[middle].address > address)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

bool kallsyms_find(struct kallsyms *kallsyms, uint64_t address, struct symbol *symbol, struct slice *module)
{
	*module = slice_from("[kernel.kallsyms]");
	size_t position = count_up_to(kallsyms, address);
	if (kallsyms->is_cached && (!position || position == kallsyms->entries.count)) {
		load(kallsyms, RUNNING_PATH); /* a module or a BPF program */
		position = count_up_to(kallsyms, address);
	}
	const struct entry *entries = kallsyms->entries.items;
	if (!position || address - entries[position - 1].address >= FUNCTION_SIZE_MAX)
		return false;

	uint64_t start = entries[position - 1].address, best_rank = 0;
	while (position-- && entries[position].address == start) {
		struct fields fields = fields_of(kallsyms, position);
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
	for (size_t i = 0; i < kallsyms->entries.count; i++)
		if (slice_is(fields_of(kallsyms, i).name, name))
			return kallsyms->entries.items[i].address;
	return 0;
}

struct build_id kallsyms_running_build_id(void)
{
	CLEANUP(buffer_release) struct buffer notes = { 0 };
	read_file("/sys/kernel/notes", &notes);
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
