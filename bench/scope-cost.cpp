// Prints the least nanoseconds for each scope: the usual timer, a literal tag, nested tags, and a tag made at run time.
#include <algorithm>
#include <chrono>
#include <string>
#include <vector>

#include "fg-scope.h"

using Clock = std::chrono::steady_clock;

static const int CALLS = 20000, ROUNDS = 200;
static std::vector<Clock::duration> durations;

struct UsualTimer {
	Clock::time_point start = Clock::now();
	~UsualTimer()
	{
		durations.push_back(Clock::now() - start);
	}
};

// Rounds are short, so that some escape interruption. The vector keeps its room, which favours the usual timer.
template <typename Body> static void report(int scopes, Body body)
{
	Clock::duration least = Clock::duration::max();
	for (int round = 0; round < ROUNDS; round++) {
		durations.clear();
		Clock::time_point start = Clock::now();
		for (int i = 0; i < CALLS; i++)
			body();
		least = std::min(least, Clock::now() - start);
	}
	printf("%f\n", std::chrono::duration<double, std::nano>(least).count() / CALLS / scopes);
}

int main()
{
	std::string tag = "request " + std::to_string(CALLS);
	report(1, [] { UsualTimer timer; });
	report(1, [] { FG_SCOPE("flat"); });
	report(3, [] {
		FG_SCOPE("outer");
		FG_SCOPE("middle");
		FG_SCOPE("inner");
	});
	report(1, [&] { FG_SCOPE(tag.c_str()); });
}
