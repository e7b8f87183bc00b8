#include "collapse/perfetto/clocks.h"

enum { SNAPSHOT_CLOCK = 1 };
enum { READING_ID = 1, READING_TIMESTAMP, READING_IS_INCREMENTAL, READING_UNIT, READING_FIELDS };

#define FIRST_PRIVATE_CLOCK 64
#define LAST_PRIVATE_CLOCK 127

static struct perfetto_clocks *owner_of_clock(struct perfetto *trace, uint64_t id)
{
	return id >= FIRST_PRIVATE_CLOCK && id <= LAST_PRIVATE_CLOCK ? &trace->sequence->clocks : &trace->clocks;
}

static struct perfetto_clock *find_clock(const struct perfetto_clocks *clocks, uint64_t id)
{
	uint32_t index = intmap_get(&clocks->by_id, id);
	return index ? &clocks->list.items[index - 1] : NULL;
}

static void set_clock(struct perfetto_clocks *clocks, uint64_t id, struct perfetto_clock clock)
{
	uint32_t index = PERFETTO_PLACE(clocks->list, &clocks->by_id, id);
	clocks->list.items[index] = clock;
}

uint64_t perfetto_clock_offset(const struct perfetto *trace, uint64_t id)
{
	const struct perfetto_clock *clock = find_clock(&trace->clocks, id);
	return clock ? clock->offset_ns : 0;
}

static bool next_reading(struct perfetto *trace, struct slice *snapshot, uint64_t *id, struct perfetto_clock *clock)
{
	struct protobuf_field field, reading[READING_FIELDS];
	if (!perfetto_find(trace, snapshot, SNAPSHOT_CLOCK, &field))
		return false;
	PERFETTO_INDEX(trace, field.bytes, reading);
	*id = reading[READING_ID].value;
	*clock = (struct perfetto_clock){ .unit_ns = MAX_OF(reading[READING_UNIT].value, 1),
		                          .last = reading[READING_TIMESTAMP].value,
		                          .is_incremental = reading[READING_IS_INCREMENTAL].value };
	return true;
}

/* The boot time of a snapshot: as it says, or else by way of a shared clock that an earlier one tied to it. */
static bool find_boot_time(struct perfetto *trace, struct slice snapshot, uint64_t *boot_ns)
{
	bool is_found = false;
	uint64_t id;
	for (struct perfetto_clock clock; next_reading(trace, &snapshot, &id, &clock);) {
		if (id == PERFETTO_CLOCK_BOOT) {
			*boot_ns = clock.last * clock.unit_ns;
			return true;
		}
		if (id < FIRST_PRIVATE_CLOCK && (!is_found || find_clock(&trace->clocks, id))) {
			*boot_ns = clock.last * clock.unit_ns + perfetto_clock_offset(trace, id);
			is_found = true;
		}
	}
	return is_found;
}

void perfetto_read_snapshot(struct perfetto *trace, struct slice snapshot)
{
	uint64_t id, boot_ns = 0;
	bool is_tied = find_boot_time(trace, snapshot, &boot_ns);
	for (struct perfetto_clock clock; next_reading(trace, &snapshot, &id, &clock);) {
		clock.offset_ns = is_tied ? boot_ns - clock.last * clock.unit_ns : 0;
		set_clock(owner_of_clock(trace, id), id, clock);
	}
}

uint64_t perfetto_boot_time(struct perfetto *trace, uint64_t id, uint64_t timestamp)
{
	id = id ? id : trace->sequence->default_clock;
	struct perfetto_clock *clock = find_clock(owner_of_clock(trace, id), id);
	if (!clock)
		return timestamp;
	clock->last = timestamp + (clock->is_incremental ? clock->last : 0);
	return clock->last * clock->unit_ns + clock->offset_ns;
}

void perfetto_clocks_release(struct perfetto_clocks *clocks)
{
	mem_free(clocks->list.items);
	intmap_release(&clocks->by_id);
}
