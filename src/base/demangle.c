#include "base/demangle.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

/* libiberty works on the stack, and so refuses C++ names of over 1 KiB unless told otherwise. Templates pass that. */
#define MANGLED_MAX 8192
/* Each back-reference of a few bytes can double a name. One that grows past this stays as it is. */
#define DEMANGLED_MAX ((size_t)256 << 10)

typedef int demangler(const char *mangled, int options, demangle_callbackref add, void *opaque);

struct demangling {
	struct buffer *out;
	size_t len_max;
	jmp_buf too_long; /* libiberty has no other way to be stopped */
};

static void add_piece(const char *bytes, size_t len, void *self)
{
	struct demangling *demangling = self;
	if (demangling->out->len + len > demangling->len_max)
		longjmp(demangling->too_long, 1);
	buffer_add(demangling->out, (struct slice){ bytes, len });
}

static bool try_demangler(demangler *run, struct buffer *out, const char *mangled, int options)
{
	struct demangling demangling = { .out = out, .len_max = out->len + DEMANGLED_MAX };
	if (setjmp(demangling.too_long) == 0) {
		if (run(mangled, options, add_piece, &demangling))
			return true;
	}
	out->len = demangling.len_max - DEMANGLED_MAX;
	return false;
}

static bool add_demangled(struct buffer *out, struct slice name, int cxx_options)
{
	if (name.len >= MANGLED_MAX || !(slice_starts_with(name, "_Z") || slice_starts_with(name, "_R")))
		return false;
	char mangled[MANGLED_MAX];
	memcpy(mangled, name.ptr, name.len);
	mangled[name.len] = '\0';

	/* Rust goes first, since its legacy names are valid C++ too. */
	return try_demangler(rust_demangle_callback, out, mangled, DMGL_NO_OPTS) ||
	       try_demangler(cplus_demangle_v3_callback, out, mangled, cxx_options | DMGL_NO_RECURSE_LIMIT);
}

void demangle(struct buffer *out, const char *name)
{
	struct slice bare = slice_from(name);
	const char *at = slice_find_byte(bare, '@');
	/* Go and OCaml have names with '@' in them, but also dots or slashes before it. */
	if (at && at != name && strcspn(name, "/.") > (size_t)(at - name))
		bare = slice_between(name, at);
	if (!add_demangled(out, bare, DMGL_NO_OPTS))
		buffer_add(out, bare);
}

bool demangle_with_parameters(struct buffer *out, struct slice name)
{
	return add_demangled(out, name, DMGL_PARAMS | DMGL_ANSI);
}
