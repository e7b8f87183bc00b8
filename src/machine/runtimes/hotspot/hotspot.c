/* HotSpot on x86-64: the walk through interpreted frames, compiled ones and the stubs between them. All of a frame is
 * in the sample's copy of the stack; only code and names, which last, are read from the process. */
#include "base/clock.h"
#include "machine/runtimes/hotspot/code.h"
#include "machine/runtimes/instances.h"
#include "symbols/elf-file.h"
#include "unwind/calls.h"

/* Words below an interpreted frame's pointer. The second is set only while the frame is calling another. */
enum { SLOT_CALLER_SP = 1, SLOT_CALL_SP, SLOT_METHOD, SLOT_BYTECODE = 8, FIXED_SLOTS };
/* As a method is entered they hold the return address and the caller's stack pointer; as it is left, the reverse. */
enum { RAX = 0, RBX = 3, RBP = 6, R13 = 13 };

#define FRESH_NS NS_PER_MS
#define STUB_FRAME_MAX 4096
#define SEARCHED_WORDS 64
#define SITES_MAX ((size_t)1 << 18)

struct named_frame {
	size_t depth;
	struct location location;
	bool is_hidden;
};

struct hotspot {
	struct runtime_instance instance;
	struct jvm jvm;
	struct java_sites sites;
	uint64_t now_ns, fresh_ns;
	VECTOR(struct named_frame) named;
	bool has_failed;
};

/* One step. */
struct stepper {
	struct hotspot *hotspot;
	struct places *places;
	struct walk *walk;
	struct cursor *cursor;
	size_t depth;
	uint64_t sp, fp;
};

static bool recognise(Elf *elf, struct binary *binary)
{
	(void)binary;
	return elf_file_export(elf, "gHotSpotVMStructs");
}

static void release(struct runtime_instance *instance)
{
	struct hotspot *hotspot = (struct hotspot *)instance;
	java_sites_release(&hotspot->sites);
	mem_free(hotspot->named.items);
}

static void begin(struct runtime_instance *instance, struct runtime_sample *sample)
{
	struct hotspot *hotspot = (struct hotspot *)instance;
	/* The cache of code grows, and a sampler may hear of that late. */
	const struct mapping *cache = space_find(sample->space, hotspot->sites.low);
	if (hotspot->sites.low < hotspot->sites.high && (!cache || cache->end < hotspot->sites.high))
		space_map(sample->space, (struct mapping){ hotspot->sites.low, hotspot->sites.high, 0, NULL });
	hotspot->named.count = 0;
	hotspot->has_failed = false;
	hotspot->now_ns = clock_now_ns();
	if (hotspot->now_ns - hotspot->fresh_ns > FRESH_NS) {
		remote_forget(&instance->memory);
		hotspot->fresh_ns = hotspot->now_ns;
	}
	if (hotspot->sites.frames.count > SITES_MAX)
		java_sites_release(&hotspot->sites);
}

/* 0 if it is not in the copy. */
static uint64_t word_at(const struct stepper *stepper, uint64_t address)
{
	uint64_t word;
	return stack_memory_read(stepper->walk->memory, address, &word) ? word : 0;
}

static uint64_t slot_of(const struct stepper *stepper, unsigned slot)
{
	return word_at(stepper, stepper->fp - slot * WORD_SIZE);
}

static uint64_t register_of(const struct stepper *stepper, unsigned number)
{
	uint64_t value = 0;
	registers_get(&stepper->cursor->registers, number, &value);
	return value;
}

static bool site_at(const struct stepper *stepper, uint64_t pc, bool is_interrupted, struct java_site *site)
{
	struct hotspot *hotspot = stepper->hotspot;
	return java_site_at(&hotspot->sites, &hotspot->jvm,
	                    (struct java_question){ pc, hotspot->now_ns, is_interrupted, stepper->places }, site);
}

/* The interpreter pushes its return addresses itself. */
static bool is_java_return(const struct stepper *stepper, uint64_t pc, struct java_site *site)
{
	return site_at(stepper, pc, false, site) &&
	       (site->follows_call || site->code == JAVA_INTERPRETER || site->code == JAVA_DEOPTIMISED);
}

static bool is_return_from_interpreter(const struct stepper *stepper, uint64_t pc)
{
	struct java_site site;
	return is_java_return(stepper, pc, &site) && site.code != JAVA_INTERPRETER && site.code != JAVA_ADAPTER;
}

static void name(const struct stepper *stepper, struct location location)
{
	VECTOR_PUSH(stepper->hotspot->named, (struct named_frame){ stepper->depth, location, false });
}

static enum step go_to(const struct stepper *stepper, uint64_t pc, uint64_t sp, uint64_t fp)
{
	if (sp < stepper->sp || (sp == stepper->sp && !stepper->cursor->is_interrupted))
		return STEP_FAILED;
	*stepper->cursor = (struct cursor){ .registers.pc = pc };
	registers_set(&stepper->cursor->registers, stepper->walk->arch->sp, sp);
	registers_set(&stepper->cursor->registers, RBP, fp);
	return STEP_DONE;
}

