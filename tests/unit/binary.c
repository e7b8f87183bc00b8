/* Names from ELF files, on small programs that are compiled for each test. */
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base-fixtures.h"
#include "base/demangle.h"
#include "io/file.h"
#include "symbols/binary.h"
#include "symbols/elf-file.h"
#include "unit.h"

#define SKIPPED 77

/* The label `mark` lies in inner, which is inlined in middle, which is inlined in outer. */
static const char prelude[] =
	"set -e; cd \"$1\"\n"
	"skip() { echo \"SKIP binary: $1\"; exit 77; }\n"
	"need() { command -v \"$1\" >/dev/null || skip \"needs $1\"; }\n"
	"at() { nm a | awk -v name=\"$1\" '$3 == name { print $1 }' >address; }\n"
	"stub() { \"${2}objdump\" -d a | awk -v name=\"<$1@plt>:\" '$2 == name { print $1 }' >address; }\n"
	"split() { objcopy --only-keep-debug $1 a a.debug; strip a; objcopy --add-gnu-debuglink=a.debug a; }\n"
	"cat >a.c <<'END'\n"
	"#include <stdio.h>\n"
	"#define INLINE inline __attribute__((always_inline))\n"
	"#ifdef __cplusplus\n"
	"namespace app { template <class T> INLINE void inner(T) { asm volatile(\"nop; mark: nop\"); }\n"
	"struct box { INLINE void middle() { inner(1); } };\n"
	"__attribute__((noinline)) void outer(int) { box().middle(); puts(\"x\"); } } using app::outer;\n"
	"#else\n"
	"static INLINE void inner(void) { __asm__ volatile(\"nop; mark: nop\"); }\n"
	"static INLINE void middle(void) { inner(); }\n"
	"__attribute__((noinline)) void outer(int n) { middle(); puts(\"x\"); }\n"
	"#endif\n"
	"int main(int argc, char **argv) { outer(argc); return 0; }\n"
	"END\n"
	"eval \"$2\"";

#define BUILD "cc -O2 -g a.c -o a "
#define C_NAMES "inner (inlined);middle (inlined);outer"
#define CPP_NAMES "app::inner<int> (inlined);app::box::middle (inlined);app::outer"
#define AARCH64 "aarch64-linux-gnu-"

