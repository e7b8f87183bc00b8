#include "model/child-tables.h"

#define FIRST_BITS 2
#define GOLDEN_RATIO UINT32_C(0x9e3779b1)

void child_tables_release(struct child_tables *tables)
{
	mem_free(tables->slots.items);
	*tables = (struct child_tables){ 0 };
}

/* The slot that holds the frame, or the free one where it belongs. */
static inline union child_slot *find_slot(union child_slot *head, frame_id frame)
{
	uint32_t mask = (UINT32_C(1) << head->head.bits) - 1;
	for (uint32_t index = (frame * GOLDEN_RATIO) >> (32 - head->head.bits);; index++) {
		union child_slot *slot = &head[1 + (index & mask)];
		if (slot->frame == frame || !slot->child)
			return slot;
	}
}

uint32_t child_tables_get(const struct child_tables *tables, child_table table, frame_id frame)
{
	return table ? find_slot(&tables->slots.items[table], frame)->child : 0;
}

void child_tables_fetch(const struct child_tables *tables, child_table table)
{
	if (!table)
		return;
	prefetch(&tables->slots.items[table]);
	prefetch(&tables->slots.items[table + (1 << FIRST_BITS)]);
}

static child_table new_table(struct child_tables *tables, uint32_t bits)
{
	size_t size = 1 + ((size_t)1 << bits), table = tables->outgrown[bits];
	if (table) {
		tables->outgrown[bits] = tables->slots.items[table].head.count;
	} else {
		table = MAX_OF(tables->slots.count, 1);
		tables->slots.count = table + size;
		/* Asking for more than can exist ends with the message about memory, before the numbers would wrap. */
		MEM_RESERVE(tables->slots.items, tables->slots.capacity,
		            tables->slots.count > INT32_MAX ? SIZE_MAX : tables->slots.count);
	}
	memset(&tables->slots.items[table], 0, size * sizeof(union child_slot));
	tables->slots.items[table].head.bits = bits;
	return (child_table)table;
}

static NOINLINE child_table grow(struct child_tables *tables, child_table old)
{
	uint32_t bits = tables->slots.items[old].head.bits;
	child_table table = new_table(tables, bits + 1);
	union child_slot *from = &tables->slots.items[old], *to = &tables->slots.items[table];
	for (size_t i = 1; i <= (size_t)1 << bits; i++)
		if (from[i].child)
			*find_slot(to, from[i].frame) = from[i];
	to->head.count = from->head.count;
	from->head.count = tables->outgrown[bits];
	tables->outgrown[bits] = old;
	return table;
}

child_table child_tables_add(struct child_tables *tables, child_table table, frame_id frame, uint32_t child)
{
	if (!table)
		table = new_table(tables, FIRST_BITS);
	else if (tables->slots.items[table].head.count >= (UINT64_C(3) << tables->slots.items[table].head.bits) / 4)
		table = grow(tables, table);
	union child_slot *head = &tables->slots.items[table];
	*find_slot(head, frame) = (union child_slot){ .frame = frame, .child = child };
	head->head.count++;
	return table;
}
