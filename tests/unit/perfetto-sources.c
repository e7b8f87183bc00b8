/* What the Perfetto reader makes of call stacks, losses, markers, the scheduler and FrameTimeline. */
#include "perfetto-fixtures.h"
#include "unit.h"

#define STACKS                                                                                                         \
	("10=2 13=1 12{5{1=1 2'main'} 5{1=2 2'_ZN4shop3payEi'} 17{1=1 2'lib'} 17{1=2 2'libc.so'} "                     \
	 "19{1=1 7=1 7=2} 6{1=1 2=1 3=1} 6{1=2 2=2 3=1} 6{1=3 3=1 4=64} 7{1=1 2=1 2=2} 7{1=2 2{1 3}}}")
#define APP "2{1{1=10 3'app'} 2{1=11 2'Render' 3=10}}"
#define DO_FRAME "1{2{1=1100 2=10 3{2'B|10|Choreographer#doFrame 7'}} 2{1=4100 2=10 3{2'E|10'}}}"
#define SAMPLES                                                                                                        \
	STACKS, "10=2 13=2 8=100 66{2=10 3=11 4=1}", "10=2 13=2 8=200 66{2=10 3=11 4=1}",                              \
		"10=2 13=2 8=300 66{2=10 3=11 4=2}", APP
#define HEAP                                                                                                           \
	STACKS, "10=2 37{5{1=10 9=100 2{1=1 2=1000 3=400 5=10 6=4}}}",                                                 \
		"10=2 37{5{1=10 9=200 2{1=1 2=1500 3=1400 5=15 6=14} 2{1=2 2=64 5=1}}}", APP
/* Due from 1000 to 2600, and drawn from 1100 to 4100. */
#define FRAME(verdict)                                                                                                 \
	"8=1000 76{3{1=1 2=7 4=10}}", "8=2600 76{5{1=1}}", ("8=1100 76{4{1=2 2=7 4=10 " verdict "}}"),                 \
		"8=4100 76{5{1=2}}"

