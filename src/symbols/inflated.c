#include "symbols/inflated.h"

#include <stdio.h>
#include <zlib.h>
#ifdef HAVE_ZSTD
#include <zstd.h>
#define ZSTD_PROBLEM "its compressed debug information is damaged"
#else
#define ZSTD_PROBLEM "its debug information is compressed with zstd, and this build has no libzstd"
#endif

#include "symbols/cache.h"
#include "symbols/elf-file.h"

/* Together these bound the cache. Files that share a slot replace each other. */
#define SLOT_COUNT 16
#define COPY_SIZE_MAX ((size_t)64 << 20)
/* Less than this is inflated in a moment. */
#define WORTHWHILE_SIZE ((size_t)256 << 10)
/* A section that claims to grow more than this is damaged. */
#define GROWTH_MAX 1024
#define COMPRESS_ZSTD 2

static bool is_to_inflate(Elf *elf, Elf_Scn *section, bool (*is_wanted)(const char *), GElf_Shdr *header,
                          GElf_Chdr *packing)
{
	return is_wanted(elf_file_section_name(elf, section, header)) && header->sh_flags & SHF_COMPRESSED &&
	       gelf_getchdr(section, packing);
}

static size_t inflated_size(Elf *elf, bool (*is_wanted)(const char *), bool *has_zstd)
{
	GElf_Shdr header;
	GElf_Chdr packing;
	size_t size = 0;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (is_to_inflate(elf, section, is_wanted, &header, &packing)) {
			size += MIN_OF(packing.ch_size, COPY_SIZE_MAX);
			*has_zstd |= packing.ch_type == COMPRESS_ZSTD;
		}
	return size;
}

static void align_end(struct buffer *copy)
{
	while (copy->len % sizeof(uint64_t))
		buffer_add_byte(copy, '\0');
}

static bool add_inflated(struct buffer *copy, struct slice packed, GElf_Chdr packing)
{
	if (packed.len < sizeof(packing) || packing.ch_size / GROWTH_MAX > packed.len)
		return false;
	packed = slice_skip(packed, sizeof(packing));
	uLongf size = packing.ch_size;
	char *room = buffer_reserve(copy, size);
	copy->len += size;
#ifdef HAVE_ZSTD
	if (packing.ch_type == COMPRESS_ZSTD)
		return ZSTD_decompress(room, size, packed.ptr, packed.len) == size;
#endif
	return packing.ch_type == ELFCOMPRESS_ZLIB &&
	       uncompress((Bytef *)room, &size, (const Bytef *)packed.ptr, packed.len) == Z_OK &&
	       size == packing.ch_size;
}

/* Append the section's content, and fill in the `header` that it has in the copy. */
static bool add_section(struct buffer *copy, Elf *elf, Elf_Scn *section, struct slice file,
                        bool (*is_wanted)(const char *), GElf_Shdr *header)
{
	GElf_Chdr packing;
	if ((!is_wanted(elf_file_section_name(elf, section, header)) && header->sh_flags & SHF_COMPRESSED) ||
	    (header->sh_flags & SHF_ALLOC && header->sh_type != SHT_NOTE))
		header->sh_type = SHT_NOBITS;
	if (header->sh_type == SHT_NOBITS || header->sh_type == SHT_NULL)
		return true;
	if (header->sh_offset > file.len || header->sh_size > file.len - header->sh_offset)
		return false;
	struct slice content = { file.ptr + header->sh_offset, header->sh_size };

	align_end(copy);
	size_t offset = copy->len;
	if (is_to_inflate(elf, section, is_wanted, header, &packing)) {
		if (!add_inflated(copy, content, packing))
			return false;
		header->sh_flags &= ~(uint64_t)SHF_COMPRESSED;
		header->sh_addralign = 1;
	} else {
		buffer_add(copy, content);
	}
	header->sh_offset = offset;
	header->sh_size = copy->len - offset;
	return true;
}

