#include "collapse/android/ftrace-line.h"

#include <endian.h>

#include "base/clock.h"

#define FRACTION_DIGITS_MAX 9
#define SECONDS_DIGITS_MAX 10
#define FLAGS_LEN_MAX 8
/* So many digits always fit in 64 bits. */
#define SAFE_DIGITS 19

static inline const char *skip_spaces(const char *at, const char *end)
{
	while (at < end && *at == ' ')
		at++;
	return at;
}

/* Add the digits at `at` to those in `value`, which wraps if there are more than SAFE_DIGITS. */
static inline const char *scan_more_digits(const char *at, const char *end, uint64_t *value)
{
	uint64_t sum = *value;
	for (; at < end && is_digit(*at); at++)
		sum = sum * 10 + (uint64_t)(*at - '0');
	*value = sum;
	return at;
}

/* The first eight digits are taken as one word. */
static inline const char *scan_digits(const char *at, const char *end, uint64_t *value)
{
	const uint64_t ones = UINT64_MAX / 0xff;
	uint64_t word;
	*value = 0;
	if (end - at < (ptrdiff_t)sizeof(word))
		return scan_more_digits(at, end, value);
	memcpy(&word, at, sizeof(word));
	word = le64toh(word) ^ ones * '0';
	uint64_t others = ((word + ones * 0x76) | word) & ones * 0x80;
	unsigned count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
	if (count < 2) {
		*value = count ? word & 0xf : 0;
		return at + count;
	}
	word <<= 64 - 8 * count;
	word = (word * 10 + (word >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
	word = (word * 100 + (word >> 16)) & UINT64_C(0x0000ffff0000ffff);
	*value = (uint32_t)(word * 10000 + (word >> 32));
	return others ? at + count : scan_more_digits(at + count, end, value);
}

/* "SECONDS.FRACTION: ", after which it returns the place; or NULL. */
static inline const char *parse_time(const char *at, const char *end, struct ftrace_line *line)
{
	static const uint32_t ns_per_digit[] = { 0, 100000000, 10000000, 1000000, 100000, 10000, 1000, 100, 10, 1 };
	uint64_t seconds, fraction;
	const char *point = scan_digits(at, end, &seconds);
	if (point == at || point - at > SECONDS_DIGITS_MAX || point == end || (*point != '.' && *point != ','))
		return NULL;
	const char *colon = scan_digits(point + 1, end, &fraction);
	ptrdiff_t digits = colon - point - 1;
	if (!digits || digits > FRACTION_DIGITS_MAX || end - colon < 3 || colon[0] != ':' || colon[1] != ' ')
		return NULL;
	line->time = at;
	line->time_ns = seconds * NS_PER_SECOND + fraction * ns_per_digit[digits];
	return colon + 2;
}

void ftrace_split_event(struct ftrace_line *line)
{
	const char *end = slice_end(line->body);
	struct slice rest = slice_between(skip_spaces(line->body.ptr, end), end);
	const char *colon = slice_find_byte(rest, ':');
	bool has_event = colon && (colon + 1 == end || colon[1] == ' ');
	line->event = slice_between(rest.ptr, has_event ? colon : rest.ptr);
	line->body = has_event ? slice_between(skip_spaces(colon + 1, end), end) : rest;
}

/* SECONDS.FRACTION: EVENT: BODY */
static inline bool parse_from_time(const char *at, const char *end, struct ftrace_line *line)
{
	at = parse_time(at, end, line);
	if (!at)
		return false;
	line->body = slice_between(at, end);
	ftrace_split_event(line);
	return true;
}

/* CPU] [FLAGS] and the rest */
static inline bool parse_from_cpu(const char *at, const char *end, struct ftrace_line *line)
{
	uint64_t cpu;
	const char *bracket = scan_digits(at, end, &cpu);
	if (bracket == at || bracket == end || *bracket != ']')
		return false;
	at = skip_spaces(bracket + 1, end);
	if (at < end && is_digit(*at) && parse_from_time(at, end, line))
		return true;
	const char *flags = at;
	while (at < end && *at != ' ' && at - flags <= FLAGS_LEN_MAX)
		at++;
	return at - flags <= FLAGS_LEN_MAX && parse_from_time(skip_spaces(at, end), end, line);
}

static inline const char *back_over(const char *start, const char *at, char byte)
{
	while (at > start && at[-1] == byte)
		at--;
	return at;
}

static inline struct slice digits_before(const char *start, const char *end)
{
	const char *at = end;
	while (at > start && is_digit(at[-1]))
		at--;
	return slice_between(at, end);
}

static inline bool split_writer(struct ftrace_line *line)
{
	const char *start = line->writer.ptr, *at = back_over(start, slice_end(line->writer), ' ');
	line->tgid = slice_between(at, at);
	if (at > start && at[-1] == ')') {
		line->tgid = digits_before(start, at - 1);
		at = back_over(start, line->tgid.ptr, line->tgid.len ? ' ' : '-');
		if (at == start || at[-1] != '(')
			return false;
		at = back_over(start, at - 1, ' ');
	}
	line->tid = digits_before(start, at);
	return line->tid.len && line->tid.ptr > start && line->tid.ptr[-1] == '-';
}

FLATTEN bool ftrace_parse_line(struct slice text, struct ftrace_line *line)
{
	const char *end = slice_end(text), *start = skip_spaces(text.ptr, end);
	line->writer = line->tid = line->tgid = slice_take(text, 0);
	if (start < end && is_digit(*start) && parse_from_time(start, end, line))
		return true;
	/* A task's name may hold brackets too. */
	for (const char *at = start; (at = slice_find_byte(slice_between(at, end), '[')); at++) {
		line->writer = slice_between(start, at);
		if (split_writer(line) && parse_from_cpu(at + 1, end, line))
			return true;
	}
	return false;
}

bool ftrace_parse_time_at(struct slice text, size_t column, struct ftrace_line *line)
{
	const char *rest = column && column < text.len && text.ptr[column - 1] == ' '
	                           ? parse_time(text.ptr + column, slice_end(text), line)
	                           : NULL;
	if (rest)
		line->body = slice_between(rest, slice_end(text));
	return rest != NULL;
}

static int32_t id_of(struct slice digits)
{
	uint64_t id = 0;
	for (size_t i = 0; i < digits.len; i++)
		id = id * 10 + (uint64_t)(digits.ptr[i] - '0');
	return digits.len <= SAFE_DIGITS && id <= INT32_MAX ? (int32_t)id : 0;
}

FLATTEN struct android_origin ftrace_origin(const struct ftrace_line *line)
{
	if (!line->writer.len)
		return (struct android_origin){ .time_ns = line->time_ns, .task = slice_from("") };
	struct slice task = slice_between(line->writer.ptr, line->tid.ptr - 1);
	if (slice_last(task) == '>' && task.ptr[0] == '<')
		task.len = 0;
	return (struct android_origin){
		.time_ns = line->time_ns, .tid = id_of(line->tid), .pid = id_of(line->tgid), .task = task
	};
}

/* Returns where the value's word ends. */
static inline const char *parse_value(const char *at, const char *end, struct android_field *field)
{
	bool is_negative = at < end && *at == '-';
	const char *digits = at + is_negative, *suffix = scan_digits(digits, end, &field->number), *stop = suffix;
	if (likely(suffix > at && !is_negative && suffix - at <= SAFE_DIGITS && (suffix == end || *suffix == ' '))) {
		field->text = slice_between(at, suffix);
		field->is_number = true;
		return suffix;
	}
	while (stop < end && *stop != ' ')
		stop++;
	field->text = slice_between(at, stop);
	slice_chop(&field->text, ",");

	struct slice unit = slice_between(suffix, slice_end(field->text));
	field->is_number = suffix > digits && (!unit.len || slice_is(unit, "Khz"));
	if (unlikely(suffix - digits > SAFE_DIGITS))
		field->is_number = field->is_number && slice_to_u64(slice_between(digits, suffix), &field->number);
	else if (unlikely(slice_starts_with(field->text, "0x")))
		field->is_number = slice_hex_to_u64(slice_skip(field->text, 2), &field->number);
	if (is_negative)
		field->number = -field->number;
	return stop;
}

/* The first '=' or space, found a word at a time. */
static inline const char *end_of_key(const char *at, const char *end)
{
	const uint64_t ones = UINT64_MAX / 0xff;
	for (uint64_t word; end - at >= (ptrdiff_t)sizeof(word); at += sizeof(word)) {
		memcpy(&word, at, sizeof(word));
		uint64_t signs = le64toh(word) ^ ones * '=', spaces = le64toh(word) ^ ones * ' ';
		uint64_t found = (((signs - ones) & ~signs) | ((spaces - ones) & ~spaces)) & ones * 0x80;
		if (found)
			return at + __builtin_ctzll(found) / 8;
	}
	while (at < end && *at != '=' && *at != ' ')
		at++;
	return at;
}

size_t ftrace_parse_fields(struct slice body, struct android_field *fields)
{
	size_t count = 0;
	const char *at = body.ptr, *end = slice_end(body);
	while (count < FTRACE_FIELDS_MAX && (at = skip_spaces(at, end)) < end) {
		const char *key = at;
		at = end_of_key(at, end);
		if (at < end && *at == '=') {
			fields[count].key = slice_between(key, at);
			at = parse_value(at + 1, end, &fields[count++]);
		}
	}
	return count;
}

/* The scheduler's events are read from their ends, since the names in them may hold anything. */

static inline bool chop_number(struct slice *text, struct slice *digits)
{
	*digits = digits_before(text->ptr, slice_end(*text));
	text->len -= digits->len;
	return digits->len > 0;
}

/* "pid=TID prio=N", where `pid` and `prio` are the keys; or else "NAME:TID [N]". */
static ALWAYS_INLINE bool chop_task(struct slice *text, const char *pid, const char *prio, int32_t *tid)
{
	struct slice digits;
	bool is_short = slice_chop(text, "]");
	if (!chop_number(text, &digits))
		return false;
	slice_chop(text, "-");
	if (!(is_short ? slice_chop(text, " [") : slice_chop(text, prio)) || !chop_number(text, &digits))
		return false;
	*tid = id_of(digits);
	return is_short ? slice_chop(text, ":") : slice_chop(text, pid);
}

bool ftrace_parse_switch(struct slice body, struct ftrace_switch *change)
{
	if (!chop_task(&body, " next_pid=", " next_prio=", &change->next_tid))
		return false;
	for (const char *arrow; (arrow = slice_find_last_byte(body, '>'));) {
		body = slice_between(body.ptr, arrow);
		struct slice before = body;
		if (!slice_chop(&before, " =="))
			continue;
		const char *end = slice_end(before);
		while (before.len && slice_last(before) != '=' && slice_last(before) != ' ')
			before.len--;
		change->was_preempted = slice_end(before) < end && *slice_end(before) == 'R';
		if ((slice_chop(&before, " prev_state=") || slice_chop(&before, " ")) &&
		    chop_task(&before, " prev_pid=", " prev_prio=", &change->previous_tid))
			return true;
	}
	return false;
}

int32_t ftrace_parse_woken(struct slice body)
{
	struct slice digits;
	int32_t tid;
	if (!chop_number(&body, &digits) || !(slice_chop(&body, " target_cpu=") || slice_chop(&body, " CPU:")))
		return 0;
	slice_chop(&body, " success=1");
	return chop_task(&body, " pid=", " prio=", &tid) ? tid : 0;
}

bool ftrace_parse_loss(struct slice text, uint64_t *count)
{
	*count = 0;
	if (!slice_starts_with(slice_next_word(&text), "CPU:") || !slice_is(slice_next_word(&text), "[LOST") ||
	    !slice_chop(&text, "EVENTS]"))
		return false;
	text = slice_trim(text);
	return !text.len || slice_to_u64(text, count);
}

uint64_t ftrace_parse_overwritten(struct slice comment)
{
	if (!slice_eat(&comment, "# entries-in-buffer/entries-written:"))
		return 0;
	struct slice counts = slice_next_word(&comment);
	uint64_t kept, written;
	if (!slice_to_u64(slice_next_field(&counts, '/'), &kept) || !slice_to_u64(counts, &written))
		return 0;
	return written > kept ? written - kept : 0;
}
