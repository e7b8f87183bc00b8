#include "machine/runtimes/weaver.h"

#include "machine/runtimes/instances.h"
#include "machine/runtimes/snapshots.h"

void weaver_release(struct weaver *weaver)
{
	mem_free(weaver->sample.frames.items);
	mem_free(weaver->sample.spare.items);
	strtab_release(&weaver->problems);
}

/* Gives the sample the instance's part of the snapshot. False if it has a problem. */
static bool turn_to(struct weaver *weaver, struct runtime_instance *instance)
{
	struct slice rest = weaver->parts;
	weaver->sample.snapshot = slice_from("");
	for (struct snapshot_part part; slice_read(&rest, &part, sizeof(part)); rest = slice_skip(rest, part.size)) {
		if (runtime_table[part.runtime] != instance->runtime)
			continue;
		if (!part.is_problem)
			weaver->sample.snapshot = slice_take(rest, part.size);
		else if (!instance->problem.len)
			buffer_add(&instance->problem, slice_take(rest, part.size));
	}
	if (!instance_has_problem(instance))
		return true;
	size_t reported = weaver->problems.count;
	if (strtab_intern(&weaver->problems, buffer_slice(&instance->problem)) == reported)
		diag_warn(weaver->diag, "%s", buffer_string(&instance->problem));
	return false;
}

static enum step guide_step(struct walk_guide *guide, struct walk *walk, struct cursor *cursor, size_t depth)
{
	struct weaver *weaver = (struct weaver *)guide;
	enum step step = STEP_DECLINED;
	for (struct runtime_instance *each = weaver->runtimes; each && step == STEP_DECLINED; each = each->next)
		if (each->runtime->step && turn_to(weaver, each))
			step = each->runtime->step(each, &weaver->sample, walk, cursor, depth);
	return step;
}

void weaver_begin(struct weaver *weaver, struct runtime_instance *runtimes, struct unwind_request *request,
                  struct slice snapshot)
{
	struct runtime_sample *sample = &weaver->sample;
	const struct arch_facts *arch = arch_facts_of(request->arch);
	struct snapshot_head head = { 0 };
	slice_read(&snapshot, &head, sizeof(head));
	sample->request = request;
	sample->changes = slice_take(snapshot, head.changes_size);
	sample->stack_start = arch ? request->registers.value[arch->sp] : 0;
	sample->may_be_later = head.may_be_later;
	sample->is_later = false;
	sample->frames.count = sample->spare.count = 0;
	weaver->parts = head.changes_size ? slice_skip(snapshot, head.changes_size) : snapshot;
	weaver->runtimes = runtimes;
	weaver->guide.step = guide_step;
	request->guide = &weaver->guide;
	for (struct runtime_instance *each = runtimes; each; each = each->next)
		if (each->runtime->begin && turn_to(weaver, each))
			each->runtime->begin(each, sample);
}

/* Those that know their frames by their depth in the walk go first. */
const struct runtime *weaver_finish(struct weaver *weaver)
{
	const struct runtime *lacking = NULL;
	for (int has_steps = true; has_steps >= false; has_steps--)
		for (struct runtime_instance *each = weaver->runtimes; each; each = each->next)
			if (each->runtime->weave && (each->runtime->step != NULL) == has_steps &&
			    turn_to(weaver, each) && !each->runtime->weave(each, &weaver->sample))
				lacking = each->runtime;
	return lacking;
}
