/* The Perfetto reader on traces that are encoded here: whole, compressed, cut at every byte, and damaged. */
#include <stdlib.h>
#include <zlib.h>
#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

#include "base-fixtures.h"
#include "base/protobuf.h"
#include "collapse/read.h"
#include "perfetto-fixtures.h"
#include "unit.h"

#define MUTATIONS 3000
#define PACKED_MAX 4096

/* In the notation of `encode`, a packet a line. */
static const char *const packets[] = {
	/* Clocks: monotonic is 1000 behind, and sequence 2 counts in steps of 10 from 5000. */
	"6{1{1=6 2=5000} 1{1=3 2=4000} 1{1=64 2=0 3=1 4=10}} 10=2",
	/* Markers, out of order; each encoding of an event; a name that only the scheduler gives. */
	"1{1=1 2{1=1500 2=11 3{2'E|10\n'}}}",
	"1{1=0 2{1=1000 2=11 3{2'B|10|draw\n'}} 2{1=1100 2=0 332{1=0 2=300}} 2{1=1200 2=0 509{1=500 2=0}}}",
	"1{2{1=1300 2=5 327{1'kgsl_pwrlevel' 2{1'freq' 5=700}}} 4{5'Render' 1{900} 3{11} 6{0}}}",
	"1{2{1=1400 2=5 65536{2=25 3=100}} 11{1=65536 2{1'kgsl_gpubusy' 2{1'busy' 3=2} 2{1'elapsed' 3=3}}}}",
	"1{2{1=1400 2=5 340{1=0 2=0 3=64}}}",
	"8=1500 71{1=0 2=0 3=32}",
	"8=1600 7{17=2}",
	"8=1700 129{1=0 2=100}",
	/* Counters: declared in place, interned, and not at all. */
	"8=2000 52{1{1{1=1 2'Read' 7=7 8=22}} 2{1=1 2=8} 2{1=9 2=3}}",
	"8=2100 10=3 13=1 12{47{1=4 2{1{1=1 2'Busy' 7=37}}}} 52{4=4 2{1=1 2=40}}",
	/* Render stages, in both forms. Interned names end when their sequence is cleared. */
	"8=3000 10=4 12{23{1=7 2=10} 24{1=1 2'Queue'} 24{1=2 2'Blit'}} 53{2=30 5=7 13=1 14=2}",
	"8=3100 10=4 13=1 53{2=5 5=7 13=1 14=2}",
	"53{7{1{1=8 2=10} 2{1'Old'} 3{1'Vertex'} 3{1'Fragment'}}}",
	"8=3200 53{2=20 3=0 4=1 5=8}",
	/* A track event from 5100 on the private clock to 5300 on the monotonic one. */
	"10=2 13=1 59{58=64 11{11=77}} 60{1=77 4{1=10 2=12 5'Worker'}}",
	"10=2 8=10 12{2{1=1 2'load'}} 11{9=1 10=1}",
	"10=2 8=4300 58=3 11{9=2}",
	"2{1{1=10 3'app' 3'--flag'} 2{1=11 3=10}}",
};

static const char *const expected_lines[] = {
	"app;Render;draw 500",
	"app;Worker;load 200",
	"GPU;app;Queue;Blit 30",
	"GPU;[unknown];queue 1;stage 2 5",
	"GPU;app;Old;Fragment 20",
	"gpu-frequency GPU 0 [Hz] 4 100000 2000000",
	"gpu-frequency kgsl_pwrlevel [Hz] 1 700 700",
	"gpu-busy kgsl_gpubusy [percent] 1 25 25",
	"gpu-memory GPU 0 [bytes] 2 32 64",
	"gpu-counter Read [bytes/s] 1 8 8",
	"gpu-counter counter 9 [] 1 3 3",
	"gpu-counter Busy [percent] 1 40 40",
};

static struct buffer build_trace(void)
{
	struct buffer bytes = { 0 };
	for (size_t i = 0; i < ARRAY_LEN(packets); i++)
		encode(&bytes, packets[i]);
	return bytes;
}

/* Replace the trace with one packet that has `packed` in the field `number`. */
static void replace_trace(struct buffer *trace, uint64_t number, struct slice packed)
{
	CLEANUP(buffer_release) struct buffer packet = { 0 };
	add_bytes(&packet, number, packed);
	trace->len = 0;
	add_bytes(trace, 1, buffer_slice(&packet));
}

static void pack_with_zlib(struct buffer *trace)
{
	uLongf len = compressBound(trace->len);
	CLEANUP(mem_freep) char *packed = mem_alloc(len, 1);
	CU_ASSERT(compress2((Bytef *)packed, &len, (const Bytef *)trace->data, trace->len, Z_BEST_SPEED) == Z_OK);
	replace_trace(trace, 50, (struct slice){ packed, len });
}

