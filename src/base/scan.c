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

static bool add_tabbed_lines(struct slice text, size_t offset, struct scanned_lines *lines)
{
	while (lines->count < SCAN_LINES_MAX) {
		const char *newline = slice_find_byte(slice_skip(text, offset), '\n');
		if (!newline || newline + 1 == slice_end(text))
			break;
		offset = (size_t)(newline + 1 - text.ptr);
		lines->start[++lines->count] = (uint32_t)offset;
		if (newline[1] != '\t')
			return true;
	}
	return false;
}

bool scan_tabbed_lines_portable(struct slice text, struct scanned_lines *lines)
{
	lines->count = lines->start[0] = 0;
	return add_tabbed_lines(text, 0, lines);
}

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,popcnt")))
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
	if (limit < STRIDE)
		return scan_common_prefix_portable(a, b);
	return limit - STRIDE + _tzcnt_u64(differences(a.ptr + limit - STRIDE, b.ptr + limit - STRIDE));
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

/* A bit for each of STRIDE bytes that is `wanted`. */
static inline AVX2 uint64_t matches(const char *bytes, char wanted)
{
	__m256i pattern = _mm256_set1_epi8(wanted);
	return to_mask(_mm256_cmpeq_epi8(load(bytes), pattern), _mm256_cmpeq_epi8(load(bytes + 32), pattern));
}

static AVX2 bool tabbed_lines_avx2(struct slice text, struct scanned_lines *lines)
{
	size_t offset = 0, count = 0;
	lines->start[0] = 0;
	for (; offset + STRIDE < text.len && count + STRIDE < SCAN_LINES_MAX; offset += STRIDE) {
		uint64_t newlines = matches(text.ptr + offset, '\n');
		uint64_t second = _blsr_u64(newlines), further = _blsr_u64(second);
		/* Two are stored whether they exist or not, because a branch on their number could not be predicted. */
		lines->start[count + 1] = (uint32_t)(offset + _tzcnt_u64(newlines) + 1);
		lines->start[count + 2] = (uint32_t)(offset + _tzcnt_u64(second) + 1);
		for (size_t i = count + 3; unlikely(further); further = _blsr_u64(further))
			lines->start[i++] = (uint32_t)(offset + _tzcnt_u64(further) + 1);

		uint64_t untabbed = newlines & ~matches(text.ptr + offset + 1, '\t');
		if (untabbed) {
			lines->count = count + (size_t)__builtin_popcountll(newlines & _blsmsk_u64(untabbed));
			return true;
		}
		count += (size_t)__builtin_popcountll(newlines);
	}
	lines->count = count;
	return add_tabbed_lines(text, offset, lines);
}

#define BEST(avx2, portable) (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") ? (avx2) : (portable))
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

bool scan_tabbed_lines(struct slice text, struct scanned_lines *lines)
{
	return BEST(tabbed_lines_avx2(text, lines), scan_tabbed_lines_portable(text, lines));
}
