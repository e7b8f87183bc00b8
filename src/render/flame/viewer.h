/* What turns the static picture into the viewer: the profile, the settings, and the script. */
#ifndef FG_RENDER_FLAME_VIEWER_H
#define FG_RENDER_FLAME_VIEWER_H

#include "render/flame/frames.h"

/* `original` is the profile before --reverse. Call it ahead of the picture, which the script then hides before it is
 * laid out. Under --cp, this adds every name to the graph's palette map. */
void flame_viewer_write(struct xml *xml, struct flame_graph *graph, const struct projection *original,
                        struct diag *diag);

#endif