/* A script makes the file `a`, and writes an address within it to the file `address`. */
static const struct name_case {
	const char *name, *script, *expected, *warning;
} name_cases[] = {
	{ "inlined C", BUILD "; at mark", .expected = C_NAMES },
	{ "not PIE, DWARF 4", BUILD "-no-pie -gdwarf-4; at mark", .expected = C_NAMES },
	{ "no aranges", BUILD "; objcopy -R .debug_aranges a; at mark", .expected = C_NAMES },
	{ "split DWARF", "cc -O2 -g -gsplit-dwarf -c a.c; cc a.o -o a; at mark", .expected = C_NAMES },
	{ "a FIFO for split DWARF", "cc -O2 -g -gsplit-dwarf -c a.c; cc a.o -o a; at mark; rm a.dwo; mkfifo a.dwo",
	  .expected = "outer", .warning = "the .dwo files that hold its debug information are missing" },
	{ "link-time optimised", BUILD "-flto -rdynamic; at mark", .expected = C_NAMES },
	{ "inlined C++", "need g++; g++ -O2 -g -x c++ a.c -o a; at mark", .expected = CPP_NAMES },
	{ "clang and lld", "need clang++; need ld.lld; clang++ -O2 -g -fuse-ld=lld -x c++ a.c -o a; at mark",
	  .expected = CPP_NAMES },
	{ "stripped", BUILD "; at mark; strip a", .expected = "" },
	{ "dynamic symbols", BUILD "-rdynamic; at mark; strip a", .expected = "outer" },
	{ "debug link", BUILD "; at mark; split", .expected = C_NAMES },
	{ "compressed, in .debug", BUILD "; at mark; split --compress-debug-sections; mkdir .debug; mv a.debug .debug",
	  .expected = C_NAMES },
	{ "debug link by CRC", BUILD "-Wl,--build-id=none; at mark; split", .expected = C_NAMES },
	{ "wrong CRC", BUILD "-Wl,--build-id=none; at mark; split; echo >>a.debug", .expected = "" },
	{ "debug file of another build",
	  BUILD "-Wl,--build-id; at mark; split; cc -O2 -g -Wl,--build-id -Douter=other a.c -o a.debug",
	  .expected = "" },
	{ "a FIFO for a debug file", BUILD "; at mark; split; rm a.debug; mkfifo a.debug", .expected = "" },
	{ "dwz", "need dwz;" BUILD "; cp a b; dwz -m shared a b; at mark", .expected = C_NAMES },
	{ "dwz's file is a FIFO",
	  "need dwz;" BUILD "; cp a b; dwz -m $PWD/shared a b; at mark; rm shared; mkfifo shared", "outer",
	  "dwz split" },
	{ "aliases",
	  "echo 'static void f(void) {} void __good(void) __attribute__((alias(\"f\"))), "
	  "good(void) __attribute__((alias(\"f\"))), weaker(void) __attribute__((weak, alias(\"f\")));' >>a.c;" BUILD
	  "; at good",
	  .expected = "good" },
	{ "PLT", BUILD "; stub puts", .expected = "puts@plt" },
	{ "PLT for IBT",
	  "[ $(uname -m) = x86_64 ] || skip 'only x86-64 has IBT';" BUILD "-fcf-protection -Wl,-z,ibtplt; stub puts",
	  .expected = "puts@plt" },
	{ "PLT without lazy binding", BUILD "-pie -fPIE; stub __cxa_finalize", .expected = "__cxa_finalize@plt" },
	{ "lld's PLT", "need ld.lld;" BUILD "-fuse-ld=lld; stub puts", .expected = "puts@plt" },
	{ "aarch64's PLT", /* a cross compiler may come without a C library */
	  "need " AARCH64 "gcc; echo 'int puts(const char *); void f(void) { puts(0); }' >a.c;" AARCH64
	  "gcc -fPIC -shared -nostdlib a.c -o a; stub puts " AARCH64,
	  .expected = "puts@plt" },
	{ "missing", "echo 1 >address", "", "/a: it is missing; its functions are not named" },
	{ "a FIFO", "echo 1 >address; mkfifo a", "", "/a: it is not a regular file" },
	{ "not ELF", "echo 1 >address; cp a.c a", "", "/a: it is not an ELF file" },
};

struct scene {
	char folder[32], path[64];
	struct messages messages;
	struct binary_set *set;
	struct buffer names;
};

static bool run(struct scene *scene, const char *script)
{
	const char *const argv[] = { "sh", "-c", prelude, "sh", scene->folder, script, NULL };
	pid_t pid;
	int status = -1;
	if (posix_spawnp(&pid, "sh", NULL, NULL, (char *const *)argv, environ) == 0)
		waitpid(pid, &status, 0);
	UNIT_CHECK(!status || (WIFEXITED(status) && WEXITSTATUS(status) == SKIPPED), "failed: %s", script);
	return !status;
}

static void scene_init(struct scene *scene)
{
	*scene = (struct scene){ .folder = "/tmp/fg-binary-XXXXXX" };
	if (!mkdtemp(scene->folder))
		abort();
	snprintf(scene->path, sizeof(scene->path), "%s/a", scene->folder);
	messages_init(&scene->messages);
	scene->set =
		binary_set_new(&(struct binary_opts){ .inlined_frames = true, .lines = true }, &scene->messages.diag);
}

static void scene_release(struct scene *scene)
{
	binary_set_free(scene->set);
	messages_release(&scene->messages);
	buffer_release(&scene->names);
	run(scene, "rm -r \"$1\"");
}

