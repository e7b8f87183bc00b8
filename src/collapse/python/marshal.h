/* Python's marshal format, from 2.5 on, as far as profiles use it: numbers, strings, tuples, lists and dictionaries. */
#ifndef FG_COLLAPSE_PYTHON_MARSHAL_H
#define FG_COLLAPSE_PYTHON_MARSHAL_H

#include "base/strtab.h"
#include "io/input.h"

enum marshal_type {
	MARSHAL_OTHER, /* None or a boolean */
	MARSHAL_END,   /* of a dictionary */
	MARSHAL_NUMBER,
	MARSHAL_STRING,
	MARSHAL_TUPLE, /* or a list */
	MARSHAL_DICT,  /* its items are keys and values in turn */
};

struct marshal_value {
	enum marshal_type type;
	uint32_t count; /* of items */
	union {
		double number;
		uint32_t string; /* in `strings` */
		size_t first_item;
	};
};

/* Zeroed but for `in`. Values last until it is released, since any later one may refer to them. */
struct marshal {
	struct input *in;
	const char *fault; /* why a call failed; NULL if that has been reported */
	struct strtab strings;
	VECTOR(struct marshal_value) items, pending, shared, interned;
};

void marshal_release(struct marshal *file);

/* Whether the bytes start a dictionary whose first key is a tuple of `size` items, the first of them a string. */
bool marshal_starts_dict_of_tuples(struct slice head, char size);

/* Take the start of a dictionary, so that its items can be read one by one. */
bool marshal_open_dict(struct marshal *file);
bool marshal_read(struct marshal *file, struct marshal_value *value);

static inline struct marshal_value marshal_item(const struct marshal *file, struct marshal_value value, size_t index)
{
	return file->items.items[value.first_item + index];
}

#endif
