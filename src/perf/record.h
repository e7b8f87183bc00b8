/* Taking one of the kernel's event records apart. No byte outside it is read, whatever it claims. */
#ifndef FG_PERF_RECORD_H
#define FG_PERF_RECORD_H

#include "machine/machine.h"
#include "perf/abi.h"
#include "perf/layout.h"

enum record_part {
	PART_TEXT,      /* a thread's name, a mapping's path, or what a BPF program put in a sample */
	PART_CHAIN,     /* 64-bit addresses and markers */
	PART_REGISTERS, /* 64-bit values, in perf's order */
	PART_STACK,     /* only the bytes that the kernel filled */
	PART_SNAPSHOT,  /* not the kernel's: what the recorder has read of a runtime */
	PART_COUNT,
};

struct perf_record {
	uint32_t type;
	uint16_t misc;
	bool has_time;
	size_t event;
	pid_t pid, tid; /* -1: not recorded */
	uint64_t time_ns;
	union {
		struct {
			uint64_t ip, period, register_abi;
		} sample;
		struct {
			uint64_t start, length, file_offset, inode, inode_generation;
			uint32_t protection;
			struct build_id build_id;
		} map;
		struct {
			pid_t pid, tid;
		} parent;
		uint64_t lost;
		uint64_t cookie; /* of a deferred chain */
	};
	struct slice parts[PART_COUNT];
};

/* The id of the event that a record's `body` is from, or 0. All events of a recording keep it in the same place, so the
 * layout of any will do. */
uint64_t record_event_id(const struct event_layout *layout, uint32_t type, struct slice body);

/* Whether the type says anything about stacks. Only such records can be parsed. */
bool record_is_of_use(uint32_t type);

/* The parts borrow from `body`, and `event` is left 0. False if the record is malformed. */
bool record_parse(const struct event_layout *layout, struct record_header header, struct slice body,
                  struct perf_record *record);

/* The samples of `perf record --off-cpu` are made by a BPF program in another thread. Returns false unless this has the
 * shape of one; otherwise `*wait` gets the thread, the period and the chain that it tells of. */
bool record_read_off_cpu(const struct perf_record *sample, struct perf_record *wait);

/* For keeping a record: how many bytes its parts take, and a copy whose parts are in `room`, which has that size. */
size_t record_parts_size(const struct perf_record *record);
struct perf_record record_copy(const struct perf_record *record, char *room);

#endif
