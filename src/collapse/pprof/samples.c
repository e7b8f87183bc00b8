#include "collapse/pprof/samples.h"

#include <inttypes.h>

/* A longer chain of inlined functions is walked once for each caller, not once for each sample. */
#define WALKED_FUNCTIONS_MAX 16

void pprof_samples_release(struct pprof_samples *samples)
{
	mem_free(samples->types.items);
	intmap_release(&samples->location_numbers);
	mem_free(samples->locations.items);
	mem_free(samples->frames.items);
	intmap_release(&samples->ends);
}

/* 0 if the unit is not one of time. */
static uint64_t nanoseconds_in(struct slice unit)
{
	static const char *const names[] = { "nanoseconds", "microseconds", "milliseconds", "seconds" };
	uint64_t scale = 1;
	for (size_t i = 0; i < ARRAY_LEN(names); i++, scale *= 1000)
		if (slice_is(unit, names[i]))
			return scale;
	return 0;
}

static int choose_wanted(struct pprof_samples *samples, const char *wanted)
{
	const struct pprof_type *types = samples->types.items;
	size_t count = samples->types.count;
	for (samples->column = 0; samples->column < count; samples->column++)
		if (slice_is(types[samples->column].name, wanted))
			return 0;
	bool wants_time = strcmp(wanted, "time") == 0 || strcmp(wanted, PROFILE_UNIT_NS) == 0;
	for (samples->column = 0; samples->column < count; samples->column++)
		if (wants_time && nanoseconds_in(types[samples->column].unit))
			return 0;

	CLEANUP(buffer_release) struct buffer names = { 0 };
	for (size_t i = 0; i < count; i++)
		buffer_printf(&names, "%s%s", i ? ", " : "", DIAG_EXCERPT(types[i].name));
	return input_error(samples->sink->in, "this profile cannot be weighed by '%s'; it has %s", wanted,
	                   buffer_string(&names));
}

int pprof_choose_type(struct pprof_samples *samples, size_t usual)
{
	struct sink *sink = samples->sink;
	if (!samples->types.count)
		return input_error(sink->in, "the profile names no sample type");
	samples->column = usual;
	if (sink->opts.weight && sink_weighs(sink, sink->opts.weight) && choose_wanted(samples, sink->opts.weight) < 0)
		return -1;

	struct pprof_type type = samples->types.items[samples->column];
	samples->scale = nanoseconds_in(type.unit);
	if (samples->scale)
		return sink_unit(sink, slice_from(PROFILE_UNIT_NS));
	samples->scale = 1;
	struct slice unit = !type.unit.len || slice_is(type.unit, "count") ? type.name : type.unit;
	return !unit.len || slice_is(unit, "samples") ? 0 : sink_unit(sink, unit);
}

void pprof_add_location(struct pprof_samples *samples, uint64_t id)
{
	VECTOR_PUSH(samples->locations, (struct pprof_location){ samples->frames.count, 0 });
	*intmap_put(&samples->location_numbers, id) = (uint32_t)samples->locations.count;
}

void pprof_add_frame(struct pprof_samples *samples, frame_id function)
{
	VECTOR_PUSH(samples->frames, function);
	samples->locations.items[samples->locations.count - 1].count++;
}

void pprof_add_address(struct pprof_samples *samples, uint64_t address)
{
	CLEANUP(buffer_release) struct buffer name = { 0 };
	buffer_printf(&name, "0x%" PRIx64, address);
	pprof_add_frame(samples, sink_frame(samples->sink, buffer_slice(&name)));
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

int pprof_add_sample(struct pprof_samples *samples, const uint64_t *ids, size_t count, int64_t value)
{
	struct sink *sink = samples->sink;
	sink->records++;
	if (value < 0)
		return input_error(sink->in, "a sample is negative, as in the difference of two profiles; give the two "
		                             "to fg-diff");
	uint64_t weight;
	if (__builtin_mul_overflow((uint64_t)value, samples->scale, &weight))
		return input_error(sink->in, "a sample is longer than the limit of 2^64 - 1 nanoseconds");

	node_id node = PROFILE_ROOT;
	while (count--) {
		uint32_t number = intmap_get(&samples->location_numbers, ids[count]);
		if (!number)
			return input_error(sink->in,
			                   "a sample is at location %" PRIu64
			                   ", which the profile lacks; is it cut off?",
			                   ids[count]);
		if (sink_check_depth(sink,
		                     sink->profile->nodes[node].depth + samples->locations.items[number - 1].count) < 0)
			return -1;
		node = descend(samples, node, number - 1);
	}
	return weight ? sink_sample(sink, node, weight_of(weight)) : 0;
}
