/* unit-tests [SUITE]: run every registered test, or those of one suite. */
#include "unit.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct temp_file {
	struct temp_file *next;
	char *path;
};

static struct temp_file *temp_files;

uint64_t unit_random(uint64_t *state)
{
	uint64_t bits = *state += 0x9e3779b97f4a7c15U; /* SplitMix64 */

	bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
	bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
	return bits ^ (bits >> 31);
}

const char *unit_temp_file(const void *bytes, size_t len)
{
	const char *folder = getenv("TMPDIR");
	struct temp_file *file = malloc(sizeof(*file));

	if (!file || asprintf(&file->path, "%s/fg-unit-XXXXXX", folder && *folder ? folder : "/tmp") < 0)
		errx(EXIT_FAILURE, "out of memory");
	file->next = temp_files;
	temp_files = file;

	FILE *stream = fdopen(mkstemp(file->path), "w");

	if (!stream || (len && fwrite(bytes, len, 1, stream) != 1) || fclose(stream) != 0)
		err(EXIT_FAILURE, "%s", file->path);
	return file->path;
}

static void remove_temp_files(void)
{
	while (temp_files) {
		struct temp_file *file = temp_files;

		temp_files = file->next;
		unlink(file->path);
		free(file->path);
		free(file);
	}
}

void unit_register(const char *suite_name, const char *name, CU_TestFunc run)
{
	if (!CU_registry_initialized() && CU_initialize_registry() != CUE_SUCCESS)
		errx(EXIT_FAILURE, "%s", CU_get_error_msg());

	CU_pSuite suite = CU_get_suite(suite_name);

	if (!suite)
		suite = CU_add_suite_with_setup_and_teardown(suite_name, NULL, NULL, NULL, remove_temp_files);
	if (!suite || !CU_add_test(suite, name, run))
		errx(EXIT_FAILURE, "%s/%s: %s", suite_name, name, CU_get_error_msg());
}

void unit_fail(const char *file, unsigned line, const char *format, ...)
{
	char message[1024];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	CU_assertImplementation(CU_FALSE, line, message, file, "", CU_FALSE);
}

/* `failure` is the first of this test's, which are the last in CUnit's list. */
static void report_test(CU_pTest test, CU_pSuite suite, CU_pFailureRecord failure)
{
	printf("%s %s/%s\n", failure ? "FAIL" : "ok", suite->pName, test->pName);
	for (; failure; failure = failure->pNext)
		printf("  %s:%u: %s\n", failure->strFileName, failure->uiLineNumber, failure->strCondition);
	fflush(stdout); /* after a crash, the log shows how far the run came */
}

int main(int argc, char **argv)
{
	if (argc > 2)
		errx(2, "usage: unit-tests [SUITE]");
	if (!CU_registry_initialized())
		errx(EXIT_FAILURE, "no tests are linked in");

	CU_pSuite suite = argc == 2 ? CU_get_suite(argv[1]) : NULL;

	if (argc == 2 && !suite)
		errx(2, "no suite is called '%s'", argv[1]);
	CU_set_test_complete_handler(report_test);
	if ((suite ? CU_run_suite(suite) : CU_run_all_tests()) != CUE_SUCCESS)
		errx(EXIT_FAILURE, "%s", CU_get_error_msg());

	unsigned failed = CU_get_number_of_tests_failed();

	printf("%u passed, %u failed\n", CU_get_number_of_tests_run() - failed, failed);
	CU_cleanup_registry();
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
