// Works, then sleeps three times as long.
#include <unistd.h>

namespace house
{
__attribute__((noinline)) void sweep(long rounds)
{
	for (volatile long i = 0; i < rounds; i = i + 1)
		continue;
}

__attribute__((noinline)) void nap()
{
	usleep(15000);
}
} // namespace house

int main()
{
	for (int day = 0; day < 3; day++) {
		house::sweep(5000000);
		house::nap();
	}
}
