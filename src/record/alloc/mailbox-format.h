/* The shared memory through which the preloaded library tells the recorder of allocations. All recorded processes write
 * to one ring. It takes no descriptor of theirs, and what is in it outlasts a crash. */
#ifndef FG_RECORD_ALLOC_MAILBOX_FORMAT_H
#define FG_RECORD_ALLOC_MAILBOX_FORMAT_H

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "record/host.h"

/* "ID TOKEN": the System V segment, and what tells it from a later one with that id. */
#define MAILBOX_VARIABLE "FG_ALLOC"
#define MAILBOX_RING_SIZE ((uint64_t)4 << 20)
#define MAILBOX_STACK_MAX ((uint64_t)1 << 20)
#define MAILBOX_NAME_SIZE 16
/* How long a program waits for a recorder that takes nothing. */
#define MAILBOX_PATIENCE_NS (10 * NS_PER_SECOND)

enum letter_kind { LETTER_PADDING, LETTER_ALLOCATED, LETTER_FREED };

/* A letter starts at a multiple of 8 and never wraps. Padding may end after `kind`. */
struct letter {
	uint32_t size;
	uint16_t kind;
	uint8_t is_awaited;   /* its thread stands still until it has been taken */
	uint8_t has_new_code; /* libraries may have come or gone since the process's last */
	int32_t pid, tid;
	uint64_t born_ns; /* tells the process from what it was before a fork or exec */
	uint64_t time_ns;
	uint64_t ticket; /* tells the block from the process's other live ones */
	char thread_name[MAILBOX_NAME_SIZE];
};

/* The stack follows, from its pointer on. */
struct allocation_letter {
	struct letter head;
	uint64_t bytes;
	struct unwind_registers registers;
};

struct mailbox {
	uint64_t token, mean_bytes;
	pthread_mutex_t recorder; /* robust; held for as long as it listens */
	atomic_bool is_closed, wants_stillness;

	atomic_bool was_loaded, has_own_allocator;
	char own_allocator_name[MAILBOX_NAME_SIZE]; /* of a program that defines malloc itself */
	_Atomic uint64_t lost;

	pthread_mutex_t writing;     /* robust */
	_Atomic uint64_t head, tail; /* in bytes ever written and taken */
	/* One more than the head or the tail at which somebody ran out of patience, so that nobody else waits. */
	_Atomic uint64_t stuck_head, stuck_tail;
	_Atomic uint32_t to_recorder, to_writers; /* bells */

	_Alignas(uint64_t) char ring[MAILBOX_RING_SIZE];
};

static inline void bell_ring(_Atomic uint32_t *bell)
{
	++*bell;
	syscall(SYS_futex, bell, FUTEX_WAKE, INT_MAX);
}

/* Returns at once if it has rung since it showed `seen`. `limit_ns` is under a second. */
static inline void bell_await(_Atomic uint32_t *bell, uint32_t seen, uint64_t limit_ns)
{
	syscall(SYS_futex, bell, FUTEX_WAIT, seen, &(struct timespec){ .tv_nsec = (long)limit_ns });
}

#endif
