#include "symbols/mini-debug.h"

#include "symbols/elf-file.h"

#ifdef HAVE_LZMA

#include <lzma.h>

#define STEP_SIZE ((size_t)64 << 10)
#define SIZE_LIMIT ((size_t)256 << 20)

static const char *unpack(const Elf_Data *packed, struct buffer *image)
{
	lzma_stream stream = { .next_in = packed->d_buf, .avail_in = packed->d_size };
	lzma_ret status = lzma_stream_decoder(&stream, SIZE_LIMIT, 0);
	while (status == LZMA_OK && image->len < SIZE_LIMIT) {
		stream.next_out = (uint8_t *)buffer_reserve(image, STEP_SIZE);
		stream.avail_out = STEP_SIZE;
		status = lzma_code(&stream, LZMA_FINISH);
		image->len += STEP_SIZE - stream.avail_out;
	}
	lzma_end(&stream);
	return status == LZMA_STREAM_END ? NULL : "it is damaged, or over 256 MiB";
}

#else

static const char *unpack(const Elf_Data *packed, struct buffer *image)
{
	(void)packed, (void)image;
	return "this build has no liblzma";
}

#endif

Elf *mini_debug_open(Elf *elf, struct buffer *image, const char **problem)
{
	GElf_Shdr header;
	const Elf_Data *packed = elf_rawdata(elf_file_section_named(elf, ".gnu_debugdata", &header), NULL);
	*problem = packed && packed->d_buf ? unpack(packed, image) : NULL;
	return !*problem && image->len ? elf_memory(image->data, image->len) : NULL;
}
