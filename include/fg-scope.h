/* fg-scope.h: time chosen blocks of a C11 or C++11 program. It needs GCC or Clang, POSIX threads and no library.
 * SPDX-License-Identifier: MIT
 *
 *   FG_SCOPE("tag");         times from here to the end of the block; any C string will do, and it is copied
 *   FG_FUNCTION();           the same, tagged with the function's name
 *   FG_DO_NOT_OPTIMIZE(x);   makes the compiler compute x
 *   fg_scope_print(stdout);  prints a table in microseconds, from any thread at any time
 *
 * -DFG_SCOPE_DISABLE compiles it all away. With FG_SCOPE_OUTPUT=FILE in the environment, the program writes at exit a
 * file for fg-svg and fg-report, which with FG_SCOPE_TIMELINE=N also has each thread's last N calls. Nothing may be
 * used in a signal handler. All other names in this file are private. */
#ifndef FG_SCOPE_H
#define FG_SCOPE_H

#include <stdio.h>

#ifdef FG_SCOPE_DISABLE

#define FG_SCOPE(tag) ((void)sizeof(tag))
#define FG_FUNCTION() ((void)0)
#define FG_DO_NOT_OPTIMIZE(x) ((void)(x))

static inline __attribute__((unused)) void fg_scope_print(FILE *out)
{
	(void)out;
}

#else

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#define FG_SCOPE(tag) FG_SCOPE_OPEN(__COUNTER__, tag, __builtin_constant_p(tag), NULL)
#ifdef __cplusplus
#define FG_FUNCTION() FG_SCOPE_OPEN(__COUNTER__, __PRETTY_FUNCTION__, true, __func__)
#else
#define FG_FUNCTION() FG_SCOPE_OPEN(__COUNTER__, __func__, true, NULL)
#endif
#define FG_DO_NOT_OPTIMIZE(x) __asm__ __volatile__("" : : "r,m"(x) : "memory")

#define FG_SCOPE_JOIN(a, b) a##b
#define FG_SCOPE_OPEN(number, tag, is_literal, function)                                                               \
	struct fg_scope_path *const FG_SCOPE_JOIN(fg_scope_open_, number)                                              \
		__attribute__((cleanup(fg_scope_leave), unused)) = fg_scope_enter(tag, is_literal, function)

#define FG_SCOPE_HOT static inline __attribute__((unused))
#define FG_SCOPE_COLD static __attribute__((noinline, unused))
#define FG_SCOPE_SHARED __attribute__((weak, visibility("default")))
/* Figures have one writer, their thread. These let another thread read them, and are plain moves on x86-64. */
#define FG_SCOPE_GET(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define FG_SCOPE_SET(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)

