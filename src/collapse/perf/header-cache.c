#include "collapse/perf/header-cache.h"

typedef unsigned char chunk __attribute__((vector_size(16)));

static struct slice moved(struct slice field, const char *from, const char *to)
{
	return field.ptr ? (struct slice){ to + (field.ptr - from), field.len } : field;
}

/* The same fields in another line. */
static void move_fields(struct perf_header *header, const char *from, const char *to)
{
	header->head.comm = moved(header->head.comm, from, to);
	header->pid = moved(header->pid, from, to);
	header->tid = moved(header->tid, from, to);
	header->head.event = moved(header->head.event, from, to);
	header->time = moved(header->time, from, to);
	header->period = moved(header->period, from, to);
	header->payload = moved(header->payload, from, to);
}

/* In the id "-1" and the CPU "[-01]" it matters which the digits are. */
static bool may_have_negative_field(struct slice line)
{
	return line.ptr[0] == '-' || slice_contains(line, " -") || slice_contains(line, "\t-") ||
	       slice_contains(line, "/-") || slice_contains(line, "[-");
}

void header_cache_put(struct header_cache *cache, struct slice line, const struct perf_header *header)
{
	if (line.len < sizeof(chunk) || line.len > sizeof(cache->line) || !header->head.has_time ||
	    header->payload.len || may_have_negative_field(line))
		return;
	memcpy(cache->line, line.ptr, line.len);
	cache->len = line.len;
	cache->header = *header;
	move_fields(&cache->header, line.ptr, cache->line);
}

static bool differ_beyond_digits(const char *left, const char *right)
{
	chunk a, b;
	memcpy(&a, left, sizeof(a));
	memcpy(&b, right, sizeof(b));
	chunk differences = (chunk)((a != b) & (((chunk)(a - '0') > 9) | ((chunk)(b - '0') > 9)));
	uint64_t halves[2];
	memcpy(halves, &differences, sizeof(halves));
	return halves[0] | halves[1];
}

bool header_cache_get(const struct header_cache *cache, struct slice line, struct perf_header *header)
{
	if (line.len != cache->len || !line.len)
		return false;
	size_t last = line.len - sizeof(chunk);
	for (size_t at = 0; at < last; at += sizeof(chunk))
		if (differ_beyond_digits(line.ptr + at, cache->line + at))
			return false;
	if (differ_beyond_digits(line.ptr + last, cache->line + last))
		return false;
	*header = cache->header;
	move_fields(header, cache->line, line.ptr);
	return perf_parse_header_numbers(header);
}