static uint64_t marked_address(const struct scene *scene)
{
	char path[64], line[32] = "";
	snprintf(path, sizeof(path), "%s/address", scene->folder);
	FILE *file = fopen(path, "r");
	UNIT_CHECK(file && fgets(line, sizeof(line), file), "no address in %s", path);
	if (file)
		fclose(file);
	return strtoull(line, NULL, 16);
}

static void expect_names(struct scene *scene, const char *row_name, struct binary *binary, const char *expected)
{
	const struct symbol *symbols;
	size_t count = binary_symbols(binary, marked_address(scene), &symbols);
	scene->names.len = 0;
	for (size_t i = 0; i < count; i++) {
		buffer_add(&scene->names, symbols[i].name);
		buffer_add_string(&scene->names, symbols[i].is_inlined ? " (inlined);" : "");
	}
	const char *names = buffer_string(&scene->names);
	UNIT_CHECK(!strcmp(names, expected), "%s: got '%s'", row_name, names);
}

static struct binary_key key_by_inode(const char *path)
{
	struct stat status = { 0 };
	CU_ASSERT(stat(path, &status) == 0);
	return (struct binary_key){ .path = path, .inode = status.st_ino };
}

UNIT_TEST(binary, names)
{
	for (const struct name_case *row = name_cases; row < name_cases + ARRAY_LEN(name_cases); row++) {
		CLEANUP(scene_release) struct scene scene;
		scene_init(&scene);
		if (!run(&scene, row->script))
			continue;
		struct binary_key key = { .path = scene.path };
		expect_names(&scene, row->name, binary_set_get(scene.set, &key), row->expected);
		if (row->warning)
			UNIT_CHECK(messages_contain(&scene.messages, row->warning), "%s: no warning", row->name);
		else
			messages_expect(&scene.messages, row->name, NULL);
	}
}

/* The file `plain` has 500 units with a `mark` each, which fill many steps of inflating; `a` has them compressed. */
#define MANY_UNITS(compiler)                                                                                           \
	"sed '/main/d; s/__attribute__((noinline))/static __attribute__((used))/' a.c >unit.c;" compiler               \
	" -O2 -g -c unit.c; cc -O2 -g a.c $(yes unit.o | head -499) -o plain;"
/* The code's unit comes first, and refers to one that is far behind it. */
#define FAR_REFERENCES                                                                                                 \
	"seq 3000 | sed 's/.*/struct s& { int f; } v&;/' >pad.c; cc -O2 -g -flto -rdynamic pad.c a.c -o plain;"
#define COMPRESS "objcopy --compress-debug-sections=zlib plain a;"
#define MARKS "nm -n a | awk '$3 == \"mark\" { print $1 }'"

static const char *describe(struct binary *binary, uint64_t address, struct buffer *text)
{
	const struct symbol *symbols;
	size_t count = binary_symbols(binary, address, &symbols);
	text->len = 0;
	for (size_t i = 0; i < count; i++) {
		buffer_add(text, symbols[i].name);
		buffer_printf(text, ":%u;", symbols[i].line);
	}
	return buffer_string(text);
}

UNIT_TEST(binary, compressed_sections_are_inflated_as_far_as_each_address_needs)
{
	static const struct {
		const char *name, *script;
		size_t count;
	} rows[] = {
		{ "DWARF 5", MANY_UNITS("cc -gdwarf-5"), 500 },
		{ "DWARF 4", MANY_UNITS("cc -gdwarf-4"), 500 },
		{ "64-bit DWARF", "need clang;" MANY_UNITS("clang -gdwarf64 -gdwarf-aranges"), 500 },
		{ "units that are not listed", "need clang;" MANY_UNITS("clang"), 500 },
		{ "dwz", "need dwz;" MANY_UNITS("cc") "dwz plain;", 500 },
		{ "link-time optimised", FAR_REFERENCES, 1 },
	};
	for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
		CLEANUP(scene_release) struct scene scene;
		scene_init(&scene);
		if (!run(&scene, rows[i].script) || !run(&scene, COMPRESS MARKS ">address"))
			continue;
		struct binary *binary = binary_set_get(scene.set, &(struct binary_key){ .path = scene.path });
		CLEANUP(buffer_release) struct buffer marks = { 0 };
		buffer_printf(&scene.names, "%s/address", scene.folder);
		regular_file_read(buffer_string(&scene.names), &marks);
		size_t right_count = 0;
		uint64_t address;
		for (struct slice rest = buffer_slice(&marks);
		     slice_hex_to_u64(slice_next_field(&rest, '\n'), &address);)
			right_count += !strcmp(describe(binary, address, &scene.names), "inner:8;middle:9;outer:10;");
		UNIT_CHECK(right_count == rows[i].count, "%s: %zu are right", rows[i].name, right_count);
		messages_expect(&scene.messages, rows[i].name, NULL);
	}
}

