#include "unwind/rules.h"

#include <dwarf.h>
#include <gelf.h>
#include <stdlib.h>

#include "base/intmap.h"

#define OFFSET_BITS 40
#define PLT_SECTIONS_MAX 4
/* The loader's entry code, which has no rules, calls the loader and then the constructors within this many bytes. */
#define ENTRY_CODE_LEN 192

struct plt {
	uint64_t start, len;
	bool is_lazy;
};

/* What is needed of one binary. */
struct source {
	bool is_read;
	uint16_t machine;
	struct slice code;
	Dwarf_CFI *eh_frame;
	bool has_debug_frame_tried;
	Dwarf_CFI *debug_frame;
	uint64_t bare_entry; /* the entry point, if the kernel can start there and it has no rule; else 0 */
	struct plt plts[PLT_SECTIONS_MAX];
	size_t plt_count;
};

struct rule_cache {
	struct intmap numbers; /* from binary and file offset to 1 + an index of `rules` */
	VECTOR(struct frame_rule *) rules;
	VECTOR(Dwarf_Op *) expressions;
	VECTOR(struct source) sources; /* by binary id */
};

struct rule_cache *rule_cache_new(void)
{
	return mem_alloc(1, sizeof(struct rule_cache));
}

void rule_cache_free(struct rule_cache *cache)
{
	if (!cache)
		return;
	for (size_t i = 0; i < cache->rules.count; i++)
		mem_free(cache->rules.items[i]);
	for (size_t i = 0; i < cache->expressions.count; i++)
		mem_free(cache->expressions.items[i]);
	for (size_t i = 0; i < cache->sources.count; i++)
		dwarf_cfi_end(cache->sources.items[i].eh_frame);
	mem_free(cache->rules.items);
	mem_free(cache->expressions.items);
	mem_free(cache->sources.items);
	intmap_release(&cache->numbers);
	mem_free(cache);
}

static void find_plts(struct source *source, Elf *elf)
{
	size_t names;
	GElf_Shdr header;

	if (elf_getshdrstrndx(elf, &names) != 0)
		return;
	for (Elf_Scn *section = NULL; source->plt_count < PLT_SECTIONS_MAX && (section = elf_nextscn(elf, section));) {
		const char *name = gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;

		if (name && (!strncmp(name, ".plt", strlen(".plt")) || !strcmp(name, ".iplt")))
			source->plts[source->plt_count++] =
				(struct plt){ header.sh_addr, header.sh_size, .is_lazy = !strcmp(name, ".plt") };
	}
}

static Dwarf_Frame *frame_in(Dwarf_CFI *table, uint64_t address)
{
	Dwarf_Frame *frame;

	return table && dwarf_cfi_addrframe(table, address, &frame) == 0 ? frame : NULL;
}

/* A library's entry point means nothing, unless it is the loader. */
static bool can_be_started(const GElf_Ehdr *header, const char *path)
{
	const char *slash = strrchr(path, '/');

	return header->e_type == ET_EXEC || !strstr(slash ? slash : path, ".so") || strstr(path, "/ld-");
}

static COLD void read_source(struct source *source, struct binary *binary)
{
	Elf *elf = binary_elf(binary);
	GElf_Ehdr header;

	source->is_read = true;
	if (!elf || !gelf_getehdr(elf, &header) || header.e_ident[EI_CLASS] != ELFCLASS64)
		return;
	source->machine = header.e_machine;
	source->code.ptr = elf_rawfile(elf, &source->code.len);
	source->eh_frame = dwarf_getcfi_elf(elf);
	find_plts(source, elf);

	Dwarf_Frame *at_entry = frame_in(source->eh_frame, header.e_entry);

	if (!at_entry && can_be_started(&header, binary_path(binary)))
		source->bare_entry = header.e_entry;
	free(at_entry);
}

static struct source *source_of(struct rule_cache *cache, const struct arch_facts *arch, struct binary *binary)
{
	uint32_t id = binary_id(binary);

	while (cache->sources.count <= id)
		VECTOR_PUSH(cache->sources, (struct source){ 0 });

	struct source *source = &cache->sources.items[id];

	if (!source->is_read)
		read_source(source, binary);
	return source->machine == arch->elf_machine ? source : NULL;
}

struct slice rule_cache_code(struct rule_cache *cache, const struct arch_facts *arch, struct binary *binary)
{
	const struct source *source = source_of(cache, arch, binary);

	return source ? source->code : (struct slice){ 0 };
}

static Dwarf_CFI *debug_frame_of(struct source *source, struct binary *binary)
{
	if (!source->has_debug_frame_tried) {
		source->debug_frame = binary_debug_frame(binary);
		source->has_debug_frame_tried = true;
	}
	return source->debug_frame;
}

