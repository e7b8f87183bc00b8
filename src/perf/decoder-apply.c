/* What each kind of record does to the machine. */
#include "machine/event-syntax.h"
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

static int apply_whole(void *context, const struct perf_record *record)
{
	struct decoder *decoder = context;
	const struct event_layout *layout = &decoder->events.items[record->event];
	struct raw_sample sample = sample_from_record(record, layout, decoder->arch, &decoder->sample_room);
	sample.state = layout->marks_waits ? SAMPLE_WAITING : SAMPLE_RUNNING;
	return layout->lasts_until_next ? machine_replace_sample(decoder->machine, &sample)
	                                : machine_sample(decoder->machine, &sample);
}

/* A file that is read as a stream names its events only at its end. */
static int apply_sample(struct decoder *decoder, const struct perf_record *record)
{
	struct perf_record wait;
	if (likely(!record->parts[PART_TEXT].len) || !record_read_off_cpu(record, &wait))
		return deferred_hold(&decoder->deferred, record) ? 0 : apply_whole(decoder, record);
	if (strcmp(decoder->events.items[record->event].name, PERF_OFF_CPU_EVENT) != 0)
		decoder_name_event(decoder, record->event, slice_from(PERF_OFF_CPU_EVENT));
	return apply_whole(decoder, &wait);
}

int decoder_apply_held(struct decoder *decoder)
{
	int status = deferred_resolve_all(&decoder->deferred, apply_whole, decoder);
	decoder->counts.lost_chains = decoder->deferred.unmatched;
	return status;
}

static int apply_switch(struct decoder *decoder, const struct perf_record *record)
{
	bool resumes = decoder->events.items[record->event].lasts_until_next && !(record->misc & MISC_SWITCH_OUT);
	return resumes ? machine_resume(decoder->machine, record->tid, record->time_ns) : 0;
}

int decoder_apply(struct decoder *decoder, const struct perf_record *record)
{
	int heard = decoder->listener ? decoder->listener(decoder->listener_context, record) : 0;
	if (heard)
		return MIN_OF(heard, 0);
	switch (record->type) {
	case RECORD_SAMPLE:
		return apply_sample(decoder, record);
	case RECORD_SWITCH:
	case RECORD_SWITCH_CPU_WIDE:
		return apply_switch(decoder, record);
	case RECORD_DEFERRED_CHAIN:
		return deferred_resolve(&decoder->deferred, record, apply_whole, decoder);
	case RECORD_EXIT:
		if (deferred_resolve(&decoder->deferred, record, apply_whole, decoder) < 0)
			return -1;
		machine_exit(decoder->machine, record->tid);
		return 0;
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