static const struct {
	const char *name, *weight;
	const char *packets[8], *has[5], *lacks;
} cases[] = {
	{ "samples are counted under their process and thread",
	  NULL,
	  { SAMPLES },
	  { "app;Render;main;shop::pay 2", "app;Render;main;[libc.so] 1" },
	  NULL },
	{ "symbols that were appended name the frames, inlined ones too",
	  NULL,
	  { SAMPLES, "61{1'/lib/libc.so' 3{1=64 2{1'inner'} 2{1'outer(int)'}}}" },
	  { "app;Render;main;outer;inner 1" },
	  "[libc.so]" },
	{ "slices stay the default beside samples",
	  NULL,
	  { SAMPLES, "1{2{1=100 2=11 3{2'B|10|a'}} 2{1=150 2=11 3{2'E'}}}" },
	  { "app;Render;a 50" },
	  "shop::pay" },
	{ "--weight picks the samples",
	  "samples",
	  { SAMPLES, "1{2{1=100 2=11 3{2'B|10|a'}} 2{1=150 2=11 3{2'E'}}}" },
	  { "app;Render;main;shop::pay 2" },
	  ";a " },
	{ "a stack that is missing, and lost samples",
	  NULL,
	  { "8=1 66{2=10 3=11 4=9}", "66{17=5}", "66{18=2}", "66{18=4}", APP },
	  { "app;Render;[unknown] 1", "Samples lost: 6" },
	  NULL },
	{ "heap dumps are totals, so the last counts",
	  NULL,
	  { HEAP },
	  { "app;main;shop::pay 1500", "app;main;[libc.so] 64" },
	  NULL },
	{ "what is in use is that of the last dump", "inuse_space", { HEAP }, { "app;main;shop::pay 100\n" }, NULL },
	{ "objects are counted too", "alloc_objects", { HEAP }, { "app;main;shop::pay 15\n" }, NULL },
	{ "an older profile has its stacks within, and they may come last",
	  NULL,
	  { "37{6=1 5{1=10 2{1=1 2=8}}}", "37{1{1=1 2'old'} 2{1=1 2=1} 3{1=1 2=1}}", APP },
	  { "app;old 8" },
	  NULL },
	{ "events from before every CPU's are valid are dropped",
	  NULL,
	  { "1{1=0 10=50 2{1=100 2=11 3{2'B|10|stale'}}}",
	    "1{1=1 10=5000 2{1=5100 2=11 3{2'E'}} 2{1=5200 2=11 3{2'B|10|a'}} 2{1=5300 2=11 3{2'E'}}}",
	    "1{1=0 10=9000}" },
	  { ";a 100", "the first 4.90 µs of the kernel's events are left out" },
	  "stale" },
	{ "packets are skipped until their state is cleared",
	  NULL,
	  { "10=3 13=1 60{1=5 4{1=10 2=11}}", "10=3 13=2 42=1 8=1 11{9=1 11=5 23'lost'}", "10=3 13=2 8=2 11{9=2 11=5}",
	    "10=3 13=3 8=7 11{9=1 11=5 23'kept'}", "10=3 13=2 8=9 11{9=2 11=5}" },
	  { ";kept 2", "Packets left out: 2", "Gaps: 1" },
	  ";lost" },
	{ "a sequence's first packet follows no gap",
	  NULL,
	  { "10=3 42=1 1{2{1=1 2=11 3{2'B|10|a'}} 2{1=2 2=11 3{2'E'}}}" },
	  { ";a 1" },
	  "dropped" },
	{ "full buffers and the kernel's overruns",
	  NULL,
	  { "35{1{18=9} 1{3=4}}", "34{1=1 2{3=10}}", "34{1=2 2{3=17}}" },
	  { "Chunks discarded: 9", "Chunks overwritten: 4", "lost at least 7 events" },
	  NULL },
	{ "a counter's name, multiplier and reset",
	  NULL,
	  { "10=3 13=1 60{1=5 13'load' 8{4=1000 5=1}}", "10=3 8=1 11{9=4 11=5 30=2}", "10=3 8=2 11{9=4 11=5 30=3}",
	    "10=3 13=1 8=3 11{9=4 11=5 30=1}" },
	  { "atrace load of process 0 [] 3 1000 5000" },
	  NULL },
	{ "each sequence has its own total, and any event may carry values",
	  NULL,
	  { "10=3 13=1 60{1=5 2'load' 8{5=1}}", "10=4 13=1 59{11{31=5}}", "10=3 8=1 11{9=4 11=5 30=100}",
	    "10=4 8=2 11{9=4 11=5 30=50}", "10=3 8=3 11{9=3 11=6 31=5 12=10}", "10=4 8=4 11{9=3 11=6 12=5}" },
	  { "atrace load of process 0 [] 4 50 110" },
	  NULL },
	{ "legacy phases, and what is not read",
	  NULL,
	  { "10=3 13=1 60{1=5 4{1=10 2=11}}", "10=3 8=7 11{11=5 23'old' 6{2=66}}", "10=3 8=9 11{11=5 6{2=69}}",
	    "10=3 8=9 11{11=5 23'async' 6{2=98}}", "135{}", "35{1{13=2048}}" },
	  { ";old 2", "Events left out: 1", "Packets left out: 1", "Bytes overwritten: 2048" },
	  NULL },
	{ "a render stage's interned name and GPU",
	  NULL,
	  { "8=10 10=4 12{2{1=3 2'shadows'} 24{1=1 2'Queue'}} 53{2=30 11=1 13=1 14=2 20=3}" },
	  { "GPU;[unknown];Queue (GPU 1);shadows 30" },
	  NULL },
	{ "drivers' typed markers",
	  NULL,
	  { ("1{2{1=10 2=5 333{1=5 2'sde' 3=66}} 2{1=11 2=5 333{1=5 2'other' 3=69}} 2{1=20 2=5 333{1=5 "
	     "2'sde' 3=69}}}"),
	    "1{2{1=30 2=5 80{1=5 2'mdss' 3=1}} 2{1=32 2=5 80{1=5 2'mdss' 3=0}}}",
	    ("1{2{1=40 2=5 348{1=5 4'dpu' 5=66}} 2{1=43 2=5 348{1=5 5=69}} 2{1=44 2=5 350{1'jobs' 2=5 3=67 "
	     "4=6}}}") },
	  { ";sde 10", ";mdss 2", ";dpu 3", "atrace jobs of process 5 [] 1 6 6" },
	  NULL },
	{ "a slice is split by switches that come out of order",
	  NULL,
	  { ("1{1=1 2{1=170 2=0 4{2=0 6=11}} 2{1=180 2=11 4{2=11 4=256 6=0}} 2{1=185 2=0 4{2=0 6=11}} "
	     "2{1=200 2=11 3{2'E'}}}"),
	    ("1{1=0 2{1=100 2=11 3{2'B|10|a'}} 4{1{90 20} 2{0 1} 3{11 0} 7{150} 8{11}} 2{1=120 2=0 "
	     "11{1=300000 2=0}}}") },
	  { ";a 35", ";a;[waiting] 40", ";a;[runnable] 25", "cpu-frequency CPU 0 [Hz] 1 300000000" },
	  NULL },
	{ "a frame that FrameTimeline finds on time",
	  NULL,
	  { FRAME("6=1 9=1") },
	  { "frame 7 3000 of 1600 on time" },
	  NULL },
	{ "buffer stuffing is no missed deadline",
	  NULL,
	  { FRAME("6=2 9=128") },
	  { "frame 7 3000 of 1600 on time" },
	  NULL },
	{ "a frame that the compositor made late",
	  NULL,
	  { FRAME("6=2 9=16"), DO_FRAME },
	  { "frame 7 3000 of 1600 compositor" },
	  NULL },
	{ "an app that missed its deadline, blocked",
	  NULL,
	  { FRAME("6=2 9=64"), DO_FRAME, "1{2{1=1200 2=10 4{2=10 4=2 6=0}} 2{1=4000 2=0 4{2=0 6=10}}}" },
	  { "frame 7 3000 of 1600 app-blocked" },
	  NULL },
	{ "a frame that started late is charged with what came before",
	  NULL,
	  { "8=1000 76{3{1=1 2=7 4=10}}", "8=2600 76{5{1=1}}", "8=3000 76{4{1=2 2=7 4=10 6=2 9=64}}",
	    "8=3100 76{5{1=2}}",
	    ("1{2{1=900 2=10 4{2=10 4=0 6=9}} 2{1=2990 2=9 4{2=9 6=10}} 2{1=3000 2=10 "
	     "3{2'B|10|Choreographer#doFrame 7'}} 2{1=3100 2=10 3{2'E'}}}") },
	  { "frame 7 100 of 1600 app-runnable" },
	  NULL },
};

UNIT_TEST(perfetto, data_sources)
{
	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		CLEANUP(buffer_release) struct buffer trace = { 0 };
		for (const char *const *packet = cases[i].packets; *packet; packet++)
			encode(&trace, *packet);
		CLEANUP(outcome_release) struct outcome outcome = read_trace_by(buffer_slice(&trace), cases[i].weight);
		bool is_right = !outcome.failed && !(cases[i].lacks && says(&outcome, cases[i].lacks));
		for (const char *const *part = cases[i].has; *part; part++)
			is_right &= says(&outcome, *part);
		UNIT_CHECK(is_right, "%s: %s", cases[i].name, buffer_string(&outcome.lines));
	}
}
