/* How the events of a GstShark datastream are laid out. They carry no lengths, so only a layout finds the next one. */
#ifndef FG_COLLAPSE_GST_CTF_LAYOUT_H
#define FG_COLLAPSE_GST_CTF_LAYOUT_H

#include <endian.h>

#include "base/arena.h"
#include "collapse/gst/session.h"

#define CTF_ID_LIMIT 256
#define CTF_ID_INIT 0

enum ctf_type { CTF_STRING, CTF_INTEGER, CTF_FLOAT };

enum ctf_use {
	CTF_UNDECLARED,
	CTF_UNDECODABLE,      /* it has a field whose size is not known */
	CTF_SKIPPED,          /* it is no tracer's that we know */
	CTF_ONE_RECORD,       /* its fields make one record */
	CTF_RECORD_PER_FIELD, /* each field is the value of a core or of the pad that it is named after */
	CTF_UNCOUNTED_CORES,  /* cpuusage, before ctf_layout_set_cores */
};

struct ctf_field {
	struct slice name;
	enum ctf_type type;
	unsigned size; /* in bytes; 0 for a string */
	void *target;  /* in the layout's record: a slice for a string, else a uint64_t or `value`; NULL if unused */
};

struct ctf_layout {
	struct slice name;
	enum ctf_use use;
	VECTOR(struct ctf_field) fields;
	struct gst_record record; /* the latest event's */
	uint64_t skipped;         /* events, for the reader to count */
};

struct ctf_layouts {
	struct ctf_layout by_id[CTF_ID_LIMIT];
	struct arena names;
};

/* The layouts that GstShark has written since 0.5.2. */
struct ctf_layouts *ctf_layouts_new(void);
void ctf_layouts_freep(struct ctf_layouts **layouts);

/* Each complete event declaration in the text of a metadata file replaces the layout of its id. */
void ctf_layouts_declare(struct ctf_layouts *layouts, struct slice metadata);

void ctf_layout_set_cores(struct ctf_layout *layout, size_t count);

/* Decode the fields at the start of `payload` into the layout's record. Returns where they end, or NULL if they are
 * not all there. */
const char *ctf_layout_decode(struct ctf_layout *layout, struct slice payload);

/* The value of a field that is a number. */
double ctf_field_value(const struct ctf_field *field, const char *bytes);

static inline uint64_t ctf_load(const char *bytes, unsigned size)
{
	uint64_t value = 0;
	if (size == sizeof(value))
		memcpy(&value, bytes, sizeof(value));
	else if (size == sizeof(uint32_t))
		memcpy(&value, bytes, sizeof(uint32_t));
	else
		memcpy(&value, bytes, size);
	return le64toh(value);
}

#endif
