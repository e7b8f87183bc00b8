#include "collapse/perf/syntax.h"

#include "base/clock.h"
#include "machine/event-syntax.h"
#include "model/thread.h"
#include "model/tidy.h"
#include "model/weight.h"

/* A command has at most 15 bytes, so the fields that tell where it ends come within this many words. */
#define LEADING_WORDS_MAX 16
/* perf pads a period to ten columns, and puts a blank before it. */
#define PERIOD_COLUMNS 11
/* And an address to sixteen. */
#define ADDRESS_COLUMNS 17

/* The words of a header up to its time or, if it has none, all the leading ones. */
struct words {
	struct slice line;
	struct slice word[LEADING_WORDS_MAX];
	size_t count;
};

static bool is_number(struct slice word)
{
	return slice_all(word, is_digit);
}

static bool is_one_id(struct slice word)
{
	return is_number(word) || slice_is(word, "-1");
}

static bool is_id_pair(struct slice word)
{
	return is_one_id(slice_next_field(&word, '/')) && is_one_id(word);
}

static bool is_id(struct slice word)
{
	return is_one_id(word) || is_id_pair(word);
}

static bool is_cpu(struct slice word)
{
	return slice_eat(&word, "[") && slice_chop(&word, "]") && (is_one_id(word) || slice_is(word, "-01"));
}

static bool is_event(struct slice word)
{
	return slice_chop(&word, ":") && word.len &&
	       (is_letter(word.ptr[0]) || is_letter(slice_last(word)) ||
	        (is_digit(word.ptr[0]) && slice_find_byte(word, ':')));
}

static bool is_misc_letter(char c)
{
	return c && strchr("KUHGgMESp", c);
}

static bool is_date_or_clock_byte(char c)
{
	return is_digit(c) || c == '-' || c == ':' || c == '.';
}

/* What -F +misc and -F +tod put between the CPU and the time. */
static bool is_extra_field(struct slice word)
{
	return (word.len <= 2 && slice_all(word, is_misc_letter)) ||
	       (word.len >= 8 && slice_all(word, is_date_or_clock_byte) && !is_number(word));
}

/* SECONDS.FRACTION: */
static bool parse_time(struct slice word, uint64_t *time_ns)
{
	struct weight_digits digits;
	struct weight seconds;
	if (!slice_chop(&word, ":") || !weight_split(word, &digits) || !digits.fraction.len ||
	    digits.fraction.len > 9 || !weight_from_digits(&digits, 0, &seconds))
		return false;
	*time_ns = seconds.whole * NS_PER_SECOND + seconds.nanos;
	return true;
}

/* Take the command and ids from the first `count` words, of which the last is the id if there is one. */
static void set_thread(struct perf_header *header, const struct words *words, size_t count)
{
	if (count && is_id(words->word[count - 1])) {
		header->tid = words->word[--count];
		if (slice_find_byte(header->tid, '/'))
			header->pid = slice_next_field(&header->tid, '/');
	}
	if (count)
		header->head.comm = slice_between(words->word[0].ptr, slice_end(words->word[count - 1]));
}

/* [PERIOD] [EVENT:] [payload] */
static enum perf_header_kind parse_tail(struct slice tail, struct perf_header *header)
{
	struct slice rest = tail, word = slice_next_word(&rest);
	if (is_number(word)) {
		struct slice after_next = rest, next = slice_next_word(&after_next);
		/* With no event, a number that is padded to more columns is the sampled address. */
		if (!next.len || is_event(next) || slice_end(word) - tail.ptr <= PERIOD_COLUMNS + 1) {
			header->head.has_period = true;
			header->period = word;
			header->period_too_large = !slice_to_u64(word, &header->head.period);
			tail = rest;
			rest = after_next;
			word = next;
		}
	}
	if (slice_starts_with(word, "PERF_RECORD_"))
		return HEADER_RECORD;
	if (is_event(word)) {
		header->head.event = slice_take(word, word.len - 1);
		tail = rest;
	}
	header->payload = tail;
	return HEADER_SAMPLE;
}

