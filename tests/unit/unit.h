/* Unit tests on CUnit. A test registers itself, so a new file needs only a line in its folder's Makemodule.am:
 *
 *	UNIT_TEST(slice, trims_blanks)
 *	{
 *		CU_ASSERT(...);
 *	}
 *
 * A test that cannot run here prints the line "SKIP SUITE: REASON", which CI refuses (tests/refuse-skips).
 */
#ifndef FG_TESTS_UNIT_H
#define FG_TESTS_UNIT_H

#include <CUnit/CUnit.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define UNIT_TEST(suite, name)                                                                                         \
	static void test_##suite##_##name(void);                                                                       \
	__attribute__((constructor)) static void register_##suite##_##name(void)                                       \
	{                                                                                                              \
		unit_register(#suite, #name, test_##suite##_##name);                                                   \
	}                                                                                                              \
	static void test_##suite##_##name(void)

/* Unless `condition` holds, fail with a printf message, such as a row's name. The test goes on. */
#define UNIT_CHECK(condition, ...) ((condition) ? (void)0 : unit_fail(__FILE__, __LINE__, __VA_ARGS__))

/* The next number of the sequence that the first value of `*state` picks. Any seed will do, 0 too. */
uint64_t unit_random(uint64_t *state);

/* The path of a new file that holds `bytes`. File and path last until the test ends. */
const char *unit_temp_file(const void *bytes, size_t len);

/* For the macros above. */
void unit_register(const char *suite_name, const char *name, CU_TestFunc run);
void unit_fail(const char *file, unsigned line, const char *format, ...) __attribute__((format(printf, 3, 4)));

#endif
