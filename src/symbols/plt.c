#include "symbols/plt.h"

#include "symbols/elf-file.h"

#define AARCH64_BTI_C 0xd503245f
#define AARCH64_STUB_MAX 24

struct stubs {
	struct slice code;
	uint64_t address;
};

struct stub {
	size_t offset;
	uint64_t slot;
};

static bool find_stubs(Elf *elf, uint64_t address, struct stubs *stubs)
{
	GElf_Shdr header;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_EXECINSTR) ||
		    address - header.sh_addr >= header.sh_size)
			continue;
		struct slice name = slice_from(elf_file_section_name(elf, section, &header));
		Elf_Data *data =
			slice_starts_with(name, ".plt") || slice_is(name, ".iplt") ? elf_getdata(section, NULL) : NULL;
		if (!data || !data->d_buf || data->d_size != header.sh_size)
			return false;
		*stubs = (struct stubs){ { data->d_buf, data->d_size }, header.sh_addr };
		return true;
	}
	return false;
}

/* 0 outside the code. */
static uint32_t word_at(struct slice code, size_t offset)
{
	uint32_t word = 0;
	for (size_t i = 0; i < 4 && offset < code.len && code.len - offset >= 4; i++)
		word |= (uint32_t)(uint8_t)code.ptr[offset + i] << 8 * i;
	return word;
}

static bool decode_x86_64_at(struct stubs stubs, size_t offset, struct stub *stub)
{
	struct slice code = slice_skip(stubs.code, offset);
	slice_eat(&code, "\xf3\x0f\x1e\xfa");                     /* endbr64 */
	if (code.len >= 6 && slice_starts_with(code, "\x41\xbb")) /* mold's mov $INDEX, %r11d */
		code = slice_skip(code, 6);
	slice_eat(&code, "\xf2");                          /* bnd */
	if (!slice_eat(&code, "\xff\x25") || code.len < 4) /* jmp *SLOT(%rip) */
		return false;
	uint64_t next = stubs.address + (uint64_t)(code.ptr - stubs.code.ptr) + 4;
	*stub = (struct stub){ offset, next + (uint64_t)(int32_t)word_at(code, 0) };
	return true;
}

/* A stub takes 8 or 16 bytes. */
static bool decode_x86_64(struct stubs stubs, size_t offset, struct stub *stub)
{
	return decode_x86_64_at(stubs, offset & ~(size_t)7, stub) ||
	       decode_x86_64_at(stubs, offset & ~(size_t)15, stub);
}

/* A stub starts with: [bti c;] adrp x16, PAGE; ldr x17, [x16, OFFSET] */
static bool decode_aarch64(struct stubs stubs, size_t offset, struct stub *stub)
{
	offset &= ~(size_t)3;
	if (word_at(stubs.code, offset) == AARCH64_BTI_C)
		offset += 4;
	for (size_t back = 0; back < AARCH64_STUB_MAX && back <= offset; back += 4) {
		size_t at = offset - back;
		uint32_t adrp = word_at(stubs.code, at), ldr = word_at(stubs.code, at + 4);
		if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003ff) != 0xf9400211)
			continue;
		uint64_t pages = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3);
		pages = (pages ^ 0x100000) - 0x100000; /* signed, of 21 bits */
		stub->slot = (((stubs.address + at) >> 12) + pages) * 4096 + (ldr >> 10 & 0xfff) * 8;
		stub->offset = word_at(stubs.code, at - 4) == AARCH64_BTI_C ? at - 4 : at;
		return true;
	}
	return false;
}

static const char *target_of(Elf *elf, const struct symtab *symbols, size_t table_index, const GElf_Rela *relocation)
{
	if (!GELF_R_SYM(
		    relocation->r_info)) { /* an indirect function of this file, which is named as its resolver is */
		uint64_t start;
		const char *name = symtab_find(symbols, (uint64_t)relocation->r_addend, &start);
		return name && start == (uint64_t)relocation->r_addend ? name : NULL;
	}
	Elf_Scn *table = elf_getscn(elf, table_index);
	GElf_Shdr header;
	GElf_Sym symbol;
	if (!gelf_getshdr(table, &header) ||
	    !gelf_getsym(elf_getdata(table, NULL), (int)GELF_R_SYM(relocation->r_info), &symbol))
		return NULL;
	return elf_strptr(elf, header.sh_link, symbol.st_name);
}

static const char *name_of_slot(Elf *elf, const struct symtab *symbols, uint64_t slot)
{
	size_t count = 0;
	elf_getshdrnum(elf, &count);
	/* Backwards, since .rela.plt follows the far larger .rela.dyn. */
	while (count--) {
		Elf_Scn *section = elf_getscn(elf, count);
		GElf_Shdr header;
		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA || !(header.sh_flags & SHF_ALLOC))
			continue;
		Elf_Data *relocations = elf_getdata(section, NULL);
		GElf_Rela relocation;
		for (int i = 0; gelf_getrela(relocations, i, &relocation); i++)
			if (relocation.r_offset == slot)
				return target_of(elf, symbols, header.sh_link, &relocation);
	}
	return NULL;
}

const char *plt_find(Elf *elf, const struct symtab *symbols, uint64_t address, uint64_t *start)
{
	GElf_Ehdr header;
	struct stubs stubs;
	if (!gelf_getehdr(elf, &header) || !find_stubs(elf, address, &stubs))
		return NULL;
	struct stub stub;
	size_t offset = address - stubs.address;
	if (!(header.e_machine == EM_X86_64 && decode_x86_64(stubs, offset, &stub)) &&
	    !(header.e_machine == EM_AARCH64 && decode_aarch64(stubs, offset, &stub)))
		return NULL;
	*start = stubs.address + stub.offset;
	return name_of_slot(elf, symbols, stub.slot);
}
