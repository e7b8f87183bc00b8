#include "collapse/pprof/samples.h"

#include <inttypes.h>
#include <strings.h>

#include "base/clock.h"

/* A longer chain of inlined functions is walked once for each caller, not once for each sample. */
#define WALKED_FUNCTIONS_MAX 16

void pprof_samples_release(struct pprof_samples *samples)
{
	mem_free(samples->types.items);
	intmap_release(&samples->location_numbers);
	mem_free(samples->locations.items);
	mem_free(samples->frames.items);
	intmap_release(&samples->ends);
	dropping_release(&samples->dropping);
}

/* 0 if the unit is not one of time. */
static uint64_t nanoseconds_in(struct slice unit)
{
	static const struct {
		const char *names;
		uint64_t scale;
	} units[] = {
		{ "ns nanosecond", 1 },
		{ "us \xc2\xb5s \xce\xbcs microsecond", NS_PER_US },
		{ "ms millisecond", NS_PER_MS },
		{ "s sec second", NS_PER_SECOND },
		{ "min minute", 60 * NS_PER_SECOND },
		{ "hr hour", 3600 * NS_PER_SECOND },
	};
	for (size_t i = 0; i < ARRAY_LEN(units); i++) {
		for (struct slice names = slice_from(units[i].names), name; (name = slice_next_word(&names)).len;) {
			bool is_plural = name.len > 1 && unit.len == name.len + 1 && (unit.ptr[name.len] | ' ') == 's';
			if ((unit.len == name.len || is_plural) && strncasecmp(unit.ptr, name.ptr, name.len) == 0)
				return units[i].scale;
		}
	}
	return 0;
}

static struct measure measure_of(struct pprof_type *type, bool is_usual)
{
	struct slice unit = !type->unit.len || slice_is(type->unit, "count") ? type->name : type->unit;
	type->scale = nanoseconds_in(type->unit);
	unit = type->scale ? slice_from(METRIC_UNIT_NS) : slice_is(unit, METRIC_COUNTS) ? slice_from("") : unit;
	type->scale = MAX_OF(type->scale, 1);
	return (struct measure){ type->name, unit, type->counts != SIZE_MAX, is_usual ? MEASURE_USUAL : MEASURE_OTHER };
}

/* "samples" counts those of the usual type, and NAME-samples those of the type after it. */
static size_t owner_of_counts(const struct pprof_samples *samples, size_t index, size_t usual)
{
	const struct pprof_type *types = samples->types.items;
	struct slice name = types[index].name;
	if (index == usual || !slice_is(types[index].unit, "count") || types[index].has_negatives)
		return SIZE_MAX;
	if (slice_is(name, METRIC_COUNTS))
		return usual;
	bool has_owner = slice_chop(&name, "-" METRIC_COUNTS) && index + 1 < samples->types.count &&
	                 slice_equal(name, types[index + 1].name);
	return has_owner ? index + 1 : SIZE_MAX;
}

int pprof_offer_types(struct pprof_samples *samples, size_t usual)
{
	struct pprof_type *types = samples->types.items;
	size_t count = samples->types.count, offered = 0;
	if (!count)
		return sink_error(samples->sink, "the profile names no sample type");
	CLEANUP(mem_freep) struct measure *measures = mem_alloc(count, sizeof(*measures));
	CLEANUP(mem_freep) metric_id *metrics = mem_alloc(count, sizeof(*metrics));
	CLEANUP(mem_freep) bool *is_left_out = mem_alloc(count, sizeof(*is_left_out));
	for (size_t i = 0; i < count; i++)
		types[i].counts = SIZE_MAX;
	for (size_t i = 0; i < count; i++) {
		size_t owner = owner_of_counts(samples, i, usual);
		is_left_out[i] = owner != SIZE_MAX && types[owner].counts == SIZE_MAX;
		if (is_left_out[i])
			types[owner].counts = i;
	}
	const char *wanted = sink_wants(samples->sink)->weight;
	for (size_t i = 0; i < count; i++) {
		struct measure measure = measure_of(&types[i], i == usual);
		if (types[i].has_negatives && !is_left_out[i] && !measure_pick(&measure, 1, wanted).measure) {
			diag_warn(sink_diag(samples->sink),
			          "%s: the sample type '%s' has negative values, and is left out",
			          sink_input(samples->sink)->name, DIAG_EXCERPT(types[i].name));
			is_left_out[i] = true;
		}
		if (!is_left_out[i])
			measures[offered++] = measure;
	}
	if (sink_offer(samples->sink, measures, offered, metrics) < 0)
		return -1;
	for (size_t i = count; i--;)
		types[i].metric = is_left_out[i] ? SINK_NO_METRIC : metrics[--offered];
	return 0;
}

void pprof_add_location(struct pprof_samples *samples, uint64_t id)
{
	VECTOR_PUSH(samples->locations, (struct pprof_location){ .first = samples->frames.count });
	*intmap_put(&samples->location_numbers, id) = (uint32_t)samples->locations.count;
}

void pprof_add_frame(struct pprof_samples *samples, frame_id frame)
{
	samples->locations.items[samples->locations.count - 1].count++;
	VECTOR_PUSH(samples->frames, frame);
}

