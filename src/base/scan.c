#include "base/scan.h"

#include "base/compiler.h"

#define WORD sizeof(uint64_t)

size_t scan_common_prefix_portable(struct slice a, struct slice b)
{
	size_t limit = MIN_OF(a.len, b.len), len = 0;
	while (len + WORD <= limit && memcmp(a.ptr + len, b.ptr + len, WORD) == 0)
		len += WORD;
	while (len < limit && a.ptr[len] == b.ptr[len])
		len++;
	return len;
}

size_t scan_common_suffix_portable(struct slice a, struct slice b)
{
	size_t limit = MIN_OF(a.len, b.len), len = 0;
	while (len + WORD <= limit && memcmp(slice_end(a) - len - WORD, slice_end(b) - len - WORD, WORD) == 0)
		len += WORD;
	while (len < limit && a.ptr[a.len - len - 1] == b.ptr[b.len - len - 1])
		len++;
	return len;
}

size_t scan_tabbed_lines_portable(struct slice text)
{
	for (struct slice rest = text;;) {
		const char *newline = slice_find_byte(rest, '\n');
		if (!newline || newline + 1 == slice_end(text))
			return text.len;
		if (newline[1] != '\t')
			return (size_t)(newline - text.ptr);
		rest = slice_between(newline + 1, slice_end(text));
	}
}

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))
#define STRIDE 64

static inline AVX2 __m256i load(const char *bytes)
{
	return _mm256_loadu_si256((const void *)bytes);
}

static inline AVX2 uint64_t to_mask(__m256i low, __m256i high)
{
	return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high) << 32;
}

/* A bit for each of STRIDE bytes that differs. */
static inline AVX2 uint64_t differences(const char *a, const char *b)
{
	return ~to_mask(_mm256_cmpeq_epi8(load(a), load(b)), _mm256_cmpeq_epi8(load(a + 32), load(b + 32)));
}

static AVX2 size_t common_prefix_avx2(struct slice a, struct slice b)
{
	size_t limit = MIN_OF(a.len, b.len), len = 0;
	for (; len + STRIDE <= limit; len += STRIDE) {
		uint64_t mask = differences(a.ptr + len, b.ptr + len);
		if (mask)
			return len + (size_t)__builtin_ctzll(mask);
	}
	return len + scan_common_prefix_portable(slice_skip(a, len), slice_skip(b, len));
}

static AVX2 size_t common_suffix_avx2(struct slice a, struct slice b)
{
	size_t limit = MIN_OF(a.len, b.len), len = 0;
	for (; len + STRIDE <= limit; len += STRIDE) {
		uint64_t mask = differences(slice_end(a) - len - STRIDE, slice_end(b) - len - STRIDE);
		if (mask)
			return len + (size_t)__builtin_clzll(mask);
	}
	return len + scan_common_suffix_portable(slice_take(a, a.len - len), slice_take(b, b.len - len));
}

static inline AVX2 __m256i newlines_without_tab(const char *bytes)
{
	return _mm256_andnot_si256(_mm256_cmpeq_epi8(load(bytes + 1), _mm256_set1_epi8('\t')),
				   _mm256_cmpeq_epi8(load(bytes), _mm256_set1_epi8('\n')));
}

static AVX2 size_t tabbed_lines_avx2(struct slice text)
{
	size_t len = 0;
	for (; len + STRIDE < text.len; len += STRIDE) {
		__m256i low = newlines_without_tab(text.ptr + len), high = newlines_without_tab(text.ptr + len + 32);
		if (_mm256_movemask_epi8(_mm256_or_si256(low, high)))
			return len + (size_t)__builtin_ctzll(to_mask(low, high));
	}
	return len + scan_tabbed_lines_portable(slice_skip(text, len));
}

#define BEST(avx2, portable) (__builtin_cpu_supports("avx2") ? (avx2) : (portable))
#else
#define BEST(avx2, portable) (portable)
#endif

size_t scan_common_prefix(struct slice a, struct slice b)
{
	return BEST(common_prefix_avx2(a, b), scan_common_prefix_portable(a, b));
}

size_t scan_common_suffix(struct slice a, struct slice b)
{
	return BEST(common_suffix_avx2(a, b), scan_common_suffix_portable(a, b));
}

size_t scan_tabbed_lines(struct slice text)
{
	return BEST(tabbed_lines_avx2(text), scan_tabbed_lines_portable(text));
}