UNIT_TEST(binary, damage_to_a_compressed_section_gives_a_warning_once_it_is_reached)
{
	CLEANUP(scene_release) struct scene scene;
	scene_init(&scene);
	run(&scene, MANY_UNITS("cc") COMPRESS MARKS
	    "| sed -n 1p >address; set -- $(readelf -SW a | sed -n 's/.* \\.debug_info  *PROGBITS//p');"
	    "printf sum! | dd of=a bs=1 seek=$((0x$2 + 0x$3 - 4)) conv=notrunc status=none");
	struct binary *binary = binary_set_get(scene.set, &(struct binary_key){ .path = scene.path });
	expect_names(&scene, "the first unit", binary, C_NAMES);
	CU_ASSERT(!messages_contain(&scene.messages, "damaged"));
	run(&scene, MARKS "| tail -1 >address");
	expect_names(&scene, "the last unit", binary, "outer");
	CU_ASSERT(messages_contain(&scene.messages, "/a: its compressed debug information is damaged"));
}

UNIT_TEST(binary, a_file_that_shrinks_while_it_is_mapped_gives_a_warning)
{
	CLEANUP(scene_release) struct scene scene;
	scene_init(&scene);
	run(&scene, BUILD "; at mark");
	struct binary *binary = binary_set_get(scene.set, &(struct binary_key){ .path = scene.path });
	CU_ASSERT(binary_elf(binary) && truncate(scene.path, 0) == 0);
	expect_names(&scene, "shrunk", binary, "");
	binary_set_free(scene.set);
	scene.set = NULL;
	CU_ASSERT(messages_contain(&scene.messages, "shrank"));
}

UNIT_TEST(binary, a_changed_file_gives_no_names_unless_perf_kept_a_copy)
{
	CLEANUP(scene_release) struct scene scene;
	scene_init(&scene);
	run(&scene, BUILD "-Wl,--build-id=0x01020304; at mark");
	struct binary_key by_inode = key_by_inode(scene.path);
	struct binary_key by_id = { .path = scene.path, .build_id = { { 1, 2, 3, 4 }, BUILD_ID_MAX } };
	run(&scene, "mkdir -p .build-id/01/020304; mv a .build-id/01/020304/elf;" BUILD "-Douter=other");
	expect_names(&scene, "by build id", binary_set_get(scene.set, &by_id), "");
	CU_ASSERT(messages_contain(&scene.messages, "/a: it has changed since it was run; its functions are not"));
	expect_names(&scene, "by inode", binary_set_get(scene.set, &by_inode), "");

	by_id.build_id.len = 4;
	setenv("PERF_BUILDID_DIR", scene.folder, 1);
	expect_names(&scene, "from the cache", binary_set_get(scene.set, &by_id), C_NAMES);
	unsetenv("PERF_BUILDID_DIR");
}

