/* The unwinder on stored snapshots, which any machine can read. */
#include <string.h>

#include "unit.h"
#include "unwind-fixtures.h"

#define STORED_STACK "_start;begin;interrupted;kernel;restorer;handler;leaf;"

static const enum arch arches[] = { ARCH_X86_64, ARCH_AARCH64 };

UNIT_TEST(unwind, stored_snapshots_of_both_architectures)
{
	for (size_t i = 0; i < ARRAY_LEN(arches); i++) {
		struct scene scene;

		if (scene_load_stored(&scene, arches[i])) {
			scene_expect(&scene, "stored", scene_walk(&scene), STACK_COMPLETE, STORED_STACK);
			scene.request.arch = arches[1 - i];
			CU_ASSERT(scene_walk(&scene).end != STACK_COMPLETE);
			scene.request.arch = ARCH_OTHER;
			scene_expect(&scene, "unknown architecture", scene_walk(&scene), STACK_TRUNCATED, "leaf;");
		}
		scene_release(&scene);
	}
}

UNIT_TEST(unwind, a_cut_copy_gives_the_inner_frames_and_says_so)
{
	for (size_t i = 0; i < ARRAY_LEN(arches); i++) {
		struct scene scene;
		size_t cut_count = 0;

		for (bool more = scene_load_stored(&scene, arches[i]); more; more = scene.request.stack.len--) {
			struct unwound stack = scene_walk(&scene);
			const char *names = scene_names(&scene, stack);
			size_t missing = strlen(STORED_STACK) - MIN_OF(strlen(names), strlen(STORED_STACK));
			bool is_inner = !strcmp(names, &STORED_STACK[missing]);

			UNIT_CHECK(is_inner && stack.end == (missing ? STACK_OUTGROWN : STACK_COMPLETE),
			           "%zu bytes: %s", scene.request.stack.len, names);
			cut_count += missing > 0;
		}
		CU_ASSERT(cut_count > 500);
		scene_release(&scene);
	}
}

UNIT_TEST(unwind, damaged_stored_stacks_end)
{
	for (size_t i = 0; i < ARRAY_LEN(arches); i++) {
		struct scene scene;

		if (scene_load_stored(&scene, arches[i]))
			scene_walk_damaged(&scene, 5000);
		scene_release(&scene);
	}
}
