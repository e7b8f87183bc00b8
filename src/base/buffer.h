/* Growable bytes. A zeroed buffer is empty; set `len` to shorten it. */
#ifndef FG_BASE_BUFFER_H
#define FG_BASE_BUFFER_H

#include <stdarg.h>

#include "base/mem.h"
#include "base/slice.h"

struct buffer {
	char *data;
	size_t len, capacity;
};

void buffer_release(struct buffer *buffer);

/* Make room for `count` more bytes and return where they go; the caller then adds to `len`. */
static inline char *buffer_reserve(struct buffer *buffer, size_t count)
{
	if (unlikely(!buffer->data || buffer->len + count > buffer->capacity))
		buffer->data = mem_grow(buffer->data, &buffer->capacity, buffer->len + count, 1);
	return buffer->data + buffer->len;
}

static inline void buffer_add(struct buffer *buffer, struct slice bytes)
{
	if (bytes.len)
		memcpy(buffer_reserve(buffer, bytes.len), bytes.ptr, bytes.len);
	buffer->len += bytes.len;
}

static inline void buffer_add_byte(struct buffer *buffer, char byte)
{
	*buffer_reserve(buffer, 1) = byte;
	buffer->len++;
}

static inline void buffer_add_string(struct buffer *buffer, const char *string)
{
	buffer_add(buffer, slice_from(string));
}

void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_vprintf(struct buffer *buffer, const char *format, va_list args) __attribute__((format(printf, 2, 0)));

/* In a function that ends in `format, ...`: append what the caller's arguments say. */
#define BUFFER_ADD_VARARGS(buffer, format)                                                                             \
	do {                                                                                                           \
		va_list varargs;                                                                                       \
		va_start(varargs, format);                                                                             \
		buffer_vprintf(buffer, format, varargs);                                                               \
		va_end(varargs);                                                                                       \
	} while (0)

/* Both views last until the buffer changes. */
static inline struct slice buffer_slice(const struct buffer *buffer)
{
	return (struct slice){ buffer->data ? buffer->data : "", buffer->len };
}

const char *buffer_string(struct buffer *buffer);

#endif
