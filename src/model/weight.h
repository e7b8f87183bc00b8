/* An exact amount: a 64-bit whole part and nine decimals. */
#ifndef FG_MODEL_WEIGHT_H
#define FG_MODEL_WEIGHT_H

#include "base/compiler.h"
#include "base/number.h"
#include "base/slice.h"

#define WEIGHT_NANOS_PER_WHOLE 1000000000U

struct weight {
	uint64_t whole;
	uint32_t nanos; /* below WEIGHT_NANOS_PER_WHOLE */
};

static inline struct weight weight_of(uint64_t whole)
{
	return (struct weight){ whole, 0 };
}

static inline bool weight_is_zero(struct weight weight)
{
	return weight.whole == 0 && weight.nanos == 0;
}

static inline int weight_compare(struct weight a, struct weight b)
{
	return a.whole != b.whole ? COMPARE(a.whole, b.whole) : COMPARE(a.nanos, b.nanos);
}

/* For parts of a profile, whose sums cannot overflow. */
static inline struct weight weight_sum(struct weight a, struct weight b)
{
	uint32_t nanos = a.nanos + b.nanos;
	bool carry = nanos >= WEIGHT_NANOS_PER_WHOLE;
	return (struct weight){ a.whole + b.whole + carry, carry ? nanos - WEIGHT_NANOS_PER_WHOLE : nanos };
}

/* `a` must be at least `b`. */
static inline struct weight weight_difference(struct weight a, struct weight b)
{
	bool borrow = a.nanos < b.nanos;
	return (struct weight){ a.whole - b.whole - borrow, a.nanos + (borrow ? WEIGHT_NANOS_PER_WHOLE : 0) - b.nanos };
}

/* Returns false, with `*sum` unchanged, if the whole part would pass 2^64 - 1. */
static inline bool weight_add(struct weight *sum, struct weight amount)
{
	struct weight result = weight_sum(*sum, amount);
	if (weight_compare(result, *sum) < 0)
		return false;
	*sum = result;
	return true;
}

/* For geometry and percentages only. */
static inline double weight_to_double(struct weight weight)
{
	return (double)weight.whole + (double)weight.nanos / WEIGHT_NANOS_PER_WHOLE;
}

/* 0 if `whole` is. */
static inline double weight_percent(struct weight part, struct weight whole)
{
	return weight_is_zero(whole) ? 0 : 100 * weight_to_double(part) / weight_to_double(whole);
}

/* `amount` × `part` / `whole`, exact but for rounding down to nine decimals. `whole` must be above 0 and at least
 * `part`. */
struct weight weight_share(struct weight amount, struct weight part, struct weight whole);

/* Returns false if the product's whole part would pass 2^64 - 1. */
bool weight_scale(struct weight *weight, uint64_t factor);

/* To the nearest whole number, or down from the very largest. */
static inline uint64_t weight_round(struct weight weight)
{
	return weight.whole + (weight.nanos >= WEIGHT_NANOS_PER_WHOLE / 2 && weight.whole < UINT64_MAX);
}

/* Seconds as nanoseconds. Returns false if they do not fit. */
static inline bool weight_to_ns(struct weight seconds, uint64_t *time_ns)
{
	return !__builtin_mul_overflow(seconds.whole, WEIGHT_NANOS_PER_WHOLE, time_ns) &&
	       !__builtin_add_overflow(*time_ns, seconds.nanos, time_ns);
}

/* A decimal number as it is written. */
struct weight_digits {
	struct slice whole, fraction;
	bool has_comma;
};

/* Whether the text is digits, and then perhaps a point or a comma and any number of digits. */
bool weight_split(struct slice text, struct weight_digits *digits);
/* The number times 10^shift, rounded to nine decimals. Returns false if it is too large. */
bool weight_from_digits(const struct weight_digits *digits, int shift, struct weight *weight);

enum weight_syntax {
	WEIGHT_VALID,
	WEIGHT_NOT_A_NUMBER,
	WEIGHT_TOO_LARGE,
	WEIGHT_AMBIGUOUS, /* 1,234: a decimal comma, or thousands? */
};

/* Both steps, for a number that a person may have typed. */
enum weight_syntax weight_parse(struct slice text, struct weight *weight);

/* "12" or "12.5", in at most NUMBER_TEXT_MAX bytes and with no NUL. Returns the length. */
size_t weight_format(char *text, struct weight weight);

/* One weight for each node of a profile. `nanos` stays NULL until a fraction appears, so whole counts cost no more
 * than integers. */
struct weight_column {
	uint64_t *whole;
	uint32_t *nanos;
};

static inline struct weight weight_column_get(const struct weight_column *column, size_t index)
{
	return (struct weight){ column->whole[index], column->nanos ? column->nanos[index] : 0 };
}

void weight_column_release(struct weight_column *column);

#endif
