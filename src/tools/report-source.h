/* fg-report --source: the text of the lines that have weight, from the files of this machine. */
#ifndef FG_TOOLS_REPORT_SOURCE_H
#define FG_TOOLS_REPORT_SOURCE_H

#include "base/diag.h"
#include "model/model.h"
#include "render/table/writers.h"

/* Add a table for each of the hottest functions, with its source and the shares of its lines. */
void report_add_listings(struct report *report, const struct model *model, struct diag *diag);
/* Give the table of lines a column with their text. */
void report_add_source_column(struct table *lines, const struct model *model, struct diag *diag);

#endif
