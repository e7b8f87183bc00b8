#include "render/export/pprof-wire.h"

#include "base/protobuf.h"
#include "base/utf8.h"

#define PENDING_MAX ((size_t)64 << 10)

void pprof_wire_release(struct pprof_wire *wire)
{
	buffer_release(&wire->pending);
	buffer_release(&wire->text);
	strtab_release(&wire->strings);
}

void pprof_add_varint(struct buffer *to, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		buffer_add_byte(to, (char)(value | 0x80));
	buffer_add_byte(to, (char)value);
}

void pprof_add_number(struct buffer *to, unsigned field, uint64_t value)
{
	if (!value)
		return;
	pprof_add_varint(to, field << 3 | PROTOBUF_VARINT);
	pprof_add_varint(to, value);
}

static void add_bytes(struct buffer *to, unsigned field, struct slice bytes)
{
	pprof_add_varint(to, field << 3 | PROTOBUF_BYTES);
	pprof_add_varint(to, bytes.len);
	buffer_add(to, bytes);
}

void pprof_move_message(struct buffer *to, unsigned field, struct buffer *from)
{
	add_bytes(to, field, buffer_slice(from));
	from->len = 0;
}

static void write_pending(struct pprof_wire *wire, size_t least)
{
	if (wire->pending.len < least)
		return;
	output_write(wire->out, buffer_slice(&wire->pending));
	wire->pending.len = 0;
}

void pprof_end_message(struct pprof_wire *wire, unsigned field, struct buffer *from)
{
	pprof_move_message(&wire->pending, field, from);
	write_pending(wire, PENDING_MAX);
}

uint32_t pprof_string(struct pprof_wire *wire, struct slice text)
{
	if (!wire->strings.count)
		strtab_intern(&wire->strings, slice_from(""));
	uint32_t known = strtab_find(&wire->strings, text);
	if (known != STRTAB_NONE)
		return known;
	for (wire->text.len = 0; text.len;) {
		const char *start = text.ptr;
		if (utf8_next(&text) == UTF8_INVALID)
			buffer_printf(&wire->text, "\\x%02x", (unsigned char)*start);
		else
			buffer_add(&wire->text, slice_between(start, text.ptr));
	}
	return strtab_intern(&wire->strings, buffer_slice(&wire->text));
}

void pprof_wire_finish(struct pprof_wire *wire)
{
	for (uint32_t i = 0; i < wire->strings.count; i++) {
		add_bytes(&wire->pending, PPROF_STRING, strtab_get(&wire->strings, i));
		write_pending(wire, PENDING_MAX);
	}
	write_pending(wire, 0);
}
