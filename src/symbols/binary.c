#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "io/file.h"
#include "symbols/binary-private.h"
#include "symbols/elf-file.h"
#include "symbols/mapped-file.h"

#define CHANGED "it has changed since it was run"
#define PERF_CACHE "using the copy in perf's build-id cache"
#define SMALL_PAGE 4096

/* Where the file of a live process may be found, in the order of trying. */
enum place { UNDER_ITS_ROOT, AT_THE_PATH, AS_ITS_PROGRAM, AS_ITS_MAPPING, PLACE_COUNT };

struct binary_set *binary_set_new(const struct binary_opts *opts, struct diag *diag)
{
	struct binary_set *set = mem_alloc(1, sizeof(*set));
	*set = (struct binary_set){ .opts = *opts, .diag = diag, .folders.paths = opts->debug_folders };
	return set;
}

void binary_set_free(struct binary_set *set)
{
	if (!set)
		return;
	if (mapped_files_shrank())
		diag_warn(set->diag, "a program or library shrank while it was being read, so names and callers may be "
		                     "missing; replace such files with mv or install, not cp");
	for (size_t i = 0; i < set->binaries.count; i++) {
		struct binary *binary = set->binaries.items[i];
		binary_names_release(&binary->names);
		download_cancel(binary->download);
		debug_file_release(&binary->downloaded);
		debug_file_release(&binary->debug);
		elf_end(binary->elf);
		mem_free(binary->vdso_image);
		mem_free(binary->segments.items);
		mem_free(binary);
	}
	mem_free(set->binaries.items);
	mem_free(set->by_identity.items);
	mem_free(set->answer.items);
	strtab_release(&set->identities);
	strtab_release(&set->names);
	strtab_release(&set->warned_paths);
	debug_folders_release(&set->folders);
	buffer_release(&set->scratch);
	mem_free(set);
}

static struct binary *add_binary(struct binary_set *set, const struct binary_key *key)
{
	struct binary *binary = mem_alloc(1, sizeof(*binary));
	*binary = (struct binary){ .set = set, .id = (uint32_t)set->binaries.count, .key = *key };
	binary->carried = set->carried ? carried_find_file(set->carried, slice_from(key->path)) : NULL;
	VECTOR_PUSH(set->binaries, binary);
	return binary;
}

void binary_set_carry(struct binary_set *set, const struct carried_names *carried)
{
	set->carried = carried;
}

static bool is_vdso(const struct binary_key *key)
{
	return !strcmp(key->path, "[vdso]");
}

static bool is_32_bit_vdso(const struct binary_key *key)
{
	return is_vdso(key) && key->end && key->end <= UINT32_MAX && sizeof(void *) > 4;
}

/* Where the binary for a key is kept, until the next call; with `status`, that for one state of one file. */
static struct binary **slot_of(struct binary_set *set, const struct binary_key *key, const struct stat *status)
{
	struct buffer *identity = &set->scratch;
	identity->len = 0;
	buffer_add(identity, (struct slice){ key->path, strlen(key->path) + 1 });
	buffer_add_byte(identity, (char)key->build_id.len);
	buffer_add(identity, (struct slice){ (const char *)key->build_id.bytes, key->build_id.len });
	if (status) {
		uint64_t state[] = { status->st_dev, status->st_ino, (uint64_t)status->st_size,
			             (uint64_t)status->st_mtim.tv_sec, (uint64_t)status->st_mtim.tv_nsec };
		buffer_add(identity, (struct slice){ (const char *)state, sizeof(state) });
	} else if (!key->build_id.len) {
		buffer_printf(identity, "%" PRIu64 " %" PRIu64 " %d", key->inode, key->inode_generation,
		              is_32_bit_vdso(key));
	}
	uint32_t id = strtab_intern(&set->identities, buffer_slice(identity));
	if (id == set->by_identity.count)
		VECTOR_PUSH(set->by_identity, NULL);
	return &set->by_identity.items[id];
}

/* A build id outranks the inode, since a copy serves as well. Overlay file systems use the high bits for themselves. */
static bool inode_differs(const struct binary_key *key, const struct stat *status)
{
	return !key->build_id.len && key->inode && (uint32_t)key->inode != (uint32_t)status->st_ino;
}

