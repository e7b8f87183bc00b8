/* Tables as text for people, and as TSV, CSV and JSON for programs. */
#ifndef FG_RENDER_TABLE_WRITERS_H
#define FG_RENDER_TABLE_WRITERS_H

#include "io/output.h"
#include "model/table.h"

struct report {
	VECTOR(struct table) tables;
	struct slice summary; /* sentences, a line each, that go above the tables; TSV and CSV leave them out */
	const char *unit;     /* the profile's */
	size_t width;         /* of the terminal; 0: there is none, and nothing is shortened */
	bool colour;
};

typedef void table_writer(struct output *out, const struct report *report);

table_writer table_write_text; /* leaves out empty tables and columns */
table_writer table_write_json;
/* These write the first table, which must exist. */
table_writer table_write_tsv;
table_writer table_write_csv;

#endif
