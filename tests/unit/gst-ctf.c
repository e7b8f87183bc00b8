/* The CTF reader on streams that are built here: whole, cut at every byte, and damaged. */
#include "base-fixtures.h"
#include "collapse/gst/ctf-layout.h"
#include "collapse/read.h"
#include "unit.h"

#define ROUNDS 4
#define MUTATIONS 2000
#define PROCTIME_NS 1000
#define LOAD_50_PERCENT 0x42480000

struct stream {
	struct buffer bytes;
	size_t proctime_ends[ROUNDS];
};

struct outcome {
	bool failed;
	uint64_t records, time_ns;
};

static void add_integer(struct buffer *bytes, unsigned size, uint64_t value)
{
	for (unsigned i = 0; i < size; i++, value >>= 8)
		buffer_add_byte(bytes, (char)value);
}

static void add_event(struct buffer *bytes, unsigned id, const char *name)
{
	add_integer(bytes, 2, id);
	add_integer(bytes, 4, bytes->len * 1000);
	if (name)
		buffer_add(bytes, (struct slice){ name, strlen(name) + 1 });
}

/* Each round has the loads of the cores, of which every other one is idle, and four more records. */
static struct stream build_stream(unsigned cores)
{
	struct stream stream = { 0 };
	struct buffer *bytes = &stream.bytes;
	add_integer(bytes, 40, 0xc1fc1fc1);
	add_integer(bytes, 14, 0xffff);
	for (int round = 0; round < ROUNDS; round++) {
		add_event(bytes, 1, NULL);
		for (unsigned core = 0; core < cores; core++)
			add_integer(bytes, 4, core % 2 ? 0 : LOAD_50_PERCENT);
		add_event(bytes, 2, "scale");
		add_integer(bytes, 8, PROCTIME_NS);
		stream.proctime_ends[round] = bytes->len;
		add_event(bytes, 4, "scale_src");
		add_integer(bytes, 8, 30);
		add_event(bytes, 6, "queue0");
		add_integer(bytes, 32, 1);
		add_event(bytes, 8, "scale:src");
		add_integer(bytes, 56, 1);
	}
	return stream;
}

static struct outcome read_stream(struct slice bytes, size_t piece_max)
{
	CLEANUP(messages_release) struct messages messages;
	CLEANUP(read_opts_release) struct read_opts opts;
	messages_init(&messages);
	read_opts_init(&opts);
	CLEANUP(sink_freep) struct sink *sink = sink_new(&(struct sink_opts){ .keeps_trace = true }, &messages.diag);

	/* Detection would gather the pieces, so the reader is called without it. */
	int index = format_find("gst-ctf");
	const struct format *format = formats[index];
	CLEANUP(input_freep) struct input *in = input_in_pieces(bytes, piece_max, bytes.len, &messages.diag);
	sink_begin_input(sink, in->name, in);
	void *reader = format->reader_new(opts.format_opts[index], sink);
	struct outcome outcome = { .failed = format->read(reader, in) < 0 || format->finish(reader) < 0 };
	format->reader_free(reader);

	CU_ASSERT(!outcome.failed || messages_contain(&messages, "in: "));
	outcome.records = sink_records(sink);
	for (size_t id = 0; id < sink_pipeline(sink)->elements.count; id++)
		outcome.time_ns += sink_pipeline(sink)->elements.items[id].time_ns;
	return outcome;
}

UNIT_TEST(gst_ctf, cores_are_counted_without_metadata)
{
	for (unsigned cores = 1; cores <= 130; cores++) {
		struct stream stream = build_stream(cores);
		struct outcome outcome = read_stream(buffer_slice(&stream.bytes), 7);
		UNIT_CHECK(!outcome.failed && outcome.records == (uint64_t)ROUNDS * (cores + 4), "%u cores", cores);
		buffer_release(&stream.bytes);
	}
}

UNIT_TEST(gst_ctf, every_prefix_yields_its_complete_events)
{
	struct stream stream = build_stream(3);
	for (size_t len = 0; len <= stream.bytes.len; len++) {
		uint64_t expected_ns = 0;
		for (int round = 0; round < ROUNDS; round++)
			expected_ns += stream.proctime_ends[round] <= len ? PROCTIME_NS : 0;
		struct outcome outcome = read_stream(slice_take(buffer_slice(&stream.bytes), len), 7);
		UNIT_CHECK(outcome.failed == (len < 40) && outcome.time_ns == expected_ns, "%zu bytes", len);
	}
	buffer_release(&stream.bytes);
}

UNIT_TEST(gst_ctf, a_damaged_stream_is_read_or_refused_with_a_message)
{
	uint64_t state = 0, refused = 0;
	for (int i = 0; i < MUTATIONS; i++) {
		struct stream stream = build_stream(2);
		for (int changes = 0; changes <= i % 3; changes++) {
			char *byte = &stream.bytes.data[unit_random(&state) % stream.bytes.len];
			*byte = (char)(unit_random(&state) % (i % 2 ? 256 : 9));
		}
		refused += read_stream(buffer_slice(&stream.bytes), 4096).failed;
		buffer_release(&stream.bytes);
	}
	CU_ASSERT(refused > 0 && refused < MUTATIONS);
}

static const char metadata[] = "/* CTF 1.8 */ event { name = \"proc_time\"; id = 9; fields := struct { string element; "
			       "integer { size = 16; } _time; floating_point { exp_dig = 11; mant_dig = 53; } x; }; };";

/* How many bytes an event of id 9 takes; 0 if it is not declared, or longer than the payload. */
static size_t declared_size(struct slice text)
{
	struct slice payload = BYTES("scale\0abcdefghijklmnopqrstuvwxyz");
	CLEANUP(ctf_layouts_freep) struct ctf_layouts *layouts = ctf_layouts_new();
	ctf_layouts_declare(layouts, text);
	struct ctf_layout *layout = &layouts->by_id[9];
	const char *end = layout->use > CTF_UNDECODABLE ? ctf_layout_decode(layout, payload) : NULL;
	return end ? (size_t)(end - payload.ptr) : 0;
}

UNIT_TEST(gst_ctf, only_complete_declarations_count)
{
	for (size_t len = 0; len <= strlen(metadata); len++)
		UNIT_CHECK(declared_size((struct slice){ metadata, len }) == (len == strlen(metadata) ? 16 : 0),
		           "%zu bytes", len);
}

UNIT_TEST(gst_ctf, damaged_metadata_stays_within_the_payload)
{
	static const char signs[] = "{};=/*\" 0189_[";
	uint64_t state = 0;
	for (int i = 0; i < MUTATIONS; i++) {
		CLEANUP(mem_freep) char *text = mem_copy_string(metadata, strlen(metadata));
		for (int changes = 0; changes <= i % 3; changes++) {
			char *byte = &text[unit_random(&state) % strlen(metadata)];
			*byte = signs[unit_random(&state) % strlen(signs)];
		}
		UNIT_CHECK(declared_size(slice_from(text)) <= 32, "%s", text);
	}
}
