#include "collapse/perf/data-header.h"

#include <inttypes.h>

#include "collapse/perf/data-events.h"
#include "collapse/perf/data-simpleperf.h"
#include "perf/cursor.h"

#define MAGIC UINT64_C(0x32454c4946524550) /* "PERFILE2" in little-endian order */
#define PIPE_HEADER_SIZE 16
#define FEATURES_MAX 256
#define SECTION_SIZE_MAX ((size_t)64 << 20)

struct section {
	uint64_t offset, size;
};

struct file_header {
	uint64_t magic, size, attr_entry_size;
	struct section attrs, data, unused;
	uint64_t features[FEATURES_MAX / 64];
};

static int refuse(struct input *in, const char *what)
{
	return input_error(in, "%s; convert it with perf: perf script -i FILE | %s", what, in->diag->tool);
}

static int report_cut(struct input *in, uint64_t size)
{
	return input_error(in, "the recording is cut off at byte %" PRIu64 ", before its first sample", size);
}

static int check_magic(struct input *in, uint64_t magic)
{
	if (magic == MAGIC)
		return 0;
	if (magic == __builtin_bswap64(MAGIC))
		return refuse(in, "this was recorded on a machine of the other byte order");
	if (slice_starts_with(input_window(in), "PERFFILE"))
		return refuse(in, "this is in the first version of perf's format");
	return input_error(in, "byte 0: expected PERFILE2, with which perf.data starts");
}

static bool lies_within(struct section section, uint64_t file_size)
{
	return section.offset <= file_size && section.size <= file_size - section.offset;
}

/* `budget` keeps the events from listing the same ids over and over. */
static int read_event(struct input *in, struct decoder *decoder, struct slice entry, uint64_t *budget)
{
	struct section where;
	struct slice attr = slice_take(entry, entry.len - sizeof(where));
	memcpy(&where, slice_end(attr), sizeof(where));
	if (where.size > *budget)
		return 0;
	*budget -= where.size;

	CLEANUP(buffer_release) struct buffer ids = { 0 };
	if (input_read_at(in, where.offset, (size_t)where.size, &ids) < 0)
		return -1;
	return ids.len == where.size && data_add_event(decoder, attr, buffer_slice(&ids));
}

static int read_events(struct input *in, struct decoder *decoder, const struct file_header *header, uint64_t file_size)
{
	uint64_t entry_size = header->attr_entry_size, budget = MIN_OF(file_size, SECTION_SIZE_MAX);
	if (entry_size < DATA_ATTR_SIZE_MIN + sizeof(struct section) || !header->attrs.size ||
	    header->attrs.size % entry_size || header->attrs.size > SECTION_SIZE_MAX)
		return input_error(in,
		                   "byte %zu: a list of %" PRIu64 " bytes cannot hold events of %" PRIu64 " bytes each",
		                   offsetof(struct file_header, attr_entry_size), header->attrs.size, entry_size);
	if (!lies_within(header->attrs, file_size))
		return report_cut(in, file_size);

	CLEANUP(buffer_release) struct buffer entries = { 0 };
	if (input_read_at(in, header->attrs.offset, (size_t)header->attrs.size, &entries) < 0)
		return -1;
	for (size_t at = 0; at + entry_size <= entries.len; at += entry_size) {
		int status = read_event(in, decoder, (struct slice){ entries.data + at, (size_t)entry_size }, &budget);
		if (status == 0)
			return input_error(in, "byte %" PRIu64 ": the event's list of ids is damaged",
			                   header->attrs.offset + at);
		if (status < 0)
			return -1;
	}
	return 0;
}

static int read_feature(struct input *in, struct decoder *decoder, unsigned feature, struct section where)
{
	CLEANUP(buffer_release) struct buffer bytes = { 0 };
	if (input_read_at(in, where.offset, (size_t)MIN_OF(where.size, SECTION_SIZE_MAX), &bytes) < 0)
		return -1;
	if (feature >= SIMPLEPERF_FIRST_FEATURE ? simpleperf_add_feature(decoder, feature, buffer_slice(&bytes))
	                                        : data_add_feature(decoder, feature, buffer_slice(&bytes)))
		return 0;
	return input_damaged(in, "byte %" PRIu64 ": perf's header section %u is damaged", where.offset, feature);
}

/* A table with a row for each feature that is present follows the data. */
static int read_features(struct input *in, struct decoder *decoder, const uint64_t *features, uint64_t file_size,
                         struct data_extent *extent)
{
	CLEANUP(buffer_release) struct buffer table = { 0 };
	if (input_read_at(in, extent->end, FEATURES_MAX * sizeof(struct section), &table) < 0)
		return -1;
	struct cursor rows = { .rest = buffer_slice(&table) };
	for (unsigned feature = 0; feature < FEATURES_MAX; feature++) {
		if (!(features[feature / 64] >> feature % 64 & 1))
			continue;
		struct section where;
		cursor_copy(&rows, &where, sizeof(where));
		if (rows.overran || !lies_within(where, file_size))
			extent->lacks_features = true;
		else if ((data_feature_is_of_use(feature) || simpleperf_feature_is_of_use(feature)) &&
		         read_feature(in, decoder, feature, where) < 0)
			return -1;
	}
	return 0;
}

static int read_sections(struct input *in, struct decoder *decoder, const struct file_header *header,
                         struct data_extent *extent)
{
	if (header->features[0] >> FEATURE_DIRECTORY & 1)
		return input_error(in,
		                   "this is one part of a recording in perf's directory format; convert the whole: "
		                   "perf script -i DIRECTORY | %s",
		                   in->diag->tool);
	extent->begin = header->data.offset;
	if (extent->begin < header->size || __builtin_add_overflow(extent->begin, header->data.size, &extent->end))
		return input_error(in, "byte %zu: the place of the data is damaged",
		                   offsetof(struct file_header, data));

	uint64_t file_size;
	if (input_make_seekable(in, &file_size) < 0 || read_events(in, decoder, header, file_size) < 0)
		return -1;
	if (extent->begin > file_size)
		return report_cut(in, file_size);
	if (header->features[SIMPLEPERF_FIRST_FEATURE / 64])
		decoder_expect_simpleperf(decoder);
	if (header->data.size || decoder_is_of_simpleperf(decoder))
		return read_features(in, decoder, header->features, file_size, extent);
	extent->end = DATA_END_UNKNOWN;
	extent->is_unfinished = true;
	return 0;
}

int data_header_read(struct input *in, struct decoder *decoder, struct data_extent *extent)
{
	struct file_header header = { 0 };
	if (input_fill(in, sizeof(header)) < 0)
		return -1;
	struct slice start = input_window(in);
	memcpy(&header, start.ptr, MIN_OF(sizeof(header), start.len));
	if (check_magic(in, header.magic) < 0)
		return -1;
	if (start.len < PIPE_HEADER_SIZE)
		return report_cut(in, start.len);

	*extent = (struct data_extent){ .begin = PIPE_HEADER_SIZE, .end = DATA_END_UNKNOWN };
	if (header.size == PIPE_HEADER_SIZE)
		return 0;
	if (header.size < sizeof(header))
		return input_error(in, "byte %zu: expected a header size of %d or %zu, found %" PRIu64,
		                   offsetof(struct file_header, size), PIPE_HEADER_SIZE, sizeof(header), header.size);
	if (start.len < sizeof(header))
		return report_cut(in, start.len);
	return read_sections(in, decoder, &header, extent);
}
