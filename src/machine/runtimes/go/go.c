/* Go's own table gives its names and frame sizes. What is left is that its runtime, C code and signal handlers run on
 * the thread's stack, while their callers are on a goroutine's, which a sample has no copy of. */
#include "base/intmap.h"
#include "machine/runtimes/runtime.h"
#include "symbols/elf-file.h"
#include "unwind/calls.h"

/* Where a goroutine has its stack's bounds, its thread, and the place at which it stopped. */
enum { G_LOW = 0, G_HIGH = 8, G_THREAD = 48, G_SAVED_SP = 56, G_SAVED_PC = 64 };
/* Where a thread has its own goroutine and that for signals, and how far after that the one that it runs. */
enum { M_SYSTEM = 0, M_SIGNALS = 80, M_SIGNALS_1_25 = 72, M_TO_RUNNING = 112 };
enum { X86_64_R14 = 14 };

#define STACK_COPY_MAX ((uint64_t)256 << 10)
#define WHOLE_STACK_MAX ((uint64_t)32 << 10)
#define SEARCHED_WORDS_MAX 2048
#define SEARCH_READS_MAX 64
/* Around the switch, these words tell one call from another. */
#define TELLING_SIZE 64

struct go {
	struct runtime_instance instance;
	VECTOR(uint64_t) threads;
	struct intmap by_tid; /* to the index, plus one */
	bool has_switched;
};

/* Then come the bytes of the goroutine's stack. It is all zeros if the sample has those. */
struct go_snapshot {
	uint64_t start, saved_sp, saved_pc;
};

static bool recognise(Elf *elf, struct binary *binary)
{
	GElf_Shdr header;
	return elf_file_section_named(elf, ".go.buildinfo", &header) && binary_go_table(binary)->count;
}

static void release(struct runtime_instance *instance)
{
	struct go *go = (struct go *)instance;
	mem_free(go->threads.items);
	intmap_release(&go->by_tid);
}

static bool has_stack_at(struct remote *memory, uint64_t goroutine, uint64_t address)
{
	return address >= remote_word(memory, goroutine + G_LOW) && address < remote_word(memory, goroutine + G_HIGH);
}

/* The thread that a goroutine is on, if that is the one whose stack this is, or the goroutine's own. */
static uint64_t thread_of(struct remote *memory, uint64_t goroutine, uint64_t sp)
{
	uint64_t thread = remote_word(memory, goroutine + G_THREAD);
	uint64_t system = thread ? remote_word(memory, thread + M_SYSTEM) : 0;
	return system && remote_word(memory, system + G_THREAD) == thread &&
	                       (has_stack_at(memory, system, sp) || has_stack_at(memory, goroutine, sp))
	               ? thread
	               : 0;
}

/* Go code keeps its goroutine in a register, and a call into C leaves it on the stack, under a small number. */
static uint64_t find_thread(struct remote *memory, const struct runtime_moment *moment)
{
	uint64_t sp = moment->stack.start, word, next;
	uint64_t thread = registers_get(moment->registers, X86_64_R14, &word) ? thread_of(memory, word, sp) : 0;
	for (size_t i = 0, reads = 0; !thread && i < SEARCHED_WORDS_MAX && reads < SEARCH_READS_MAX &&
	                              stack_bytes_read(&moment->stack, sp + i * WORD_SIZE, &word) &&
	                              stack_bytes_read(&moment->stack, sp + (i + 1) * WORD_SIZE, &next);
	     i++) {
		if (!word || word > UINT32_MAX || next <= UINT32_MAX || next % WORD_SIZE)
			continue;
		thread = thread_of(memory, next, sp);
		reads++;
	}
	return thread;
}

static bool is_goroutine_of(struct remote *memory, uint64_t thread, size_t offset)
{
	uint64_t goroutine = remote_word(memory, thread + offset);
	return goroutine > UINT32_MAX && remote_word(memory, goroutine + G_THREAD) == thread;
}

static uint64_t running_goroutine(struct remote *memory, uint64_t thread)
{
	size_t offset = (is_goroutine_of(memory, thread, M_SIGNALS) ? M_SIGNALS : M_SIGNALS_1_25) + M_TO_RUNNING;
	return is_goroutine_of(memory, thread, offset) ? remote_word(memory, thread + offset) : 0;
}

static void snap(struct runtime_instance *instance, const struct runtime_moment *moment, struct buffer *snapshot)
{
	struct go *go = (struct go *)instance;
	struct remote *memory = &instance->memory;
	if (moment->arch != ARCH_X86_64)
		return;
	uint32_t index = intmap_get(&go->by_tid, (uint32_t)moment->tid);
	uint64_t thread = find_thread(memory, moment);
	if (thread && !index) {
		VECTOR_PUSH(go->threads, thread);
		index = *intmap_put(&go->by_tid, (uint32_t)moment->tid) = (uint32_t)go->threads.count;
	}
	if (!index)
		return;
	thread = go->threads.items[index - 1] = thread ? thread : go->threads.items[index - 1];
	uint64_t goroutine = running_goroutine(memory, thread);
	if (!goroutine)
		return;
	if (has_stack_at(memory, goroutine, moment->stack.start)) {
		buffer_add(snapshot,
		           (struct slice){ (const char *)&(struct go_snapshot){ 0 }, sizeof(struct go_snapshot) });
		return;
	}

	uint64_t low = remote_word(memory, goroutine + G_LOW), high = remote_word(memory, goroutine + G_HIGH);
	struct go_snapshot head = { low, remote_word(memory, goroutine + G_SAVED_SP),
		                    remote_word(memory, goroutine + G_SAVED_PC) };
	if (high - low > WHOLE_STACK_MAX)
		head.start = MIN_OF(high - WHOLE_STACK_MAX, head.saved_sp > low ? head.saved_sp - WORD_SIZE : high);
	size_t start = snapshot->len;
	buffer_add(snapshot, (struct slice){ (const char *)&head, sizeof(head) });
	if (!remote_bytes(memory, head.start, MIN_OF(high - head.start, STACK_COPY_MAX), snapshot))
		snapshot->len = start;
}

