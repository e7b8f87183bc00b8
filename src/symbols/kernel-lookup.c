#include "symbols/kernel-lookup.h"

#include <linux/bpf.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/mem.h"
#include "base/strtab.h"

#define FORMAT "%pS"        /* "NAME+0xOFFSET/0xSIZE [MODULE]", or just the address */
#define ANSWER_SIZE 640     /* a name has at most 511 bytes, and a module's 55 */
#define HELPER_SNPRINTF 165 /* older headers lack its name */

struct kernel_lookup {
	int format, answer; /* maps of one value */
	int program;
	struct strtab texts;
};

/* The kernel refuses a call unless every byte that it does not use is zero. */
static const union bpf_attr no_attributes;

static int call(enum bpf_cmd command, const union bpf_attr *attr)
{
	return (int)syscall(SYS_bpf, command, attr, sizeof(*attr));
}

static int new_map(uint32_t size, uint32_t flags)
{
	union bpf_attr attr = no_attributes;
	attr.map_type = BPF_MAP_TYPE_ARRAY;
	attr.key_size = sizeof(uint32_t);
	attr.value_size = size;
	attr.max_entries = 1;
	attr.map_flags = flags;
	return call(BPF_MAP_CREATE, &attr);
}

static bool access_value(enum bpf_cmd command, int map, uintptr_t value)
{
	uint32_t key = 0;
	union bpf_attr attr = no_attributes;
	attr.map_fd = (uint32_t)map;
	attr.key = (uintptr_t)&key;
	attr.value = value;
	return call(command, &attr) == 0;
}

/* A format must lie in a map that nothing can change. */
static bool store_format(int map)
{
	union bpf_attr attr = no_attributes;
	attr.map_fd = (uint32_t)map;
	return access_value(BPF_MAP_UPDATE_ELEM, map, (uintptr_t)FORMAT) && call(BPF_MAP_FREEZE, &attr) == 0;
}

/* return bpf_snprintf(answer, ANSWER_SIZE, format, &address, 8), where the address is the program's first argument. */
static int load_program(const struct kernel_lookup *lookup)
{
	const struct bpf_insn code[] = {
		{ BPF_LDX | BPF_MEM | BPF_DW, BPF_REG_1, BPF_REG_1, 0, 0 },
		{ BPF_STX | BPF_MEM | BPF_DW, BPF_REG_10, BPF_REG_1, -8, 0 },
		{ BPF_LD | BPF_DW, BPF_REG_1, BPF_PSEUDO_MAP_VALUE, 0, lookup->answer },
		{ 0 },
		{ BPF_ALU64 | BPF_MOV, BPF_REG_2, 0, 0, ANSWER_SIZE },
		{ BPF_LD | BPF_DW, BPF_REG_3, BPF_PSEUDO_MAP_VALUE, 0, lookup->format },
		{ 0 },
		{ BPF_ALU64 | BPF_MOV | BPF_X, BPF_REG_4, BPF_REG_10, 0, 0 },
		{ BPF_ALU64 | BPF_ADD, BPF_REG_4, 0, 0, -8 },
		{ BPF_ALU64 | BPF_MOV, BPF_REG_5, 0, 0, 8 },
		{ BPF_JMP | BPF_CALL, 0, 0, 0, HELPER_SNPRINTF },
		{ BPF_JMP | BPF_EXIT, 0, 0, 0, 0 },
	};
	union bpf_attr attr = no_attributes;
	attr.prog_type = BPF_PROG_TYPE_RAW_TRACEPOINT;
	attr.insns = (uintptr_t)code;
	attr.insn_cnt = ARRAY_LEN(code);
	attr.license = (uintptr_t) "Dual MIT/GPL"; /* the helper serves no other kind */
	strcpy(attr.prog_name, "fg_name_address");
	return call(BPF_PROG_LOAD, &attr);
}

struct kernel_lookup *kernel_lookup_new(void)
{
	if (prctl(PR_GET_SECCOMP) > 0) /* its filter might answer the call by killing us */
		return NULL;
	struct kernel_lookup *lookup = mem_alloc(1, sizeof(*lookup));
	lookup->format = new_map(sizeof(FORMAT), BPF_F_RDONLY_PROG);
	lookup->answer = new_map(ANSWER_SIZE, 0);
	lookup->program = store_format(lookup->format) ? load_program(lookup) : -1;
	if (lookup->program >= 0)
		return lookup;
	kernel_lookup_free(lookup);
	return NULL;
}

void kernel_lookup_free(struct kernel_lookup *lookup)
{
	if (!lookup)
		return;
	const int fds[] = { lookup->program, lookup->answer, lookup->format };
	for (size_t i = 0; i < ARRAY_LEN(fds); i++)
		if (fds[i] >= 0)
			close(fds[i]);
	strtab_release(&lookup->texts);
	mem_free(lookup);
}

static struct slice ask(const struct kernel_lookup *lookup, uint64_t address, char answer[ANSWER_SIZE])
{
	union bpf_attr attr = no_attributes;
	attr.test.prog_fd = (uint32_t)lookup->program;
	attr.test.ctx_in = (uintptr_t)&address;
	attr.test.ctx_size_in = sizeof(address);
	/* The program returns the length with the NUL, or an error. */
	bool has_answer = call(BPF_PROG_TEST_RUN, &attr) == 0 && attr.test.retval && attr.test.retval <= ANSWER_SIZE &&
	                  access_value(BPF_MAP_LOOKUP_ELEM, lookup->answer, (uintptr_t)answer);
	return (struct slice){ answer, has_answer ? strnlen(answer, ANSWER_SIZE) : 0 };
}

static struct slice keep(struct kernel_lookup *lookup, struct slice text)
{
	return strtab_get(&lookup->texts, strtab_intern(&lookup->texts, text));
}

bool kernel_lookup_find(struct kernel_lookup *lookup, uint64_t address, struct symbol *symbol, struct slice *module)
{
	char answer[ANSWER_SIZE] = "";
	struct slice rest = ask(lookup, address, answer), name = slice_next_field(&rest, '+');
	uint64_t offset;
	if (!slice_eat(&rest, "0x") || !slice_hex_to_u64(slice_next_field(&rest, '/'), &offset))
		return false;
	*symbol = (struct symbol){ .name = keep(lookup, name), .offset = offset };
	slice_next_field(&rest, ' ');
	if (rest.len)
		*module = keep(lookup, rest);
	return true;
}
