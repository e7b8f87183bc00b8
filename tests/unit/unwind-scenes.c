/* The unwinder on programs that are compiled now and take snapshots of themselves. */
#include <string.h>

#include "unit.h"
#include "unwind-fixtures.h"

#define OPTIMISED "-O2 -fomit-frame-pointer"
/* Under QEMU, a handler returns to anonymous code. */
#define SIGNAL_STACK "_start;main;interrupted;(jit;)?handler;leaf;"

static const struct scene_case {
	const char *name, *stack;
	bool asks_libunwind;
} scene_cases[] = {
	{ "variable", "_start;main;variable_frame;leaf;", true },
	{ "realigned", "_start;main;realigned_frame;variable_frame;leaf;", true },
	{ "deep", "_start;main;(recurse;)+leaf;", true },
	{ "callback", "_start;main;sort;compare;leaf;", true },
	{ "signal", SIGNAL_STACK, true },
	{ "alternate", SIGNAL_STACK, true },
	{ "thread", "worker;leaf;", true },
	{ "loader", "before_main;leaf;", false },
	{ "jit", "_start;main;through_jit;jit;leaf;", false },
	{ "bare-caller", "_start;main;through_bare;bare_caller;leaf;", false },
	{ "bare-leaf", "_start;main;realigned_frame;bare_leaf;", false },
};

static const struct build_case {
	const char *flags;
	bool libunwind_can_follow;
} build_cases[] = {
	{ OPTIMISED, true },
	{ "-O0 -no-pie", true },
	{ OPTIMISED " -g -fno-asynchronous-unwind-tables -fno-unwind-tables", false }, /* only .debug_frame */
#ifdef __aarch64__
	{ "-O2 -mbranch-protection=pac-ret+leaf", false },
	{ "-O2 -mbranch-protection=pac-ret+b-key", false },
#endif
};

static void expect_opinion(const struct scene *scene, const char *label, struct unwound stack)
{
	size_t same = 0;

	while (same < MIN_OF(stack.count, scene->header.opinion_count) &&
	       scene->opinion[same] - stack.addresses[same] <= 1)
		same++;
	UNIT_CHECK(same == stack.count && same == scene->header.opinion_count,
	           "%s: %zu frames, libunwind %zu, the same %zu", label, stack.count,
	           (size_t)scene->header.opinion_count, same);
}

UNIT_TEST(unwind, known_stacks_agree_with_libunwind)
{
	for (const struct build_case *build = build_cases; build < build_cases + ARRAY_LEN(build_cases); build++) {
		const char *program = scene_compile(build->flags);

		for (const struct scene_case *row = scene_cases; row < scene_cases + ARRAY_LEN(scene_cases); row++) {
			CLEANUP(buffer_release) struct buffer label = { 0 };
			bool asks_libunwind = row->asks_libunwind && build->libunwind_can_follow;
			struct scene scene;

			buffer_printf(&label, "%s, %s", row->name, build->flags);
			if (scene_run(&scene, program, row->name, asks_libunwind)) {
				scene.request.outer = scene_outer_stack(&scene);
				scene_expect(&scene, buffer_string(&label), scene_walk(&scene), STACK_COMPLETE,
				             row->stack);
				if (asks_libunwind)
					expect_opinion(&scene, buffer_string(&label), scene_walk(&scene));
			}
			scene_release(&scene);
		}
	}
}

#ifdef __x86_64__
static void check_every_instruction(const char *flags)
{
	struct scene scene;
	size_t count = 0;

	for (bool more = scene_run(&scene, scene_compile(flags), "steps", false); more; more = scene_next(&scene)) {
		scene_expect(&scene, flags, scene_walk(&scene), STACK_COMPLETE,
		             "_start;main;step_through;(realigned_frame;(sort;(compare;)?)?)?([^;]*plt;)?");
		count++;
	}
	CU_ASSERT(count > 500);
	scene_release(&scene);
}

UNIT_TEST(unwind, every_instruction_has_its_callers)
{
	check_every_instruction(OPTIMISED " -Wl,-z,lazy");
	/* A PLT without rules, as lld makes. */
	check_every_instruction(OPTIMISED " -Wl,-z,lazy,--no-ld-generated-unwind-info");
}
#endif

UNIT_TEST(unwind, a_stack_beyond_its_copy_says_so)
{
	struct scene scene;

	if (scene_run(&scene, scene_compile(OPTIMISED), "deep", false)) {
		scene.request.stack.len = 8192;
		scene_expect(&scene, "cut", scene_walk(&scene), STACK_OUTGROWN, "(recurse;)+leaf;");
		scene.request.stack.len = 0; /* as when the top page was never touched */
		CU_ASSERT(scene_walk(&scene).end == STACK_OUTGROWN);
	}
	scene_release(&scene);
}

UNIT_TEST(unwind, an_alternate_stack_alone_is_cut_and_damage_is_survived)
{
	const char *program = scene_compile(OPTIMISED);
	struct scene scene;

	if (scene_run(&scene, program, "alternate", false))
		scene_expect(&scene, "alternate", scene_walk(&scene), STACK_OUTGROWN, "(jit;)?handler;leaf;");
	scene_release(&scene);
	if (scene_run(&scene, program, "signal", false))
		scene_walk_damaged(&scene, 5000);
	scene_release(&scene);
}

UNIT_TEST(unwind, pc_and_sp_can_be_enough)
{
	struct scene scene;

	if (scene_run(&scene, scene_compile(OPTIMISED), "variable", false)) {
		/* A leaf's return address is in a register on aarch64. */
		scene.request.registers.known = scene.arch == ARCH_X86_64 ? 1U << 7 : 3U << 30;
		scene_expect(&scene, "no frame pointer", scene_walk(&scene), STACK_COMPLETE,
		             "_start;main;variable_frame;leaf;");
		scene.request.registers.known = 0;
		scene_expect(&scene, "no stack pointer", scene_walk(&scene), STACK_TRUNCATED, "leaf;");
	}
	scene_release(&scene);
}
