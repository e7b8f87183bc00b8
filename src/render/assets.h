/* The scripts and styles of page/, viewer/ and plot/, embedded at build time by embed.sh. They go into CDATA sections
 * of a document in any encoding, so they must be ASCII and free of "]]>". */
#ifndef FG_RENDER_ASSETS_H
#define FG_RENDER_ASSETS_H

#include "base/slice.h"

extern const struct slice asset_viewer_script;
extern const struct slice asset_viewer_style;
extern const struct slice asset_plot_script;
extern const struct slice asset_plot_style;
extern const struct slice asset_plot_page_style;

#endif
