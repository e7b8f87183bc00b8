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
} // namespace shop

extern "C" void catch_all()
{
	try {
		shop::Till::pay(2);
	} catch (int tries) {
		FG_SCOPE("caught");
		FG_DO_NOT_OPTIMIZE(tries);
	}
}
