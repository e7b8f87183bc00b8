/* Flame graphs in SVG: the embedded profile if there is one, else what is drawn. */
#include <inttypes.h>

#include "collapse/svg/embedded.h"
#include "collapse/svg/recover.h"

enum stage { BEFORE_PROFILE, IN_PROFILE, AFTER_PROFILE };

struct document {
	struct sink *sink;
	enum stage stage;
	unsigned profile_depth;
	struct embedded embedded;
	struct picture picture;
	struct buffer *text; /* where the current element's text goes; NULL: nowhere */
};

static void document_release(struct document *document)
{
	embedded_release(&document->embedded);
	picture_release(&document->picture);
}

static int on_start(void *self, const struct xml_tag *tag)
{
	struct document *document = self;
	if (!tag->depth && strcmp(tag->name, "svg") != 0)
		return input_error(sink_input(document->sink), "expected <svg>, found <%s>",
		                   DIAG_EXCERPT(slice_from(tag->name)));
	if (document->stage == AFTER_PROFILE)
		return 0;
	if (document->stage == IN_PROFILE) {
		document->text = embedded_text_of(&document->embedded, tag);
		return 0;
	}
	if (!embedded_is_start(tag)) {
		document->text = picture_start_tag(&document->picture, tag);
		return 0;
	}
	document->stage = IN_PROFILE;
	document->profile_depth = tag->depth;
	document->text = &document->embedded.margin;
	return embedded_begin(&document->embedded, tag, document->sink);
}

static int on_end(void *self, const struct xml_tag *tag)
{
	struct document *document = self;
	document->text = NULL;
	if (document->stage == BEFORE_PROFILE)
		picture_end_tag(&document->picture, tag);
	if (document->stage != IN_PROFILE || tag->depth != document->profile_depth)
		return 0;
	document->stage = AFTER_PROFILE;
	return embedded_end(&document->embedded, document->sink);
}

static int on_text(void *self, struct slice text)
{
	struct document *document = self;
	if (!document->text)
		return 0;
	xml_input_add_text(document->text, text);
	if (document->stage == BEFORE_PROFILE && document->text->len > INPUT_RECORD_MAX)
		return input_error(sink_input(document->sink), "a frame's text is longer than the limit of %zu MiB",
		                   INPUT_RECORD_MAX >> 20);
	return 0;
}

/* Frames come in any order, so with some of them missing the rest would get wrong weights. */
static int report_fault(const struct document *document, struct input *in, struct xml_fault fault)
{
	if (fault.is_after_root)
		return input_damaged(in, "%s, at line %" PRIu64 "; it is ignored", fault.cause, in->line);
	if (document->stage == IN_PROFILE)
		return input_error(in, "the embedded profile is incomplete: %s", fault.cause);
	if (document->stage == BEFORE_PROFILE && !document->picture.is_complete)
		return input_error(in, "the SVG cannot be read to its last frame: %s", fault.cause);
	return input_damaged(in, "%s at line %" PRIu64 ", but the %s before that is whole", fault.cause, in->line,
	                     document->stage == AFTER_PROFILE ? "profile" : "picture");
}

static int svg_read(void *self, struct input *in)
{
	struct sink *sink = self;
	static const struct xml_handlers handlers = { on_start, on_end, on_text };
	CLEANUP(document_release) struct document document = { .sink = sink };
	struct xml_fault fault;
	if (xml_input_read(in, &handlers, &document, &fault) < 0 ||
	    (fault.cause && report_fault(&document, in, fault) < 0))
		return -1;
	if (document.stage == AFTER_PROFILE || (document.picture.says_empty && !document.picture.boxes.count))
		return 0;
	sink_add_traits(sink, (struct profile_traits){ .from_picture = true });
	return recover_stacks(&document.picture, sink);
}

static enum probe_answer svg_probe(struct probe probe)
{
	return xml_input_has_root(probe, "svg") ? PROBE_CERTAIN : PROBE_NO;
}

const struct format svg_format = {
	.name = "svg",
	.description = "a flame graph of these tools, flamegraph.pl, inferno or py-spy",
	.probe = svg_probe,
	.is_saved_form = true,
	.read = svg_read,
};
