#include "collapse/detect.h"

#include "base/decode.h"

/* Nearly every input shows what it is within this many bytes. */
#define PROBE_SIZE_FIRST ((size_t)64 << 10)
#define PROMPT_LEN_MAX 200

static int look(struct input *in, size_t size, struct probe *probe)
{
	if (input_fill(in, size + 1) < 0)
		return -1;
	struct slice window = input_window(in);
	*probe = (struct probe){ slice_take(window, MIN_OF(window.len, size)), window.len <= size };
	return 0;
}

static bool is_text(struct slice head)
{
	return !slice_find_byte(head, '\0');
}

/* "$ ", "user@host:~/src$ ", "(env) [root@host src]# " or "PS C:\src> ". It has to be recognised, because a command
 * such as `head -n 20` is also a valid folded stack. */
static bool is_prompt(struct slice line)
{
	line.len = MIN_OF(line.len, PROMPT_LEN_MAX);
	if (slice_starts_with(line, "{") || slice_starts_with(line, "<")) /* JSON or XML on one line */
		return false;
	if (slice_starts_with(line, "PS ") && slice_contains(line, "> "))
		return true;
	struct slice word = slice_next_word(&line);
	if (slice_starts_with(word, "(") && slice_ends_with(word, ")"))
		word = slice_next_word(&line);

	bool names_host = slice_find_byte(word, '@') || slice_contains(word, ":~") || slice_contains(word, ":/");
	for (int taken = 0; taken < (names_host ? 3 : 1) && word.len && !slice_find_byte(word, ';'); taken++) {
		char sign = slice_last(word);
		if (names_host ? sign == '$' || sign == '#' || sign == '%' : slice_is(word, "$") || slice_is(word, "%"))
			return !slice_trim(line).len || !is_digit(slice_trim(line).ptr[0]);
		word = slice_next_word(&line);
	}
	return false;
}

static void skip_prompts(struct input *in, struct probe probe)
{
	const char *taken_to = probe.head.ptr;
	uint64_t lines = 0;
	for (struct slice line; probe_next_line(&probe, &line);) {
		lines++;
		if (!line.len)
			continue;
		if (!is_prompt(line))
			return;
		input_consume(in, (size_t)(probe.head.ptr - taken_to), lines);
		taken_to = probe.head.ptr;
		lines = 0;
	}
}

/* What the probes say about one head. */
struct verdict {
	int index; /* of the first certain format, else of the first possible one, else -1 */
	bool is_certain;
	size_t rival_count; /* the possible formats but folded text, which is the last resort */
	struct buffer rivals;
};

static void verdict_release(struct verdict *verdict)
{
	buffer_release(&verdict->rivals);
}

static void ask_probes(struct probe probe, struct verdict *verdict)
{
	verdict->index = -1;
	verdict->rival_count = verdict->rivals.len = 0;
	for (size_t i = 0; i < format_count && !verdict->is_certain; i++) {
		enum probe_answer answer = formats[i]->probe(probe);
		verdict->is_certain = answer == PROBE_CERTAIN;
		if (verdict->is_certain || (answer == PROBE_POSSIBLE && verdict->index < 0))
			verdict->index = (int)i;
		if (answer == PROBE_POSSIBLE && i + 1 < format_count)
			buffer_printf(&verdict->rivals, "%s%s", verdict->rival_count++ ? " or " : "", formats[i]->name);
	}
}

/* What people take for a profile, and what to run instead. */
static const char *advice_on_lookalike(struct slice head)
{
	if (slice_starts_with(head, "\177ELF"))
		return "a program, not a profile; record it with `fg-record -- PROGRAM`, or name it with --exe beside "
		       "its gmon.out";
	if (slice_starts_with(head, "FLR") && head.len > 3 && head.ptr[3] == '\0')
		return "a Java Flight Recorder file; convert it with async-profiler's `jfrconv --output collapsed`";
	if (slice_starts_with(head, "#") && slice_contains(head, "\n# Samples: ") &&
	    (slice_contains(head, "\n# Overhead ") || slice_contains(head, "\n# Children ")))
		return "the output of perf report, which has no whole stacks; give the perf.data file itself, or `perf "
		       "script`";
	return NULL;
}

static int refuse(struct input *in, struct probe probe)
{
	static const char advice[] = "--list-formats shows what can be read, and --from overrides detection";
	if (!is_text(probe.head))
		return diag_error(in->diag, "%s: binary data that is not a profile in a known format; %s", in->name,
		                  advice);
	struct slice line = { 0 };
	while (!line.len && probe.head.len)
		line = slice_trim(slice_next_field(&probe.head, '\n'));
	return diag_error(in->diag, "%s: not a profile in a known format (it starts '%s'); %s", in->name,
	                  DIAG_EXCERPT(line), advice);
}

int detect_format(struct input *in, const struct format *forced)
{
	struct probe probe;
	if (decode_detect(in) < 0 || look(in, PROBE_SIZE_FIRST, &probe) < 0)
		return -1;
	if (forced ? !forced->is_binary : is_text(probe.head)) {
		if (decode_has_colour(probe.head))
			decode_strip_colour(in);
		if (look(in, PROBE_SIZE_FIRST, &probe) < 0)
			return -1;
		if (!slice_find_byte(probe.head, '\n') && slice_find_byte(slice_trim(probe.head), '\r'))
			return input_error(in,
			                   "lines end in a carriage return alone; convert them with tr '\\r' '\\n'");
		skip_prompts(in, probe);
	}
	if (forced)
		return format_find(forced->name);

	if (look(in, PROBE_SIZE_FIRST, &probe) < 0)
		return -1;
	if (advice_on_lookalike(probe.head))
		return diag_error(in->diag, "%s: this is %s", in->name, advice_on_lookalike(probe.head));
	CLEANUP(verdict_release) struct verdict verdict = { 0 };
	ask_probes(probe, &verdict);
	if (!verdict.is_certain && !probe.is_whole) {
		if (look(in, PROBE_SIZE_MAX, &probe) < 0)
			return -1;
		ask_probes(probe, &verdict);
	}
	if (!verdict.is_certain && verdict.rival_count > 1)
		return diag_error(in->diag, "%s: this could be %s; say which with --from", in->name,
		                  buffer_string(&verdict.rivals));
	return verdict.index >= 0 ? verdict.index : refuse(in, probe);
}
