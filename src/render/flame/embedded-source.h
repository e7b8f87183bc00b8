/* For --source: the text of the lines that have weight, and of their neighbours. */
#ifndef FG_RENDER_FLAME_EMBEDDED_SOURCE_H
#define FG_RENDER_FLAME_EMBEDDED_SOURCE_H

#include "model/profile.h"
#include "render/xml.h"

void embedded_source_write(struct xml *xml, const struct profile *profile, struct diag *diag);

#endif
