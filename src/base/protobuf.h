/* The wire format of Protocol Buffers, without a schema. Nothing is read outside the slice that is given. */
#ifndef FG_BASE_PROTOBUF_H
#define FG_BASE_PROTOBUF_H

#include "base/compiler.h"
#include "base/slice.h"

#define PROTOBUF_VARINT_MAX 10

enum protobuf_type { PROTOBUF_VARINT = 0, PROTOBUF_FIXED64 = 1, PROTOBUF_BYTES = 2, PROTOBUF_FIXED32 = 5 };

struct protobuf_field {
	uint32_t number; /* 0 if the field is absent */
	enum protobuf_type type;
	uint64_t value;     /* 0 for PROTOBUF_BYTES; a negative one in two's complement */
	struct slice bytes; /* of a string, a message or packed numbers; else empty */
};

bool protobuf_long_varint(struct slice *rest, uint64_t *value);

/* Take a varint, which may be padded. False, and nothing is taken, if it is cut off or too long. */
static inline bool protobuf_varint(struct slice *rest, uint64_t *value)
{
	if (!rest->len || rest->ptr[0] & 0x80)
		return protobuf_long_varint(rest, value);
	*value = (unsigned char)rest->ptr[0];
	*rest = slice_skip(*rest, 1);
	return true;
}

/* Take the next field. False at the end, or at a malformed field, which stays in `rest`. */
bool protobuf_next(struct slice *rest, struct protobuf_field *field);

/* Put each field whose number is below `count` at that index; of repeated ones, the last. Returns what is left from
 * the first malformed field on, which is nothing for a sound message. */
struct slice protobuf_index(struct slice message, struct protobuf_field *fields, size_t count);

static inline double protobuf_double(struct protobuf_field field)
{
	double value;
	memcpy(&value, &field.value, sizeof(value));
	return value;
}

#endif