static struct go_snapshot head_of(const struct runtime_sample *sample)
{
	struct go_snapshot head = { 0 };
	if (sample->snapshot.len >= sizeof(head))
		memcpy(&head, sample->snapshot.ptr, sizeof(head));
	return head;
}

static void begin(struct runtime_instance *instance, struct runtime_sample *sample)
{
	struct go *go = (struct go *)instance;
	go->has_switched = false;
	if (head_of(sample).start)
		sample->request->outer =
			(struct stack_bytes){ head_of(sample).start,
			                      slice_skip(sample->snapshot, sizeof(struct go_snapshot)) };
}

static bool is_on_goroutine(const struct walk *walk, uint64_t address)
{
	return address - walk->memory->outer.start < walk->memory->outer.bytes.len;
}

/* Between two stacks, the stack pointer need not grow. */
static enum step jump(struct walk *walk, uint64_t pc, uint64_t sp, struct cursor *cursor)
{
	enum site_kind site = call_site_before(walk, pc).kind;
	if (site == SITE_NONE || site == SITE_UNSEEN)
		return STEP_FAILED;
	*cursor = (struct cursor){ .registers.pc = pc };
	registers_set(&cursor->registers, walk->arch->sp, sp);
	return STEP_DONE;
}

/* A stack grows at a real call. For the rest, the goroutine is left in a function that is never run, and whose frame
 * is that of the one that switched. */
static enum step jump_to_saved_place(struct walk *walk, struct go_snapshot head, struct cursor *cursor)
{
	struct symbol function;
	if (!is_on_goroutine(walk, head.saved_sp) || !function_at(walk, head.saved_pc, &function))
		return STEP_FAILED;
	if (!slice_is(function.name, "runtime.systemstack_switch") && !slice_is(function.name, "runtime.asmcgocall"))
		return jump(walk, head.saved_pc, head.saved_sp, cursor);
	uint64_t slot = head.saved_sp + (uint64_t)walk_rule(walk, head.saved_pc)->cfa.offset - WORD_SIZE, pc;
	return stack_memory_read(walk->memory, slot, &pc) ? jump(walk, pc, slot + WORD_SIZE, cursor)
	                                                  : STEP_NEEDS_MEMORY;
}

/* The goroutine's stack is only the sample's if the call that left it was still running at the snapshot. */
static bool may_switch(struct go *go, const struct runtime_sample *sample, uint64_t sp)
{
	bool is_first = !go->has_switched;
	go->has_switched = true;
	return is_first && head_of(sample).start &&
	       runtime_changes_end(sample, sp - TELLING_SIZE, sp + TELLING_SIZE) == sp - TELLING_SIZE;
}

/* Reading the clock saves no place, but keeps its frame pointer. */
static enum step step_from_clock(struct go *go, const struct runtime_sample *sample, struct walk *walk,
                                 const struct frame_rule *rule, struct cursor *cursor)
{
	uint64_t sp = cursor_sp(walk, cursor), cfa = sp + (uint64_t)rule->cfa.offset, fp = 0, pc;
	registers_get(&cursor->registers, walk->arch->fp, &fp);
	if (!rule->saved_count || fp + 2 * WORD_SIZE == cfa)
		return step_from_cfa(walk, rule, cfa, cursor);
	bool is_sound = is_on_goroutine(walk, fp) ? may_switch(go, sample, sp) : !cursor->is_interrupted;
	return is_sound && stack_memory_read(walk->memory, fp + WORD_SIZE, &pc)
	               ? jump(walk, pc, fp + 2 * WORD_SIZE, cursor)
	               : STEP_FAILED;
}

static enum step step(struct runtime_instance *instance, struct runtime_sample *sample, struct walk *walk,
                      struct cursor *cursor, size_t depth)
{
	(void)depth;
	struct go *go = (struct go *)instance;
	const struct frame_rule *rule = walk_rule(walk, cursor_address(cursor));
	struct symbol function;
	if (rule->kind != RULE_SWITCH || !function_at(walk, cursor_address(cursor), &function))
		return STEP_DECLINED;
	if (slice_contains(function.name, "time.now") || slice_contains(function.name, ".nanotime") ||
	    slice_contains(function.name, ".walltime"))
		return step_from_clock(go, sample, walk, rule, cursor);

	uint64_t sp = cursor_sp(walk, cursor), goroutine, earlier_sp;
	if (slice_is(function.name, "runtime.asmcgocall") && !cursor->is_interrupted &&
	    stack_memory_read(walk->memory, sp + WORD_SIZE, &goroutine) && !goroutine &&
	    stack_memory_read(walk->memory, sp, &earlier_sp)) /* it was called on this stack */
		return step_from_cfa(walk, rule, earlier_sp + (uint64_t)rule->cfa.offset, cursor);
	if (is_on_goroutine(walk, sp) || (sample->snapshot.len && !head_of(sample).start && cursor->is_interrupted))
		return step_from_cfa(walk, rule, sp + (uint64_t)rule->cfa.offset, cursor);
	return may_switch(go, sample, sp) ? jump_to_saved_place(walk, head_of(sample), cursor) : STEP_FAILED;
}

const struct runtime go_runtime = {
	.name = "Go",
	.recognise = recognise,
	.instance_size = sizeof(struct go),
	.release = release,
	.snap = snap,
	.begin = begin,
	.step = step,
};
