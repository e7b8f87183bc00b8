#include "collapse/jfr/chunk.h"

#include "base/clock.h"

#define MAGIC "FLR"

enum { EVENT_METADATA, EVENT_CHECKPOINT };

typedef VECTOR(uint64_t) offset_list;

bool jfr_starts_chunk(struct slice bytes)
{
	return bytes.len >= sizeof(MAGIC) && memcmp(bytes.ptr, MAGIC, sizeof(MAGIC)) == 0;
}

static uint64_t take_big_endian(struct jfr_cursor *cursor, size_t size)
{
	uint64_t number = 0;
	while (size--)
		number = number << 8 | jfr_byte(cursor);
	return number;
}

bool jfr_header_read(struct jfr_header *header, struct slice bytes)
{
	struct jfr_cursor cursor = { .rest = bytes };
	jfr_bytes(&cursor, sizeof(MAGIC));
	header->major = (unsigned)take_big_endian(&cursor, sizeof(uint16_t));
	header->minor = (unsigned)take_big_endian(&cursor, sizeof(uint16_t));
	uint64_t duration_ns;
	uint64_t *const words[] = {
		&header->size, &header->last_checkpoint, &header->metadata,        &header->start_ns,
		&duration_ns,  &header->start_ticks,     &header->ticks_per_second
	};
	for (size_t i = 0; i < ARRAY_LEN(words); i++)
		*words[i] = take_big_endian(&cursor, sizeof(uint64_t));
	header->is_unfinished = jfr_byte(&cursor) || !header->last_checkpoint;
	if (header->size <= JFR_HEADER_SIZE)
		header->size = UINT64_MAX;
	return bytes.len >= JFR_HEADER_SIZE && jfr_starts_chunk(bytes) && (header->major == 1 || header->major == 2) &&
	       header->ticks_per_second;
}

void jfr_chunk_note_damage(struct jfr_chunk *chunk, const char *at, const char *what)
{
	if (chunk->damage && chunk->damage_at <= at)
		return;
	chunk->damage = what;
	chunk->damage_at = at;
}

bool jfr_next_event(struct slice *run, struct jfr_event *event)
{
	struct jfr_cursor cursor = { .rest = *run };
	uint64_t size = jfr_number(&cursor), type_id = jfr_number(&cursor);
	size_t head_size = run->len - cursor.rest.len;
	if (cursor.has_failed || size < head_size || size > run->len)
		return false;
	*event = (struct jfr_event){ type_id, run->ptr, { .rest = slice_take(cursor.rest, size - head_size) } };
	*run = slice_skip(*run, size);
	return true;
}

const struct jfr_type *jfr_chunk_event_type(struct jfr_chunk *chunk, const struct jfr_event *event)
{
	if (event->type_id <= EVENT_CHECKPOINT)
		return NULL;
	const struct jfr_type *type = jfr_types_find(&chunk->types, event->type_id);
	if (!type)
		jfr_chunk_note_damage(chunk, event->at, "an event is of no declared type");
	return type;
}

static bool has_event_at(const struct jfr_chunk *chunk, uint64_t offset, uint64_t type_id, struct jfr_event *event)
{
	struct slice rest = slice_skip(chunk->bytes, MIN_OF(offset, chunk->bytes.len));
	return offset >= JFR_HEADER_SIZE && jfr_next_event(&rest, event) && event->type_id == type_id;
}

/* Returns the distance back to the checkpoint before this one. */
static uint64_t take_checkpoint_head(struct jfr_cursor *body)
{
	jfr_number(body); /* time */
	jfr_number(body); /* duration */
	uint64_t distance = -jfr_number(body);
	jfr_byte(body); /* why it was written */
	return distance;
}

/* Latest first. */
static void chain_checkpoints(const struct jfr_chunk *chunk, offset_list *offsets)
{
	struct jfr_event event;
	for (uint64_t offset = chunk->header.last_checkpoint; has_event_at(chunk, offset, EVENT_CHECKPOINT, &event);) {
		VECTOR_PUSH(*offsets, offset);
		uint64_t distance = take_checkpoint_head(&event.body);
		offset = distance && distance < offset ? offset - distance : 0;
	}
}

/* After an event with a wrong size, the next checkpoint is a known place to go on from. Returns the body of the last
 * metadata event. */
static struct slice find_runs(struct jfr_chunk *chunk)
{
	offset_list stops = { 0 };
	VECTOR_PUSH(stops, chunk->bytes.len);
	chain_checkpoints(chunk, &stops);
	struct slice metadata = { 0 };
	for (uint64_t begin = JFR_HEADER_SIZE; stops.count; begin = stops.items[--stops.count]) {
		struct slice run = slice_skip(slice_take(chunk->bytes, stops.items[stops.count - 1]), begin),
			     rest = run;
		for (struct jfr_event event; jfr_next_event(&rest, &event);)
			if (event.type_id == EVENT_METADATA)
				metadata = event.body.rest;
		VECTOR_PUSH(chunk->runs, slice_take(run, run.len - rest.len));
		if (rest.len)
			jfr_chunk_note_damage(chunk, rest.ptr, "an event does not fit its size");
	}
	mem_free(stops.items);
	return metadata;
}

static struct intmap *pool_of(const struct jfr_chunk *chunk, const struct jfr_type *type)
{
	return &chunk->pools[type - chunk->types.list.items];
}

