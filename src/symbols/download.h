/* Files from the debuginfod servers that $DEBUGINFOD_URLS names. Each is fetched by a thread, so that a recording goes
 * on meanwhile. Once the servers have failed or run out of time, the process asks them no more. */
#ifndef FG_SYMBOLS_DOWNLOAD_H
#define FG_SYMBOLS_DOWNLOAD_H

#include <gelf.h>

#include "base/diag.h"
#include "symbols/build-id.h"

enum download_kind { DOWNLOAD_PROGRAM, DOWNLOAD_DEBUG_FILE };

/* For the caller to end. Each is NULL, or of the build that was asked for. */
struct downloaded {
	Elf *elf;
	Elf *shared; /* what dwz has moved out of a debug file */
};

struct download;

/* NULL if there is nobody to ask. `path` is for messages, and must outlive the result. */
struct download *download_start(enum download_kind kind, struct build_id id, const char *path, struct diag *diag);
/* All of these accept NULL. The last two free the download. */
bool download_is_over(const struct download *download);
struct downloaded download_finish(struct download *download);
void download_cancel(struct download *download);

bool download_has_servers(void);

#endif
