#include "symbols/demangle.h"

#include <libiberty/demangle.h>

/* libiberty works on the stack, and so refuses C++ names of over 1 KiB unless told otherwise. Templates pass that. */
#define MANGLED_MAX 8192

static void add_piece(const char *bytes, size_t len, void *out)
{
	buffer_add(out, (struct slice){ bytes, len });
}

static bool add_demangled(struct buffer *out, struct slice name)
{
	if (name.len >= MANGLED_MAX || !(slice_starts_with(name, "_Z") || slice_starts_with(name, "_R")))
		return false;
	char mangled[MANGLED_MAX];
	memcpy(mangled, name.ptr, name.len);
	mangled[name.len] = '\0';

	/* Rust goes first, since its legacy names are valid C++ too. A failure may leave part of a name behind. */
	size_t start = out->len;
	if (rust_demangle_callback(mangled, DMGL_NO_OPTS, add_piece, out))
		return true;
	out->len = start;
	if (cplus_demangle_v3_callback(mangled, DMGL_NO_RECURSE_LIMIT, add_piece, out))
		return true;
	out->len = start;
	return false;
}

void demangle(struct buffer *out, const char *name)
{
	struct slice bare = slice_from(name);
	const char *at = slice_find_byte(bare, '@');
	/* Go and OCaml have names with '@' in them, but also dots or slashes before it. */
	if (at && at != name && strcspn(name, "/.") > (size_t)(at - name))
		bare = slice_between(name, at);
	if (!add_demangled(out, bare))
		buffer_add(out, bare);
}
