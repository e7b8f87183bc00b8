#include "collapse/python/marshal.h"

#include <math.h>

#define FLAG_SHARED 0x80 /* on a value's code: a later 'r' may stand for it */
#define NESTING_MAX 8
#define LONG_DIGIT_BITS 15
#define LONG_DIGITS_MAX 5

/* The start of a value. */
struct head {
	char code;
	bool is_container;
	uint64_t items_left;
	size_t first_pending;
	size_t shared_number; /* from 1; or 0 */
};

void marshal_release(struct marshal *file)
{
	strtab_release(&file->strings);
	mem_free(file->items.items);
	mem_free(file->pending.items);
	mem_free(file->shared.items);
	mem_free(file->interned.items);
}

static bool eat_code(struct slice *rest, const char *codes)
{
	if (!rest->len || !slice_find_byte(slice_from(codes), (char)(rest->ptr[0] & ~FLAG_SHARED & 0xff)))
		return false;
	*rest = slice_skip(*rest, 1);
	return true;
}

bool marshal_starts_dict_of_tuples(struct slice head, char size)
{
	char wanted[4] = { size }, found[4] = { 0 };
	if (!eat_code(&head, "{"))
		return false;
	size_t width = eat_code(&head, ")") ? 1 : eat_code(&head, "(") ? 4 : 0;
	return slice_read(&head, found, width) && memcmp(found, wanted, sizeof(found)) == 0 &&
	       eat_code(&head, "stuaAzZ");
}

static bool fail(struct marshal *file, const char *fault)
{
	file->fault = fault;
	return false;
}

static bool take_bytes(struct marshal *file, uint64_t size, struct slice *bytes)
{
	if (size > INPUT_RECORD_MAX)
		return fail(file, "a string is longer than the limit of 16 MiB");
	if (input_window(file->in).len < size && input_fill(file->in, size) < 0)
		return false;
	if (input_window(file->in).len < size)
		return fail(file, "the profile is cut off");
	*bytes = slice_take(input_window(file->in), size);
	input_consume(file->in, size, 0);
	return true;
}

static bool take_unsigned(struct marshal *file, size_t size, uint64_t *number)
{
	struct slice bytes;
	if (!take_bytes(file, size, &bytes))
		return false;
	for (*number = 0; size--;)
		*number = *number << 8 | (unsigned char)bytes.ptr[size];
	return true;
}

static bool take_counted(struct marshal *file, size_t width, struct slice *bytes)
{
	uint64_t size;
	return take_unsigned(file, width, &size) && take_bytes(file, size, bytes);
}

static bool read_fixed(struct marshal *file, char code, double *number)
{
	uint64_t bits;
	if (!take_unsigned(file, code == 'i' ? 4 : 8, &bits))
		return false;
	if (code == 'g')
		memcpy(number, &bits, sizeof(*number));
	else
		*number = code == 'i' ? (int32_t)bits : (double)(int64_t)bits;
	return true;
}

static bool read_long(struct marshal *file, double *number)
{
	double size;
	if (!read_fixed(file, 'i', &size))
		return false;
	if (fabs(size) > LONG_DIGITS_MAX)
		return fail(file, "a number is too large");
	for (int i = 0; i < (int)fabs(size); i++) {
		uint64_t digit;
		if (!take_unsigned(file, 2, &digit))
			return false;
		*number += copysign(ldexp((double)digit, i * LONG_DIGIT_BITS), size);
	}
	return true;
}

static bool read_string(struct marshal *file, char code, struct marshal_value *value)
{
	struct slice bytes;
	if (!take_counted(file, code == 'z' || code == 'Z' ? 1 : 4, &bytes))
		return false;
	*value = (struct marshal_value){ MARSHAL_STRING, .string = strtab_intern(&file->strings, bytes) };
	if (code == 't')
		VECTOR_PUSH(file->interned, *value);
	return true;
}

static bool read_reference(struct marshal *file, const struct marshal_value *known, size_t count,
                           struct marshal_value *value)
{
	uint64_t index;
	if (!take_unsigned(file, 4, &index))
		return false;
	if (index >= count)
		return fail(file, "a value refers to one that is not there");
	*value = known[index];
	return true;
}

static bool read_scalar(struct marshal *file, char code, struct marshal_value *value)
{
	*value = (struct marshal_value){ MARSHAL_NUMBER, .number = 0 };
	switch (code) {
	case '0':
	case 'N':
	case 'F':
	case 'T':
		value->type = code == '0' ? MARSHAL_END : MARSHAL_OTHER;
		return true;
	case 'i':
	case 'I':
	case 'g':
		return read_fixed(file, code, &value->number);
	case 'l':
		return read_long(file, &value->number);
	case 's':
	case 't':
	case 'u':
	case 'a':
	case 'A':
	case 'z':
	case 'Z':
		return read_string(file, code, value);
	case 'r':
		return read_reference(file, file->shared.items, file->shared.count, value);
	case 'R':
		return read_reference(file, file->interned.items, file->interned.count, value);
	case 'c':
		return fail(file,
		            "a name is a code object, as `python -m profile` writes it; use `python -m cProfile`");
	default:
		return fail(file, "a value is of a type that no profile has");
	}
}

/* A shared value gets its number before those within it. */
static bool take_head(struct marshal *file, struct head *head)
{
	uint64_t byte;
	if (!take_unsigned(file, 1, &byte))
		return false;
	*head = (struct head){ .code = (char)(byte % FLAG_SHARED), .first_pending = file->pending.count };
	if (byte & FLAG_SHARED) {
		VECTOR_PUSH(file->shared, (struct marshal_value){ 0 });
		head->shared_number = file->shared.count;
	}
	head->is_container = slice_find_byte(slice_from("{[()"), head->code);
	if (head->code == '{')
		head->items_left = UINT64_MAX;
	else if (head->is_container)
		return take_unsigned(file, head->code == ')' ? 1 : 4, &head->items_left);
	return true;
}

/* Items wait in `pending` until their container ends, so that they lie together whatever is nested in them. */
static struct marshal_value close_container(struct marshal *file, const struct head *head)
{
	struct marshal_value value = { head->code == '{' ? MARSHAL_DICT : MARSHAL_TUPLE,
		                       (uint32_t)(file->pending.count - head->first_pending),
		                       .first_item = file->items.count };
	for (size_t i = head->first_pending; i < file->pending.count; i++)
		VECTOR_PUSH(file->items, file->pending.items[i]);
	file->pending.count = head->first_pending;
	return value;
}

static void add_item(struct marshal *file, struct head *container, struct marshal_value item)
{
	if (item.type == MARSHAL_END && container->code == '{') {
		container->items_left = 0;
		return;
	}
	VECTOR_PUSH(file->pending, item);
	container->items_left--;
}

bool marshal_open_dict(struct marshal *file)
{
	struct head head;
	return take_head(file, &head) && (head.code == '{' || fail(file, "expected a marshalled dictionary"));
}

bool marshal_read(struct marshal *file, struct marshal_value *value)
{
	struct head open[NESTING_MAX];
	for (size_t depth = 0; depth < NESTING_MAX; depth++) {
		if (!take_head(file, &open[depth]))
			return false;
		while (!open[depth].items_left) {
			if (open[depth].is_container)
				*value = close_container(file, &open[depth]);
			else if (!read_scalar(file, open[depth].code, value))
				return false;
			if (open[depth].shared_number)
				file->shared.items[open[depth].shared_number - 1] = *value;
			if (!depth)
				return true;
			add_item(file, &open[--depth], *value);
		}
	}
	return fail(file, "values are nested too deeply for a profile");
}