/* A program that is built again often gets the inode of the one that it replaces. `perf inject --jit` gives each file
 * that it makes the generation 1. */
static bool inode_was_reused(const struct binary_key *key, int fd)
{
	long generation = 0;
	return !key->build_id.len && key->inode_generation > 1 && ioctl(fd, FS_IOC_GETVERSION, &generation) == 0 &&
	       (uint32_t)generation != (uint32_t)key->inode_generation;
}

static const char *describe_errno(void)
{
	switch (errno) {
	case ENOENT:
	case ENOTDIR:
		return "it is missing";
	case EACCES:
	case EPERM:
		return "there is no permission to read it";
	case EINVAL:
		return "it is not a regular file";
	default:
		return "it cannot be opened";
	}
}

/* Returns NULL, and sets `*problem`, unless the file at `path` fits the key. */
static Elf *open_fitting(const struct binary_set *set, const struct binary_key *key, const char *path,
                         const char **problem)
{
	struct stat status;
	int fd = regular_file_open(AT_FDCWD, path, &status);
	if (fd < 0) {
		*problem = describe_errno();
		return NULL;
	}
	bool is_newer = !key->build_id.len && set->opts.written_before_ns &&
	                clock_ns_of(status.st_mtim) > set->opts.written_before_ns;
	bool is_other = is_newer || inode_differs(key, &status) || inode_was_reused(key, fd);
	Elf *elf = elf_file_adopt(fd);
	if (elf && !is_other && (!key->build_id.len || build_id_equal(elf_file_build_id(elf), key->build_id)))
		return elf;
	*problem = elf ? CHANGED : "it is not an ELF file";
	elf_end(elf);
	return NULL;
}

