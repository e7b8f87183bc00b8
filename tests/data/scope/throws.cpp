// The C++ half of scenes.c.
#include "fg-scope.h"

namespace shop
{
struct Till {
	static const char *pay(int tries)
	{
		FG_FUNCTION();
		if (tries > 1)
			return pay(tries - 1);
		throw tries;
	}
};

static void weigh(int)
{
	FG_FUNCTION();
}

static void weigh(const char *)
{
	FG_FUNCTION();
}

template <typename Goods> static void wrap()
{
	FG_FUNCTION();
}
} // namespace shop

extern "C" void overloads()
{
	shop::weigh(1);
	shop::weigh("a");
	shop::weigh("b");
	shop::wrap<int>();
	shop::wrap<char>();
}

extern "C" void catch_all()
{
	try {
		shop::Till::pay(2);
	} catch (int tries) {
		FG_SCOPE("caught");
		FG_DO_NOT_OPTIMIZE(tries);
	}
}
