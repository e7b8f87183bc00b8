/* The types that a chunk's metadata declares, and the reading of values by them. Layouts differ between JDKs and
 * profilers, so a field is found by its name. A zeroed table is empty. */
#ifndef FG_COLLAPSE_JFR_TYPES_H
#define FG_COLLAPSE_JFR_TYPES_H

#include "base/arena.h"
#include "base/intmap.h"
#include "collapse/jfr/wire.h"

/* The fields that are of use. */
enum jfr_role {
	JFR_UNUSED,
	JFR_START,
	JFR_DURATION,
	JFR_THREAD,
	JFR_STACK,
	JFR_STATE,
	JFR_COUNT,
	JFR_SIZE,
	JFR_TLAB_SIZE,
	JFR_NAME,
	JFR_VALUE,
	JFR_OS_NAME,
	JFR_OS_ID,
	JFR_IS_VIRTUAL,
	JFR_IS_TRUNCATED,
	JFR_FRAMES,
	JFR_METHOD,
	JFR_LINE,
	JFR_TYPE,
	JFR_DESCRIPTOR,
	JFR_ROLES,
};

enum jfr_layout { JFR_FIELDS, JFR_BYTE, JFR_NUMBER, JFR_FLOAT, JFR_DOUBLE, JFR_STRING };

struct jfr_field {
	uint64_t type_id;
	const struct jfr_type *type;
	enum jfr_role role;
	bool is_array;
	bool is_pooled; /* it holds a key to its type's pool */
};

struct jfr_type {
	struct slice name;
	enum jfr_layout layout;
	size_t first_field, field_count;
};

struct jfr_types {
	VECTOR(struct jfr_type) list;
	VECTOR(struct jfr_field) fields;
	struct intmap by_id; /* to positions in `list`, plus one */
	const struct jfr_type *string;
	struct arena names;
};

struct jfr_value {
	const struct jfr_field *field; /* NULL: the record has none */
	const char *at;
	uint64_t number; /* or key */
};

struct jfr_record {
	struct jfr_value of[JFR_ROLES];
};

/* `body` is what follows the metadata event's type. If that is damaged, returns false and leaves the table empty. */
bool jfr_types_read(struct jfr_types *types, struct slice body);
void jfr_types_release(struct jfr_types *types);

/* NULL if there is none. */
const struct jfr_type *jfr_types_find(const struct jfr_types *types, uint64_t id);

/* Take one value of the type. `record` gets its fields, unless it is NULL. */
void jfr_types_take(const struct jfr_types *types, const struct jfr_type *type, struct jfr_cursor *cursor,
                    struct jfr_record *record);

#endif