static bool fits_offset(uint64_t number)
{
	return (int64_t)number == (int32_t)number;
}

static struct recipe register_recipe(uint64_t number, int32_t offset)
{
	return (struct recipe){ .kind = RECIPE_REGISTER, .base = MIN_OF(number, NO_REGISTER), .offset = offset };
}

static struct recipe expression_recipe(struct rule_cache *cache, enum recipe_kind kind, const Dwarf_Op *ops,
                                       size_t count)
{
	Dwarf_Op *copy = memcpy(mem_alloc(count + 1, sizeof(*ops)), ops, count * sizeof(*ops));

	VECTOR_PUSH(cache->expressions, copy);
	return (struct recipe){ .kind = kind, .expression = { copy, count } };
}

/* From the operations, at least one, by which libdw says where a register is saved. */
static struct recipe saved_recipe(struct rule_cache *cache, const Dwarf_Op *ops, size_t count)
{
	if (count == 1 && ops[0].atom == DW_OP_regx)
		return register_recipe(ops[0].number, 0);
	if (count == 1 && ops[0].atom == DW_OP_call_frame_cfa)
		return (struct recipe){ .kind = RECIPE_AT_CFA };
	if (count == 2 && ops[0].atom == DW_OP_call_frame_cfa && ops[1].atom == DW_OP_plus_uconst &&
	    fits_offset(ops[1].number))
		return (struct recipe){ .kind = RECIPE_AT_CFA, .offset = (int32_t)ops[1].number };
	if (ops[count - 1].atom == DW_OP_stack_value)
		return expression_recipe(cache, RECIPE_EXPRESSION, ops, count - 1);
	return expression_recipe(cache, RECIPE_AT_EXPRESSION, ops, count);
}

/* libdw calls a register undefined when the rules merely leave it out, as they do rbx; so it keeps its value too. */
static void read_saved_registers(struct rule_cache *cache, const struct arch_facts *arch, Dwarf_Frame *frame,
                                 struct frame_rule *rule)
{
	for (unsigned number = 0; number < arch->register_count; number++) {
		Dwarf_Op room[3], *ops;
		size_t count;

		if (number == arch->sp || !(rule->is_signal || arch->callee_saved >> number & 1))
			continue;
		if (dwarf_frame_register(frame, (int)number, room, &ops, &count) != 0 || !count)
			continue;
		rule->saved[rule->saved_count] = saved_recipe(cache, ops, count);
		rule->saved[rule->saved_count++].target = number;
	}
}

static enum rule_kind read_frame(struct rule_cache *cache, const struct arch_facts *arch, Dwarf_Frame *frame,
                                 struct frame_rule *rule)
{
	int column = dwarf_frame_info(frame, NULL, NULL, &rule->is_signal);
	Dwarf_Op room[3], *ops;
	size_t count;

	if (column < 0 || dwarf_frame_register(frame, column, room, &ops, &count) != 0)
		return RULE_NONE;
	if (!count && ops && (column == arch->link || arch->link == NO_REGISTER))
		return RULE_ROOT; /* the return address is undefined */
	rule->return_address = count ? saved_recipe(cache, ops, count) : register_recipe(column, 0);

	if (dwarf_frame_cfa(frame, &ops, &count) != 0 || !count)
		return RULE_NONE;
	if (count == 1 && ops[0].atom == DW_OP_bregx && fits_offset(ops[0].number2))
		rule->cfa = register_recipe(ops[0].number, (int32_t)ops[0].number2);
	else
		rule->cfa = expression_recipe(cache, RECIPE_EXPRESSION, ops, count);
	read_saved_registers(cache, arch, frame, rule);
	return RULE_FRAME;
}

/* For code that has saved nothing, and has moved the stack pointer by `pushed` bytes since it was called. */
static enum rule_kind make_frameless(const struct arch_facts *arch, unsigned pushed, struct frame_rule *rule)
{
	if (arch->link == NO_REGISTER) {
		rule->cfa = register_recipe(arch->sp, (int32_t)(pushed + WORD_SIZE));
		rule->return_address = (struct recipe){ .kind = RECIPE_AT_CFA, .offset = -(int32_t)WORD_SIZE };
	} else {
		rule->cfa = register_recipe(arch->sp, (int32_t)pushed);
		rule->return_address = register_recipe(arch->link, 0);
	}
	return RULE_FRAME;
}

static const struct plt *plt_at(const struct source *source, uint64_t address)
{
	for (size_t i = 0; i < source->plt_count; i++)
		if (address - source->plts[i].start < source->plts[i].len)
			return &source->plts[i];
	return NULL;
}

