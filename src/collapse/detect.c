#include "collapse/detect.h"

#include "collapse/line-prefix.h"
#include "collapse/lookalike.h"
#include "collapse/no-break.h"
#include "collapse/prompt.h"
#include "io/decode.h"

/* Nearly every input shows what it is within this many bytes. */
#define PROBE_SIZE_FIRST ((size_t)64 << 10)

struct detection {
	struct input *in;
	struct probe probe;
	bool may_be_text, strips_colour;
};

/* What the probes say about one head. */
struct verdict {
	int index; /* of the first certain format, else of the first possible one, else -1 */
	bool is_certain;
	int rivals[2]; /* the first two possible formats */
	size_t rival_count;
};

static bool is_text(struct slice head)
{
	return !slice_find_byte(head, '\0');
}

static int fill(struct detection *detection, size_t size)
{
	if (input_fill(detection->in, size + 1) < 0)
		return -1;
	struct slice window = input_window(detection->in);
	detection->probe = (struct probe){ slice_take(window, MIN_OF(window.len, size)), window.len <= size };
	return 0;
}

static int strip_colour(struct detection *detection, size_t size)
{
	if (!detection->strips_colour)
		decode_strip_colour(detection->in);
	detection->strips_colour = true;
	return fill(detection, size);
}

static int look(struct detection *detection, size_t size)
{
	if (fill(detection, size) < 0)
		return -1;
	struct slice head = detection->probe.head;
	return detection->may_be_text && decode_has_colour(head) && is_text(head) ? strip_colour(detection, size) : 0;
}

/* Folded text, the last format, is no rival when it is only possible, and does not outvote others when it is certain:
 * any line that ends in a number fits it. */
static struct verdict ask_probes(struct probe probe)
{
	struct verdict verdict = { .index = -1 };
	for (int i = 0; i < (int)format_count; i++) {
		enum probe_answer answer = formats[i]->probe(probe);
		bool is_last = i + 1 == (int)format_count;
		if (answer == PROBE_CERTAIN && !(is_last && verdict.rival_count))
			return (struct verdict){ .index = i, .is_certain = true };
		if (answer != PROBE_NO && verdict.index < 0)
			verdict.index = i;
		if (answer == (is_last ? PROBE_CERTAIN : PROBE_POSSIBLE) &&
		    verdict.rival_count < ARRAY_LEN(verdict.rivals))
			verdict.rivals[verdict.rival_count++] = i;
	}
	return verdict;
}

/* Undo what a terminal has done to the start of a text. */
static int clean_head(struct detection *detection)
{
	if (look(detection, PROBE_SIZE_FIRST) < 0 || (detection->may_be_text && decode_lone_returns(detection->in) < 0))
		return -1;
	return look(detection, PROBE_SIZE_FIRST);
}

/* UTF-16 without a byte order mark is binary data here. */
static int refuse_binary(struct input *in, const char *expected)
{
	return diag_error(
		in->diag,
		"%s: binary data that is not a profile in %s; if it is UTF-16 with no byte order mark, convert "
		"it with `iconv -f UTF-16LE -t UTF-8` (or UTF-16BE)",
		in->name, expected);
}

static int refuse(struct input *in, struct probe probe)
{
	static const char advice[] = "--list-formats shows what can be read, and --from overrides detection";
	if (!is_text(probe.head))
		return refuse_binary(in, "a known format");
	no_break_warn(in, probe);
	struct slice line = { 0 };
	while (!line.len && probe.head.len)
		line = slice_trim_left(input_trim_line(slice_next_field(&probe.head, '\n')));
	return diag_error(in->diag, "%s: not a profile in a known format (it starts '%s'); %s", in->name,
	                  DIAG_EXCERPT(line), advice);
}

static int choose_format(struct detection *detection, const struct format *fallback)
{
	struct input *in = detection->in;
	const char *lookalike = lookalike_describe(detection->probe);
	struct verdict verdict = ask_probes(detection->probe);
	if (!verdict.is_certain && !detection->probe.is_whole) {
		if (look(detection, PROBE_SIZE_MAX) < 0)
			return -1;
		verdict = ask_probes(detection->probe);
	}
	if (verdict.index < 0 && fallback)
		return format_find(fallback->name);
	if (!lookalike && !verdict.is_certain)
		lookalike = lookalike_describe_unclaimed(detection->probe);
	if (lookalike)
		return diag_error(in->diag, "%s: this is %s", in->name, lookalike);
	if (verdict.rival_count > 1)
		return diag_error(in->diag, "%s: this could be %s or %s; say which with --from", in->name,
		                  formats[verdict.rivals[0]]->name, formats[verdict.rivals[1]]->name);
	return verdict.index >= 0 ? verdict.index : refuse(in, detection->probe);
}

int detect_format(struct input *in, const struct format *forced, const struct format *fallback)
{
	struct detection detection = { .in = in, .may_be_text = !forced || !forced->is_binary };
	if (decode_detect(in) < 0 || clean_head(&detection) < 0)
		return -1;
	int index = forced ? format_find(forced->name) : choose_format(&detection, fallback);
	if (index < 0 || formats[index]->is_binary)
		return index;
	struct slice head = detection.probe.head;
	if (head.len >= 2 && !head.ptr[0] != !head.ptr[1]) /* as in the first character of UTF-16 */
		return refuse_binary(in, "a format of text");
	if (formats[index]->starts_lines_with_names)
		line_prefix_warn(in, detection.probe);
	if (!formats[index]->has_no_break_spaces && is_text(head))
		no_break_warn(in, detection.probe);
	prompt_pass_over(in, formats[index]);
	/* Colours may begin anywhere. A format of text can also come packed in a container of its own, though. */
	bool has_more_text = !detection.probe.is_whole && is_text(head);
	return has_more_text && strip_colour(&detection, PROBE_SIZE_FIRST) < 0 ? -1 : index;
}