#ifdef __cplusplus
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wold-style-cast"
extern "C" {
#endif

#ifdef CLOCK_MONOTONIC
#define FG_SCOPE_MONOTONIC CLOCK_MONOTONIC
#else /* -std=c11 hides both */
#define FG_SCOPE_MONOTONIC 1
int clock_gettime(int clock, struct timespec *now);
#endif

/* A histogram has 8 buckets for each power of two, in rows that are allocated when first hit. */
enum { FG_SCOPE_ROWS = 16, FG_SCOPE_ROW_SIZE = 32, FG_SCOPE_CACHE_BITS = 8 };
enum { FG_SCOPE_TIMELINE_MAX = 100000000 };

/* A tag under one chain of outer scopes. Times are in clock ticks. */
struct fg_scope_path {
	struct fg_scope_path *parent;
	uint64_t start; /* 0 unless it is open */
	uint64_t total, min, max;
	uint64_t unbinned; /* calls for whose row there was no memory */
	uint64_t *rows[FG_SCOPE_ROWS];
	struct fg_scope_path *children, *siblings[2]; /* a trie over the bits of the tags' hashes */
	const char *tag;
	size_t id; /* its index in the tree, plus one; 0 for the root */

	/* Only for reports. */
	struct fg_scope_path *merged;
	union {
		uint64_t count;
		uint64_t name_len; /* in a thread's tree: of a C++ function's tag without its parameters; else 0 */
	};
	union {
		uint64_t children_total;
		/* In a sum by tag: of the calls inside another of the tag, which `total` lacks. */
		uint64_t nested_total;
	};
};

struct fg_scope_tree {
	struct fg_scope_path root;
	struct fg_scope_path **paths; /* parents before their children */
	size_t count, capacity;
};

struct fg_scope_cached {
	const char *literal;
	struct fg_scope_path *path;
};

/* When a thread ends, the next new one takes this over and adds to its figures. */
struct fg_scope_thread {
	struct fg_scope_path *current;
	struct fg_scope_cached cache[1 << FG_SCOPE_CACHE_BITS];
	struct fg_scope_tree tree;
	struct fg_scope_thread *next, *next_idle;
};

struct fg_scope_instant {
	uint64_t ticks, ns;
};

struct fg_scope_process {
	bool uses_tsc, has_key, is_forked, ran_out_of_memory;
	struct fg_scope_instant origin;
	pthread_key_t key;
	char *output;
	struct fg_scope_thread *threads, *idle;
};

struct fg_scope_call {
	struct fg_scope_path *path;
	uint64_t start, end;
};

/* One thread's last calls, in a ring with one to spare, which is the one that may be changing. */
struct fg_scope_ring {
	struct fg_scope_call *calls;
	uint64_t count; /* ever */
	size_t next_slot;
	long tid;
	char name[16];
	struct fg_scope_thread *thread; /* NULL once it has ended */
	struct fg_scope_ring *next;
};

struct fg_scope_timeline {
	size_t size; /* of each ring, less the spare; 0 if there are none */
	struct fg_scope_ring *rings;
};

/* The linker keeps one of each. The number changes with the layout, so that different releases do not share them. */
extern struct fg_scope_process fg_scope_process_1;
extern pthread_once_t fg_scope_once_1;
extern pthread_mutex_t fg_scope_lock_1; /* guards the lists of threads and the shape of their trees */
extern __thread struct fg_scope_thread *fg_scope_thread_1;
extern struct fg_scope_timeline fg_scope_timeline_1;
extern __thread struct fg_scope_ring *fg_scope_ring_1;
FG_SCOPE_SHARED struct fg_scope_timeline fg_scope_timeline_1;
FG_SCOPE_SHARED __thread struct fg_scope_ring *fg_scope_ring_1;
FG_SCOPE_SHARED struct fg_scope_process fg_scope_process_1;
FG_SCOPE_SHARED pthread_once_t fg_scope_once_1 = PTHREAD_ONCE_INIT;
FG_SCOPE_SHARED pthread_mutex_t fg_scope_lock_1 = PTHREAD_MUTEX_INITIALIZER;
FG_SCOPE_SHARED __thread struct fg_scope_thread *fg_scope_thread_1;

/* The clock */

FG_SCOPE_COLD uint64_t fg_scope_monotonic_ns(void)
{
	struct timespec now;
	clock_gettime(FG_SCOPE_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

FG_SCOPE_HOT uint64_t fg_scope_ticks(void)
{
#ifdef __x86_64__
	if (__builtin_expect(fg_scope_process_1.uses_tsc, 1))
		return __builtin_ia32_rdtsc();
#endif
	return fg_scope_monotonic_ns();
}

FG_SCOPE_COLD bool fg_scope_has_invariant_tsc(void)
{
#ifdef __x86_64__
	unsigned eax, ebx, ecx, edx;
	return __get_cpuid(0x80000007, &eax, &ebx, &ecx, &edx) && (edx & 0x100);
#else
	return false;
#endif
}

/* Both clocks at one moment: the closest of several tries, since any one may be interrupted. */
FG_SCOPE_COLD struct fg_scope_instant fg_scope_now(void)
{
	struct fg_scope_instant best = { 0, 0 };
	uint64_t least = UINT64_MAX;
	for (int i = 0; i < 5; i++) {
		uint64_t before = fg_scope_ticks(), ns = fg_scope_monotonic_ns(), gap = fg_scope_ticks() - before;
		if (gap < least) {
			least = gap;
			best.ticks = before + gap / 2;
			best.ns = ns;
		}
	}
	return best;
}

/* Measured over the whole run so far, so that the program never waits for a calibration. */
FG_SCOPE_COLD double fg_scope_ns_per_tick(void)
{
	struct fg_scope_instant origin = fg_scope_process_1.origin, now = fg_scope_now();
	if (!fg_scope_process_1.uses_tsc || now.ticks <= origin.ticks)
		return 1;
	return (double)(now.ns - origin.ns) / (double)(now.ticks - origin.ticks);
}

FG_SCOPE_HOT uint64_t fg_scope_to_ns(uint64_t ticks, double ns_per_tick)
{
	double ns = (double)ticks * ns_per_tick;
	return (uint64_t)ns;
}

/* Paths and their figures */

FG_SCOPE_COLD void *fg_scope_allocate(size_t size)
{
	int saved_errno = errno;
	void *block = calloc(1, size);
	if (!block)
		FG_SCOPE_SET(fg_scope_process_1.ran_out_of_memory, true);
	errno = saved_errno;
	return block;
}

/* The link that leads to the child with this tag, or the empty one where it belongs. */
FG_SCOPE_COLD struct fg_scope_path **fg_scope_link(struct fg_scope_path *parent, const char *tag, size_t len)
{
	uint64_t hash = UINT64_C(0xcbf29ce484222325);
	for (size_t i = 0; i < len; i++)
		hash = (hash ^ (unsigned char)tag[i]) * UINT64_C(0x100000001b3);
	struct fg_scope_path **link = &parent->children;
	for (; *link && (strncmp((*link)->tag, tag, len) != 0 || (*link)->tag[len]); hash >>= 1)
		link = &(*link)->siblings[hash & 1];
	return link;
}

FG_SCOPE_COLD bool fg_scope_make_room(struct fg_scope_tree *tree)
{
	if (tree->count < tree->capacity)
		return true;
	size_t capacity = 2 * tree->capacity + 16;
	struct fg_scope_path **paths = (struct fg_scope_path **)fg_scope_allocate(capacity * sizeof(void *));
	if (!paths)
		return false;
	for (size_t i = 0; i < tree->count; i++)
		paths[i] = tree->paths[i];
	free((void *)tree->paths);
	tree->paths = paths;
	tree->capacity = capacity;
	return true;
}

/* The child, added if it is new; NULL if memory ran out. */
FG_SCOPE_COLD struct fg_scope_path *fg_scope_child(struct fg_scope_tree *tree, struct fg_scope_path *parent,
                                                   const char *tag, size_t len)
{
	struct fg_scope_path **link = fg_scope_link(parent, tag, len);
	if (*link || !fg_scope_make_room(tree))
		return *link;
	struct fg_scope_path *path = (struct fg_scope_path *)fg_scope_allocate(sizeof(*path) + len + 1);
	if (!path)
		return NULL;
	path->parent = parent;
	path->min = UINT64_MAX;
	path->tag = (const char *)memcpy((void *)(path + 1), tag, len);
	tree->paths[tree->count++] = path;
	path->id = tree->count;
	*link = path;
	return path;
}

FG_SCOPE_HOT unsigned fg_scope_bucket(uint64_t ticks)
{
	unsigned shift = 60 - (unsigned)__builtin_clzll(ticks | 8);
	return 8 * shift + (unsigned)(ticks >> shift);
}

FG_SCOPE_HOT uint64_t fg_scope_bucket_middle(unsigned bucket)
{
	return bucket < 16 ? bucket : (uint64_t)(2 * (bucket % 8) + 17) << (bucket / 8 - 2);
}

FG_SCOPE_HOT void fg_scope_count(struct fg_scope_path *path, unsigned bucket, uint64_t calls)
{
	uint64_t *row = path->rows[bucket / FG_SCOPE_ROW_SIZE];
	if (__builtin_expect(!row, 0)) {
		row = (uint64_t *)fg_scope_allocate(FG_SCOPE_ROW_SIZE * sizeof(*row));
		FG_SCOPE_SET(path->rows[bucket / FG_SCOPE_ROW_SIZE], row);
	}
	uint64_t *count = row ? &row[bucket % FG_SCOPE_ROW_SIZE] : &path->unbinned;
	FG_SCOPE_SET(*count, *count + calls);
}

FG_SCOPE_HOT void fg_scope_add_time(struct fg_scope_path *path, uint64_t total, uint64_t min, uint64_t max)
{
	if (min < path->min)
		FG_SCOPE_SET(path->min, min);
	if (max > path->max)
		FG_SCOPE_SET(path->max, max);
	FG_SCOPE_SET(path->total, path->total + total);
}

FG_SCOPE_HOT void fg_scope_add_call(struct fg_scope_path *path, uint64_t start, uint64_t end)
{
	uint64_t ticks = end > start ? end - start : 0;
	fg_scope_add_time(path, ticks, ticks, ticks);
	fg_scope_count(path, fg_scope_bucket(ticks), 1);
}

/* The calling thread's id and name, where the system tells them. */
FG_SCOPE_COLD void fg_scope_identify(struct fg_scope_ring *ring)
{
	int saved_errno = errno;
	char line[64] = "";
	FILE *in = fopen("/proc/thread-self/stat", "re");
	if (in && !fgets(line, sizeof(line), in))
		line[0] = '\0';
	if (in)
		fclose(in);
	const char *begin = strchr(line, '('), *end = strrchr(line, ')');
	ring->tid = strtol(line, NULL, 10);
	if (begin && end && end > begin + 1)
		snprintf(ring->name, sizeof(ring->name), "%.*s", (int)(end - begin - 1), begin + 1);
	else
		snprintf(ring->name, sizeof(ring->name), "thread");
	errno = saved_errno;
}

FG_SCOPE_COLD void fg_scope_start_ring(struct fg_scope_thread *thread)
{
	struct fg_scope_ring *ring = (struct fg_scope_ring *)fg_scope_allocate(sizeof(*ring));
	if (!ring)
		return;
	ring->calls = (struct fg_scope_call *)fg_scope_allocate((fg_scope_timeline_1.size + 1) * sizeof(*ring->calls));
	ring->thread = thread;
	fg_scope_identify(ring);
	pthread_mutex_lock(&fg_scope_lock_1);
	ring->next = fg_scope_timeline_1.rings;
	if (!ring->tid)
		ring->tid = ring->next ? ring->next->tid + 1 : 1;
	fg_scope_timeline_1.rings = ring;
	pthread_mutex_unlock(&fg_scope_lock_1);
	fg_scope_ring_1 = ring;
}

FG_SCOPE_COLD void fg_scope_keep_call(struct fg_scope_path *path, uint64_t start, uint64_t end)
{
	struct fg_scope_ring *ring = fg_scope_ring_1;
	if (!ring || !ring->calls)
		return;
	struct fg_scope_call *call = &ring->calls[ring->next_slot];
	FG_SCOPE_SET(call->path, path);
	FG_SCOPE_SET(call->start, start);
	FG_SCOPE_SET(call->end, end);
	ring->next_slot = ring->next_slot < fg_scope_timeline_1.size ? ring->next_slot + 1 : 0;
	FG_SCOPE_SET(ring->count, ring->count + 1);
}

/* A report reads in the opposite order, so that it never sees one call as both open and ended. */
FG_SCOPE_HOT void fg_scope_close_innermost(struct fg_scope_thread *thread, uint64_t now)
{
	struct fg_scope_path *path = thread->current;
	uint64_t start = path->start;
	FG_SCOPE_SET(path->start, 0);
	fg_scope_add_call(path, start, now);
	thread->current = path->parent;
	if (__builtin_expect(fg_scope_timeline_1.size != 0, 0))
		fg_scope_keep_call(path, start, now);
}

/* Close the scopes inside `outer` that longjmp or pthread_exit left open. False if `outer` is not open here. */
FG_SCOPE_COLD bool fg_scope_close_inside(struct fg_scope_thread *thread, const struct fg_scope_path *outer,
                                         uint64_t now)
{
	const struct fg_scope_path *path = thread->current;
	while (path && path != outer)
		path = path->parent;
	while (path && thread->current != outer)
		fg_scope_close_innermost(thread, now);
	return path != NULL;
}

/* Reports */

FG_SCOPE_COLD void fg_scope_release(struct fg_scope_tree *tree)
{
	for (size_t i = 0; i < tree->count; i++) {
		for (unsigned row = 0; row < FG_SCOPE_ROWS; row++)
			free(tree->paths[i]->rows[row]);
		free(tree->paths[i]);
	}
	free((void *)tree->paths);
}

/* `path` may be changing. If it is open, that counts as a call that ends now. */
FG_SCOPE_COLD void fg_scope_merge(struct fg_scope_path *sum, const struct fg_scope_path *path, uint64_t now)
{
	uint64_t unbinned = FG_SCOPE_GET(path->unbinned);
	sum->unbinned += unbinned;
	sum->count += unbinned;
	for (unsigned i = 0; i < FG_SCOPE_ROWS; i++) {
		const uint64_t *row = FG_SCOPE_GET(path->rows[i]);
		for (unsigned j = 0; row && j < FG_SCOPE_ROW_SIZE; j++) {
			uint64_t calls = FG_SCOPE_GET(row[j]);
			fg_scope_count(sum, i * FG_SCOPE_ROW_SIZE + j, calls);
			sum->count += calls;
		}
	}
	uint64_t total = FG_SCOPE_GET(path->total);
	fg_scope_add_time(sum, total, FG_SCOPE_GET(path->min), FG_SCOPE_GET(path->max));
	uint64_t start = FG_SCOPE_GET(path->start);
	if (start && start <= now) {
		fg_scope_add_call(sum, start, now);
		sum->count++;
	}
}

/* In `names`, each C++ function's name has its signatures as children. */
FG_SCOPE_COLD void fg_scope_list_signatures(struct fg_scope_tree *names, const struct fg_scope_tree *tree)
{
	for (size_t i = 0; i < tree->count; i++) {
		const struct fg_scope_path *path = tree->paths[i];
		struct fg_scope_path *name =
			path->name_len ? fg_scope_child(names, &names->root, path->tag, (size_t)path->name_len) : NULL;
		if (name)
			fg_scope_child(names, name, path->tag, strlen(path->tag));
	}
}

/* A function keeps its parameters only if they tell it from another that ran. */
FG_SCOPE_COLD size_t fg_scope_shown_len(struct fg_scope_tree *names, const struct fg_scope_path *path)
{
	const struct fg_scope_path *name =
		path->name_len ? *fg_scope_link(&names->root, path->tag, (size_t)path->name_len) : NULL;
	bool is_alone = name && name->children && !name->children->siblings[0] && !name->children->siblings[1];
	return is_alone ? (size_t)path->name_len : strlen(path->tag);
}

FG_SCOPE_COLD void fg_scope_merge_threads(struct fg_scope_tree *sum)
{
	struct fg_scope_tree names;
	memset(&names, 0, sizeof(names));
	for (struct fg_scope_thread *thread = fg_scope_process_1.threads; thread; thread = thread->next)
		fg_scope_list_signatures(&names, &thread->tree);
	for (struct fg_scope_thread *thread = fg_scope_process_1.threads; thread; thread = thread->next) {
		uint64_t now = fg_scope_ticks();
		thread->tree.root.merged = &sum->root;
		for (size_t i = 0; i < thread->tree.count; i++) {
			struct fg_scope_path *path = thread->tree.paths[i], *parent = path->parent->merged;
			path->merged = parent ? fg_scope_child(sum, parent, path->tag, fg_scope_shown_len(&names, path))
			                      : NULL;
			if (path->merged)
				fg_scope_merge(path->merged, path, now);
		}
	}
	fg_scope_release(&names);
}

/* Fill `sum` from all threads, under the lock. Its times are in nanoseconds; its buckets stay in ticks, whose length is
 * returned. */
FG_SCOPE_COLD double fg_scope_snapshot(struct fg_scope_tree *sum)
{
	memset(sum, 0, sizeof(*sum));
	fg_scope_merge_threads(sum);
	double ns_per_tick = fg_scope_ns_per_tick();
	for (size_t i = sum->count; i-- > 0;) {
		struct fg_scope_path *path = sum->paths[i];
		path->min = path->count ? fg_scope_to_ns(path->min, ns_per_tick) : 0;
		path->max = fg_scope_to_ns(path->max, ns_per_tick);
		path->total = fg_scope_to_ns(path->total, ns_per_tick);
		if (path->total < path->children_total) /* they ran on after it was read */
			path->total = path->children_total;
		path->parent->children_total += path->total;
	}
	if (FG_SCOPE_GET(fg_scope_process_1.ran_out_of_memory))
		fputs("fg-scope: memory ran out, so some figures are missing\n", stderr);
	return ns_per_tick;
}

FG_SCOPE_COLD bool fg_scope_is_recursive(const struct fg_scope_path *path)
{
	for (const struct fg_scope_path *outer = path->parent; outer->parent; outer = outer->parent)
		if (strcmp(outer->tag, path->tag) == 0)
			return true;
	return false;
}

FG_SCOPE_COLD void fg_scope_sum_by_tag(struct fg_scope_tree *tags, const struct fg_scope_tree *tree)
{
	memset(tags, 0, sizeof(*tags));
	for (size_t i = 0; i < tree->count; i++) {
		const struct fg_scope_path *path = tree->paths[i];
		struct fg_scope_path *sum =
			path->count ? fg_scope_child(tags, &tags->root, path->tag, strlen(path->tag)) : NULL;
		if (!sum)
			continue;
		sum->count += path->count;
		uint64_t nested = fg_scope_is_recursive(path) ? path->total : 0;
		sum->nested_total += nested;
		fg_scope_add_time(sum, path->total - nested, path->min, path->max);
	}
}

FG_SCOPE_COLD int fg_scope_compare_totals(const void *left, const void *right)
{
	const struct fg_scope_path *a = *(struct fg_scope_path *const *)left,
				   *b = *(struct fg_scope_path *const *)right;
	if (a->total != b->total)
		return a->total > b->total ? -1 : 1;
	return strcmp(a->tag, b->tag);
}

/* Control characters, those of UTF-8 too, become \xNN. Between quotes, so do '"', '\' and all that is not ASCII. */
FG_SCOPE_COLD void fg_scope_put_tag(FILE *out, const char *tag, bool is_quoted)
{
	bool in_control = false;
	for (const unsigned char *at = (const unsigned char *)tag; *at; at++) {
		bool starts_control = at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0;
		if (*at < ' ' || *at == 0x7f || starts_control || in_control ||
		    (is_quoted && (*at > 0x7f || *at == '"' || *at == '\\')))
			fprintf(out, "\\x%02x", *at);
		else
			fputc(*at, out);
		in_control = starts_control;
	}
}

FG_SCOPE_COLD int fg_scope_digits(uint64_t number)
{
	return snprintf(NULL, 0, "%" PRIu64, number);
}

FG_SCOPE_COLD void fg_scope_put_table(FILE *out, const struct fg_scope_tree *tags)
{
	uint64_t longest_ns = 0, most_calls = 100;
	for (size_t i = 0; i < tags->count; i++) {
		longest_ns = tags->paths[i]->total > longest_ns ? tags->paths[i]->total : longest_ns;
		most_calls = tags->paths[i]->count > most_calls ? tags->paths[i]->count : most_calls;
	}
	int digits = fg_scope_digits(longest_ns / 1000), width = digits + 4, count_width = fg_scope_digits(most_calls);
	fprintf(out, "%*s | %*s | %*s | %*s | %*s | tag\n", width, "avg", width, "min", width, "max", width, "total",
	        count_width, "cnt");
	for (size_t i = 0; i < tags->count; i++) {
		const struct fg_scope_path *row = tags->paths[i];
		const uint64_t mean_ns = (row->total + row->nested_total) / row->count;
		const uint64_t times_ns[] = { mean_ns, row->min, row->max, row->total };
		for (int j = 0; j < 4; j++)
			fprintf(out, "%*" PRIu64 ".%03" PRIu64 " | ", digits, times_ns[j] / 1000, times_ns[j] % 1000);
		fprintf(out, "%*" PRIu64 " | ", count_width, row->count);
		fg_scope_put_tag(out, row->tag, false);
		fputc('\n', out);
	}
}

FG_SCOPE_COLD void fg_scope_put_path(FILE *out, const struct fg_scope_path *path, double ns_per_tick)
{
	fprintf(out, "%zu %zu %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64, path->id, path->parent->id, path->count,
	        path->total, path->min, path->max);
	for (unsigned i = 0; i < FG_SCOPE_ROWS; i++)
		for (unsigned j = 0; path->rows[i] && j < FG_SCOPE_ROW_SIZE; j++)
			if (path->rows[i][j])
				fprintf(out, " %" PRIu64 ":%" PRIu64,
				        fg_scope_to_ns(fg_scope_bucket_middle(i * FG_SCOPE_ROW_SIZE + j), ns_per_tick),
				        path->rows[i][j]);
	fputs(" \"", out);
	fg_scope_put_tag(out, path->tag, true);
	fputs("\"\n", out);
}

FG_SCOPE_COLD void fg_scope_put_call(FILE *out, struct fg_scope_call call, double ns_per_tick)
{
	struct fg_scope_instant origin = fg_scope_process_1.origin;
	uint64_t start_ns = fg_scope_to_ns(call.start > origin.ticks ? call.start - origin.ticks : 0, ns_per_tick);
	uint64_t end_ns = fg_scope_to_ns(call.end > origin.ticks ? call.end - origin.ticks : 0, ns_per_tick);
	if (call.path->merged && end_ns >= start_ns)
		fprintf(out, "#call %zu %" PRIu64 " %" PRIu64 "\n", call.path->merged->id, origin.ns + start_ns,
		        end_ns - start_ns);
}

/* Its thread may be running on. `now` is when the scopes that are open count as ending. */
FG_SCOPE_COLD void fg_scope_put_ring(FILE *out, const struct fg_scope_ring *ring, uint64_t now, double ns_per_tick)
{
	uint64_t size = fg_scope_timeline_1.size, count = FG_SCOPE_GET(ring->count),
		 first = count > size ? count - size : 0;
	fprintf(out, "#thread %ld %ld %" PRIu64 " \"", (long)getpid(), ring->tid, first);
	fg_scope_put_tag(out, ring->name, true);
	fputs("\"\n", out);
	for (uint64_t i = first; i < count; i++) {
		const struct fg_scope_call *kept = &ring->calls[i % (size + 1)];
		struct fg_scope_call call = { FG_SCOPE_GET(kept->path), FG_SCOPE_GET(kept->start),
			                      FG_SCOPE_GET(kept->end) };
		if (FG_SCOPE_GET(ring->count) - i <= size)
			fg_scope_put_call(out, call, ns_per_tick);
	}
	for (size_t i = ring->thread ? ring->thread->tree.count : 0; i-- > 0;) {
		struct fg_scope_call call = { ring->thread->tree.paths[i],
			                      FG_SCOPE_GET(ring->thread->tree.paths[i]->start), now };
		if (call.start)
			fg_scope_put_call(out, call, ns_per_tick);
	}
}

/* It closes `out`, which may be NULL. */
FG_SCOPE_COLD bool fg_scope_put_file(FILE *out)
{
	if (!out)
		return false;
	struct fg_scope_tree tree;
	pthread_mutex_lock(&fg_scope_lock_1);
	uint64_t now = fg_scope_ticks();
	double ns_per_tick = fg_scope_snapshot(&tree);
	fputs("# fg-scope version=1\n# id parent calls total_ns min_ns max_ns ns:calls... tag\n", out);
	for (size_t i = 0; i < tree.count; i++)
		fg_scope_put_path(out, tree.paths[i], ns_per_tick);
	for (const struct fg_scope_ring *ring = fg_scope_timeline_1.rings; ring; ring = ring->next)
		fg_scope_put_ring(out, ring, now, ns_per_tick);
	pthread_mutex_unlock(&fg_scope_lock_1);
	fputs("# end\n", out);
	fg_scope_release(&tree);
	bool failed = ferror(out) != 0;
	return fclose(out) == 0 && !failed;
}

/* Whether a file beside `name` can take the output, as far as that can be tried. */
FG_SCOPE_COLD bool fg_scope_has_room(const char *name)
{
	char trial[4096];
	const char *slash = strrchr(name, '/');
	int folder_len = slash ? (int)(slash + 1 - name) : 0;
	if (snprintf(trial, sizeof(trial), "%.*s.fg-scope-%ld.tmp", folder_len, name, (long)getpid()) >=
	    (int)sizeof(trial))
		return true;
	FILE *out = fopen(trial, "wx");
	if (!out)
		return errno != ENOSPC;
	bool is_whole = fg_scope_put_file(out);
	int error = errno;
	remove(trial);
	errno = error;
	return is_whole;
}

/* An earlier file is overwritten only after a trial, so that a full disk leaves it whole. Renaming would need
 * <sys/stat.h> to keep links and permissions, and its names could clash with the program's. */
FG_SCOPE_COLD bool fg_scope_write_file(const char *name)
{
	FILE *out = fopen(name, "a");
	if (!out || fseek(out, 0, SEEK_END) != 0 || ftell(out) <= 0) /* new, a device or a pipe */
		return fg_scope_put_file(out);
	fclose(out);
	return fg_scope_has_room(name) && fg_scope_put_file(fopen(name, "w"));
}

/* The lives of the process and its threads */

FG_SCOPE_COLD void fg_scope_at_exit(void)
{
	const char *output = fg_scope_process_1.output, *mark = strstr(output, "%p");
	size_t size = strlen(output) + 32;
	char *name = (char *)fg_scope_allocate(size);
	if (name && mark)
		snprintf(name, size, "%.*s%ld%s", (int)(mark - output), output, (long)getpid(), mark + 2);
	else if (name && fg_scope_process_1.is_forked)
		snprintf(name, size, "%s.%ld", output, (long)getpid());
	else if (name)
		snprintf(name, size, "%s", output);
	if (!name || !fg_scope_write_file(name))
		fprintf(stderr, "fg-scope: cannot write %s: %s\n", name ? name : output, strerror(errno));
	free(name);
}

FG_SCOPE_COLD void fg_scope_lock(void)
{
	pthread_mutex_lock(&fg_scope_lock_1);
}

FG_SCOPE_COLD void fg_scope_unlock(void)
{
	pthread_mutex_unlock(&fg_scope_lock_1);
}

FG_SCOPE_COLD void fg_scope_make_idle(struct fg_scope_thread *thread)
{
	thread->current = &thread->tree.root;
	thread->next_idle = fg_scope_process_1.idle;
	fg_scope_process_1.idle = thread;
}

/* Under the lock. A ring that is not full gives back the rest of its room. */
FG_SCOPE_COLD void fg_scope_end_ring(struct fg_scope_ring *ring)
{
	ring->thread = NULL;
	if (!ring->calls || ring->count > fg_scope_timeline_1.size)
		return;
	void *fitted = realloc(ring->calls, ((size_t)ring->count + 1) * sizeof(*ring->calls));
	if (fitted)
		ring->calls = (struct fg_scope_call *)fitted;
}

FG_SCOPE_COLD void fg_scope_at_thread_exit(void *state)
{
	struct fg_scope_thread *thread = (struct fg_scope_thread *)state;
	fg_scope_close_inside(thread, &thread->tree.root, fg_scope_ticks());
	fg_scope_thread_1 = NULL;
	fg_scope_lock();
	if (fg_scope_ring_1)
		fg_scope_end_ring(fg_scope_ring_1);
	fg_scope_ring_1 = NULL;
	fg_scope_make_idle(thread);
	fg_scope_unlock();
}

/* The child starts from zero, so that its file and its parent's can be summed. */
FG_SCOPE_COLD void fg_scope_after_fork(void)
{
	fg_scope_process_1.is_forked = true;
	fg_scope_process_1.idle = NULL;
	for (struct fg_scope_thread *thread = fg_scope_process_1.threads; thread; thread = thread->next) {
		uint64_t now = fg_scope_ticks();
		for (size_t i = 0; i < thread->tree.count; i++) {
			struct fg_scope_path *path = thread->tree.paths[i];
			path->start = path->start && thread == fg_scope_thread_1 ? now : 0;
			path->total = path->max = path->unbinned = 0;
			path->min = UINT64_MAX;
			for (unsigned row = 0; row < FG_SCOPE_ROWS; row++)
				if (path->rows[row])
					memset(path->rows[row], 0, FG_SCOPE_ROW_SIZE * sizeof(uint64_t));
		}
		if (thread != fg_scope_thread_1)
			fg_scope_make_idle(thread);
	}
	for (struct fg_scope_ring *ring; (ring = fg_scope_timeline_1.rings); free(ring)) {
		fg_scope_timeline_1.rings = ring->next;
		free(ring->calls);
	}
	fg_scope_ring_1 = NULL;
	fg_scope_unlock();
	if (fg_scope_timeline_1.size && fg_scope_thread_1)
		fg_scope_start_ring(fg_scope_thread_1);
}

/* The name is made absolute now, since the program may change its directory. */
FG_SCOPE_COLD void fg_scope_plan_output(const char *name)
{
	char folder[4096];
	bool is_relative = name[0] != '/' && getcwd(folder, sizeof(folder));
	size_t size = (is_relative ? strlen(folder) : 0) + strlen(name) + 2;
	fg_scope_process_1.output = (char *)fg_scope_allocate(size);
	if (!fg_scope_process_1.output)
		return;
	snprintf(fg_scope_process_1.output, size, "%s%s%s", is_relative ? folder : "", is_relative ? "/" : "", name);
	atexit(fg_scope_at_exit);
}

FG_SCOPE_COLD void fg_scope_plan_timeline(const char *text)
{
	char *end;
	unsigned long size = strtoul(text, &end, 10);
	if (*end || *text == '-' || size > FG_SCOPE_TIMELINE_MAX)
		fprintf(stderr, "fg-scope: FG_SCOPE_TIMELINE must be a number of calls, at most %d\n",
		        FG_SCOPE_TIMELINE_MAX);
	else
		fg_scope_timeline_1.size = size;
}

FG_SCOPE_COLD void fg_scope_start_once(void)
{
	const char *clock_name = getenv("FG_SCOPE_CLOCK"), *output = getenv("FG_SCOPE_OUTPUT");
	fg_scope_process_1.uses_tsc =
		!(clock_name && strcmp(clock_name, "monotonic") == 0) && fg_scope_has_invariant_tsc();
	fg_scope_process_1.origin = fg_scope_now();
	fg_scope_process_1.has_key = pthread_key_create(&fg_scope_process_1.key, fg_scope_at_thread_exit) == 0;
	pthread_atfork(fg_scope_lock, fg_scope_unlock, fg_scope_after_fork);
	if (output && *output && getuid() == geteuid() && getgid() == getegid())
		fg_scope_plan_output(output);
	const char *timeline = getenv("FG_SCOPE_TIMELINE");
	if (timeline && fg_scope_process_1.output)
		fg_scope_plan_timeline(timeline);
}

/* It runs before the program's constructors, so that the file is written after their destructors. */
FG_SCOPE_COLD __attribute__((constructor(101))) void fg_scope_start(void)
{
	pthread_once(&fg_scope_once_1, fg_scope_start_once);
}

FG_SCOPE_COLD struct fg_scope_thread *fg_scope_start_thread(void)
{
	fg_scope_start();
	fg_scope_lock();
	struct fg_scope_thread *thread = fg_scope_process_1.idle;
	if (thread) {
		fg_scope_process_1.idle = thread->next_idle;
	} else {
		thread = (struct fg_scope_thread *)fg_scope_allocate(sizeof(*thread));
		if (thread) {
			thread->current = &thread->tree.root;
			thread->next = fg_scope_process_1.threads;
			fg_scope_process_1.threads = thread;
		}
	}
	fg_scope_unlock();
	if (thread && fg_scope_process_1.has_key)
		pthread_setspecific(fg_scope_process_1.key, thread);
	if (thread && fg_scope_timeline_1.size)
		fg_scope_start_ring(thread);
	fg_scope_thread_1 = thread;
	return thread;
}

/* Entering and leaving */

/* Narrow "int ns::Type::run(int)" to "ns::Type::run(int)", given "run", and return the length up to the parameters.
 * What has another shape stays whole, with 0. */
FG_SCOPE_COLD size_t fg_scope_qualified_name(const char **signature, const char *function)
{
	size_t name_len = strlen(function);
	const char *begin = strstr(*signature, function);
	while (begin && name_len && begin[name_len] != '(')
		begin = strstr(begin + 1, function);
	if (!begin || !name_len)
		return 0;
	const char *end = begin + name_len;
	for (int depth = 0; begin > *signature && (depth || !strchr(" *&", begin[-1])); begin--)
		depth += (begin[-1] == '>' || begin[-1] == ')') - (begin[-1] == '<' || begin[-1] == '(');
	*signature = begin;
	return (size_t)(end - begin);
}

FG_SCOPE_COLD struct fg_scope_path *fg_scope_find(struct fg_scope_thread *thread, const char *tag, const char *function)
{
	if (!tag || !*tag)
		tag = "[unnamed]";
	size_t name_len = function ? fg_scope_qualified_name(&tag, function) : 0, len = strlen(tag);
	struct fg_scope_path *path = *fg_scope_link(thread->current, tag, len);
	if (!path) {
		fg_scope_lock();
		path = fg_scope_child(&thread->tree, thread->current, tag, len);
		if (path)
			path->name_len = name_len;
		fg_scope_unlock();
	}
	return path;
}

/* A literal is known by its address. Other tags are compared by their text, which may change between calls. */
FG_SCOPE_HOT struct fg_scope_path *fg_scope_enter(const char *tag, bool is_literal, const char *function)
{
	struct fg_scope_thread *thread = fg_scope_thread_1 ? fg_scope_thread_1 : fg_scope_start_thread();
	if (!thread)
		return NULL;
	uint64_t hash = ((uintptr_t)thread->current ^ (uintptr_t)tag) * UINT64_C(0x9e3779b97f4a7c15);
	struct fg_scope_cached *cached = &thread->cache[hash >> (64 - FG_SCOPE_CACHE_BITS)];
	struct fg_scope_path *path = cached->path;
	if (!is_literal || !path || cached->literal != tag || path->parent != thread->current) {
		path = fg_scope_find(thread, tag, function);
		if (!path)
			return NULL;
		if (is_literal) {
			cached->literal = tag;
			cached->path = path;
		}
	}
	thread->current = path;
	FG_SCOPE_SET(path->start, fg_scope_ticks());
	return path;
}

FG_SCOPE_HOT void fg_scope_leave(struct fg_scope_path *const *path)
{
	uint64_t now = fg_scope_ticks();
	struct fg_scope_thread *thread = fg_scope_thread_1;
	if (thread && (thread->current == *path || fg_scope_close_inside(thread, *path, now)))
		fg_scope_close_innermost(thread, now);
}

FG_SCOPE_COLD void fg_scope_print(FILE *out)
{
	struct fg_scope_tree tree, tags;
	fg_scope_start();
	fg_scope_lock();
	fg_scope_snapshot(&tree);
	fg_scope_unlock();
	fg_scope_sum_by_tag(&tags, &tree);
	if (tags.count)
		qsort((void *)tags.paths, tags.count, sizeof(void *), fg_scope_compare_totals);
	fg_scope_put_table(out, &tags);
	fg_scope_release(&tags);
	fg_scope_release(&tree);
}

#ifdef __cplusplus
}
#pragma GCC diagnostic pop
#endif

#endif
#endif
