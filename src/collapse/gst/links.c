#include "collapse/gst/links.h"

/* An element's first buffers settle the matter. */
#define BUFFERS_EXAMINED 200
/* One match in many could be chance, so a link needs one for every so many buffers. */
#define BUFFERS_PER_VOTE 10
/* With no element left to examine, only one record in this many is looked at, in case a new element appears. */
#define IDLE_RECORDS 4096
#define IDLE_STRIDE 61

struct link_witness {
	uint64_t buffers;
	uint64_t time_ns, delay_ns; /* its latest; GST_NONE once they have matched */
	uint32_t source;            /* of that delay */
	uint32_t feeder, feeder_votes;
};

void link_prover_release(struct link_prover *prover)
{
	strtab_release(&prover->names);
	mem_free(prover->witnesses.items);
	intmap_release(&prover->votes);
}

static uint32_t witness_of(struct link_prover *prover, struct slice name)
{
	uint32_t id = strtab_intern(&prover->names, name);
	if (id == prover->witnesses.count)
		VECTOR_PUSH(prover->witnesses, (struct link_witness){ .time_ns = GST_NONE, .delay_ns = GST_NONE });
	return id;
}

/* The element of ELEMENT_src or ELEMENT_src_N, or STRTAB_NONE for a pad of any other name. */
static uint32_t owner_of(struct link_prover *prover, struct slice pad)
{
	return gst_chop_pad(&pad, "_src") ? witness_of(prover, pad) : STRTAB_NONE;
}

static uint32_t find_feeder(const struct link_prover *prover, const struct link_witness *witness, uint32_t pid)
{
	if (witness->delay_ns == witness->time_ns)
		return witness->source;
	for (size_t age = 1; age <= MIN_OF(prover->delay_count, LINK_DELAYS_KEPT); age++) {
		const struct link_delay *earlier = &prover->delays[(prover->delay_count - age) % LINK_DELAYS_KEPT];
		if (earlier->delay_ns == witness->delay_ns - witness->time_ns && earlier->pid == pid)
			return earlier->element;
	}
	return STRTAB_NONE;
}

/* A buffer's two records come in the order in which the tracers were named, so this follows either. */
static void examine(struct link_prover *prover, uint32_t element, uint32_t pid)
{
	struct link_witness *witness = &prover->witnesses.items[element];
	if (witness->buffers > BUFFERS_EXAMINED || witness->delay_ns == GST_NONE ||
	    witness->time_ns > witness->delay_ns)
		return;
	uint32_t feeder = find_feeder(prover, witness, pid);
	if (feeder == STRTAB_NONE || feeder == element)
		return;
	witness->time_ns = witness->delay_ns = GST_NONE;
	uint32_t votes = ++*intmap_put(&prover->votes, intmap_pair(feeder, element));
	if (votes > witness->feeder_votes) {
		witness->feeder = feeder;
		witness->feeder_votes = votes;
	}
}

void link_prover_add(struct link_prover *prover, const struct gst_record *record)
{
	if (++prover->records_since_news > IDLE_RECORDS && prover->records_since_news % IDLE_STRIDE)
		return;
	if (record->tracer == GST_PROCTIME) {
		uint32_t element = witness_of(prover, record->element);
		struct link_witness *witness = &prover->witnesses.items[element];
		witness->time_ns = record->duration_ns;
		if (++witness->buffers <= BUFFERS_EXAMINED)
			prover->records_since_news = 0;
		examine(prover, element, record->pid);
		return;
	}

	uint32_t element = owner_of(prover, record->pad), source = owner_of(prover, record->from);
	if (element == STRTAB_NONE)
		return;
	prover->witnesses.items[element].delay_ns = record->duration_ns;
	prover->witnesses.items[element].source = source;
	examine(prover, element, record->pid);
	prover->delays[prover->delay_count++ % LINK_DELAYS_KEPT] =
		(struct link_delay){ record->pid, element, record->duration_ns };
}

void link_prover_conclude(const struct link_prover *prover, struct pipeline *pipeline)
{
	for (uint32_t element = 0; element < prover->witnesses.count; element++) {
		const struct link_witness *witness = &prover->witnesses.items[element];
		if (!witness->feeder_votes ||
		    (uint64_t)witness->feeder_votes * BUFFERS_PER_VOTE < MIN_OF(witness->buffers, BUFFERS_EXAMINED))
			continue;
		element_id from = pipeline_element(pipeline, strtab_get(&prover->names, witness->feeder));
		pipeline_link(pipeline, from, pipeline_element(pipeline, strtab_get(&prover->names, element)));
	}
}
