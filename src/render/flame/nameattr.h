/* The file of --nameattr, which gives functions their own tooltips, links and attributes. Each line holds a name and
 * then tab-separated key=value pairs. A zeroed table is empty. */
#ifndef FG_RENDER_FLAME_NAMEATTR_H
#define FG_RENDER_FLAME_NAMEATTR_H

#include "base/diag.h"
#include "base/mem.h"
#include "base/strtab.h"

/* Names are valid in XML and distinct within a function. Values are text, which the writer must escape. */
struct nameattr_attribute {
	const char *name, *value;
};

struct nameattr {
	const char *title; /* NULL: the usual tooltip */
	bool is_link;      /* the frame is an <a>, not a <g> */
	VECTOR(struct nameattr_attribute) attributes;
};

struct nameattr_table {
	struct strtab names;
	VECTOR(struct nameattr_entry *) entries; /* by the name's number */
	struct arena text;
};

void nameattr_release(struct nameattr_table *table);

/* Returns -1 after reporting. */
int nameattr_load(struct nameattr_table *table, const char *path, struct diag *diag);

/* NULL if the file does not name the function. */
const struct nameattr *nameattr_find(const struct nameattr_table *table, struct slice name);

#endif
