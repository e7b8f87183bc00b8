#include "collapse/perf/memo.h"

#include "base/hash.h"
#include "collapse/perf/syntax.h"
#include "model/tidy.h"

#define SLOTS_FIRST ((size_t)1 << 10)
#define SLOTS_MAX ((size_t)1 << 19)
#define SLOTS_GROWTH 4
#define ADDRESS_END 17 /* after a tab and sixteen columns */
#define JAVA_BIT 63    /* of the hash; it does not choose the slot */
#define CHAINS_MAX ((size_t)1 << 20)

/* A slot's value: flags, and either the line's only frame or where its frames are in `chains`. */
enum { IS_USED = 1, IS_UNKNOWN = 2, TAKES_SOURCE_LINE = 4, IS_CHAIN = 8, FLAG_BITS = 4 };

struct slot {
	uint64_t hash;
	uint32_t check;
	uint32_t value;
};

struct line_memo {
	struct text_frames *names;
	struct slot *slots;
	size_t count, slot_count;
	VECTOR(frame_id) chains; /* each is a count and that many frames */
	frame_id only_frame;
	bool had_module;
};

static void start_again(struct line_memo *memo, size_t slot_count)
{
	mem_free(memo->slots);
	memo->slots = mem_alloc(slot_count, sizeof(*memo->slots));
	memo->slot_count = slot_count;
	memo->count = memo->chains.count = 0;
}

struct line_memo *line_memo_new(struct text_frames *names)
{
	struct line_memo *memo = mem_alloc(1, sizeof(*memo));
	memo->names = names;
	start_again(memo, SLOTS_FIRST);
	return memo;
}

void line_memo_free(struct line_memo *memo)
{
	if (!memo)
		return;
	mem_free(memo->slots);
	mem_free(memo->chains.items);
	mem_free(memo);
}

bool line_memo_had_module(const struct line_memo *memo)
{
	return memo->had_module;
}

/* The slot that holds the key, or the free one where it belongs. */
static inline struct slot *find_slot(const struct line_memo *memo, struct line_key key)
{
	for (size_t index = key.hash;; index++) {
		struct slot *slot = &memo->slots[index & (memo->slot_count - 1)];
		if ((slot->hash == key.hash && slot->check == key.check) || !slot->value)
			return slot;
	}
}

static COLD void make_room(struct line_memo *memo)
{
	if (memo->slot_count == SLOTS_MAX || memo->chains.count > CHAINS_MAX) {
		start_again(memo, memo->slot_count);
		return;
	}
	CLEANUP(mem_freep) struct slot *old = memo->slots;
	size_t old_count = memo->slot_count;
	memo->slot_count = MIN_OF(old_count * SLOTS_GROWTH, SLOTS_MAX);
	memo->slots = mem_alloc(memo->slot_count, sizeof(*memo->slots));
	for (size_t i = 0; i < old_count; i++)
		if (old[i].value)
			*find_slot(memo, (struct line_key){ old[i].hash, old[i].check }) = old[i];
}

/* Frame ids with their top bit at the bottom, so that those of either kind are small. */
static inline uint32_t turned(frame_id frame)
{
	return frame << 1 | frame >> 31;
}

static inline frame_id turned_back(uint32_t number)
{
	return number >> 1 | number << 31;
}

static uint32_t pack(struct line_memo *memo, struct perf_named named)
{
	uint32_t flags =
		IS_USED | (named.is_unknown ? IS_UNKNOWN : 0) | (named.takes_source_line ? TAKES_SOURCE_LINE : 0);
	if (named.count == 1 && turned(named.frames[0]) <= UINT32_MAX >> FLAG_BITS)
		return turned(named.frames[0]) << FLAG_BITS | flags;

	uint32_t start = (uint32_t)memo->chains.count;
	VECTOR_PUSH(memo->chains, named.count);
	for (uint32_t i = 0; i < named.count; i++)
		VECTOR_PUSH(memo->chains, named.frames[i]);
	return start << FLAG_BITS | flags | IS_CHAIN;
}

static void remember(struct line_memo *memo, struct line_key key, uint32_t value)
{
	*find_slot(memo, key) = (struct slot){ key.hash, key.check, value };
	memo->count++;
}

/* A function is sampled at many addresses, so it is remembered too, where those make no difference. */
static uint32_t value_of(struct line_memo *memo, const struct perf_frame *frame, bool in_java)
{
	if (text_frames_need_addresses(memo->names))
		return pack(memo, text_frames_resolve(memo->names, frame, in_java));
	struct slice function = tidy_strip_offset(frame->symbol);
	struct line_key key = { hash_bytes_seeded(function, hash_bytes(frame->module) ^ in_java),
		                (uint32_t)(function.len << 16 ^ frame->module.len) };
	uint32_t value = find_slot(memo, key)->value;
	if (!value)
		remember(memo, key, value = pack(memo, text_frames_resolve(memo->names, frame, in_java)));
	return value;
}

/* Returns the value for a line that is not in the memo, or 0 if it is no frame. */
static NOINLINE uint32_t learn(struct line_memo *memo, struct line_key key, struct slice line, bool in_java)
{
	struct perf_frame frame;
	enum perf_frame_kind kind = perf_parse_frame(slice_trim_right(line), &frame);
	if (kind == FRAME_NONE)
		return 0;
	memo->had_module = kind == FRAME_WITH_MODULE;

	if (memo->count * 8 >= memo->slot_count * 5 || memo->chains.count > CHAINS_MAX)
		make_room(memo);
	uint32_t value = value_of(memo, &frame, in_java);
	remember(memo, key, value);
	return value;
}

struct line_key line_key_of(struct slice line)
{
	uint32_t digits = 0;
	if (line.len >= ADDRESS_END)
		memcpy(&digits, line.ptr + ADDRESS_END - sizeof(digits), sizeof(digits));
	return (struct line_key){ hash_bytes(line), digits ^ (uint32_t)line.len };
}

void line_memo_fetch(const struct line_memo *memo, uint64_t hash)
{
	prefetch(&memo->slots[hash & (memo->slot_count - 1)]);
}

/* In a Java process the same line has other frames. */
static inline struct line_key key_in(struct line_key key, bool in_java)
{
	return (struct line_key){ key.hash ^ (uint64_t)in_java << JAVA_BIT, key.check };
}

struct known_line line_memo_peek(const struct line_memo *memo, struct line_key key, bool in_java)
{
	uint32_t value = find_slot(memo, key_in(key, in_java))->value;
	bool has_one = (value & (IS_USED | IS_CHAIN)) == IS_USED;
	return (struct known_line){ has_one ? turned_back(value >> FLAG_BITS) : FRAME_ABSENT, value & IS_UNKNOWN };
}

bool line_memo_resolve(struct line_memo *memo, struct line_key key, struct slice line, bool in_java,
                       struct perf_named *named)
{
	key = key_in(key, in_java);
	uint32_t value = find_slot(memo, key)->value;
	if (unlikely(!value))
		value = learn(memo, key, line, in_java);
	memo->only_frame = turned_back(value >> FLAG_BITS);
	*named = (struct perf_named){ &memo->only_frame, 1, value & IS_UNKNOWN, value & TAKES_SOURCE_LINE };
	if (unlikely(value & IS_CHAIN)) {
		named->count = memo->chains.items[value >> FLAG_BITS];
		named->frames = memo->chains.items + (value >> FLAG_BITS) + 1;
	}
	return value != 0;
}
