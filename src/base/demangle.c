#include "base/demangle.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

/* libiberty works on the stack, and so refuses C++ names of over 1 KiB unless told otherwise. Templates pass that. */
#define MANGLED_MAX 8192
/* Each back-reference of a few bytes can double a name. One that grows past this stays as it is. */
#define DEMANGLED_MAX ((size_t)256 << 10)

#define RUST_HASH_DIGITS 16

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

static bool chop_rust_hash(struct slice *name)
{
	if (name->len <= RUST_HASH_DIGITS)
		return false;
	struct slice path = slice_take(*name, name->len - RUST_HASH_DIGITS);
	if (!slice_all(slice_skip(*name, path.len), is_hex_digit) || !slice_chop(&path, "::h"))
		return false;
	*name = path;
	return true;
}

/* Take one character of a Rust path, in which punctuation is spelled $LT$ or $u7b$. */
static char next_rust_character(struct slice *path)
{
	static const char *const escapes[] = { "<$LT$", ">$GT$", "($LP$", ")$RP$", "&$RF$", "*$BP$", "@$SP$", ",$C$" };
	for (size_t i = 0; i < ARRAY_LEN(escapes); i++)
		if (slice_eat(path, escapes[i] + 1))
			return escapes[i][0];
	uint64_t code;
	if (path->len >= 5 && slice_starts_with(*path, "$u") && path->ptr[4] == '$' &&
	    slice_hex_to_u64(slice_take(slice_skip(*path, 2), 2), &code) && code >= ' ' && code <= '~') {
		*path = slice_skip(*path, 5);
		return (char)code;
	}
	char plain = path->ptr[0];
	*path = slice_skip(*path, 1);
	return plain;
}

bool demangle_rust_path(struct buffer *out, struct slice name)
{
	if (!chop_rust_hash(&name))
		return false;
	for (size_t start = out->len; name.len;) {
		if (slice_starts_with(name, "_$") && (out->len == start || slice_last(buffer_slice(out)) == ':'))
			name = slice_skip(name, 1);
		if (slice_eat(&name, ".."))
			buffer_add_string(out, "::");
		else
			buffer_add_byte(out, next_rust_character(&name));
	}
	return true;
}

static bool is_symbol_byte(char c)
{
	return is_letter(c) || is_digit(c) || c == '_' || c == '$' || c == '.';
}

/* Where the symbol that starts `text` ends. The _ of a mark such as _[k] is not part of it. */
static size_t symbol_len(struct slice text)
{
	size_t len = 0;
	while (len < text.len && is_symbol_byte(text.ptr[len]) && !slice_starts_with(slice_skip(text, len), "_["))
		len++;
	return len;
}

static bool add_hashed_path(struct buffer *out, struct slice name)
{
	for (struct slice rest = name; rest.len;) {
		const char *hash = slice_find(rest, "::h");
		if (!hash)
			break;
		rest = slice_between(hash + strlen("::"), slice_end(name));
		rest = slice_skip(rest, MIN_OF(symbol_len(rest), (size_t)1 + RUST_HASH_DIGITS));
		if (!symbol_len(rest) || rest.ptr[0] == '.') {
			if (!demangle_rust_path(out, slice_between(name.ptr, rest.ptr)))
				continue;
			buffer_add(out, slice_skip(rest, symbol_len(rest)));
			return true;
		}
	}
	return false;
}

bool demangle_within(struct buffer *out, struct slice name)
{
	size_t start = out->len;
	for (struct slice rest = name; rest.len;) {
		size_t len = symbol_len(rest);
		struct slice symbol = slice_take(rest, len);
		if (slice_starts_with(symbol, "__Z") || slice_starts_with(symbol, "__R")) /* as on macOS */
			symbol = slice_skip(symbol, 1);
		if (slice_starts_with(symbol, "_Z") || slice_starts_with(symbol, "_R")) {
			buffer_add(out, slice_between(name.ptr, rest.ptr));
			if (add_demangled(out, symbol, DMGL_NO_OPTS)) {
				buffer_add(out, slice_skip(rest, len));
				return true;
			}
			out->len = start;
		}
		rest = slice_skip(rest, MAX_OF(len, 1));
	}
	return add_hashed_path(out, name);
}
