#include "base/home.h"

#include <stdlib.h>

#define URL_SCHEME "file://"

static bool is_separator(char c)
{
	return c == '/' || c == '\\';
}

/* Remove `start` if it is whole parts of the path. */
static bool eat_folder(struct slice *path, const char *start)
{
	struct slice rest = *path;
	if (!slice_eat(&rest, start) || (rest.len && !is_separator(rest.ptr[0])))
		return false;
	*path = rest;
	return true;
}

static bool eat_any_home(struct slice *path)
{
	static const char *const parents[] = { "/home/",     "/Users/",    "\\Users\\",
		                               "/var/home/", "/usr/home/", "/export/home/" };
	struct slice rest = *path;
	if (rest.len > strlen("/mnt/c") && slice_starts_with(rest, "/mnt/") && rest.ptr[strlen("/mnt/c")] == '/')
		rest = slice_skip(rest, strlen("/mnt/c"));
	else if (rest.len > strlen("/C:") && rest.ptr[1 + (rest.ptr[0] == '/')] == ':')
		rest = slice_skip(rest, strlen("C:") + (rest.ptr[0] == '/'));
	for (size_t i = 0; i < ARRAY_LEN(parents); i++) {
		if (!slice_eat(&rest, parents[i]))
			continue;
		while (rest.len && !is_separator(rest.ptr[0]))
			rest = slice_skip(rest, 1);
		*path = rest;
		return true;
	}
	return eat_folder(path, "/root");
}

void home_hide(struct buffer *out, struct slice path)
{
	const char *home = getenv("HOME");
	CLEANUP(buffer_release) struct buffer own = { 0 };
	buffer_add_string(&own, home ? home : "");
	while (slice_last(buffer_slice(&own)) == '/')
		own.len--;
	if (slice_eat(&path, URL_SCHEME))
		buffer_add_string(out, URL_SCHEME);
	if ((own.len && eat_folder(&path, buffer_string(&own))) || eat_any_home(&path))
		buffer_add_byte(out, '~');
	buffer_add(out, path);
}

void home_expand(struct buffer *out, struct slice path)
{
	const char *home = getenv("HOME");
	if (home && eat_folder(&path, "~"))
		buffer_add_string(out, home);
	buffer_add(out, path);
}
