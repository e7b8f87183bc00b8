#include "symbols/inflated.h"

#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>
#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

#include "base/hash.h"
#include "symbols/cache.h"
#include "symbols/elf-file.h"
#include "symbols/mapped-file.h"

#define DAMAGED "its compressed debug information is damaged"
#define COMPRESS_ZSTD 2
/* A section that claims to grow more than this is damaged. zlib's best is 1,032. */
#define GROWTH_MAX 2048
#define STEP ((size_t)16 << 10)

/* Together these bound the cache. Files that share a slot replace each other. */
#define SLOT_COUNT 16
#define CACHED_SIZE_MAX ((size_t)64 << 20)
/* Less than this is inflated in the time that the cache takes to check. */
#define WORTHWHILE_SIZE ((size_t)1 << 20)
/* Whole pages on any machine, so that a section can be mapped from the cache. */
#define ALIGNMENT ((size_t)64 << 10)

/* The start of a section, and the compressed bytes that it came from. A file of the cache has each section's start,
 * aligned, and then one of these for each. */
struct extent {
	uint64_t len, packed_len, packed_hash;
};

struct inflated_section {
	struct inflated *file;
	struct slice packed;
	bool is_zstd;
	char *bytes; /* a mapping, whose pages cost nothing until they are reached */
	size_t size;
	struct extent ready; /* its hash is set only for the cache */
	z_stream stream;     /* behind `ready` if that came from the cache */
};

struct inflated {
	Elf *elf;
	VECTOR(struct inflated_section *) sections;
	const char *problem;
	char cache_name[sizeof("debug-00")]; /* empty: none */
	size_t inflated_size;
	bool has_tried_cache, is_beyond_cache;
};

static size_t aligned(size_t size)
{
	return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

struct inflated *inflated_new(Elf *elf, bool may_cache)
{
	struct inflated *file = mem_alloc(1, sizeof(*file));
	struct build_id id = elf_file_build_id(elf);
	file->elf = elf;
	if (may_cache && id.len)
		snprintf(file->cache_name, sizeof(file->cache_name), "debug-%02x", id.bytes[0] % SLOT_COUNT);
	return file;
}

static void map_at(char **place, size_t size, int flags, int fd, size_t offset)
{
	*place = mmap(*place, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE | flags, fd, (off_t)offset);
	if (*place == MAP_FAILED)
		mem_exit_exhausted();
}

static const char *check_packing(GElf_Chdr packing, size_t packed_len)
{
#ifndef HAVE_ZSTD
	if (packing.ch_type == COMPRESS_ZSTD)
		return "its debug information is compressed with zstd, and this build has no libzstd";
#endif
	if (packing.ch_type != ELFCOMPRESS_ZLIB && packing.ch_type != COMPRESS_ZSTD)
		return "its debug information is compressed with neither zlib nor zstd";
	return packing.ch_size / GROWTH_MAX > packed_len ? DAMAGED : NULL;
}

struct inflated_section *inflated_add(struct inflated *file, Elf_Scn *elf_section)
{
	GElf_Shdr header;
	GElf_Chdr packing;
	if (!gelf_getshdr(elf_section, &header) || !(header.sh_flags & SHF_COMPRESSED) || header.sh_type == SHT_NOBITS)
		return NULL;
	Elf_Data *raw = elf_rawdata(elf_section, NULL), *data = elf_getdata(elf_section, NULL);
	const char *problem =
		raw && data && gelf_getchdr(elf_section, &packing) ? check_packing(packing, raw->d_size) : DAMAGED;
	if (problem) {
		file->problem = problem;
		return NULL;
	}

	struct inflated_section *section = mem_alloc(1, sizeof(*section));
	*section = (struct inflated_section){
		.file = file,
		.packed = slice_skip((struct slice){ raw->d_buf, raw->d_size },
		                     gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT)),
		.is_zstd = packing.ch_type == COMPRESS_ZSTD,
		.size = packing.ch_size,
	};
	map_at(&section->bytes, aligned(section->size + 1), MAP_ANONYMOUS, -1, 0);
	VECTOR_PUSH(file->sections, section);

	/* Which of the two libdw asks for depends on its version. */
	*raw = *data = (Elf_Data){ section->bytes, ELF_T_BYTE, EV_CURRENT, section->size, .d_align = 1 };
	header.sh_flags &= ~(uint64_t)SHF_COMPRESSED;
	gelf_update_shdr(elf_section, &header);
	return section;
}

static bool is_start_of(const struct inflated_section *section, struct extent extent)
{
	return extent.len <= section->size && extent.packed_len <= section->packed.len &&
	       hash_bytes(slice_take(section->packed, extent.packed_len)) == extent.packed_hash;
}