static enum probe_answer probe(struct slice head)
{
	return formats[format_find("perfetto")]->probe((struct probe){ head, true });
}

static void expect_whole_trace(const char *name, const struct buffer *trace)
{
	CLEANUP(outcome_release) struct outcome outcome = read_trace(buffer_slice(trace));
	size_t len = 1;
	for (size_t i = 0; i < ARRAY_LEN(expected_lines); i++) {
		char line[100];
		len += (size_t)snprintf(line, sizeof(line), "\n%s\n", expected_lines[i]) - 1;
		UNIT_CHECK(says(&outcome, line), "%s: no '%s'", name, expected_lines[i]);
	}
	UNIT_CHECK(!outcome.failed && outcome.lines.len == len, "%s: %s", name, buffer_string(&outcome.lines));
	UNIT_CHECK(probe(buffer_slice(trace)) == PROBE_CERTAIN, "%s: not detected", name);
}

UNIT_TEST(perfetto, each_source_gives_its_stacks_and_counters)
{
	CLEANUP(buffer_release) struct buffer trace = build_trace();
	expect_whole_trace("plain", &trace);
}

UNIT_TEST(perfetto, compressed_packets_nest_up_to_a_limit)
{
	CLEANUP(buffer_release) struct buffer trace = build_trace();
	for (int depth = 0; depth < 3; depth++) {
		pack_with_zlib(&trace);
		expect_whole_trace("zlib", &trace);
	}
	pack_with_zlib(&trace);
	CLEANUP(outcome_release) struct outcome outcome = read_trace(buffer_slice(&trace));
	CU_ASSERT(outcome.failed && says(&outcome, "byte 0: compressed packets are nested more than 3 deep"));
}

UNIT_TEST(perfetto, compressed_packets_cannot_multiply_their_size)
{
	static const struct {
		size_t padding, copies;
		const char *message;
	} cases[] = {
		{ INPUT_RECORD_MAX, 1, "bytes is over the limit of 16 MiB" },
		{ 1 << 20, 64, "they hold more than the limit of 64 MiB" },
	};
	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		CLEANUP(mem_freep) char *zeros = mem_alloc(cases[i].padding, 1);
		CLEANUP(buffer_release) struct buffer inner = { 0 };
		CLEANUP(buffer_release) struct buffer trace = { 0 };
		replace_trace(&inner, 900, (struct slice){ zeros, cases[i].padding });
		pack_with_zlib(&inner);
		for (size_t copy = 0; copy < cases[i].copies; copy++)
			buffer_add(&trace, buffer_slice(&inner));
		pack_with_zlib(&trace);
		CLEANUP(outcome_release) struct outcome outcome = read_trace(buffer_slice(&trace));
		UNIT_CHECK(outcome.failed && says(&outcome, cases[i].message), "%s", cases[i].message);
	}
}

/* The columns of Perfetto's FtraceEventBundle.CompactSched. Times are deltas within each kind of event. */
UNIT_TEST(perfetto, compact_scheduler_events_name_threads_and_wakers)
{
	CLEANUP(buffer_release) struct buffer trace = { 0 };
	encode(&trace, "1{1=2 4{5'kgsl-events' 5'Render' 5'Woken' 1{100 200} 2{1 1} 3{5 11} 4{120 110} 6{0 1}"
	               " 7{150 200} 8{12 5} 9{0 0} 10{120 120} 11{2 0}}}");
	encode(&trace,
	       "1{2{1=400 2=11 3{2'B|11|a'}} 2{1=401 2=11 3{2'E'}} 2{1=400 2=12 3{2'B|11|b'}} 2{1=402 2=12 3{2'E'}}}");
	CLEANUP(outcome_release) struct outcome outcome = read_trace(buffer_slice(&trace));
	const char *lines = buffer_string(&outcome.lines);
	UNIT_CHECK(strcmp(lines, "\nRender;Render;a 1\nRender;Woken;b 2\nkgsl-events woke 12 at 150\n") == 0, "%s",
	           lines);
}

