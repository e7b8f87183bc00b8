#include "perf/switches.h"

#define NO_THREAD 0

struct held_switch {
	pid_t tid;
	struct record sample;
	struct buffer parts;
};

void switches_release(struct switches *switches)
{
	for (size_t i = 0; i < switches->held.count; i++)
		buffer_release(&switches->held.items[i].parts);
	mem_free(switches->held.items);
}

static struct held_switch *find_held(struct switches *switches, pid_t tid)
{
	for (size_t i = 0; i < switches->held.count; i++)
		if (switches->held.items[i].tid == tid)
			return &switches->held.items[i];
	return NULL;
}

static pid_t *find_exited(struct switches *switches, pid_t tid)
{
	for (size_t i = 0; i < MIN_OF(switches->exit_count, SWITCHES_EXITS_KEPT); i++)
		if (switches->exited[i] == tid)
			return &switches->exited[i];
	return NULL;
}

void switches_hold(struct switches *switches, const struct record *sample)
{
	if (sample->tid <= 0 || find_exited(switches, sample->tid))
		return;
	switches_take(switches, sample->tid);
	struct held_switch *held = find_held(switches, NO_THREAD);
	if (!held) {
		VECTOR_PUSH(switches->held, (struct held_switch){ 0 });
		held = &switches->held.items[switches->held.count - 1];
	}
	held->tid = sample->tid;
	held->sample = record_copy(sample, buffer_reserve(&held->parts, record_parts_size(sample)));
}

const struct record *switches_take(struct switches *switches, pid_t tid)
{
	struct held_switch *held = tid == NO_THREAD ? NULL : find_held(switches, tid);
	if (!held)
		return NULL;
	held->tid = NO_THREAD;
	return &held->sample;
}

void switches_note_start(struct switches *switches, pid_t tid)
{
	pid_t *exited = find_exited(switches, tid);
	if (exited)
		*exited = NO_THREAD;
}

void switches_note_exit(struct switches *switches, pid_t tid)
{
	switches_take(switches, tid);
	if (!find_exited(switches, tid))
		switches->exited[switches->exit_count++ % SWITCHES_EXITS_KEPT] = tid;
}