/* Only a stub may return to C. */
static enum step return_by(const struct stepper *stepper, uint64_t slot, uint64_t sp, uint64_t fp, bool may_be_native)
{
	uint64_t pc;
	struct java_site site;
	if (!stack_memory_read(stepper->walk->memory, slot, &pc))
		return STEP_NEEDS_MEMORY;
	enum site_kind native = may_be_native ? call_site_before(stepper->walk, pc).kind : SITE_NONE;
	bool is_sound = is_java_return(stepper, pc, &site) || (native != SITE_NONE && native != SITE_UNSEEN);
	return is_sound ? go_to(stepper, pc, sp, fp) : STEP_FAILED;
}

static enum step step_by_size(const struct stepper *stepper, const struct java_site *site)
{
	uint64_t size = site->state == FRAME_IS_ABSENT   ? WORD_SIZE
	                : site->state == FRAME_IS_PUSHED ? 2 * WORD_SIZE
	                                                 : site->frame_size;
	uint64_t sp = stepper->sp + size;
	bool is_saved = site->state == FRAME_IS_WHOLE || site->state == FRAME_IS_PUSHED;
	return return_by(stepper, sp - WORD_SIZE, sp + site->pushed_by_caller,
	                 is_saved ? word_at(stepper, sp - 2 * WORD_SIZE) : stepper->fp, site->code == JAVA_STUB);
}

static enum step step_by_frame_pointer(const struct stepper *stepper, uint64_t sp, bool may_be_native)
{
	if (stepper->fp < stepper->sp || stepper->fp % WORD_SIZE)
		return STEP_FAILED;
	return return_by(stepper, stepper->fp + WORD_SIZE, sp, word_at(stepper, stepper->fp), may_be_native);
}

/* A count, since a slot that is compared with `end` could wrap around first. */
static uint64_t words_up_to(const struct stepper *stepper, uint64_t end)
{
	return end > stepper->sp ? (end - stepper->sp - 1) / WORD_SIZE + 1 : 0;
}

/* Compiled code may leave the frame pointer alone, so it can be that of a frame further out. */
static bool has_compiled_frames(const struct stepper *stepper, uint64_t end)
{
	for (uint64_t i = 0; i < words_up_to(stepper, end); i++)
		if (is_return_from_interpreter(stepper, word_at(stepper, stepper->sp + i * WORD_SIZE)))
			return true;
	return false;
}

static enum step step_interpreted(const struct stepper *stepper)
{
	struct hotspot *hotspot = stepper->hotspot;
	uint64_t address;
	if (stepper->fp < stepper->sp + FIXED_SLOTS * WORD_SIZE)
		return STEP_FAILED;
	if (!stack_memory_read(stepper->walk->memory, stepper->fp - SLOT_METHOD * WORD_SIZE, &address))
		return STEP_NEEDS_MEMORY;
	const struct java_method *method =
		java_method_at(&hotspot->sites.methods, &hotspot->jvm, address, hotspot->now_ns);
	if (!method)
		return STEP_FAILED;
	uint64_t index = register_of(stepper, R13) - method->bytecode;
	if (!stepper->cursor->is_interrupted || index >= method->code_size)
		index = method->code_size ? slot_of(stepper, SLOT_BYTECODE) - method->bytecode : 0;
	if (index > method->code_size)
		return STEP_FAILED;
	name(stepper, java_method_location(method, (int64_t)index, FRAME_INTERPRETED, stepper->places));
	return step_by_frame_pointer(stepper, slot_of(stepper, SLOT_CALLER_SP), false);
}

/* Between two methods, the one that has no frame is not named. */
static enum step step_in_interpreter(const struct stepper *stepper, bool is_adapter)
{
	uint64_t sp = stepper->sp, fp = stepper->fp, top = word_at(stepper, sp), r13 = register_of(stepper, R13);
	if (!is_adapter && fp - sp < FIXED_SLOTS * WORD_SIZE)
		return step_by_frame_pointer(stepper, fp > sp ? slot_of(stepper, SLOT_CALLER_SP) : r13, false);
	uint64_t call_sp = slot_of(stepper, SLOT_CALL_SP), rax = register_of(stepper, RAX);
	if (!is_adapter && !call_sp && step_interpreted(stepper) == STEP_DONE)
		return STEP_DONE;
	if (is_return_from_interpreter(stepper, top))
		return go_to(stepper, top, is_adapter && rax != top ? sp + WORD_SIZE : r13, fp);
	if (is_return_from_interpreter(stepper, rax))
		return go_to(stepper, rax, r13, fp);
	if (is_return_from_interpreter(stepper, r13))
		return go_to(stepper, r13, register_of(stepper, RBX), fp);
	/* Later releases keep it as a number of words from the frame pointer. */
	call_sp = (int64_t)call_sp < 0 ? fp + call_sp * WORD_SIZE : call_sp;
	bool is_caller = call_sp && call_sp < fp && call_sp < sp + SEARCHED_WORDS * WORD_SIZE &&
	                 !has_compiled_frames(stepper, call_sp);
	return is_caller ? step_interpreted(stepper) : STEP_FAILED;
}

