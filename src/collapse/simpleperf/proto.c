/* The output of `simpleperf report-sample --protobuf`: records, each behind its size. Files and threads come after the
 * samples that refer to them, so it is read twice. */
#include <inttypes.h>

#include "base/intmap.h"
#include "base/protobuf.h"
#include "collapse/format.h"
#include "collapse/simpleperf/reports.h"
#include "machine/options.h"

#define MAGIC "SIMPLEPERF"
#define PROTO_VERSION 1
#define HEADER_SIZE (sizeof(MAGIC) - 1 + sizeof(uint16_t))

enum { RECORD_SAMPLE = 1, RECORD_LOST, RECORD_FILE, RECORD_THREAD, RECORD_META_INFO, RECORD_SWITCH };
enum { SAMPLE_TIME = 1, SAMPLE_TID, SAMPLE_FRAME, SAMPLE_COUNT, SAMPLE_EVENT, SAMPLE_FIELDS };
enum { FRAME_ADDRESS = 1, FRAME_FILE, FRAME_SYMBOL, FRAME_FIELDS };
enum { LOST_SAMPLES = 1, LOST_COUNT, LOST_FIELDS };
enum { FILE_ID = 1, FILE_PATH, FILE_SYMBOL, FILE_FIELDS };
enum { THREAD_TID = 1, THREAD_PID, THREAD_NAME, THREAD_FIELDS };
enum { META_EVENT = 1, META_HAS_WAITS = 6 };
enum { SWITCH_IS_ON = 1, SWITCH_TIME, SWITCH_TID, SWITCH_FIELDS };

struct proto_reader {
	struct simpleperf_reports *reports;
	struct input *in;
	struct strtab texts;
	/* To texts, plus one; `pids` to the id plus one. */
	struct intmap paths, symbols, thread_names, pids, events;
	bool has_waits, is_malformed;
};

static enum probe_answer proto_probe(struct probe probe)
{
	return slice_eat(&probe.head, MAGIC) && probe.head.len >= 2 && !probe.head.ptr[1] ? PROBE_CERTAIN : PROBE_NO;
}

#define INDEX(reader, message, fields)                                                                                 \
	((reader)->is_malformed |= protobuf_index(message, fields, ARRAY_LEN(fields)).len > 0)

static void keep(struct proto_reader *reader, struct intmap *map, uint64_t key, struct slice text)
{
	*intmap_put(map, key) = strtab_intern(&reader->texts, text) + 1;
}

static struct slice text_of(const struct proto_reader *reader, const struct intmap *map, uint64_t key)
{
	uint32_t id = intmap_get(map, key);
	return id ? strtab_get(&reader->texts, id - 1) : slice_from("");
}

static int read_description(struct proto_reader *reader, struct protobuf_field record)
{
	struct protobuf_field field, file[FILE_FIELDS], thread[THREAD_FIELDS], lost[LOST_FIELDS];
	uint32_t number = 0;
	if (record.number == RECORD_FILE) {
		INDEX(reader, record.bytes, file);
		keep(reader, &reader->paths, file[FILE_ID].value, file[FILE_PATH].bytes);
		while (protobuf_next(&record.bytes, &field))
			if (field.number == FILE_SYMBOL)
				keep(reader, &reader->symbols, intmap_pair((uint32_t)file[FILE_ID].value, number++),
				     field.bytes);
	} else if (record.number == RECORD_THREAD) {
		INDEX(reader, record.bytes, thread);
		keep(reader, &reader->thread_names, (uint32_t)thread[THREAD_TID].value, thread[THREAD_NAME].bytes);
		*intmap_put(&reader->pids, (uint32_t)thread[THREAD_TID].value) =
			(thread[THREAD_PID].value & INT32_MAX) + 1;
	} else if (record.number == RECORD_META_INFO) {
		while (protobuf_next(&record.bytes, &field)) {
			if (field.number == META_EVENT)
				keep(reader, &reader->events, number++, field.bytes);
			reader->has_waits |= field.number == META_HAS_WAITS && field.value;
		}
	} else if (record.number == RECORD_LOST) {
		INDEX(reader, record.bytes, lost);
		simpleperf_warn_of_loss(reader->in, lost[LOST_COUNT].value);
	}
	return 0;
}