/* False if the place cannot be trusted to hold the file. */
static bool path_of_place(struct buffer *path, const struct binary_key *key, bool is_deleted, enum place place)
{
	bool can_check = key->inode || key->build_id.len;
	path->len = 0;
	switch (place) {
	case UNDER_ITS_ROOT:
		buffer_printf(path, "/proc/%d/root%s", key->pid, key->path);
		return can_check || !is_deleted;
	case AT_THE_PATH:
		buffer_add_string(path, key->path);
		return can_check || !is_deleted;
	case AS_ITS_PROGRAM:
		buffer_printf(path, "/proc/%d/exe", key->pid);
		return can_check;
	default:
		buffer_printf(path, "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, key->pid, key->start, key->end);
		return true;
	}
}

static struct binary *find_live(struct binary_set *set, const struct binary_key *key, bool is_deleted)
{
	CLEANUP(buffer_release) struct buffer path = { 0 };
	for (enum place place = 0; place < PLACE_COUNT; place++) {
		struct stat status;
		if (!path_of_place(&path, key, is_deleted, place) || stat(buffer_string(&path), &status) < 0 ||
		    inode_differs(key, &status))
			continue;
		struct binary **slot = slot_of(set, key, &status);
		const char *problem;
		Elf *elf = *slot ? NULL : open_fitting(set, key, buffer_string(&path), &problem);
		if (elf) {
			*slot = add_binary(set, key);
			(*slot)->elf = elf;
		}
		if (*slot)
			return *slot;
	}
	return NULL;
}

struct binary *binary_set_get(struct binary_set *set, const struct binary_key *key)
{
	struct binary_key bare = *key;
	struct slice path = slice_from(bare.path);
	bool is_deleted = slice_chop(&path, " (deleted)");
	uint32_t path_id = strtab_intern(&set->names, path);
	bare.path = strtab_get(&set->names, path_id).ptr;
	bare.build_id.len = MIN_OF(bare.build_id.len, BUILD_ID_MAX);

	struct binary *binary = *slot_of(set, &bare, NULL);
	if (bare.pid && bare.path[0] == '/' && !(binary && binary->elf && bare.build_id.len)) {
		struct binary *live = find_live(set, &bare, is_deleted);
		binary = live ? live : binary;
	}
	if (!binary) {
		binary = add_binary(set, &bare);
		if (is_deleted && !bare.build_id.len)
			binary->problem = "it was deleted";
	}
	return *slot_of(set, &bare, NULL) = binary;
}

static void seek_vdso(struct binary *binary)
{
	struct build_id wanted = binary->key.build_id;
	Elf *own = is_32_bit_vdso(&binary->key) ? NULL : elf_file_own_vdso(&binary->vdso_image);
	if (own && (!wanted.len || build_id_equal(elf_file_build_id(own), wanted))) {
		binary->elf = own;
		return;
	}
	elf_end(own);
	binary->elf = elf_file_from_perf_cache(wanted, "vdso");
	if (!binary->elf)
		binary->problem = "it is that of another kernel or architecture";
}

static struct download *start_download(const struct binary *binary, enum download_kind kind)
{
	const struct binary_set *set = binary->set;
	bool may = set->opts.may_download && binary->key.path[0] != '[';
	return may ? download_start(kind, binary->elf ? elf_file_build_id(binary->elf) : binary->key.build_id,
	                            binary->key.path, set->diag)
	           : NULL;
}

/* Returns what the warning says of the file that was found in its place, or NULL if the user has asked for that. */
static const char *seek_file(struct binary *binary)
{
	struct build_id id = binary->key.build_id;
	if (!binary->problem)
		binary->elf = open_fitting(binary->set, &binary->key, binary->key.path, &binary->problem);
	if (binary->elf || (binary->elf = debug_folders_open_program(&binary->set->folders, id)))
		return NULL;
	if ((binary->elf = elf_file_from_perf_cache(id, "elf")))
		return PERF_CACHE;
	if (!binary->key.pid) /* a recording must not stall */
		binary->elf = download_finish(start_download(binary, DOWNLOAD_PROGRAM)).elf;
	return NULL;
}

static void report_problem(struct binary *binary, const char *outcome)
{
	struct binary_set *set = binary->set;
	size_t warned_count = set->warned_paths.count;
	if (!set->carried && !set->opts.only_names &&
	    strtab_intern(&set->warned_paths, slice_from(binary->key.path)) == warned_count)
		diag_warn(set->diag, "%s: %s; %s", binary->key.path, binary->problem, outcome);
}

bool binary_awaits_download(struct binary *binary)
{
	if (unlikely(!binary->has_asked_servers)) {
		binary->has_asked_servers = true;
		if (download_has_servers() && binary_elf(binary) && !binary->go.count &&
		    !debug_file_has_dwarf(&binary->debug))
			binary->download = start_download(binary, DOWNLOAD_DEBUG_FILE);
	}
	return !download_is_over(binary->download);
}

static void finish_download(struct binary *binary)
{
	struct downloaded files = download_finish(binary->download);
	binary->download = NULL;
	binary->downloaded = (struct debug_file){ .path = binary->key.path,
		                                  .folders = &binary->set->folders,
		                                  .separate_sought = true,
		                                  .separate = files.elf,
		                                  .shared = files.shared };
	binary->names.has_symbols &= !files.elf;
}

struct debug_file *binary_debug_file(struct binary *binary, bool waits)
{
	if (waits)
		binary_awaits_download(binary);
	if (waits && binary->download)
		finish_download(binary);
	return binary->downloaded.separate ? &binary->downloaded : &binary->debug;
}

static uint64_t pages_of(uint64_t start, uint64_t end)
{
	return (end + SMALL_PAGE - 1) / SMALL_PAGE - start / SMALL_PAGE;
}

/* A debug file has the program's addresses, but not its offsets. Those follow from a mapping of all of its code. */
static void seek_debug_file(struct binary *binary)
{
	const struct binary_key *key = &binary->key;
	Elf *elf = debug_file_separate(&binary->debug);
	if (!elf && !key->pid) {
		binary->download = start_download(binary, DOWNLOAD_DEBUG_FILE);
		finish_download(binary);
		elf = binary->downloaded.separate;
	}
	GElf_Phdr segment, code = { 0 };
	size_t count = 0;
	for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && segment.p_flags & PF_X && !count++)
			code = segment;
	if (count != 1 || pages_of(key->start, key->end) != pages_of(code.p_vaddr, code.p_vaddr + code.p_memsz))
		return;
	code.p_offset = key->file_offset - key->file_offset % SMALL_PAGE + code.p_vaddr % SMALL_PAGE;
	code.p_filesz = code.p_memsz;
	VECTOR_PUSH(binary->segments, code);
}

static void add_segments(struct binary *binary, uint32_t executable_flag)
{
	GElf_Phdr segment;
	for (int i = 0; gelf_getphdr(binary->elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) == executable_flag)
			VECTOR_PUSH(binary->segments, segment);
}

