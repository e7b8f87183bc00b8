#include "base/protobuf.h"

#define FIELD_NUMBER_MAX ((UINT32_C(1) << 29) - 1)

bool protobuf_long_varint(struct slice *rest, uint64_t *value)
{
	uint64_t sum = 0;
	size_t limit = MIN_OF(rest->len, PROTOBUF_VARINT_MAX);
	for (size_t i = 0; i < limit; i++) {
		sum |= (uint64_t)(rest->ptr[i] & 0x7f) << 7 * i;
		if (!(rest->ptr[i] & 0x80)) {
			*value = sum;
			*rest = slice_skip(*rest, i + 1);
			return true;
		}
	}
	return false;
}

static bool take_fixed(struct slice *rest, size_t size, uint64_t *value)
{
	if (rest->len < size)
		return false;
	for (size_t i = 0; i < size; i++)
		*value |= (uint64_t)(unsigned char)rest->ptr[i] << 8 * i;
	*rest = slice_skip(*rest, size);
	return true;
}

static bool take_bytes(struct slice *rest, struct slice *bytes)
{
	uint64_t len;
	if (!protobuf_varint(rest, &len) || len > rest->len)
		return false;
	*bytes = slice_take(*rest, len);
	*rest = slice_skip(*rest, len);
	return true;
}

static bool take_value(struct slice *rest, struct protobuf_field *field)
{
	switch (field->type) {
	case PROTOBUF_VARINT:
		return protobuf_varint(rest, &field->value);
	case PROTOBUF_BYTES:
		return take_bytes(rest, &field->bytes);
	case PROTOBUF_FIXED64:
		return take_fixed(rest, sizeof(uint64_t), &field->value);
	case PROTOBUF_FIXED32:
		return take_fixed(rest, sizeof(uint32_t), &field->value);
	default:
		return false;
	}
}

FLATTEN bool protobuf_next(struct slice *rest, struct protobuf_field *field)
{
	struct slice ahead = *rest;
	uint64_t key;
	if (!protobuf_varint(&ahead, &key) || !(key >> 3) || key >> 3 > FIELD_NUMBER_MAX)
		return false;
	*field = (struct protobuf_field){ .number = (uint32_t)(key >> 3), .type = key & 7, .bytes = { "", 0 } };
	if (!take_value(&ahead, field))
		return false;
	*rest = ahead;
	return true;
}

FLATTEN struct slice protobuf_index(struct slice message, struct protobuf_field *fields, size_t count)
{
	for (size_t i = 0; i < count; i++)
		fields[i] = (struct protobuf_field){ .bytes = { "", 0 } };
	for (struct protobuf_field field; protobuf_next(&message, &field);)
		if (field.number < count)
			fields[field.number] = field;
	return message;
}