/* How many of the words before the time make up the command and the id. */
static size_t thread_words_before_time(const struct words *words, size_t time_index)
{
	size_t count = time_index;
	while (count > 1 && time_index - count < 3 && is_extra_field(words->word[count - 1]))
		count--;
	if (count && is_cpu(words->word[count - 1]))
		return count - 1;
	return count && is_id(words->word[count - 1]) ? count : time_index;
}

/* Whether `text` starts with the sampled address, padded as perf pads it, and has more after it. */
static bool starts_with_address(struct slice text)
{
	struct slice rest = text, word = slice_next_word(&rest);
	return slice_all(word, is_hex_digit) && rest.len && text.len - rest.len >= ADDRESS_COLUMNS;
}

/* Whether the command, the id and the period end before this word. */
static bool starts_tail(const struct words *words, size_t index)
{
	struct slice word = words->word[index];
	struct slice after = slice_between(slice_end(word), slice_end(words->line));
	if (slice_starts_with(word, "PERF_RECORD_") || (is_event(word) && (!after.len || starts_with_address(after))))
		return true;
	if (!index)
		return false;
	struct slice before = words->word[index - 1];
	return (is_id(before) && (is_cpu(word) || is_event(word))) ||
	       starts_with_address(slice_between(slice_end(before), slice_end(words->line)));
}

/* With no time, the fields are found from the CPU, else backwards from the event or the end of the line. */
static enum perf_header_kind parse_timeless(const struct words *words, struct perf_header *header)
{
	const struct slice *word = words->word;
	size_t end = 0;
	while (end < words->count && !starts_tail(words, end))
		end++;
	if (end == LEADING_WORDS_MAX)
		return HEADER_NONE;

	const char *tail = end ? slice_end(word[end - 1]) : words->line.ptr;
	if (end < words->count && is_cpu(word[end])) {
		tail = slice_end(word[end]);
	} else if (end >= 2 && is_number(word[end - 1]) && is_id(word[end - 2]) &&
	           (is_id_pair(word[end - 2]) || tail - slice_end(word[end - 2]) >= PERIOD_COLUMNS)) {
		end--;
		tail = slice_end(word[end - 1]);
	}
	set_thread(header, words, end);
	if (parse_tail(slice_between(tail, slice_end(words->line)), header) == HEADER_RECORD)
		return HEADER_RECORD;
	if ((header->tid.len && header->head.event.len) || starts_with_address(header->payload))
		return HEADER_SAMPLE;
	return header->payload.len ? HEADER_NONE : HEADER_IF_FRAMES;
}

/* The fields round the time, which is word `index`. */
static enum perf_header_kind parse_timed(const struct words *words, size_t index, struct perf_header *header)
{
	header->head.has_time = true;
	header->time = words->word[index];
	set_thread(header, words, thread_words_before_time(words, index));
	enum perf_header_kind kind =
		parse_tail(slice_between(slice_end(words->word[index]), slice_end(words->line)), header);
	bool is_sparse = !header->tid.len && !header->head.event.len && !starts_with_address(header->payload);
	return kind == HEADER_SAMPLE && is_sparse ? HEADER_IF_FRAMES : kind;
}

enum perf_header_kind perf_parse_header(struct slice line, struct perf_header *header)
{
	struct words words;
	words.line = line;
	words.count = 0;
	*header = (struct perf_header){ 0 };

	/* A command may hold something like a time, so one that follows an id is preferred. */
	size_t time_index = SIZE_MAX;
	for (struct slice rest = line; rest.len && words.count < LEADING_WORDS_MAX;) {
		size_t index = words.count++;
		uint64_t time_ns;
		words.word[index] = slice_next_word(&rest);
		if (!parse_time(words.word[index], &time_ns))
			continue;
		bool follows_id =
			index && (is_id(words.word[index - 1]) || thread_words_before_time(&words, index) < index);
		if (follows_id || time_index == SIZE_MAX) {
			time_index = index;
			header->head.time_ns = time_ns;
		}
		if (follows_id)
			break;
	}
	return time_index == SIZE_MAX ? parse_timeless(&words, header) : parse_timed(&words, time_index, header);
}

