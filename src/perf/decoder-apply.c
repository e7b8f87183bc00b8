/* What each kind of record does to the machine. */
#include "perf/decoder-private.h"

/* simpleperf's mark on a mapping of compiled Java methods. */
#define PROTECTION_JIT 0x4000

static const char *path_string(struct decoder *decoder, struct slice path)
{
	decoder->path.len = 0;
	buffer_add(&decoder->path, path);
	return buffer_string(&decoder->path);
}

struct build_id *decoder_build_id_of(struct decoder *decoder, struct slice path)
{
	uint32_t index = strtab_intern(&decoder->paths, path);
	if (index == decoder->build_ids.count)
		VECTOR_PUSH(decoder->build_ids, (struct build_id){ 0 });
	return &decoder->build_ids.items[index];
}

/* perf names the kernel's mapping after one of its symbols, and gives that symbol's address as the offset. */
static void map_kernel(struct decoder *decoder, const struct perf_record *record)
{
	struct slice symbol = record->parts[PART_TEXT];
	if (!slice_eat(&symbol, DECODER_KERNEL_PATH)) {
		if (decoder->carried)
			carried_map_module(decoder->carried, symbol, record->map.start,
			                   record->map.start + record->map.length);
		return;
	}
	if (record->map.build_id.len)
		machine_expect_kernel_build(decoder->machine, record->map.build_id);
	if (symbol.len && record->map.file_offset)
		machine_expect_kernel_symbol(decoder->machine, path_string(decoder, symbol), record->map.file_offset);
}

static void map_user(struct decoder *decoder, const struct perf_record *record)
{
	struct binary_key file = {
		.path = path_string(decoder, record->parts[PART_TEXT]),
		.build_id = record->map.build_id,
		.inode = record->map.inode,
		.inode_generation = record->map.inode_generation,
		.start = record->map.start,
		.end = record->map.start + record->map.length,
		.file_offset = record->map.file_offset,
	};
	if (!file.build_id.len && decoder->build_ids.count)
		file.build_id = *decoder_build_id_of(decoder, record->parts[PART_TEXT]);
	if (decoder->carried && record->map.protection & PROTECTION_JIT) {
		struct carried_file *code = carried_add_file(decoder->carried, record->parts[PART_TEXT]);
		code->base = CARRIED_FROM_ZERO;
		code->is_jit = true;
	}
	if (file.start < file.end)
		machine_map(decoder->machine, record->pid, &file);
}

static void apply_map(struct decoder *decoder, const struct perf_record *record)
{
	unsigned mode = record->misc & MISC_MODE_MASK;
	/* Interpreted Java is known by its place in a dex file, which is data. */
	if ((record->misc & MISC_MMAP_DATA && !decoder->carried) || mode == MISC_MODE_GUEST_KERNEL ||
	    mode == MISC_MODE_GUEST_USER)
		return;
	if (mode == MISC_MODE_KERNEL)
		map_kernel(decoder, record);
	else
		map_user(decoder, record);
}

static void apply_fork(struct decoder *decoder, const struct perf_record *record)
{
	machine_fork(decoder->machine, record->pid, record->tid, record->parent.pid, record->parent.tid);
	/* perf makes up such a record for a process that was running already, and lists its mappings next. */
	if (record->misc & MISC_FORK_EXEC && record->pid != record->parent.pid && record->pid == record->tid)
		machine_exec(decoder->machine, record->pid);
}

/* Any sign of life ends a wait, so that it does not go on for ever when the switch back was lost. */
static int end_wait(struct decoder *decoder, const struct perf_record *record)
{
	return decoder->has_waits ? machine_unblock(decoder->machine, record->tid, record->time_ns) : 0;
}

static int apply_sample(struct decoder *decoder, const struct perf_record *record)
{
	if (end_wait(decoder, record) < 0)
		return -1;
	const struct event_layout *layout = &decoder->events.items[record->event];
	struct raw_sample sample = sample_from_record(record, layout, decoder->arch, &decoder->sample_room);
	sample.is_waiting = layout->marks_waits;
	if (layout->lasts_until_next)
		return machine_replace_sample(decoder->machine, &sample);
	if (!layout->marks_waits)
		return machine_sample(decoder->machine, &sample);

	/* The idle task, 0, waits for nothing, nor does a thread that is so far gone that its id is -1. */
	if (sample.head.tid > 0)
		machine_block(decoder->machine, &sample);
	return 0;
}

/* The sample of a switch comes before the record that says why. A wait that ends at time 0 is dropped. */
static int apply_switch(struct decoder *decoder, const struct perf_record *record)
{
	if (decoder->events.items[record->event].lasts_until_next)
		return record->misc & MISC_SWITCH_OUT ? 0
		                                      : machine_resume(decoder->machine, record->tid, record->time_ns);
	if (!(record->misc & MISC_SWITCH_OUT))
		return end_wait(decoder, record);
	return record->misc & MISC_SWITCH_PREEMPTED ? machine_unblock(decoder->machine, record->tid, 0) : 0;
}

static int apply_exit(struct decoder *decoder, const struct perf_record *record)
{
	if (end_wait(decoder, record) < 0)
		return -1;
	machine_exit(decoder->machine, record->pid, record->tid);
	return 0;
}

int decoder_apply(struct decoder *decoder, const struct perf_record *record)
{
	switch (record->type) {
	case RECORD_SAMPLE:
		return apply_sample(decoder, record);
	case RECORD_SWITCH:
	case RECORD_SWITCH_CPU_WIDE:
		return apply_switch(decoder, record);
	case RECORD_EXIT:
		return apply_exit(decoder, record);
	case RECORD_MMAP:
	case RECORD_MMAP2:
		apply_map(decoder, record);
		return 0;
	case RECORD_FORK:
		apply_fork(decoder, record);
		return 0;
	case RECORD_COMM:
		if (record->misc & MISC_COMM_EXEC)
			machine_exec(decoder->machine, record->pid);
		machine_name_thread(decoder->machine, record->pid, record->tid, record->parts[PART_TEXT]);
		return 0;
	case RECORD_LOST:
		machine_rescan(decoder->machine);
		return 0;
	default:
		return 0;
	}
}
