/* Building the kernel's event records for tests. */
#ifndef FG_TESTS_PERF_RECORDS_H
#define FG_TESTS_PERF_RECORDS_H

#include "base/buffer.h"
#include "perf/abi.h"

/* A record whose body is the given 64-bit words. It lasts to the end of the block. */
#define RECORD(type, misc, ...)                                                                                        \
	record_from_words(type, misc, (uint64_t[]){ 0, __VA_ARGS__ }, sizeof((uint64_t[]){ 0, __VA_ARGS__ }))

/* The header takes the place of the first word. */
static inline struct slice record_from_words(uint32_t type, uint16_t misc, uint64_t *words, size_t size)
{
	memcpy(words, &(struct record_header){ type, misc, (uint16_t)size }, sizeof(*words));
	return (struct slice){ (const char *)words, size };
}

/* Two 32-bit fields. */
static inline uint64_t pair(uint32_t first, uint32_t second)
{
	uint64_t word;
	memcpy(&word, (uint32_t[]){ first, second }, sizeof(word));
	return word;
}

/* Up to eight bytes of text. */
static inline uint64_t text(const char *string)
{
	uint64_t word = 0;
	memcpy(&word, string, MIN_OF(strlen(string), sizeof(word)));
	return word;
}

#endif
