#include "perf/decoder.h"

#include "perf/cursor.h"
#include "perf/decoder-private.h"

struct decoder *decoder_new(enum arch arch, struct machine *machine)
{
	struct decoder *decoder = mem_alloc(1, sizeof(*decoder));
	decoder->arch = arch;
	decoder->machine = machine;
	return decoder;
}

void decoder_free(struct decoder *decoder)
{
	if (!decoder)
		return;
	mem_free(decoder->events.items);
	intmap_release(&decoder->event_of_id);
	arena_release(&decoder->event_names);
	strtab_release(&decoder->paths);
	mem_free(decoder->build_ids.items);
	record_queue_release(&decoder->queue);
	deferred_release(&decoder->deferred);
	sample_room_release(&decoder->sample_room);
	buffer_release(&decoder->path);
	mem_free(decoder);
}

void decoder_set_arch(struct decoder *decoder, enum arch arch)
{
	decoder->arch = arch;
}

size_t decoder_add_event(struct decoder *decoder, const struct event_layout *layout)
{
	size_t event = decoder->events.count;
	VECTOR_PUSH(decoder->events, *layout);
	decoder_name_event(decoder, event, slice_from(layout->name));
	return event;
}

void decoder_name_event(struct decoder *decoder, size_t event, struct slice name)
{
	decoder->events.items[event].name = arena_copy(&decoder->event_names, name).ptr;
}

size_t decoder_event_count(const struct decoder *decoder)
{
	return decoder->events.count;
}

struct event_layout *decoder_event(struct decoder *decoder, size_t event)
{
	return &decoder->events.items[event];
}

struct carried_names *decoder_expect_simpleperf(struct decoder *decoder)
{
	for (size_t event = 0; event < decoder->events.count; event++) {
		decoder->events.items[event].is_of_simpleperf = true;
		decoder->events.items[event].chain_depth_max = 0;
		decoder->events.items[event].ignores_period = false;
	}
	decoder->carried = machine_carried_names(decoder->machine);
	return decoder->carried;
}

bool decoder_is_of_simpleperf(const struct decoder *decoder)
{
	return decoder->carried != NULL;
}

void decoder_add_id(struct decoder *decoder, size_t event, uint64_t id)
{
	*intmap_put(&decoder->event_of_id, id) = (uint32_t)event + 1;
}

bool decoder_find_event(const struct decoder *decoder, uint64_t id, size_t *event)
{
	uint32_t found = intmap_get(&decoder->event_of_id, id);
	if (found)
		*event = found - 1;
	return found != 0;
}

void decoder_add_build_id(struct decoder *decoder, struct slice path, struct build_id build_id)
{
	if (slice_is(path, DECODER_KERNEL_PATH))
		machine_expect_kernel_build(decoder->machine, build_id);
	else
		*decoder_build_id_of(decoder, path) = build_id;
}

/* The records that perf makes up have the id 0, and the layout of the first event. */
static bool parse(const struct decoder *decoder, struct record_header header, struct slice body,
                  struct perf_record *record)
{
	const struct event_layout *events = decoder->events.items;
	if (!decoder->events.count)
		return false;
	size_t event = 0;
	uint64_t id = decoder->events.count > 1 ? record_event_id(events, header.type, body) : 0;
	if (id && !decoder_find_event(decoder, id, &event) && header.type == RECORD_SAMPLE)
		return false;
	if (!record_parse(&events[event], header, body, record))
		return false;
	record->event = event;
	return true;
}

void decoder_listen(struct decoder *decoder, decoder_listener *listener, void *context)
{
	decoder->listener = listener;
	decoder->listener_context = context;
}

static bool apply_next(struct decoder *decoder, uint64_t time_ns)
{
	const struct perf_record *record = record_queue_pop(&decoder->queue, time_ns);
	if (record && !decoder->has_failed)
		decoder->has_failed = decoder_apply(decoder, record) < 0;
	return record != NULL;
}

/* Unless every kind of record has a time, they stay in the order in which they came. */
static void enqueue(struct decoder *decoder, const struct perf_record *record)
{
	uint64_t time_ns = decoder->events.items[record->event].sample_id_all ? record->time_ns : 0;
	decoder->newest_ns = MAX_OF(decoder->newest_ns, time_ns);
	record_queue_push(&decoder->queue, time_ns, record);
	while (decoder->queue.size > DECODER_QUEUE_SIZE_MAX)
		apply_next(decoder, UINT64_MAX);
}

bool decoder_peek(const struct decoder *decoder, struct slice bytes, struct perf_record *record)
{
	struct cursor cursor = { .rest = bytes };
	struct record_header header;
	cursor_copy(&cursor, &header, sizeof(header));
	return record_is_of_use(header.type) && parse(decoder, header, cursor.rest, record);
}

static bool take(struct decoder *decoder, struct slice bytes, struct slice snapshot)
{
	struct cursor cursor = { .rest = bytes };
	struct record_header header;
	cursor_copy(&cursor, &header, sizeof(header));
	if (cursor.overran || header.size != bytes.len)
		return false;
	if (!record_is_of_use(header.type))
		return true;

	struct perf_record record;
	if (!parse(decoder, header, cursor.rest, &record))
		return false;
	if (header.type == RECORD_LOST)
		decoder->counts.lost += record.lost;
	if (header.type == RECORD_LOST_SAMPLES && !(header.misc & MISC_LOST_BY_FILTER))
		decoder->counts.lost_samples += record.lost;
	decoder->counts.throttles += header.type == RECORD_THROTTLE;
	record.parts[PART_SNAPSHOT] = snapshot;
	enqueue(decoder, &record);
	return true;
}

bool decoder_push(struct decoder *decoder, struct slice record)
{
	return decoder_push_with(decoder, record, slice_from(""));
}

bool decoder_push_with(struct decoder *decoder, struct slice record, struct slice snapshot)
{
	bool is_sound = take(decoder, record, snapshot);
	decoder->counts.malformed += !is_sound;
	return is_sound;
}

int decoder_apply_until(struct decoder *decoder, uint64_t time_ns)
{
	while (apply_next(decoder, time_ns))
		continue;
	if (time_ns == UINT64_MAX && !decoder->has_failed)
		decoder->has_failed = decoder_apply_held(decoder) < 0;
	return decoder->has_failed ? -1 : 0;
}

int decoder_end_round(struct decoder *decoder)
{
	uint64_t safe_ns = decoder->round_newest_ns;
	decoder->round_newest_ns = decoder->newest_ns;
	return decoder_apply_until(decoder, safe_ns);
}

const struct decoder_counts *decoder_counts(const struct decoder *decoder)
{
	return &decoder->counts;
}
