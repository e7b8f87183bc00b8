/* The running kernel's answers, against its own list. */
#include "symbols/kernel-lookup.h"

#include <errno.h>
#include <stdio.h>

#include "io/file.h"
#include "symbols/kallsyms.h"
#include "unit.h"

#define LINES_PER_TRY 61

static bool is_listed_at(struct slice list, struct slice name, uint64_t address)
{
	CLEANUP(buffer_release) struct buffer start = { 0 };
	buffer_printf(&start, "%016llx ", (unsigned long long)address);
	for (const char *at; (at = slice_find(list, buffer_string(&start)));) {
		list = slice_between(at, slice_end(list));
		struct slice line = slice_next_field(&list, '\n');
		if (slice_equal(slice_last_word(&line), name))
			return true;
	}
	return false;
}

/* A function with several names may get any of them, but a system call's must not be that for 32-bit programs. */
static void compare(struct kallsyms *asked, struct kallsyms *listed, struct slice list, uint64_t address)
{
	struct symbol answer = { 0 }, expected = { 0 };
	struct slice module, expected_module;
	if (!kallsyms_find(listed, address, &expected, &expected_module))
		return;
	bool agrees = kallsyms_find(asked, address, &answer, &module) && answer.offset == expected.offset &&
	              slice_equal(module, expected_module);
	bool may_differ = !slice_starts_with(answer.name, "__ia32_");
	UNIT_CHECK(agrees && (slice_equal(answer.name, expected.name) ||
	                      (may_differ && is_listed_at(list, answer.name, address - answer.offset))),
	           "'%.*s' for '%.*s'", (int)answer.name.len, answer.name.ptr, (int)expected.name.len,
	           expected.name.ptr);
}

UNIT_TEST(kernel_lookup, names_what_the_list_names)
{
	struct diag diag = { .tool = "tool", .quiet = true };
	struct kallsyms *listed = kallsyms_new("/proc/kallsyms", NULL, &diag),
			*asked = kallsyms_of_running(true, &diag);
	errno = 0;
	struct kernel_lookup *lookup = kernel_lookup_new();
	UNIT_CHECK(lookup || errno != EACCES, "the verifier finds fault with the program");
	uint64_t schedule = kallsyms_address_of(listed, "schedule");
	if (lookup && schedule) {
		struct symbol symbol = { 0 };
		struct slice module = { 0 };
		CU_ASSERT(kernel_lookup_find(lookup, schedule + 4, &symbol, &module));
		CU_ASSERT(slice_is(symbol.name, "schedule") && symbol.offset == 4 && !module.len);
		CU_ASSERT(!kernel_lookup_find(lookup, 4096, &symbol, &module));

		CLEANUP(buffer_release) struct buffer list = { 0 };
		regular_file_read("/proc/kallsyms", &list);
		struct slice rest = buffer_slice(&list);
		for (size_t number = 0; rest.len; number++) {
			struct slice line = slice_next_field(&rest, '\n');
			uint64_t address = 0;
			slice_hex_to_u64(slice_next_word(&line), &address);
			if ((number % LINES_PER_TRY == 0 || slice_contains(line, "_sys_")) &&
			    !slice_contains(line, "__pfx_"))
				compare(asked, listed, buffer_slice(&list), address);
		}
	} else {
		puts("SKIP kernel_lookup: the kernel does not allow it");
	}
	kernel_lookup_free(lookup);
	kallsyms_free(asked);
	kallsyms_free(listed);
}