static void map_cached(struct inflated *file, int fd, struct slice content)
{
	size_t table_size = file->sections.count * sizeof(struct extent), offset = 0;
	if (content.len % ALIGNMENT != table_size)
		return;
	content.len -= table_size;
	for (size_t i = 0; i < file->sections.count; i++) {
		struct inflated_section *section = file->sections.items[i];
		struct extent extent;
		memcpy(&extent, slice_end(content) + i * sizeof(extent), sizeof(extent));
		if (!is_start_of(section, extent) || extent.len > content.len - offset)
			return;
		if (extent.len > section->ready.len) {
			map_at(&section->bytes, aligned(extent.len), MAP_FIXED, fd, offset);
			section->ready = extent;
		}
		offset += aligned(extent.len);
	}
}

static void load_from_cache(struct inflated *file)
{
	file->has_tried_cache = true;
	int fd = cache_open(file->cache_name);
	if (fd < 0)
		return;
	struct slice whole = mapped_file_adopt(dup(fd));
	map_cached(file, fd, cache_content(whole));
	mapped_file_release(&whole);
	close(fd);
}

static void store_in_cache(const struct inflated *file)
{
	size_t count = file->sections.count, size = 0;
	struct slice *parts = mem_alloc(count + 1, sizeof(*parts));
	struct extent *table = mem_alloc(count, sizeof(*table));
	for (size_t i = 0; i < count; i++) {
		const struct inflated_section *section = file->sections.items[i];
		table[i] = section->ready;
		table[i].packed_hash = hash_bytes(slice_take(section->packed, section->ready.packed_len));
		parts[i] = (struct slice){ section->bytes, aligned(section->ready.len) };
		size += parts[i].len;
	}
	parts[count] = (struct slice){ (const char *)table, count * sizeof(*table) };
	if (size < CACHED_SIZE_MAX)
		cache_store(file->cache_name, parts, count + 1);
	mem_free(parts);
	mem_free(table);
}

void inflated_free(struct inflated *file)
{
	if (!file)
		return;
	if (file->is_beyond_cache && !file->problem)
		store_in_cache(file);
	for (size_t i = 0; i < file->sections.count; i++) {
		struct inflated_section *section = file->sections.items[i];
		inflateEnd(&section->stream);
		munmap(section->bytes, aligned(section->size + 1));
		mem_free(section);
	}
	mem_free(file->sections.items);
	mem_free(file);
}

/* To the end of the section, there is room for a byte too many, so that zlib goes on to its checksum. */
static bool inflate_zlib(struct inflated_section *section, size_t end)
{
	z_stream *stream = &section->stream;
	bool is_all = end == section->size;
	int status = stream->state ? Z_OK : inflateInit(stream);
	while (status == Z_OK && stream->total_out < end + is_all) {
		stream->next_in = (Bytef *)section->packed.ptr + stream->total_in;
		stream->avail_in = (uInt)MIN_OF(section->packed.len - stream->total_in, UINT_MAX);
		stream->next_out = (Bytef *)section->bytes + stream->total_out;
		stream->avail_out = (uInt)MIN_OF(end + is_all - stream->total_out, UINT_MAX);
		status = inflate(stream, Z_NO_FLUSH);
	}
	if (status == Z_MEM_ERROR)
		mem_exit_exhausted();
	if (status != (is_all ? Z_STREAM_END : Z_OK) || stream->total_out != end)
		return false;
	section->ready = (struct extent){ .len = end, .packed_len = stream->total_in };
	return true;
}

/* All at once: it is several times faster than zlib, and in steps it would need a window of megabytes. */
static bool inflate_zstd(struct inflated_section *section)
{
#ifdef HAVE_ZSTD
	if (ZSTD_decompress(section->bytes, section->size, section->packed.ptr, section->packed.len) == section->size)
		section->ready = (struct extent){ .len = section->size, .packed_len = section->packed.len };
#endif
	return section->ready.len == section->size;
}

static COLD void extend(struct inflated_section *section, size_t end)
{
	struct inflated *file = section->file;
	end = section->is_zstd ? section->size : MIN_OF((end + STEP - 1) / STEP * STEP, section->size);
	file->inflated_size += end - section->ready.len;
	if (file->cache_name[0] && !file->has_tried_cache && file->inflated_size >= WORTHWHILE_SIZE)
		load_from_cache(file);
	if (end <= section->ready.len)
		return;
	file->is_beyond_cache = file->has_tried_cache;
	if (!(section->is_zstd ? inflate_zstd(section) : inflate_zlib(section, end)))
		file->problem = DAMAGED;
}

struct slice inflated_reach(struct inflated_section *section, uint64_t end)
{
	end = MIN_OF(end, section->size);
	if (end > section->ready.len && !section->file->problem)
		extend(section, end);
	return (struct slice){ section->bytes, section->ready.len };
}

const char *inflated_problem(const struct inflated *file)
{
	return file->problem;
}
