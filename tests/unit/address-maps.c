/* Address spaces, JIT maps and kallsyms. */
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

#include "base-fixtures.h"
#include "symbols/jit-map.h"
#include "symbols/kallsyms.h"
#include "unit.h"
#include "unwind/space.h"

#define SPACE_SIZE 64

UNIT_TEST(space, agrees_with_a_table_of_every_address)
{
	CLEANUP(space_release) struct space space = { 0 }, copy = { 0 };
	uint64_t offsets[SPACE_SIZE] = { 0 }, random = 1;
	for (uint64_t round = 1; round < 500; round++) {
		uint64_t start = unit_random(&random) % SPACE_SIZE, end = start + unit_random(&random) % 12;
		end = MIN_OF(end, SPACE_SIZE);
		space_map(&space, (struct mapping){ .start = start, .end = end, .file_offset = round * 100 });
		for (uint64_t address = start; address < end; address++)
			offsets[address] = round * 100 + address - start;
		space_copy(&copy, &space);
		for (unsigned address = 0; address < SPACE_SIZE; address++) {
			const struct mapping *mapping = space_find(&copy, address);
			UNIT_CHECK((mapping ? mapping_file_offset(mapping, address) : 0) == offsets[address], "at %u",
			           address);
		}
	}
}

static void write_map(struct jit_map *map, const char *mode, const char *text)
{
	FILE *file = fopen(jit_map_path(map), mode);
	CU_ASSERT(file && fputs(text, file) >= 0);
	if (file)
		fclose(file);
}

static bool jit_name_is(struct jit_map *map, uint64_t address, const char *name)
{
	struct symbol symbol;
	return jit_map_find(map, address, &symbol) ? slice_is(symbol.name, name) : !name[0];
}

UNIT_TEST(jit_map, follows_a_file_that_grows_and_is_rewritten)
{
	CLEANUP(messages_release) struct messages messages;
	messages_init(&messages);
	struct jit_map *map = jit_map_new(getpid(), true, &messages.diag);
	unlink(jit_map_path(map));
	CU_ASSERT(!jit_map_refresh(map));

	write_map(map, "w", "ff0 100 JS:*first app.js:1\r\n1040 10 sec");
	CU_ASSERT(jit_map_refresh(map) && !jit_map_refresh(map));
	CU_ASSERT(jit_name_is(map, 0x1040, "JS:*first app.js:1"));
	CU_ASSERT(jit_name_is(map, 0xfef, "") && jit_name_is(map, 0x10f0, ""));

	write_map(map, "a", "ond\nnonsense\n0x100000 0x10000000 wide\n100010 1 narrow\n");
	CU_ASSERT(jit_map_refresh(map));
	CU_ASSERT(jit_name_is(map, 0x1040, "second") && jit_name_is(map, 0x1050, "JS:*first app.js:1"));
	CU_ASSERT(jit_name_is(map, 0x100010, "narrow") && jit_name_is(map, 0x100011, "wide"));
	CU_ASSERT(messages_contain(&messages, ".map:3: expected an address, a size and a name, found 'nonsense'"));

	write_map(map, "w",
	          "1040 10 third\n2000 10 with a name so long that the file is larger than it was before it was "
	          "rewritten\n");
	CU_ASSERT(jit_map_refresh(map) && jit_name_is(map, 0x1040, "third"));
	unlink(jit_map_path(map));
	jit_map_free(map);
}

UNIT_TEST(jit_map, ignores_a_stale_file_and_a_fifo)
{
	struct jit_map *map = jit_map_new(getpid(), true, &(struct diag){ .tool = "tool" });
	write_map(map, "w", "1000 10 stale\n");
	CU_ASSERT(utime(jit_map_path(map), &(struct utimbuf){ 1000, 1000 }) == 0);
	CU_ASSERT(!jit_map_refresh(map));
	unlink(jit_map_path(map));
	CU_ASSERT(mkfifo(jit_map_path(map), 0600) == 0);
	CU_ASSERT(!jit_map_refresh(map));
	unlink(jit_map_path(map));
	jit_map_free(map);
}

UNIT_TEST(kallsyms, names_functions_and_modules)
{
	static const char text[] = "ffffffffc0001000 t ext4_read\t[ext4]\n"
				   "ffffffff81000000 T _text\n"
				   "ffffffff81000000 T startup_64\n"
				   "ffffffff81000100 T __sched_text_start\n"
				   "ffffffff81000100 t __schedule\n"
				   "ffffffff81000180 T __pi___x86_return_thunk\n"
				   "ffffffff81000180 T __x86_return_thunk\n"
				   "ffffffff81000200 T _etext\n"
				   "ffffffff81000300 D jiffies";
	static const struct {
		uint64_t address;
		const char *name, *module;
	} rows[] = {
		{ 0xffffffff80000000, "", "[kernel.kallsyms]" },
		{ 0xffffffff81000008, "startup_64", "[kernel.kallsyms]" },
		{ 0xffffffff81000108, "__schedule", "[kernel.kallsyms]" },
		{ 0xffffffff81000188, "__x86_return_thunk", "[kernel.kallsyms]" },
		{ 0xffffffff81000208, "", "[kernel.kallsyms]" },
		{ 0xffffffff81000308, "", "[kernel.kallsyms]" },
		{ 0xffffffffc0001008, "ext4_read", "[ext4]" },
		{ 0xffffffffd0000000, "", "[kernel.kallsyms]" },
	};
	struct kallsyms *kallsyms =
		kallsyms_new(unit_temp_file(text, strlen(text)), NULL, &(struct diag){ .tool = "tool" });
	for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
		struct symbol symbol = { 0 };
		struct slice module;
		bool found = kallsyms_find(kallsyms, rows[i].address, &symbol, &module);
		UNIT_CHECK(slice_is(symbol.name, rows[i].name) && slice_is(module, rows[i].module), "row %zu", i);
		UNIT_CHECK(rows[i].name[0] ? found && symbol.offset == 8 : !found, "row %zu", i);
	}
	CU_ASSERT(kallsyms_address_of(kallsyms, "_text") == 0xffffffff81000000);
	CU_ASSERT(kallsyms_address_of(kallsyms, "text") == 0);
	kallsyms_free(kallsyms);
}

