/* The seeds of the fuzzer's targets for runtimes are read to the end. Their sources are in tests/fuzz/images. */
#include <limits.h>
#include <stdlib.h>

#include "../fuzz/image.h"
#include "../fuzz/trial.h"
#include "io/file.h"
#include "unit.h"

static void check_image(const char *runtime, const char *release, const char *expected)
{
	CLEANUP(buffer_release) struct buffer name = { 0 }, bytes = { 0 }, stacks = { 0 };
	buffer_printf(&name, "side-files/%s-memory.%s", runtime, release);
	char path[PATH_MAX];
	CU_ASSERT_FATAL(realpath(trial_data_path(buffer_string(&name)), path) && regular_file_read(path, &bytes) == 0);
	image_record(path, buffer_slice(&bytes), &stacks, &(struct diag){ .tool = "test", .quiet = true });
	UNIT_CHECK(slice_is(buffer_slice(&stacks), expected), "%s gives\n%s", path, buffer_string(&stacks));
}

#define PYTHON "<module> (work.py):4;fλ (work.py):11;fλ (work.py):12;fλ (work.py):12"
#define JAVA "_start;call_helper;app.Work."
#define GO "runtime.goexit:20;main.work:10;main.step:20;main.work:10;main.step:20"

UNIT_TEST(images, each_python_gives_its_frames_unless_the_thread_has_left_them)
{
	static const char *const releases[] = { "3.9", "3.10", "3.11", "3.12", "3.13", "3.14" };
	/* clang-format off */
	static const char expected[] =
		PYTHON ";take_gil\n"
		PYTHON "\n"
		"[truncated];" PYTHON ";take_gil\n"
		PYTHON "\n"
		"_start;_PyEval_EvalFrameDefault;sort;_PyEval_EvalFrameDefault\n";
	/* clang-format on */
	for (size_t i = 0; i < ARRAY_LEN(releases); i++)
		check_image("python", releases[i], expected);
}

UNIT_TEST(images, each_hotspot_is_walked_from_each_kind_of_code)
{
	static const char *const releases[] = { "17", "23", "25" };
	/* clang-format off */
	static const char expected[] =
		JAVA "main:11;app.Work.work:21;app.Work.leaf:30;[new_instance]\n"
		JAVA "main:11;app.Work.work:21\n"
		JAVA "main:11;app.Work.work:20\n"
		JAVA "main:11;app.Work.work:20\n"
		JAVA "main:11;app.Work.work:21;app.Work.leaf:30\n"
		JAVA "main:12\n"
		JAVA "main:11;app.Work.work:21;app.Work.leaf:30\n"
		JAVA "main:11;app.Work.work:21;app.Work.leaf:30;[new_instance]\n"
		JAVA "other:11;app.Work.work:21;app.Work.leaf:30;[new_instance]\n";
	/* clang-format on */
	for (size_t i = 0; i < ARRAY_LEN(releases); i++)
		check_image("hotspot", releases[i], expected);
}

UNIT_TEST(images, each_go_leads_back_to_the_goroutine_unless_the_thread_has_run_on)
{
	static const char *const releases[] = { "1.16", "1.18", "1.20" };
	/* clang-format off */
	static const char expected[] =
		GO "\n"
		GO ";runtime.systemstack:20;runtime.gcDrain:20\n"
		GO ";runtime.asmcgocall:20;in_c\n"
		GO ";runtime.nanotime1:20\n"
		GO ";main.work:10;main.step:20;runtime.morestack:20\n"
		"[truncated];runtime.systemstack:20;runtime.gcDrain:20\n";
	/* clang-format on */
	for (size_t i = 0; i < ARRAY_LEN(releases); i++)
		check_image("go", releases[i], expected);
}
