/* The wire format of Protocol Buffers, without a schema. Nothing is read outside the slice that is given. */
#ifndef FG_BASE_PROTOBUF_H
#define FG_BASE_PROTOBUF_H

#include <endian.h>

#include "base/compiler.h"
#include "base/slice.h"

#define PROTOBUF_VARINT_MAX 10
#define PROTOBUF_FIELD_NUMBER_MAX ((UINT32_C(1) << 29) - 1)

enum protobuf_type { PROTOBUF_VARINT = 0, PROTOBUF_FIXED64 = 1, PROTOBUF_BYTES = 2, PROTOBUF_FIXED32 = 5 };

struct protobuf_field {
	uint32_t number; /* 0 if the field is absent */
	enum protobuf_type type;
	uint64_t value;     /* 0 for PROTOBUF_BYTES; a negative one in two's complement */
	struct slice bytes; /* of a string, a message or packed numbers; else empty */
};

/* These two return the varint's length, or 0. The second reads one of up to eight bytes from a word, without a loop. */
size_t protobuf_long_varint(struct slice bytes, uint64_t *value);

static inline size_t protobuf_word_varint(const char *bytes, uint64_t *value)
{
	uint64_t word;
	memcpy(&word, bytes, sizeof(word));
	word = le64toh(word);
	uint64_t last_bytes = ~word & UINT64_C(0x8080808080808080);
	word &= (last_bytes ^ (last_bytes - 1)) & UINT64_C(0x7f7f7f7f7f7f7f7f);
	word = (word & UINT64_C(0x007f007f007f007f)) | (word & UINT64_C(0x7f007f007f007f00)) >> 1;
	word = (word & UINT64_C(0x00003fff00003fff)) | (word & UINT64_C(0x3fff00003fff0000)) >> 2;
	*value = (word & UINT64_C(0x000000000fffffff)) | (word & UINT64_C(0x0fffffff00000000)) >> 4;
	return last_bytes ? (size_t)__builtin_ctzll(last_bytes) / 8 + 1 : 0;
}

/* Take a varint, which may be padded. False, and nothing is taken, if it is cut off or too long. */
static inline bool protobuf_varint(struct slice *rest, uint64_t *value)
{
	const unsigned char *bytes = (const unsigned char *)rest->ptr;
	size_t len;
	if (likely(rest->len && bytes[0] < 0x80)) {
		*value = bytes[0];
		len = 1;
	} else if (rest->len > 1 && bytes[1] < 0x80) {
		*value = (bytes[0] & 0x7fU) | (unsigned)bytes[1] << 7;
		len = 2;
	} else {
		uint64_t long_value = 0; /* apart, so that the caller's can stay in a register */
		len = rest->len >= sizeof(uint64_t) ? protobuf_word_varint(rest->ptr, &long_value) : 0;
		if (!len && !(len = protobuf_long_varint(*rest, &long_value)))
			return false;
		*value = long_value;
	}
	*rest = slice_skip(*rest, len);
	return true;
}

static inline bool protobuf_fixed(struct slice *rest, size_t size, uint64_t *value)
{
	uint64_t word = 0;
	if (rest->len < size)
		return false;
	memcpy(&word, rest->ptr, size);
	*value = le64toh(word);
	*rest = slice_skip(*rest, size);
	return true;
}

static inline bool protobuf_value(struct slice *rest, struct protobuf_field *field)
{
	if (field->type == PROTOBUF_VARINT)
		return protobuf_varint(rest, &field->value);
	if (field->type == PROTOBUF_FIXED64)
		return protobuf_fixed(rest, sizeof(uint64_t), &field->value);
	if (field->type == PROTOBUF_FIXED32)
		return protobuf_fixed(rest, sizeof(uint32_t), &field->value);
	uint64_t len;
	if (field->type != PROTOBUF_BYTES || !protobuf_varint(rest, &len) || len > rest->len)
		return false;
	field->bytes = slice_take(*rest, len);
	*rest = slice_skip(*rest, len);
	return true;
}

/* Take the next field. False at the end, or at a malformed field, which stays in `rest`. */
static inline bool protobuf_next(struct slice *rest, struct protobuf_field *field)
{
	struct slice ahead = *rest;
	uint64_t key;
	if (!ahead.len || !protobuf_varint(&ahead, &key) || !(key >> 3) || key >> 3 > PROTOBUF_FIELD_NUMBER_MAX)
		return false;
	*field = (struct protobuf_field){ .number = (uint32_t)(key >> 3), .type = key & 7, .bytes = { "", 0 } };
	if (!protobuf_value(&ahead, field))
		return false;
	*rest = ahead;
	return true;
}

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