static COLD void first_use(struct binary *binary)
{
	binary->is_used = true;
	if (binary->carried || (binary->set->carried && !binary->key.build_id.len))
		return;
	const char *outcome = PERF_CACHE;
	if (is_vdso(&binary->key))
		seek_vdso(binary);
	else if (!binary->elf && binary->key.path[0] != '[') /* [vsyscall] and its like have no file */
		outcome = seek_file(binary);
	binary->debug =
		(struct debug_file){ binary->elf, binary->elf ? elf_file_build_id(binary->elf) : binary->key.build_id,
		                     binary->key.path, binary->key.pid, .folders = &binary->set->folders };
	if (!binary->elf) {
		seek_debug_file(binary);
		outcome = binary->segments.count
		                  ? "a debug file names its functions, but unwinding needs the file itself"
		          : binary->set->opts.loss ? binary->set->opts.loss
		                                   : "its functions are not named";
	}
	if (binary->problem && outcome)
		report_problem(binary, outcome);
	if (!binary->elf)
		return;
	add_segments(binary, PF_X);
	add_segments(binary, 0);
	binary->go = go_table_open(binary->elf);
	if (binary->go.module.layout == GO_UNKNOWN)
		diag_warn(binary->set->diag,
		          "%s: its Go function table is not one of Go 1.16 to 1.26 for a 64-bit processor, so only its "
		          "symbols and debug information are used",
		          binary->key.path);
}

uint32_t binary_id(const struct binary *binary)
{
	return binary->id;
}

const char *binary_path(const struct binary *binary)
{
	return binary->key.path;
}

bool binary_is_at_its_path(struct binary *binary)
{
	return binary_elf(binary) && !binary->problem;
}

struct carried_file *binary_carried(const struct binary *binary)
{
	return binary->carried;
}

Elf *binary_elf(struct binary *binary)
{
	if (unlikely(!binary->is_used))
		first_use(binary);
	return binary->elf;
}

Elf *binary_any_elf(struct binary *binary)
{
	return binary_elf(binary) || !binary->segments.count ? binary->elf
	                                                     : debug_file_separate(binary_debug_file(binary, false));
}

Elf *binary_live_elf(const struct binary *binary)
{
	return binary->key.pid ? binary->elf : NULL;
}

const struct go_table *binary_go_table(struct binary *binary)
{
	binary_elf(binary);
	return &binary->go;
}

uint64_t binary_load_bias(struct binary *binary, uint64_t start, uint64_t end, uint64_t file_offset)
{
	for (size_t i = 0; binary_elf(binary) && i < binary->segments.count; i++) {
		const GElf_Phdr *segment = &binary->segments.items[i];
		if (segment->p_offset < file_offset + (end - start) &&
		    file_offset < segment->p_offset + segment->p_filesz)
			return start - file_offset + segment->p_offset - segment->p_vaddr;
	}
	return 0;
}

Dwarf_CFI *binary_debug_frame(struct binary *binary)
{
	return binary_elf(binary) ? debug_file_frame_rules(&binary->debug) : NULL;
}

bool binary_address_of(struct binary *binary, uint64_t file_offset, uint64_t *address)
{
	if (binary->carried)
		*address = file_offset;
	if (!binary_any_elf(binary))
		return binary->carried != NULL;
	for (size_t i = 0; i < binary->segments.count; i++) {
		const GElf_Phdr *segment = &binary->segments.items[i];
		if (file_offset - segment->p_offset < segment->p_filesz) {
			*address = file_offset - segment->p_offset + segment->p_vaddr;
			return true;
		}
	}
	return false;
}

struct build_id binary_build_id(struct binary *binary)
{
	return binary_elf(binary) ? elf_file_build_id(binary->elf) : binary->key.build_id;
}

struct binary_segment binary_segment_at(const struct binary *binary, uint64_t address)
{
	for (size_t i = 0; i < binary->segments.count; i++) {
		const GElf_Phdr *segment = &binary->segments.items[i];
		if (address - segment->p_vaddr < segment->p_filesz)
			return (struct binary_segment){ segment->p_vaddr, segment->p_vaddr + segment->p_filesz,
				                        segment->p_offset };
	}
	return (struct binary_segment){ 0 };
}
