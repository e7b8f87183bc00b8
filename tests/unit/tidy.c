#include "model/tidy.h"
#include "base/buffer.h"
#include "unit.h"

static const struct {
	const char *symbol, *functions;
} cases[] = {
	{ "main+0x2c", "main" },
	{ "main+0x2C", "main+0x2C" },
	{ "main+0x", "main+0x" },
	{ "draw(Shape const&, int) const+0x8", "draw" },
	{ "spaced (int)", "spaced " },
	{ "Codec<(Mode)1>::encode(int)", "Codec<(Mode)1>::encode" },
	{ "f::{lambda(int)#2}::operator()(int) const", "f::{lambda(int)#2}::operator()" },
	{ "(anonymous namespace)::a::(anonymous namespace)::b(int)",
	  "(anonymous namespace)::a::(anonymous namespace)::b" },
	{ "Key::operator<(Key const&)", "Key::operator<" },
	{ "Key::operator>=(Key const&)", "Key::operator>=" },
	{ "Key::operator<=>(Key const&)", "Key::operator<=>" },
	{ "Log::operator<< <int>(int)", "Log::operator<< <int>" },
	{ "Ptr::operator->*(int)", "Ptr::operator->*" },
	{ "Vec::operator[](long)", "Vec::operator[]" },
	{ "cooperator()", "cooperator" },
	{ "<fn(u32) -> bool as T>::f", "<fn(u32) -> bool as T>::f" },
	{ "pkg.(*Index).Lookup", "pkg.(*Index).Lookup" },
	{ "La;.f([BI)V", "La;.f" },
	{ "Cut<(Mode)1", "Cut<" },
	{ "a(I)V->b->c->->", "a|b|c" },
	{ "a->->b", "a||b" },
	{ "a([I)V->b", "a|b" },
	{ "a -> b", "a -> b" },
	{ "f(int)::{lambda()#1}::operator()() const", "f(int)::{lambda()#1}::operator()" },
	{ "A::f() const &::Local::g(int)", "A::f() const &::Local::g" },
	{ "decltype (a+b) sum<int>(int)", "decltype (a+b) sum<int>" },
	{ "Vec::operator/(double)", "Vec::operator/" },
	{ "Lshop/Cart;.add(Lshop/Item;)Lshop/Cart;", "Lshop/Cart;.add" },
	{ "JS:*f /srv/(shop)/a.js:3:9+0x1c", "JS:*f /srv/(shop)/a.js:3:9" },
	{ "JS:~ file:///srv/my (old) app/a.mjs", "JS:~ file:///srv/my (old) app/a.mjs" },
	{ "JS:^f lib/a(1).js:3", "JS:^f lib/a(1).js:3" },
	{ "JS:*f C:\\Program Files (x86)\\a.js:3:9", "JS:*f C:\\Program Files (x86)\\a.js:3:9" },
	{ "py::f:./a (copy).py", "py::f:./a (copy).py" },
	{ "py::f:app/(shop)/a.py", "py::f:app/(shop)/a.py" },
	{ "f(int) /src/a.c:3", "f" },
};

UNIT_TEST(tidy, symbols)
{
	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		CLEANUP(buffer_release) struct buffer got = { 0 };
		struct tidy_chain chain = tidy_chain_start(tidy_strip_offset(slice_from(cases[i].symbol)));
		for (struct slice function; tidy_chain_next(&chain, &function);) {
			if (got.len)
				buffer_add_byte(&got, '|');
			buffer_add(&got, tidy_strip_arguments(function));
		}
		UNIT_CHECK(slice_is(buffer_slice(&got), cases[i].functions), "%s gave %s", cases[i].symbol,
		           buffer_string(&got));
	}
}
