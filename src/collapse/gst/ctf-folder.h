/* What lies beside a datastream in GstShark's folder. A pipe has nothing beside it, and nor has a datastream under
 * another name, which may have been taken out of its folder. */
#ifndef FG_COLLAPSE_GST_CTF_FOLDER_H
#define FG_COLLAPSE_GST_CTF_FOLDER_H

#include "collapse/gst/ctf-layout.h"

#define CTF_METADATA_MARK "/* CTF 1."

/* A killed run leaves the metadata empty or cut off; the built-in layouts then stand. Returns -1 after reporting. */
int ctf_folder_read_metadata(const struct input *datastream, struct ctf_layouts *layouts);

/* Give the session the latest dot file of the graphic tracer, if there is one. */
void ctf_folder_suggest_pipeline(const struct input *datastream, struct gst_session *session);

#endif
