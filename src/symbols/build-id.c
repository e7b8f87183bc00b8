#include "symbols/build-id.h"

#include <stdlib.h>

struct build_id build_id_from(const void *bytes, size_t len)
{
	struct build_id id = { .len = (uint8_t)MIN_OF(len, BUILD_ID_MAX) };
	memcpy(id.bytes, bytes, id.len);
	return id;
}

struct build_id build_id_from_hex(struct slice text)
{
	struct build_id id = { 0 };
	if (text.len % 2 || !slice_all(text, is_hex_digit))
		return id;
	for (uint64_t byte; text.len && id.len < BUILD_ID_MAX && slice_hex_to_u64(slice_take(text, 2), &byte);
	     text = slice_skip(text, 2))
		id.bytes[id.len++] = (uint8_t)byte;
	return id;
}

bool build_id_equal(struct build_id a, struct build_id b)
{
	for (size_t i = 0; i < BUILD_ID_MAX; i++)
		if ((i < a.len ? a.bytes[i] : 0) != (i < b.len ? b.bytes[i] : 0))
			return false;
	return a.len && b.len;
}

void build_id_add_path(struct buffer *path, struct build_id id)
{
	buffer_add_string(path, "/.build-id/");
	for (size_t i = 0; i < MIN_OF(id.len, BUILD_ID_MAX); i++)
		buffer_printf(path, "%02x%s", id.bytes[i], i ? "" : "/");
}

void build_id_add_hex(struct buffer *text, struct build_id id)
{
	for (size_t i = 0; i < MIN_OF(id.len, BUILD_ID_MAX); i++)
		buffer_printf(text, "%02x", id.bytes[i]);
}

bool build_id_add_perf_path(struct buffer *path, struct build_id id, const char *name)
{
	const char *folder = getenv("PERF_BUILDID_DIR"), *home = getenv("HOME");
	if (!id.len || (!folder && !home))
		return false;
	buffer_printf(path, "%s%s", folder ? folder : home, folder ? "" : "/.debug");
	build_id_add_path(path, id);
	buffer_printf(path, "/%s", name);
	return true;
}
