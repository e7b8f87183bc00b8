#include "symbols/inflated.h"

#include <zlib.h>

#include "symbols/cache.h"
#include "symbols/elf-file.h"

/* Together these bound the cache. Files that share a slot replace each other. */
#define SLOT_COUNT 16
#define COPY_SIZE_MAX ((size_t)64 << 20)
/* Less than this is inflated in a moment. */
#define WORTHWHILE_SIZE ((size_t)256 << 10)

static bool is_to_inflate(Elf *elf, Elf_Scn *section, bool (*is_wanted)(const char *), GElf_Shdr *header,
                          GElf_Chdr *packing)
{
	return is_wanted(elf_file_section_name(elf, section, header)) && header->sh_flags & SHF_COMPRESSED &&
	       gelf_getchdr(section, packing) && packing->ch_type == ELFCOMPRESS_ZLIB;
}

static size_t inflated_size(Elf *elf, bool (*is_wanted)(const char *))
{
	GElf_Shdr header;
	GElf_Chdr packing;
	size_t size = 0;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (is_to_inflate(elf, section, is_wanted, &header, &packing))
			size += MIN_OF(packing.ch_size, COPY_SIZE_MAX);
	return size;
}

/* The file as it is, followed by the inflated sections, to which their headers then point. */
static bool make_copy(Elf *elf, const GElf_Ehdr *start, struct slice file, bool (*is_wanted)(const char *),
                      struct buffer *copy)
{
	GElf_Shdr header;
	GElf_Chdr packing;
	buffer_add(copy, file);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!is_to_inflate(elf, section, is_wanted, &header, &packing))
			continue;
		size_t header_offset = start->e_shoff + elf_ndxscn(section) * sizeof(header);
		if (header.sh_offset > file.len || header.sh_size > file.len - header.sh_offset ||
		    header.sh_size < sizeof(packing) || header_offset > file.len - sizeof(header))
			return false;
		while (copy->len % sizeof(uint64_t))
			buffer_add_byte(copy, '\0');
		uLongf size = packing.ch_size;
		if (uncompress((Bytef *)buffer_reserve(copy, size), &size,
		               (const Bytef *)file.ptr + header.sh_offset + sizeof(packing),
		               header.sh_size - sizeof(packing)) != Z_OK)
			return false;
		header.sh_flags &= ~(uint64_t)SHF_COMPRESSED;
		header.sh_offset = copy->len;
		header.sh_size = size;
		header.sh_addralign = 1;
		memcpy(copy->data + header_offset, &header, sizeof(header));
		copy->len += size;
	}
	return true;
}

static Elf *open_copy(const char *name, struct build_id id)
{
	int fd = cache_open(name);
	Elf *copy = fd < 0 ? NULL : elf_file_adopt(fd);
	if (!copy || build_id_equal(elf_file_build_id(copy), id))
		return copy;
	elf_end(copy);
	return NULL;
}

Elf *inflated_copy(Elf *elf, bool (*is_wanted)(const char *section_name))
{
	static const int own_byte_order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? ELFDATA2LSB : ELFDATA2MSB;
	struct build_id id = elf_file_build_id(elf);
	size_t added = inflated_size(elf, is_wanted);
	struct slice file = { 0 };
	file.ptr = elf_rawfile(elf, &file.len);
	GElf_Ehdr start;
	if (!id.len || added < WORTHWHILE_SIZE || !file.ptr || file.len + added > COPY_SIZE_MAX ||
	    !gelf_getehdr(elf, &start) || start.e_ident[EI_CLASS] != ELFCLASS64 ||
	    start.e_ident[EI_DATA] != own_byte_order)
		return NULL;

	char name[sizeof("debug-00")];
	snprintf(name, sizeof(name), "debug-%02x", id.bytes[0] % SLOT_COUNT);
	Elf *cached = open_copy(name, id);
	CLEANUP(buffer_release) struct buffer copy = { 0 };
	if (cached || !cache_is_usable() || !make_copy(elf, &start, file, is_wanted, &copy))
		return cached;
	cache_store(name, buffer_slice(&copy));
	return open_copy(name, id);
}