UNIT_TEST(binary, a_live_file_outlasts_its_path_without_a_descriptor)
{
	CLEANUP(scene_release) struct scene scene;
	scene_init(&scene);
	run(&scene, BUILD "; at mark");
	struct binary_key key = key_by_inode(scene.path);
	key.pid = getpid();
	int lowest_free = dup(STDERR_FILENO);
	close(lowest_free);
	struct binary *binary = binary_set_get(scene.set, &key);
	CU_ASSERT(dup(STDERR_FILENO) == lowest_free);
	close(lowest_free);

	run(&scene, "rm a;" BUILD "-Douter=other");
	CU_ASSERT(binary_set_get(scene.set, &key) == binary);
	expect_names(&scene, "the first", binary, C_NAMES);
	key.inode = key_by_inode(scene.path).inode;
	expect_names(&scene, "the second", binary_set_get(scene.set, &key), "inner (inlined);middle (inlined);other");
	messages_expect(&scene.messages, "live", NULL);
}

UNIT_TEST(binary, a_deleted_program_is_read_through_its_process)
{
	CLEANUP(scene_release) struct scene scene;
	scene_init(&scene);
	struct binary_key key = key_by_inode("/proc/self/exe");
	key.path = "/no/such/program (deleted)";
	key.pid = getpid();
	struct binary *binary = binary_set_get(scene.set, &key);
	CU_ASSERT(binary_elf(binary) != NULL);
	CU_ASSERT_STRING_EQUAL(binary_path(binary), "/no/such/program");
}

UNIT_TEST(binary, file_offsets_become_addresses)
{
	CLEANUP(scene_release) struct scene scene;
	scene_init(&scene);
	/* objdump prints "ADDRESS <outer> (File Offset: 0xOFFSET):" */
	if (!run(&scene,
	         "need ld.lld;" BUILD "-fuse-ld=lld; objdump -dF a | awk '$2 == \"<outer>\" { print $5 }' >address"))
		return;
	struct binary *binary = binary_set_get(scene.set, &(struct binary_key){ .path = scene.path });
	uint64_t offset = marked_address(&scene), address = 0;
	run(&scene, "at outer");
	CU_ASSERT(binary_address_of(binary, offset, &address) && address == marked_address(&scene));
	CU_ASSERT(address != offset);
	CU_ASSERT(!binary_address_of(binary, UINT32_MAX, &address));
}

UNIT_TEST(binary, the_vdso_serves_only_for_its_own_kernel)
{
	CLEANUP(scene_release) struct scene scene;
	scene_init(&scene);
	struct binary_key key = { .path = "[vdso]" };
	Elf *own = binary_elf(binary_set_get(scene.set, &key));
	if (!own) {
		puts("SKIP binary: there is no vdso");
		return;
	}
	key.build_id = elf_file_build_id(own);
	CU_ASSERT(binary_elf(binary_set_get(scene.set, &key)) != NULL);
	messages_expect(&scene.messages, "the same kernel", NULL);
	key.build_id = build_id_from("other", 5);
	CU_ASSERT(binary_elf(binary_set_get(scene.set, &key)) == NULL);
	CU_ASSERT(messages_contain(&scene.messages, "[vdso]: it is that of another kernel"));
}

UNIT_TEST(binary, demangling)
{
	static const char *const rows[][2] = {
		{ "memcpy@@GLIBC_2.14", "memcpy" },
		{ "_ZNSt6vectorIiSaIiEE9push_backERKi@@V1", "std::vector<int, std::allocator<int> >::push_back" },
		{ "_ZN3app5outerEi.cold", "app::outer" },
		{ "_ZN4core3ptr13drop_in_place17h0123456789abcdefE", "core::ptr::drop_in_place" },
		{ "_RNvNtCs1234_7mycrate3foo3bar", "mycrate::foo::bar" },
		{ "_Z", "_Z" },
		{ "_Random", "_Random" },
		{ "example.com/lib@v1.Run", "example.com/lib@v1.Run" },
	};
	for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
		CLEANUP(buffer_release) struct buffer name = { 0 };
		demangle(&name, rows[i][0]);
		UNIT_CHECK(slice_is(buffer_slice(&name), rows[i][1]), "%s: got %s", rows[i][0], buffer_string(&name));
	}
}