/* Its first instruction is looked up one byte early when it is a return address, and a sample may be at its second. */
static bool is_in_signal_return(const struct arch_facts *arch, struct slice code, uint64_t offset)
{
	for (uint64_t back = 0; back < arch->signal_return.len; back++)
		if (arch_is_signal_return(arch, code, offset + 1 - back))
			return true;
	return false;
}

static bool is_among(struct slice name, const char *const *names)
{
	while (*names && !slice_is(name, *names))
		names++;
	return *names;
}

/* For x86-64, where each of Go's frames that has a size starts with the caller's frame pointer. */
static enum rule_kind read_go_frame(const struct arch_facts *arch, struct go_frame frame, struct frame_rule *rule)
{
	static const char *const roots[] = { "runtime.goexit", "runtime.mstart", "runtime.rt0_go", "runtime.mcall",
		                             NULL };
	static const char *const switches[] = { "runtime.systemstack", "runtime.morestack", "runtime.asmcgocall",
		                                "runtime.nanotime1",   "runtime.walltime1", NULL };
	/* These move the stack pointer, but their calls see a frame of the stated size. */
	static const char *const sound[] = { "runtime.cgocallback", "runtime.clone", "runtime.sigtramp", NULL };
	static const char *const injected[] = { "runtime.asyncPreempt", "runtime.sigpanic", NULL };

	if (is_among(frame.function, roots))
		return RULE_ROOT;
	make_frameless(arch, frame.size, rule);
	rule->is_signal = is_among(frame.function, injected);
	if (frame.size)
		rule->saved[rule->saved_count++] =
			(struct recipe){ .kind = RECIPE_AT_CFA, .target = arch->fp, .offset = -2 * (int32_t)WORD_SIZE };
	return is_among(frame.function, switches) || (frame.switches_stack && !is_among(frame.function, sound))
	               ? RULE_SWITCH
	               : RULE_FRAME;
}

static enum rule_kind work_out(struct rule_cache *cache, const struct arch_facts *arch, struct binary *binary,
                               uint64_t offset, struct frame_rule *rule)
{
	struct source *source = source_of(cache, arch, binary);
	uint64_t address;

	if (!source || !binary_address_of(binary, offset, &address))
		return RULE_NONE;

	struct go_frame go;

	if (arch->link == NO_REGISTER && go_table_frame(binary_go_table(binary), address, &go))
		return is_in_signal_return(arch, source->code, offset) ? RULE_SIGNAL_RETURN
		                                                       : read_go_frame(arch, go, rule);

	const struct plt *plt = plt_at(source, address);
	Dwarf_Frame *frame = frame_in(source->eh_frame, address);

	rule->is_stub = plt != NULL;
	if (!frame && plt)
		return make_frameless(arch, plt->is_lazy ? arch->pushed_by_plt(address - plt->start) : 0, rule);
	if (!frame && source->bare_entry && address - source->bare_entry < ENTRY_CODE_LEN)
		return RULE_ROOT;
	if (!frame)
		frame = frame_in(debug_frame_of(source, binary), address);

	enum rule_kind kind = frame ? read_frame(cache, arch, frame, rule) : RULE_NONE;

	free(frame);
	/* Some C libraries give this code no rules, and some aarch64 kernels rules that skip the interrupted frame. */
	if ((kind == RULE_NONE || rule->is_signal) && is_in_signal_return(arch, source->code, offset))
		return RULE_SIGNAL_RETURN;
	return kind;
}

static COLD uint32_t add_rule(struct rule_cache *cache, const struct arch_facts *arch, struct binary *binary,
                              uint64_t offset)
{
	struct frame_rule *rule = mem_alloc(1, sizeof(*rule) + UNWIND_REGISTER_COUNT * sizeof(*rule->saved));

	rule->kind = work_out(cache, arch, binary, offset, rule);
	rule = mem_resize(rule, 1, sizeof(*rule) + rule->saved_count * sizeof(*rule->saved));
	VECTOR_PUSH(cache->rules, rule);
	return cache->rules.count;
}

const struct frame_rule *rule_cache_get(struct rule_cache *cache, const struct arch_facts *arch,
                                        const struct mapping *mapping, uint64_t address)
{
	static const struct frame_rule none = { .kind = RULE_NONE };
	uint64_t offset = mapping_file_offset(mapping, address);

	if (offset >> OFFSET_BITS)
		return &none;

	uint64_t key = (uint64_t)binary_id(mapping->binary) << OFFSET_BITS | offset;
	uint32_t number = intmap_get(&cache->numbers, key);

	if (unlikely(!number)) {
		number = add_rule(cache, arch, mapping->binary, offset);
		*intmap_put(&cache->numbers, key) = number;
	}
	return cache->rules.items[number - 1];
}
