#include "io/read-ahead.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#define CHUNK_SIZE ((size_t)128 << 10)
#define CHUNKS_MIN 32 /* fewer do not repay starting a thread */
/* With this many, the thread that uses the chunks is the slowest. */
#define THREADS_MAX 4
#define SLOTS_PER_THREAD 3
#define STACK_SIZE ((size_t)256 << 10)

struct slot {
	struct chunk chunk;
	bool is_ready, is_whole;
};

/* Chunks are numbered from 0, and go round the slots. */
struct read_ahead {
	int fd;
	off_t start;
	size_t chunk_size;
	chunk_study *study;
	pthread_t helpers[THREADS_MAX - 1];
	size_t helper_count;

	pthread_mutex_t lock; /* for what follows, but for the chunks */
	pthread_cond_t has_room, has_chunk;
	uint64_t released, claimed, end;
	bool has_lent; /* the chunk `released` is with the user */
	size_t slot_count;
	struct slot slots[THREADS_MAX * SLOTS_PER_THREAD];
};

static bool can_claim(const struct read_ahead *ahead)
{
	return ahead->claimed < ahead->end && ahead->claimed - ahead->released < ahead->slot_count;
}

/* Called with the lock, which it gives up meanwhile. */
static void read_one(struct read_ahead *ahead)
{
	uint64_t number = ahead->claimed++;
	struct slot *slot = &ahead->slots[number % ahead->slot_count];
	pthread_mutex_unlock(&ahead->lock);

	size_t size = ahead->chunk_size;
	char *bytes = slot->chunk.bytes.data + CHUNK_HEADROOM;
	slot->is_whole = pread(ahead->fd, bytes, size, ahead->start + (off_t)(number * size)) == (ssize_t)size;
	if (slot->is_whole) {
		slot->chunk.has_escapes = memchr(bytes, '\033', size);
		ahead->study((struct slice){ bytes, size }, &slot->chunk.notes);
	}

	pthread_mutex_lock(&ahead->lock);
	slot->is_ready = true;
	pthread_cond_signal(&ahead->has_chunk);
}

static void *help(void *self)
{
	struct read_ahead *ahead = self;
	pthread_mutex_lock(&ahead->lock);
	while (ahead->claimed < ahead->end) {
		if (can_claim(ahead))
			read_one(ahead);
		else
			pthread_cond_wait(&ahead->has_room, &ahead->lock);
	}
	pthread_mutex_unlock(&ahead->lock);
	return NULL;
}

static void prepare(const struct read_ahead *ahead, struct slot *slot)
{
	slot->is_ready = false;
	slot->chunk.bytes.len = slot->chunk.notes.len = 0;
	buffer_reserve(&slot->chunk.bytes, CHUNK_HEADROOM + ahead->chunk_size);
	buffer_reserve(&slot->chunk.notes, ahead->chunk_size / 2);
	slot->chunk.bytes.len = CHUNK_HEADROOM + ahead->chunk_size;
}

static unsigned count_cores(void)
{
	cpu_set_t cores;
	return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

struct read_ahead *read_ahead_new(int fd, off_t start, off_t end, chunk_study *study,
                                  const struct read_ahead_opts *opts)
{
	size_t chunk_size = opts->chunk_size ? opts->chunk_size : CHUNK_SIZE;
	uint64_t chunk_count = end > start ? (uint64_t)(end - start) / chunk_size : 0;
	size_t threads = opts->threads ? opts->threads : count_cores();
	threads = MIN_OF(threads, THREADS_MAX);
	if (threads < 2 || chunk_count < CHUNKS_MIN)
		return NULL;

	struct read_ahead *ahead = mem_alloc(1, sizeof(*ahead));
	*ahead = (struct read_ahead){ .fd = fd,
		                      .start = start,
		                      .chunk_size = chunk_size,
		                      .study = study,
		                      .lock = PTHREAD_MUTEX_INITIALIZER,
		                      .has_room = PTHREAD_COND_INITIALIZER,
		                      .has_chunk = PTHREAD_COND_INITIALIZER,
		                      .end = chunk_count,
		                      .slot_count = threads * SLOTS_PER_THREAD };
	for (size_t i = 0; i < ahead->slot_count; i++)
		prepare(ahead, &ahead->slots[i]);

	pthread_attr_t small_stack;
	pthread_attr_init(&small_stack);
	pthread_attr_setstacksize(&small_stack, STACK_SIZE);
	while (ahead->helper_count + 1 < threads &&
	       pthread_create(&ahead->helpers[ahead->helper_count], &small_stack, help, ahead) == 0)
		ahead->helper_count++;
	pthread_attr_destroy(&small_stack);
	return ahead;
}

void read_ahead_free(struct read_ahead *ahead)
{
	if (!ahead)
		return;
	pthread_mutex_lock(&ahead->lock);
	ahead->end = 0;
	pthread_cond_broadcast(&ahead->has_room);
	pthread_mutex_unlock(&ahead->lock);
	for (size_t i = 0; i < ahead->helper_count; i++)
		pthread_join(ahead->helpers[i], NULL);
	for (size_t i = 0; i < ahead->slot_count; i++) {
		buffer_release(&ahead->slots[i].chunk.bytes);
		buffer_release(&ahead->slots[i].chunk.notes);
	}
	mem_free(ahead);
}

/* Waking a thread is costly. So helpers sleep until half of the slots are free, and the user
 * reads a later chunk by itself before it waits. */
struct chunk *read_ahead_next(struct read_ahead *ahead)
{
	pthread_mutex_lock(&ahead->lock);
	if (ahead->has_lent)
		prepare(ahead, &ahead->slots[ahead->released++ % ahead->slot_count]);
	if (ahead->claimed - ahead->released <= ahead->slot_count / 2)
		pthread_cond_broadcast(&ahead->has_room);

	struct slot *slot = &ahead->slots[ahead->released % ahead->slot_count];
	while (ahead->released < ahead->end && !slot->is_ready) {
		if (can_claim(ahead))
			read_one(ahead);
		else
			pthread_cond_wait(&ahead->has_chunk, &ahead->lock);
	}
	ahead->has_lent = slot->is_ready && slot->is_whole;
	pthread_mutex_unlock(&ahead->lock);
	return ahead->has_lent ? &slot->chunk : NULL;
}