static int read_sample(struct proto_reader *reader, struct slice message)
{
	struct protobuf_field sample[SAMPLE_FIELDS], field, frame[FRAME_FIELDS];
	INDEX(reader, message, sample);
	while (protobuf_next(&message, &field)) {
		if (field.number != SAMPLE_FRAME)
			continue;
		INDEX(reader, field.bytes, frame);
		uint64_t symbol = intmap_pair((uint32_t)frame[FRAME_FILE].value, (uint32_t)frame[FRAME_SYMBOL].value);
		simpleperf_add_frame(reader->reports, text_of(reader, &reader->symbols, symbol),
		                     text_of(reader, &reader->paths, frame[FRAME_FILE].value),
		                     frame[FRAME_ADDRESS].value);
	}
	uint32_t tid = (uint32_t)sample[SAMPLE_TID].value, pid = intmap_get(&reader->pids, tid);
	struct sample_head head = { .comm = text_of(reader, &reader->thread_names, tid),
		                    .event = text_of(reader, &reader->events, sample[SAMPLE_EVENT].value),
		                    .pid = pid ? (int64_t)pid - 1 : HEAD_NO_ID,
		                    .tid = (int32_t)tid,
		                    .time_ns = sample[SAMPLE_TIME].value,
		                    .period = sample[SAMPLE_COUNT].value,
		                    .has_time = true,
		                    .has_period = true };
	return simpleperf_add_sample(reader->reports, &head);
}

static int read_event(struct proto_reader *reader, struct protobuf_field record)
{
	if (record.number != RECORD_SWITCH)
		return record.number == RECORD_SAMPLE ? read_sample(reader, record.bytes) : 0;
	struct protobuf_field change[SWITCH_FIELDS];
	INDEX(reader, record.bytes, change);
	if (!change[SWITCH_IS_ON].value)
		return 0;
	return simpleperf_resume(reader->reports, (int32_t)change[SWITCH_TID].value, change[SWITCH_TIME].value);
}

/* Leaves in `*rest` what follows the last whole record. Returns 1 if that is the mark of the end. */
static int walk(struct proto_reader *reader, struct slice *rest,
                int (*read)(struct proto_reader *, struct protobuf_field))
{
	for (uint64_t size; !reader->is_malformed;) {
		struct slice ahead = *rest;
		if (!protobuf_fixed(&ahead, sizeof(uint32_t), &size) || size > ahead.len)
			break;
		if (!size)
			return 1;
		struct slice message = slice_take(ahead, size);
		struct protobuf_field record;
		reader->is_malformed = !protobuf_next(&message, &record);
		if (!reader->is_malformed && read(reader, record) < 0)
			return -1;
		*rest = reader->is_malformed ? *rest : slice_skip(ahead, size);
	}
	return 0;
}

static int read_records(struct proto_reader *reader, struct slice file)
{
	struct slice rest = slice_skip(file, HEADER_SIZE);
	walk(reader, &rest, read_description);
	simpleperf_begin(reader->reports, reader->has_waits);
	bool has_bad_description = reader->is_malformed;
	reader->is_malformed = false;
	struct slice sound = slice_between(file.ptr + HEADER_SIZE, has_bad_description ? rest.ptr : slice_end(file));
	int status = walk(reader, &sound, read_event);
	if (status)
		return MIN_OF(status, 0);
	return input_damaged(reader->in, "byte %td: the file is %s; using the samples before that%s",
	                     sound.ptr - file.ptr, reader->is_malformed || has_bad_description ? "damaged" : "cut off",
	                     reader->paths.count ? "" : ", whose names came at its end");
}

static int proto_read(void *self, struct input *in)
{
	while (!in->at_end)
		if (input_fill(in, 2 * input_window(in).len + 1) < 0)
			return -1;
	struct slice file = input_window(in), header = file;
	uint64_t version;
	if (!slice_eat(&header, MAGIC) || !protobuf_fixed(&header, sizeof(uint16_t), &version))
		return input_error(in, "byte 0: expected " MAGIC " and a version");
	if (version != PROTO_VERSION)
		return input_error(in, "byte %zu: this release reads version %d of simpleperf's protobuf, not %" PRIu64,
		                   strlen(MAGIC), PROTO_VERSION, version);
	struct proto_reader reader = { .reports = self, .in = in };
	int status = read_records(&reader, file);
	struct intmap *maps[] = { &reader.paths, &reader.symbols, &reader.thread_names, &reader.pids, &reader.events };
	for (size_t i = 0; i < ARRAY_LEN(maps); i++)
		intmap_release(maps[i]);
	strtab_release(&reader.texts);
	return status;
}

const struct format simpleperf_proto_format = {
	.name = "simpleperf-proto",
	.description = "simpleperf report-sample --protobuf, and Android Studio's .trace",
	.probe = proto_probe,
	.is_binary = true,
	.options = perf_unlisted_options,
	.opts_size = sizeof(struct perf_opts),
	.reader_new = simpleperf_reports_new,
	.read = proto_read,
	.finish = simpleperf_reports_finish,
	.reader_free = simpleperf_reports_free,
};
