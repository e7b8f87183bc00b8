/* The parsers for the usual kinds of option value. */
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/cli.h"

#define POSITIVE_UINT_MAX 1000000000

const char *cli_flag(void *field, const char *value)
{
	(void)value;
	*(bool *)field = true;
	return NULL;
}

const char *cli_string(void *field, const char *value)
{
	*(const char **)field = value;
	return NULL;
}

const char *cli_append(void *field, const char *value)
{
	cli_list *list = field;
	VECTOR_PUSH(*list, value);
	return NULL;
}

void cli_add_choice(struct buffer *names, const char *name)
{
	buffer_printf(names, "%s%s", names->len ? ", " : "", name);
}

/* A plus sign is allowed, as Getopt::Long allows it. */
static bool parse_whole(const char *value, uint64_t *number)
{
	return slice_to_u64(slice_from(value + (value[0] == '+')), number);
}

const char *cli_u64(void *field, const char *value)
{
	uint64_t number;
	if (!parse_whole(value, &number))
		return slice_all(slice_from(value), is_digit) ? "a whole number below 2^64" : "a whole number";
	*(uint64_t *)field = number;
	return NULL;
}

const char *cli_positive_uint(void *field, const char *value)
{
	uint64_t number;
	if (!parse_whole(value, &number) || number < 1 || number > POSITIVE_UINT_MAX)
		return "a whole number from 1 to 1,000,000,000";
	*(unsigned *)field = (unsigned)number;
	return NULL;
}

/* Returns what follows the number, or NULL. Unlike strtod, it takes no blanks, hexadecimal, "inf" or "nan". */
static const char *parse_positive(const char *value, double *number)
{
	char *rest;
	*number = strtod(value, &rest);
	if (!isfinite(*number) || *number <= 0 || rest > value + strspn(value, "0123456789.eE+-"))
		return NULL;
	return rest;
}

const char *cli_positive_double(void *field, const char *value)
{
	double number;
	const char *rest = parse_positive(value, &number);
	if (!rest || *rest)
		return "a number above 0";
	*(double *)field = number;
	return NULL;
}

/* The bytes in "", "B", "K", "KB", "KiB", "M" and so on, in either case; 0 for anything else. */
static uint64_t unit_bytes(const char *unit)
{
	static const char letters[] = "kmgt";
	if (!unit[0] || strcasecmp(unit, "b") == 0)
		return 1;
	const char *letter = strchr(letters, unit[0] | 0x20);
	if (!letter || (unit[1] && strcasecmp(unit + 1, "b") != 0 && strcasecmp(unit + 1, "ib") != 0))
		return 0;
	return UINT64_C(1024) << (10 * (letter - letters));
}

const char *cli_size(void *field, const char *value)
{
	double number;
	const char *unit = parse_positive(value, &number);
	double bytes = unit ? number * (double)unit_bytes(unit) : 0;
	if (bytes < 1 || bytes >= 0x1p64)
		return "a size such as 512M or 4G";
	*(uint64_t *)field = (uint64_t)bytes;
	return NULL;
}