/* A stub has a frame of a stated size, or none, or a frame pointer, or only registers that it has pushed. */
static enum step step_from_stub(const struct stepper *stepper, struct java_site site)
{
	if (site.state == FRAME_IS_WHOLE && step_by_size(stepper, &site) == STEP_DONE)
		return STEP_DONE;
	uint64_t sp = stepper->sp, fp = stepper->fp;
	bool has_fp = fp - sp < STUB_FRAME_MAX;
	site.state = FRAME_IS_ABSENT;
	if (stepper->cursor->is_interrupted && fp != sp && step_by_size(stepper, &site) == STEP_DONE)
		return STEP_DONE;
	struct java_site caller;
	for (uint64_t slot = sp, left = has_fp ? words_up_to(stepper, fp) : SEARCHED_WORDS; left--; slot += WORD_SIZE)
		if (is_java_return(stepper, word_at(stepper, slot), &caller) && caller.callee >= site.start &&
		    caller.callee < site.end)
			return go_to(stepper, word_at(stepper, slot), slot + WORD_SIZE + site.pushed_by_caller, fp);
	if (!has_fp || (stepper->cursor->is_interrupted && has_compiled_frames(stepper, fp)))
		return STEP_FAILED;
	if (word_at(stepper, fp + WORD_SIZE) == UINT64_MAX) /* the barrier at a method's entry pushes this first */
		return return_by(stepper, fp + 2 * WORD_SIZE, fp + 3 * WORD_SIZE, word_at(stepper, fp), false);
	return step_by_frame_pointer(stepper, fp + 2 * WORD_SIZE, true);
}

static enum step step_from(const struct stepper *stepper, struct java_site site)
{
	if (site.code == JAVA_DEOPTIMISED &&
	    (!site_at(stepper, word_at(stepper, stepper->sp + site.original_pc), false, &site) ||
	     site.code != JAVA_COMPILED))
		return STEP_FAILED;
	for (uint32_t i = 0; i < site.count; i++)
		name(stepper, stepper->hotspot->sites.frames.items[site.first + i]);
	switch (site.code) {
	case JAVA_INTERPRETER:
		return stepper->cursor->is_interrupted ? step_in_interpreter(stepper, false)
		                                       : step_interpreted(stepper);
	case JAVA_ADAPTER:
		return step_in_interpreter(stepper, true);
	case JAVA_COMPILED:
		return step_by_size(stepper, &site);
	case JAVA_ENTRY:
		return step_by_frame_pointer(stepper, stepper->fp + 2 * WORD_SIZE, true);
	default:
		return step_from_stub(stepper, site);
	}
}

static enum step step(struct runtime_instance *instance, struct runtime_sample *sample, struct walk *walk,
                      struct cursor *cursor, size_t depth)
{
	struct hotspot *hotspot = (struct hotspot *)instance;
	const struct mapping *mapping = walk_mapping(walk, cursor_address(cursor));
	if (!mapping || mapping->binary)
		return STEP_DECLINED;
	if (!hotspot->jvm.version && !jvm_describe(&hotspot->jvm, instance)) {
		hotspot->has_failed = !instance_has_problem(instance);
		return hotspot->has_failed ? STEP_FAILED : STEP_DECLINED;
	}
	if (!java_sites_hold(&hotspot->sites, &hotspot->jvm, cursor->registers.pc))
		return STEP_DECLINED;

	struct stepper stepper = { hotspot, sample->places, walk, cursor, depth, .sp = cursor_sp(walk, cursor) };
	stepper.fp = register_of(&stepper, RBP);
	size_t named = hotspot->named.count;
	struct java_site site;
	enum step result = site_at(&stepper, cursor->registers.pc, cursor->is_interrupted, &site)
	                           ? step_from(&stepper, site)
	                           : STEP_FAILED;
	if (hotspot->named.count == named)
		VECTOR_PUSH(hotspot->named, (struct named_frame){ depth, .is_hidden = true });
	return result;
}

static bool weave(struct runtime_instance *instance, struct runtime_sample *sample)
{
	const struct hotspot *hotspot = (struct hotspot *)instance;
	const struct named_frame *named = hotspot->named.items, *end = named ? named + hotspot->named.count : NULL;
	for (size_t depth = 0; depth < sample->frames.count; depth++) {
		struct runtime_frame frame = sample->frames.items[depth];
		if (named == end || named->depth != depth)
			VECTOR_PUSH(sample->spare, frame);
		for (; named != end && named->depth == depth; named++)
			if (!named->is_hidden)
				VECTOR_PUSH(sample->spare,
				            (struct runtime_frame){ named->location, frame.stack_pointer });
	}
	runtime_take_spare(sample);
	return !hotspot->has_failed;
}

const struct runtime hotspot_runtime = {
	.name = "Java",
	.recognise = recognise,
	.instance_size = sizeof(struct hotspot),
	.release = release,
	.reads_late = true,
	.begin = begin,
	.step = step,
	.weave = weave,
	.remedy = "is in Java code without names, since its JVM could not be read or had ended; one that is run with "
		  "-XX:+PreserveFramePointer -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit names its compiled "
		  "code itself, for a .svg or a .folded",
};