static int64_t parse_id(struct slice text)
{
	int64_t id = thread_parse_id(text);
	return id >= 0 || slice_is(text, "-1") ? id : HEAD_NO_ID;
}

void perf_parse_header_ids(struct perf_header *header)
{
	header->head.pid = parse_id(header->pid);
	header->head.tid = parse_id(header->tid);
}

bool perf_parse_header_numbers(struct perf_header *header)
{
	return parse_time(header->time, &header->head.time_ns) &&
	       (!header->head.has_period || slice_to_u64(header->period, &header->head.period));
}

static bool is_path(struct slice module)
{
	return slice_starts_with(module, "/") || slice_starts_with(module, "[");
}

/* The '(' of a path in parentheses that other fields follow, or that was cut off. */
static const char *find_path_group(struct slice text)
{
	for (const char *open; (open = slice_find_last_byte(text, '('));) {
		struct slice inside = slice_between(open + 1, slice_end(text));
		text = slice_between(text.ptr, open);
		if (slice_last(text) == ' ' && is_path(inside))
			return open;
	}
	return NULL;
}

enum perf_frame_kind perf_parse_frame(struct slice line, struct perf_frame *frame)
{
	struct slice text = slice_trim_left(line);
	size_t digits = 0;
	while (digits < text.len && is_hex_digit(text.ptr[digits]))
		digits++;
	struct slice rest = slice_skip(text, digits);
	if (!digits || (rest.len && !is_blank(rest.ptr[0])))
		return FRAME_NONE;
	*frame = (struct perf_frame){ slice_take(text, digits), slice_from(CODE_UNKNOWN), slice_from(CODE_UNKNOWN) };

	const char *open = tidy_final_group(rest), *close = slice_end(rest) - 1;
	if (unlikely(!open) && (open = find_path_group(rest)))
		close = slice_find_last_byte(slice_between(open, slice_end(rest)), ')');
	if (open) {
		if (close)
			frame->module = slice_between(open + 1, close);
		rest = slice_between(rest.ptr, open - 1);
	} else if (text.len == line.len || (!rest.len && line.ptr[0] != '\t')) {
		return FRAME_NONE;
	}

	if (rest.len) {
		frame->symbol = slice_trim_left(rest);
		if (!frame->symbol.len)
			frame->symbol = slice_from(" ");
	}
	return open ? FRAME_WITH_MODULE : FRAME_WITHOUT_MODULE;
}

static bool is_page_size(struct slice word)
{
	return slice_is(word, "N/A") ||
	       ((slice_chop(&word, "K") || slice_chop(&word, "M") || slice_chop(&word, "G")) && is_number(word));
}

bool perf_is_trailer(struct slice line)
{
	if (slice_eat(&line, "|"))
		return is_number(slice_next_word(&line));
	if (!slice_eat(&line, " "))
		return false;
	if (slice_starts_with(line, "ABI:") || slice_starts_with(line, "insn:") || slice_starts_with(line, "ilen:"))
		return true;
	return is_page_size(slice_next_word(&line)) && (!line.len || is_page_size(slice_trim(line)));
}

bool perf_parse_header_frame(const struct perf_header *header, struct perf_frame *frame)
{
	struct slice text = header->payload, rest = text;
	slice_next_word(&rest);
	/* After `perf record -d` a data address comes first. The sampled one is padded to 16 columns. */
	if (starts_with_address(rest))
		text = rest;

	enum perf_frame_kind kind = rest.len ? perf_parse_frame(text, frame) : FRAME_NONE;
	if (perf_event_is_tracepoint(header->head.event))
		return kind == FRAME_WITH_MODULE && is_path(frame->module);
	return kind != FRAME_NONE;
}
