#include "base/protobuf.h"

size_t protobuf_long_varint(struct slice bytes, uint64_t *value)
{
	uint64_t sum = 0;
	size_t limit = MIN_OF(bytes.len, PROTOBUF_VARINT_MAX);
	for (size_t i = 0; i < limit; i++) {
		sum |= (uint64_t)(bytes.ptr[i] & 0x7f) << 7 * i;
		if (!(bytes.ptr[i] & 0x80)) {
			*value = sum;
			return i + 1;
		}
	}
	return 0;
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