/* The file's header, the sections, and their headers. */
static bool make_copy(Elf *elf, GElf_Ehdr start, struct slice file, bool (*is_wanted)(const char *),
                      struct buffer *copy)
{
	CLEANUP(buffer_release) struct buffer headers = { 0 };
	buffer_add(copy, (struct slice){ (const char *)&start, sizeof(start) });
	for (Elf_Scn *section = elf_getscn(elf, 0); section; section = elf_nextscn(elf, section)) {
		GElf_Shdr header;
		if (!add_section(copy, elf, section, file, is_wanted, &header))
			return false;
		buffer_add(&headers, (struct slice){ (const char *)&header, sizeof(header) });
	}
	align_end(copy);
	start.e_shoff = copy->len;
	start.e_phoff = start.e_phnum = 0;
	memcpy(copy->data, &start, sizeof(start));
	buffer_add(copy, buffer_slice(&headers));
	return true;
}

/* Through libelf's own mapping, so that the pages are brought in once. */
static bool is_intact(Elf *copy)
{
	struct slice file = { 0 };
	file.ptr = elf_rawfile(copy, &file.len);
	return file.ptr && cache_content(file).len;
}

/* Another release may have wanted less of it. */
static bool has_wanted(Elf *copy, Elf *elf, bool (*is_wanted)(const char *))
{
	GElf_Shdr header;
	GElf_Chdr packing;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (is_to_inflate(elf, section, is_wanted, &header, &packing) &&
		    (!gelf_getshdr(elf_getscn(copy, elf_ndxscn(section)), &header) || header.sh_type == SHT_NOBITS))
			return false;
	return true;
}

static Elf *open_copy(const char *name, Elf *elf, bool (*is_wanted)(const char *))
{
	int fd = cache_open(name);
	Elf *copy = fd < 0 ? NULL : elf_file_adopt(fd);
	if (!copy || (is_intact(copy) && build_id_equal(elf_file_build_id(copy), elf_file_build_id(elf)) &&
	              has_wanted(copy, elf, is_wanted)))
		return copy;
	elf_end(copy);
	return NULL;
}

static bool has_own_layout(const GElf_Ehdr *start)
{
	static const int own_byte_order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? ELFDATA2LSB : ELFDATA2MSB;
	return start->e_ident[EI_CLASS] == ELFCLASS64 && start->e_ident[EI_DATA] == own_byte_order;
}

const char *inflated_init(struct inflated *copy, Elf *elf, bool (*is_wanted)(const char *section_name), bool may_cache)
{
	struct build_id id = elf_file_build_id(elf);
	bool has_zstd = false;
	size_t added = inflated_size(elf, is_wanted, &has_zstd);
	struct slice file = { 0 };
	file.ptr = elf_rawfile(elf, &file.len);
	GElf_Ehdr start;
	if (!file.ptr || !gelf_getehdr(elf, &start) || !has_own_layout(&start))
		return NULL;

	char name[sizeof("debug-00")];
	snprintf(name, sizeof(name), "debug-%02x", id.bytes[0] % SLOT_COUNT);
	may_cache &= id.len && added >= WORTHWHILE_SIZE && file.len + added <= COPY_SIZE_MAX;
	copy->elf = may_cache ? open_copy(name, elf, is_wanted) : NULL;
	may_cache = may_cache && !copy->elf && cache_is_usable();
	if (copy->elf || (!may_cache && !has_zstd))
		return NULL;
	if (!make_copy(elf, start, file, is_wanted, &copy->image))
		return has_zstd ? ZSTD_PROBLEM : NULL;
	if (may_cache)
		cache_store(name, buffer_slice(&copy->image));
	copy->elf = elf_memory(copy->image.data, copy->image.len);
	return NULL;
}

void inflated_release(struct inflated *copy)
{
	elf_end(copy->elf);
	buffer_release(&copy->image);
}