/* Of two constants with one key the first counts, as in the JDK's reader. */
static void read_pool(struct jfr_chunk *chunk, struct jfr_cursor *body)
{
	const struct jfr_type *type = jfr_types_find(&chunk->types, jfr_number(body));
	if (!type)
		jfr_fail(body);
	for (uint64_t left = jfr_count(body); left && type; left--) {
		uint64_t key = jfr_number(body);
		const char *at = body->rest.ptr;
		jfr_types_take(&chunk->types, type, body, NULL);
		if (body->has_failed)
			return;
		uint32_t *constant = intmap_put(pool_of(chunk, type), key);
		if (!*constant) {
			VECTOR_PUSH(chunk->constants, at);
			*constant = (jfr_constant)chunk->constants.count;
		}
	}
}

static void read_checkpoint(struct jfr_chunk *chunk, struct jfr_event *event)
{
	take_checkpoint_head(&event->body);
	for (uint64_t left = jfr_count(&event->body); left && !event->body.has_failed; left--)
		read_pool(chunk, &event->body);
	if (event->body.has_failed || event->body.rest.len)
		jfr_chunk_note_damage(chunk, event->at, "a table of stacks and names is damaged");
}

void jfr_chunk_init(struct jfr_chunk *chunk, struct jfr_header header, struct slice bytes)
{
	*chunk = (struct jfr_chunk){ .header = header, .bytes = bytes };
	struct slice metadata = find_runs(chunk);
	struct jfr_event event;
	if (has_event_at(chunk, header.metadata, EVENT_METADATA, &event))
		metadata = event.body.rest;
	if (!jfr_types_read(&chunk->types, metadata)) {
		jfr_chunk_note_damage(chunk, metadata.len ? metadata.ptr : slice_end(bytes), "the metadata is damaged");
		chunk->runs.count = 0;
	}
	chunk->pools = mem_alloc(chunk->types.list.count, sizeof(*chunk->pools));
	for (size_t i = 0; i < chunk->runs.count; i++) {
		for (struct slice run = chunk->runs.items[i]; jfr_next_event(&run, &event);)
			if (event.type_id == EVENT_CHECKPOINT)
				read_checkpoint(chunk, &event);
	}
}

void jfr_chunk_release(struct jfr_chunk *chunk)
{
	for (size_t i = 0; i < chunk->types.list.count; i++)
		intmap_release(&chunk->pools[i]);
	mem_free(chunk->pools);
	mem_free(chunk->runs.items);
	mem_free(chunk->constants.items);
	jfr_types_release(&chunk->types);
}

struct jfr_cursor jfr_chunk_cursor(const struct jfr_chunk *chunk, const char *at)
{
	return (struct jfr_cursor){ .rest = slice_between(at, slice_end(chunk->bytes)) };
}

jfr_constant jfr_chunk_find(const struct jfr_chunk *chunk, struct jfr_value value)
{
	return value.field && value.field->is_pooled ? intmap_get(pool_of(chunk, value.field->type), value.number) : 0;
}

bool jfr_chunk_follow(const struct jfr_chunk *chunk, struct jfr_value value, struct jfr_record *record)
{
	jfr_constant constant = jfr_chunk_find(chunk, value);
	if (!constant) {
		*record = (struct jfr_record){ 0 };
		return false;
	}
	struct jfr_cursor cursor = jfr_chunk_cursor(chunk, chunk->constants.items[constant - 1]);
	jfr_types_take(&chunk->types, value.field->type, &cursor, record);
	return true;
}

struct slice jfr_chunk_text(const struct jfr_chunk *chunk, struct jfr_value value, struct buffer *text)
{
	const struct jfr_field pooled_string = { .type = chunk->types.string, .is_pooled = true };
	text->len = 0;
	for (int depth = 0; value.field && !value.field->is_array && depth < JFR_NESTING_MAX; depth++) {
		const struct jfr_type *type = value.field->type;
		jfr_constant constant = jfr_chunk_find(chunk, value);
		if (value.field->is_pooled && !constant)
			break;
		value.at = constant ? chunk->constants.items[constant - 1] : value.at;
		struct jfr_cursor cursor = jfr_chunk_cursor(chunk, value.at);
		if (type->layout == JFR_STRING) {
			value.field = jfr_string(&cursor, text, &value.number) ? &pooled_string : NULL;
		} else {
			value.field = type->field_count == 1 ? &chunk->types.fields.items[type->first_field] : NULL;
			value.number = jfr_number(&cursor);
		}
	}
	return buffer_slice(text);
}

uint64_t jfr_chunk_span_ns(const struct jfr_chunk *chunk, uint64_t ticks)
{
	/* In floating point and rounded down, to give the JDK's own numbers. */
	double span_ns = (double)ticks / ((double)chunk->header.ticks_per_second / (double)NS_PER_SECOND);
	return span_ns < (double)INT64_MAX ? (uint64_t)span_ns : INT64_MAX;
}

uint64_t jfr_chunk_time_ns(const struct jfr_chunk *chunk, uint64_t ticks)
{
	uint64_t start_ns = chunk->header.start_ns, since = ticks - chunk->header.start_ticks;
	if (since <= INT64_MAX)
		return start_ns + jfr_chunk_span_ns(chunk, since);
	uint64_t before_ns = jfr_chunk_span_ns(chunk, -since);
	return start_ns - MIN_OF(start_ns, before_ns);
}
