/* The whole profile as XML, in the form of docs/svg-format.md. */
#ifndef FG_RENDER_FLAME_EMBEDDED_PROFILE_H
#define FG_RENDER_FLAME_EMBEDDED_PROFILE_H

#include "io/output.h"
#include "model/projection.h"

/* The names that were written, in their order there. Release it with mem_free(names.items). */
typedef VECTOR(frame_id) embedded_names;

/* Write a <profile> element, for use inside <metadata>. */
embedded_names embedded_profile_write(struct output *out, const struct projection *projection);

#endif