UNIT_TEST(perfetto, slices_on_a_track_without_a_thread_nest)
{
	static const char *const events[] = { "8=10 11{9=1 11=7 23'outer|x'}", "8=20 11{9=1 11=7 23'inner'}",
		                              "8=25 11{9=2 11=8}", "8=30 11{9=2 11=7}", "8=90 11{9=2 11=7}" };
	CLEANUP(buffer_release) struct buffer trace = { 0 };
	for (size_t i = 0; i < ARRAY_LEN(events); i++)
		encode(&trace, events[i]);
	CLEANUP(outcome_release) struct outcome outcome = read_trace(buffer_slice(&trace));
	const char *lines = buffer_string(&outcome.lines);
	UNIT_CHECK(says(&outcome, "\n[unknown];[track];outer|x 70\n[unknown];[track];outer|x;inner 10\nasync inner "
	                          "10\nasync outer|x 80\n"),
	           "%s", lines);
}

#ifdef HAVE_ZSTD
UNIT_TEST(perfetto, zstd_packets_are_unpacked)
{
	CLEANUP(buffer_release) struct buffer trace = build_trace();
	char packed[PACKED_MAX];
	size_t len = ZSTD_compress(packed, sizeof(packed), trace.data, trace.len, 1);
	replace_trace(&trace, 133, (struct slice){ packed, len });
	expect_whole_trace("zstd", &trace);

	replace_trace(&trace, 133, (struct slice){ packed, len - 1 });
	CLEANUP(outcome_release) struct outcome outcome = read_trace(buffer_slice(&trace));
	CU_ASSERT(outcome.failed && says(&outcome, "the stream is cut off"));
}
#endif

UNIT_TEST(perfetto, faults_are_reported_with_their_place)
{
	static const struct {
		struct slice bytes;
		bool fails;
		const char *message;
	} cases[] = {
		{ BYTES("text"), true, "byte 0: expected a Perfetto packet" },
		{ BYTES("\n\0text"), false, "byte 2: expected a Perfetto packet; the rest is not read" },
		{ BYTES("\n\0\n\xff\xff\xff\x7f"), true, "byte 2: a packet of 268435455 bytes is over the limit" },
		{ BYTES("\n\0\n\2\n\5"), false, "byte 2: a packet is malformed and was read in part (1 in all)" },
		{ BYTES("\n\5\x92\3\2no"), true, "byte 0: cannot unpack the compressed packets" },
		{ BYTES("\n\4\n\2\x18\1"), false, "the kernel lost events" },
	};
	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		CLEANUP(outcome_release) struct outcome outcome = read_trace(cases[i].bytes);
		UNIT_CHECK(outcome.failed == cases[i].fails && says(&outcome, cases[i].message), "%s",
		           cases[i].message);
	}
}

UNIT_TEST(perfetto, text_that_starts_with_a_newline_is_not_taken)
{
	static const char *const texts[] = {
		"\n", "\n\n", "\nmain;work 1\n", "\n\nhahahahaha\n", "\n\tperf 1\r\n", "\n\033[1mx"
	};
	for (size_t i = 0; i < ARRAY_LEN(texts); i++)
		UNIT_CHECK(probe(slice_from(texts[i])) == PROBE_NO, "text %zu", i);
}

UNIT_TEST(perfetto, every_prefix_yields_its_complete_packets)
{
	CLEANUP(buffer_release) struct buffer trace = { 0 };
	for (size_t i = 0; i < ARRAY_LEN(packets); i++) {
		size_t start = trace.len;
		CLEANUP(outcome_release) struct outcome whole = read_trace(buffer_slice(&trace));
		encode(&trace, packets[i]);
		char warning[100];
		snprintf(warning, sizeof(warning), "byte %zu: the last packet is cut off", start);
		CU_ASSERT(!says(&whole, "the last packet"));
		for (size_t len = start + 1; len < trace.len; len++) {
			CLEANUP(outcome_release) struct outcome cut = read_trace(slice_take(buffer_slice(&trace), len));
			UNIT_CHECK(!cut.failed && says(&cut, warning) &&
			                   says(&cut, ";draw 500") == says(&whole, ";draw 500"),
			           "%zu bytes", len);
		}
	}
}

UNIT_TEST(perfetto, a_damaged_trace_is_read_or_refused_with_a_message)
{
	uint64_t state = 0, noticed = 0;
	for (int i = 0; i < MUTATIONS; i++) {
		CLEANUP(buffer_release) struct buffer trace = build_trace();
		for (int changes = 0; changes <= i % 3; changes++) {
			char *byte = &trace.data[unit_random(&state) % trace.len];
			*byte = (char)(unit_random(&state) % (i % 2 ? 256 : 9));
		}
		probe(buffer_slice(&trace));
		CLEANUP(outcome_release) struct outcome outcome = read_trace(buffer_slice(&trace));
		noticed += says(&outcome, "in: byte ");
	}
	CU_ASSERT(noticed > 0 && noticed < MUTATIONS);
}
