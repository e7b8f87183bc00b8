/* The records of GStreamer's tracers into the model, whether they came from a debug log or from a CTF folder. */
#ifndef FG_COLLAPSE_GST_SESSION_H
#define FG_COLLAPSE_GST_SESSION_H

#include "base/cli.h"
#include "collapse/gst/record.h"
#include "model/sink.h"

struct gst_opts {
	const char *pipeline_path;
};

/* The flags of both formats; their target is a struct gst_opts. */
extern const struct cli_option gst_options[];

/* These have the shapes that struct format asks for, so that a reader's state may be the session itself. */
void *gst_session_new(const void *opts, struct sink *sink);
int gst_session_finish(void *self);
void gst_session_free(void *self);

struct gst_session;

/* It counts the record, and applies --time-range. Returns -1 after reporting. */
int gst_session_add(struct gst_session *session, const struct gst_record *record);

/* Use this dot file, which was found beside the trace, unless --pipeline names another. */
void gst_session_suggest_pipeline(struct gst_session *session, const char *path);

#endif
