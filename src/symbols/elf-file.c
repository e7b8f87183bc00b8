#include "symbols/elf-file.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/mem.h"
#include "io/file.h"
#include "symbols/mapped-file.h"

Elf *elf_file_adopt(int fd)
{
	elf_version(EV_CURRENT);
	mapped_files_guard();
	errno = 0;
	Elf *elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
	if (elf && (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD) < 0)) {
		elf_end(elf);
		elf = NULL;
	}
	if (!elf && errno == ENOMEM)
		mem_exit_exhausted();
	close(fd);
	return elf;
}

Elf *elf_file_open(const char *path)
{
	struct stat status;
	int fd = regular_file_open(AT_FDCWD, path, &status);
	return fd < 0 ? NULL : elf_file_adopt(fd);
}

Elf *elf_file_open_build(const char *path, struct build_id id)
{
	Elf *elf = elf_file_open(path);
	if (!elf || build_id_equal(elf_file_build_id(elf), id))
		return elf;
	elf_end(elf);
	return NULL;
}

Elf *elf_file_from_perf_cache(struct build_id id, const char *name)
{
	CLEANUP(buffer_release) struct buffer path = { 0 };
	return build_id_add_perf_path(&path, id, name) ? elf_file_open_build(buffer_string(&path), id) : NULL;
}

Elf *elf_file_own_vdso(void **image)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number */
	const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);
	if (!header)
		return NULL;
	size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
	*image = memcpy(mem_alloc(size, 1), header, size);
	elf_version(EV_CURRENT);
	return elf_memory(*image, size);
}

Elf_Scn *elf_file_section_of_type(Elf *elf, uint32_t type)
{
	GElf_Shdr header;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header) && header.sh_type == type)
			return section;
	return NULL;
}

const char *elf_file_section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header)
{
	size_t names;
	*header = (GElf_Shdr){ 0 };
	if (!gelf_getshdr(section, header) || elf_getshdrstrndx(elf, &names) < 0)
		return "";
	const char *name = elf_strptr(elf, names, header->sh_name);
	return name ? name : "";
}

Elf_Scn *elf_file_section_named(Elf *elf, const char *name, GElf_Shdr *header)
{
	*header = (GElf_Shdr){ 0 };
	Elf_Scn *section = NULL;
	while ((section = elf_nextscn(elf, section)) && strcmp(elf_file_section_name(elf, section, header), name) != 0)
		continue;
	return section;
}

/* The first symbol that can have this name, by the file's hash table, and how many follow it. */
static size_t hash_chain(Elf_Scn *hashes, const char *name, size_t *count)
{
	enum { BUCKET_COUNT, FIRST_SYMBOL, FILTER_SIZE, HEADER_WORDS = 4 };
	const Elf_Data *data = elf_getdata(hashes, NULL);
	const uint32_t *words = data ? data->d_buf : NULL;
	size_t len = words ? data->d_size / sizeof(*words) : 0;
	*count = 0;
	if (len < HEADER_WORDS || !words[BUCKET_COUNT])
		return 0;
	size_t buckets = HEADER_WORDS + 2 * (size_t)words[FILTER_SIZE], chains = buckets + words[BUCKET_COUNT];
	size_t first = chains <= len ? words[buckets + elf_gnu_hash(name) % words[BUCKET_COUNT]] : 0;
	for (size_t at = chains + first - words[FIRST_SYMBOL]; first >= words[FIRST_SYMBOL] && at < len; at++) {
		++*count;
		if (words[at] & 1)
			break;
	}
	return first;
}

uint64_t elf_file_export(Elf *elf, const char *name)
{
	Elf_Scn *table = elf_file_section_of_type(elf, SHT_DYNSYM);
	Elf_Scn *hashes =
		table && gelf_getclass(elf) == ELFCLASS64 ? elf_file_section_of_type(elf, SHT_GNU_HASH) : NULL;
	table = table ? table : elf_file_section_of_type(elf, SHT_SYMTAB);
	GElf_Shdr header;
	Elf_Data *symbols = table && gelf_getshdr(table, &header) ? elf_getdata(table, NULL) : NULL;
	size_t count = SIZE_MAX, index = hashes ? hash_chain(hashes, name, &count) : 0;
	for (GElf_Sym symbol; symbols && count-- && gelf_getsym(symbols, (int)index, &symbol); index++) {
		const char *found = elf_strptr(elf, header.sh_link, symbol.st_name);
		if (found && symbol.st_shndx != SHN_UNDEF && strcmp(found, name) == 0)
			return symbol.st_value;
	}
	return 0;
}

struct build_id elf_file_build_id(Elf *elf)
{
	const void *bytes = NULL;
	ssize_t len = dwelf_elf_gnu_build_id(elf, &bytes);
	return len > 0 ? build_id_from(bytes, (size_t)len) : (struct build_id){ 0 };
}

struct build_id elf_file_shared_id(Elf *elf)
{
	GElf_Shdr header;
	const Elf_Data *link = elf_rawdata(elf_file_section_named(elf, ".gnu_debugaltlink", &header), NULL);
	struct slice id = link && link->d_buf ? (struct slice){ link->d_buf, link->d_size } : slice_from("");
	slice_next_field(&id, '\0'); /* its path */
	return id.len ? build_id_from(id.ptr, id.len) : (struct build_id){ 0 };
}

bool elf_file_has_dwarf(Elf *elf)
{
	GElf_Shdr header;
	return (elf_file_section_named(elf, ".debug_info", &header) ||
	        elf_file_section_named(elf, ".zdebug_info", &header)) &&
	       header.sh_type != SHT_NOBITS;
}
