#include "record/alloc/hook/post.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/shm.h>

#define LOOK_NS (50 * NS_PER_MS)

struct mailbox *post_attach(void)
{
	char *rest = getenv(MAILBOX_VARIABLE);
	int id = rest ? (int)strtol(rest, &rest, 10) : -1;
	struct shmid_ds segment;
	if (id < 0 || shmctl(id, IPC_STAT, &segment) < 0 || segment.shm_segsz != sizeof(struct mailbox))
		return NULL;
	struct mailbox *box = shmat(id, NULL, 0);
	if ((intptr_t)box == -1)
		return NULL;
	if (box->token == strtoull(rest, NULL, 10))
		return box;
	shmdt(box);
	return NULL;
}

static bool is_heard(struct mailbox *box)
{
	int error = box->is_closed ? ENOTRECOVERABLE : pthread_mutex_trylock(&box->recorder);
	if (error == EBUSY)
		return true;
	box->is_closed = true;
	if (error == 0 || error == EOWNERDEAD)
		pthread_mutex_unlock(&box->recorder);
	return false;
}

/* Returns whether the recorder has taken all up to there. */
static bool await_tail(struct mailbox *box, uint64_t position)
{
	for (uint64_t tail = UINT64_MAX, since_ns = 0;;) {
		uint32_t seen = box->to_writers;
		if (box->tail >= position)
			return true;
		if (box->tail != tail) {
			tail = box->tail;
			since_ns = clock_now_ns();
		} else if (clock_now_ns() - since_ns > MAILBOX_PATIENCE_NS) {
			box->stuck_tail = tail + 1;
		}
		if (!is_heard(box) || box->stuck_tail == tail + 1)
			return false;
		bell_ring(&box->to_recorder);
		bell_await(&box->to_writers, seen, LOOK_NS);
	}
}

/* A writer that died has not moved the head, so there is nothing to mend. One that is stopped may keep the lock. */
static bool lock(struct mailbox *box)
{
	uint64_t head = box->head;
	int error = pthread_mutex_trylock(&box->writing);
	while (error == EBUSY && box->stuck_head != head + 1) {
		struct timespec limit;
		clock_gettime(CLOCK_REALTIME, &limit);
		limit.tv_sec += 1 + MAILBOX_PATIENCE_NS / NS_PER_SECOND;
		error = pthread_mutex_timedlock(&box->writing, &limit);
		if (error != ETIMEDOUT)
			break;
		box->stuck_head = head + 1;
		head = box->head;
		error = EBUSY;
	}
	if (error == EOWNERDEAD)
		error = pthread_mutex_consistent(&box->writing);
	return error == 0;
}

static struct letter *letter_at_head(struct mailbox *box)
{
	return (struct letter *)&box->ring[box->head % MAILBOX_RING_SIZE];
}

struct letter *post_begin(struct mailbox *box, size_t size)
{
	if (!lock(box)) {
		box->lost++;
		return NULL;
	}
	uint64_t to_end = MAILBOX_RING_SIZE - box->head % MAILBOX_RING_SIZE, padding = size > to_end ? to_end : 0;
	uint64_t end = box->head + padding + size;
	if (end > MAILBOX_RING_SIZE && !await_tail(box, end - MAILBOX_RING_SIZE)) {
		box->lost++;
		pthread_mutex_unlock(&box->writing);
		return NULL;
	}
	if (padding) {
		letter_at_head(box)->size = (uint32_t)padding;
		letter_at_head(box)->kind = LETTER_PADDING;
		box->head += padding;
	}
	return letter_at_head(box);
}

void post_end(struct mailbox *box, const struct letter *letter)
{
	bool is_awaited = letter->is_awaited;
	uint64_t start = box->head, end = start + letter->size, mark = box->tail + MAILBOX_RING_SIZE / 4;
	box->head = end;
	pthread_mutex_unlock(&box->writing);
	if (is_awaited)
		await_tail(box, end);
	else if (start < mark && end >= mark)
		bell_ring(&box->to_recorder);
}