/* The function before it was inlined into this one. */
void pprof_add_function(struct pprof_samples *samples, struct frame frame)
{
	if (samples->locations.items[samples->locations.count - 1].count && sink_wants(samples->sink)->keeps_modules) {
		frame_id *last = &samples->frames.items[samples->frames.count - 1];
		struct frame inlined = frames_get(sink_profile(samples->sink)->frames, *last);
		inlined.kind = FRAME_INLINED;
		*last = sink_detail(samples->sink, inlined);
	}
	pprof_add_frame(samples, sink_detail(samples->sink, frame));
}

frame_id pprof_address_name(struct pprof_samples *samples, uint64_t address)
{
	CLEANUP(buffer_release) struct buffer name = { 0 };
	buffer_printf(&name, "0x%" PRIx64, address);
	return sink_frame(samples->sink, buffer_slice(&name));
}

static node_id descend(struct pprof_samples *samples, node_id node, uint32_t index)
{
	struct pprof_location location = samples->locations.items[index];
	uint32_t *end =
		location.count > WALKED_FUNCTIONS_MAX ? intmap_put(&samples->ends, intmap_pair(node, index)) : NULL;
	if (end && *end)
		return *end;
	while (location.count--)
		node = sink_child(samples->sink, node, samples->frames.items[location.first + location.count]);
	if (end)
		*end = node;
	return node;
}

/* The outermost function that matches decides. */
static size_t dropped_of(struct pprof_samples *samples, struct pprof_location *location)
{
	for (size_t i = 0; !location->is_judged && i < location->count; i++)
		if (dropping_takes(&samples->dropping, profile_frame_name(sink_profile(samples->sink),
		                                                          samples->frames.items[location->first + i])))
			location->dropped = i + 1;
	location->is_judged = true;
	return location->dropped;
}

static node_id descend_to_drop(struct pprof_samples *samples, node_id node, const struct pprof_location *location)
{
	for (size_t i = location->count; i-- > location->dropped;)
		node = sink_child(samples->sink, node, samples->frames.items[location->first + i]);
	return node;
}

static int add_values(struct pprof_samples *samples, const uint64_t *values, struct sample sample)
{
	struct sink *sink = samples->sink;
	for (size_t i = 0; i < samples->types.count; i++) {
		struct pprof_type *type = &samples->types.items[i];
		type->has_data |= values[i] != 0;
		if (type->metric == SINK_NO_METRIC)
			continue;
		sample.metric = type->metric;
		sample.count = type->counts == SIZE_MAX ? 0 : values[type->counts];
		if (values[i] > INT64_MAX || sample.count > INT64_MAX)
			return sink_error(
				sink,
				"a sample is negative, as in the difference of two profiles; give the two to fg-diff");
		if (__builtin_mul_overflow(values[i], type->scale, &sample.weight.whole))
			return sink_error(sink, "a sample is longer than the limit of 2^64 - 1 nanoseconds");
		if ((values[i] || sample.count) && sink_add(sink, &sample) < 0)
			return -1;
	}
	return 0;
}

int pprof_add_sample(struct pprof_samples *samples, const uint64_t *ids, size_t count, const uint64_t *values,
                     struct sample origin)
{
	struct sink *sink = samples->sink;
	sink_count_records(sink, 1);
	node_id node = PROFILE_ROOT;
	/* As in pprof, matches at the root stay, so that a stack is not lost whole. */
	for (bool may_drop = false; count--;) {
		uint32_t number = intmap_get(&samples->location_numbers, ids[count]);
		if (!number)
			return input_error(sink_input(sink),
			                   "a sample is at location %" PRIu64
			                   ", which the profile lacks; is it cut off?",
			                   ids[count]);
		if (sink_check_depth(sink, sink_depth(sink, node) + samples->locations.items[number - 1].count) < 0)
			return -1;
		struct pprof_location *location = &samples->locations.items[number - 1];
		bool is_dropped = samples->dropping.drop.newest && dropped_of(samples, location);
		if (is_dropped && may_drop) {
			node = descend_to_drop(samples, node, location);
			break;
		}
		may_drop |= !is_dropped;
		node = descend(samples, node, number - 1);
	}
	origin.stack = node;
	return add_values(samples, values, origin);
}

void pprof_report(const struct pprof_samples *samples)
{
	CLEANUP(buffer_release) struct buffer others = { 0 };
	const struct pprof_type *shown = NULL;
	for (size_t i = 0; i < samples->types.count; i++) {
		const struct pprof_type *type = &samples->types.items[i];
		if (type->metric == METRIC_SHOWN)
			shown = type;
		else if (type->has_data)
			measure_list(&others, &(struct measure){ type->name, type->unit, .role = MEASURE_OTHER });
	}
	if (shown && !shown->has_data && others.len)
		diag_warn(sink_diag(samples->sink), "%s: the sample type '%s' is all zero; --weight can pick from %s",
		          sink_input(samples->sink)->name, DIAG_EXCERPT(shown->name), buffer_string(&others));
}