#define PRESENT_HEAD "0000000000000000 A fixed_percpu_data\nffffffff91000000 T startup_64\nffffffff91000000 T _stext\n"
#define PRESENT_REST                                                                                                   \
	"ffffffff910000f0 T __pfx_schedule\nffffffff91000100 T schedule\nffffffff91000200 T _etext\n"                  \
	"ffffffff92000000 t start_kernel\nffffffff92000100 T _einittext\n"                                             \
	"ffffffffc0002000 t xfs_read\t[xfs]\nffffffffc0001000 t ext4_read\t[ext4]\n"
/* Of an earlier boot. One name differs, to show which file was read. */
#define COPY_HEAD "0000000000000000 A fixed_percpu_data\nffffffff81000000 T startup_64\nffffffff81000000 T _stext\n"
#define COPY_REST                                                                                                      \
	"ffffffff810000f0 T __pfx_copied\nffffffff81000100 T copied\nffffffff81000200 T _etext\n"                      \
	"ffffffffc0001000 t since_unloaded\t[old]\nffffffffb0000000 t other\t[old]\n"

UNIT_TEST(kallsyms, a_copy_from_any_boot_names_only_the_kernels_own_code)
{
	static const uint64_t addresses[] = { 0xffffffff910000f8, 0xffffffff91000108, 0xffffffff91000208,
		                              0xffffffff92000008, 0xffffffffc0001008, 0xffffffffc0002008,
		                              0xffffffff81000108, 0xffffffffd0001008 };
	static const char plain[] = "startup_64,schedule,,start_kernel,ext4_read,xfs_read,,,";
	static const struct {
		const char *name, *present, *copy, *expected;
	} rows[] = {
		{ "none", PRESENT_HEAD PRESENT_REST, NULL, plain },
		{ "moved", PRESENT_HEAD PRESENT_REST, COPY_HEAD COPY_REST,
		  "startup_64,copied,,start_kernel,ext4_read,xfs_read,,," },
		{ "empty", PRESENT_HEAD PRESENT_REST, "", plain },
		{ "cut off", PRESENT_HEAD PRESENT_REST, COPY_HEAD "ffffffff81000100 T cop", plain },
		{ "made without addresses", PRESENT_HEAD PRESENT_REST,
		  "0000000000000000 T _stext\n0000000000000000 T copied\n0000000000000000 T _etext\n", plain },
		{ "addresses are hidden now", "0000000000000000 T _stext\n", COPY_HEAD COPY_REST, ",,,,,,,," },
	};
	for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
		CLEANUP(messages_release) struct messages messages;
		CLEANUP(buffer_release) struct buffer names = { 0 };
		messages_init(&messages);
		const char *copy = rows[i].copy ? unit_temp_file(rows[i].copy, strlen(rows[i].copy)) : NULL;
		struct kallsyms *kallsyms =
			kallsyms_new(unit_temp_file(rows[i].present, strlen(rows[i].present)), copy, &messages.diag);
		for (size_t j = 0; j < ARRAY_LEN(addresses); j++) {
			struct symbol symbol;
			if (kallsyms_find(kallsyms, addresses[j], &symbol, &(struct slice){ 0 }))
				buffer_add(&names, symbol.name);
			buffer_add_byte(&names, ',');
		}
		bool is_hidden = rows[i].expected[0] == ',';
		UNIT_CHECK(slice_is(buffer_slice(&names), rows[i].expected), "%s: %s", rows[i].name,
		           buffer_string(&names));
		UNIT_CHECK(kallsyms_address_of(kallsyms, "_stext") == (is_hidden ? 0 : 0xffffffff91000000), "%s",
		           rows[i].name);
		UNIT_CHECK(messages_contain(&messages, "hides its addresses") == is_hidden, "%s", rows[i].name);
		kallsyms_free(kallsyms);
	}
}

UNIT_TEST(kallsyms, hidden_addresses_come_with_a_remedy)
{
	static const char text[] = "0000000000000000 T _text\n";
	CLEANUP(messages_release) struct messages messages;
	messages_init(&messages);
	struct kallsyms *kallsyms = kallsyms_new(unit_temp_file(text, strlen(text)), NULL, &messages.diag);
	struct symbol symbol;
	struct slice module;
	CU_ASSERT(!kallsyms_find(kallsyms, 8, &symbol, &module));
	CU_ASSERT(messages_contain(&messages, "kernel.kptr_restrict=0"));
	kallsyms_free(kallsyms);
}
