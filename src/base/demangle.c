#include "base/demangle.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

/* libiberty works on the stack, and so refuses C++ names of over 1 KiB unless told otherwise. Templates pass that. */
#define MANGLED_MAX 8192
/* Each back-reference of a few bytes can double a name. One that grows past this stays as it is. */
#define DEMANGLED_MAX ((size_t)256 << 10)

#define RUST_HASH_DIGITS 16
#define CRATE_HASH_DIGITS_MIN 10 /* it has no leading zeros */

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

static void add_code_point(struct buffer *out, uint32_t code)
{
	static const uint8_t leads[] = { 0, 0xc0, 0xe0, 0xf0 };
	unsigned more = (unsigned)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
	buffer_add_byte(out, (char)(leads[more] | code >> 6 * more));
	while (more--)
		buffer_add_byte(out, (char)(0x80 | (code >> 6 * more & 0x3f)));
}

/* Take the escape that starts `path`, such as $LT$ or $u7b$, and return its character; 0 if there is none. */
static uint32_t eat_rust_escape(struct slice *path)
{
	static const char *const escapes[] = { "<$LT$", ">$GT$", "($LP$", ")$RP$", "&$RF$", "*$BP$", "@$SP$", ",$C$" };
	for (size_t i = 0; i < ARRAY_LEN(escapes); i++)
		if (slice_eat(path, escapes[i] + 1))
			return (uint32_t)escapes[i][0];
	struct slice rest = *path;
	uint64_t code;
	if (!slice_eat(&rest, "$u") || !slice_find_byte(rest, '$') ||
	    !slice_hex_to_u64(slice_next_field(&rest, '$'), &code) || code < ' ' || code == 0x7f || code > 0x10ffff)
		return 0;
	*path = rest;
	return (uint32_t)code;
}

static void add_unescaped(struct buffer *out, struct slice path)
{
	for (size_t start = out->len; path.len;) {
		if (slice_starts_with(path, "_$") && (out->len == start || slice_last(buffer_slice(out)) == ':'))
			path = slice_skip(path, 1);
		uint32_t code = eat_rust_escape(&path);
		if (code) {
			add_code_point(out, code);
		} else if (slice_eat(&path, "..")) {
			buffer_add_string(out, "::");
		} else {
			buffer_add_byte(out, path.ptr[0]);
			path = slice_skip(path, 1);
		}
	}
}

/* libiberty leaves the rest of a legacy name's segment as it is, from the first escape that is not ASCII. */
static bool add_rust(struct buffer *out, const char *mangled)
{
	size_t start = out->len;
	if (!try_demangler(rust_demangle_callback, out, mangled, DMGL_NO_OPTS))
		return false;
	const char *escape = slice_find(slice_skip(buffer_slice(out), start), "$u");
	if (escape) {
		CLEANUP(buffer_release) struct buffer rest = { 0 };
		buffer_add(&rest, slice_between(escape, slice_end(buffer_slice(out))));
		out->len -= rest.len;
		add_unescaped(out, buffer_slice(&rest));
	}
	return true;
}

static bool add_demangled(struct buffer *out, struct slice name, int cxx_options)
{
	if (name.len >= MANGLED_MAX || !(slice_starts_with(name, "_Z") || slice_starts_with(name, "_R")))
		return false;
	char mangled[MANGLED_MAX];
	memcpy(mangled, name.ptr, name.len);
	mangled[name.len] = '\0';

	/* Rust goes first, since its legacy names are valid C++ too. */
	return add_rust(out, mangled) ||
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

bool demangle_rust_path(struct buffer *out, struct slice name)
{
	if (!chop_rust_hash(&name))
		return false;
	add_unescaped(out, name);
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

/* What follows a hash, less the suffix that LLVM gives a copy: ".llvm.12", " (.llvm.12)", or the blank that is left
 * when that was taken for an argument list. */
static struct slice without_copy_suffix(struct slice rest)
{
	if (slice_eat(&rest, " (."))
		slice_next_field(&rest, ')');
	else if (slice_is(rest, " ") || slice_starts_with(rest, " +0x"))
		slice_eat(&rest, " ");
	return slice_skip(rest, symbol_len(rest));
}

/* Where the Rust path starts in "MODULE`PATH", "MODULE!PATH" or "[inlined] PATH", given all up to its end. */
static const char *find_path(struct slice name)
{
	size_t start = name.len;
	while (start && (is_symbol_byte(name.ptr[start - 1]) || name.ptr[start - 1] == ':'))
		start--;
	return slice_at(name, start);
}

static void add_path(struct buffer *out, struct slice name, const char *path)
{
	buffer_add(out, slice_between(name.ptr, path));
	add_unescaped(out, slice_between(path, slice_end(name)));
}

static bool add_hashed_path(struct buffer *out, struct slice name)
{
	for (struct slice rest = name; rest.len;) {
		const char *hash = slice_find(rest, "::h");
		if (!hash)
			break;
		rest = slice_between(hash + strlen("::"), slice_end(name));
		rest = slice_skip(rest, MIN_OF(symbol_len(rest), (size_t)1 + RUST_HASH_DIGITS));
		struct slice path = slice_between(name.ptr, rest.ptr);
		if ((!symbol_len(rest) || rest.ptr[0] == '.') && chop_rust_hash(&path)) {
			add_path(out, path, find_path(path));
			buffer_add(out, without_copy_suffix(rest));
			return true;
		}
	}
	return false;
}

/* Some tools drop the hash and leave the escapes. These two are in no other language's names. */
static bool add_escaped_path(struct buffer *out, struct slice name)
{
	const char *escape = slice_find(name, "$LT$");
	escape = escape ? escape : slice_find(name, "$u7b$");
	if (!escape)
		return false;
	add_path(out, name, find_path(slice_between(name.ptr, escape)));
	return true;
}

/* c++filt leaves the hash of each crate in a name of the scheme v0: "core[c1f1a4ba060b9bfa]::fmt::write". */
static bool add_without_crate_hashes(struct buffer *out, struct slice name)
{
	struct slice rest = name;
	for (const char *close, *from = name.ptr; (close = slice_find(slice_between(from, slice_end(name)), "]::"));
	     from = close + 1) {
		struct slice crate = slice_between(from, close);
		while (is_hex_digit(slice_last(crate)))
			crate.len--;
		size_t digits = (size_t)(close - slice_end(crate));
		if (digits < CRATE_HASH_DIGITS_MIN || digits > RUST_HASH_DIGITS || !slice_chop(&crate, "["))
			continue;
		buffer_add(out, slice_between(rest.ptr, slice_end(crate)));
		rest = slice_between(close + 1, slice_end(name));
	}
	if (rest.len < name.len)
		buffer_add(out, rest);
	return rest.len < name.len;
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
	return name.len &&
	       (add_hashed_path(out, name) || add_escaped_path(out, name) || add_without_crate_hashes(out, name));
}
