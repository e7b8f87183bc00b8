#include "base/buffer.h"

#include <stdio.h>

void buffer_release(struct buffer *buffer)
{
	mem_free(buffer->data);
	*buffer = (struct buffer){ 0 };
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list args)
{
	va_list again;
	va_copy(again, args);
	int len = vsnprintf(NULL, 0, format, again);
	va_end(again);
	if (len <= 0)
		return;
	vsnprintf(buffer_reserve(buffer, (size_t)len + 1), (size_t)len + 1, format, args);
	buffer->len += (size_t)len;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	BUFFER_ADD_VARARGS(buffer, format);
}

const char *buffer_string(struct buffer *buffer)
{
	*buffer_reserve(buffer, 1) = '\0';
	return buffer->data;
}
