/* atrace's markers: slices, asynchronous slices and counters. */
#include "collapse/android/session-private.h"

static int32_t parse_pid(struct slice text)
{
	uint64_t pid;
	return slice_to_u64(text, &pid) && pid <= INT32_MAX ? (int32_t)pid : 0;
}

/* A pid is too short for memchr to pay. */
static struct slice take_pid(struct slice *rest)
{
	size_t len = 0;
	while (len < rest->len && rest->ptr[len] != '|')
		len++;
	struct slice pid = slice_take(*rest, len);
	*rest = slice_skip(*rest, len + (len < rest->len));
	return pid;
}

static bool parse_value(struct slice text, double *value)
{
	struct weight size;
	text = slice_trim(text);
	bool is_negative = slice_eat(&text, "-");
	if (weight_parse(text, &size) != WEIGHT_VALID)
		return false;
	*value = is_negative ? -weight_to_double(size) : weight_to_double(size);
	return true;
}

/* Any process may write it, but there is one GPU. Only the table of counters keeps them apart. */
static void add_mediatek_value(struct android_session *session, const char *kind, const char *unit, struct slice name,
                               struct counter_point point)
{
	struct counter_series *whole = android_add_counter(session, kind, name, unit, point);
	if (!whole || sink_wants(session->sink)->keeps_timeline)
		return;
	whole->is_hidden = true;
	android_add_counter(session, kind, buffer_slice(&session->scratch), unit, point);
}

void android_add_process_counter(struct android_session *session, uint64_t time_ns, int32_t pid, struct slice name,
                                 double value)
{
	if (!android_keeps_trace(session)) {
		android_pass_time(session, time_ns);
		return;
	}
	char digits[NUMBER_TEXT_MAX];
	struct buffer *label = &session->scratch;
	label->len = 0;
	buffer_add(label, name);
	buffer_add_string(label, " of process ");
	buffer_add(label, (struct slice){ digits, number_format(digits, (uint32_t)pid) });

	if (slice_is(name, "gpu_freq")) {
		add_mediatek_value(session, GPU_FREQUENCY_KIND, "Hz", name,
		                   (struct counter_point){ time_ns, value * ANDROID_HZ_PER_MHZ });
	} else if (slice_is(name, "gpu_loading")) {
		add_mediatek_value(session, GPU_BUSY_KIND, "percent", name, (struct counter_point){ time_ns, value });
	} else {
		struct counter_series *counter = android_add_counter(session, "atrace", buffer_slice(label), "",
		                                                     (struct counter_point){ time_ns, value });
		if (counter)
			counter->pid = pid;
		android_note_vsync(session, name, time_ns);
	}
}

/* NAME|VALUE[|more] */
static void add_counter(struct android_session *session, const struct android_origin *origin, int32_t pid,
                        struct slice rest)
{
	struct slice name = slice_next_field(&rest, '|');
	double value;
	if (parse_value(slice_next_field(&rest, '|'), &value))
		android_add_process_counter(session, origin->time_ns, pid, name, value);
}

/* "pid=PID name=NAME value=VALUE": MediaTek's own tracepoint. */
static void add_keyed_counter(struct android_session *session, const struct android_origin *origin, struct slice rest)
{
	int32_t pid = parse_pid(slice_next_word(&rest));
	struct slice name = slice_next_word(&rest), text = slice_next_word(&rest);
	double value;
	if (slice_eat(&name, "name=") && slice_eat(&text, "value=") && parse_value(text, &value))
		android_add_process_counter(session, origin->time_ns, pid, name, value);
}

/* S and F have NAME|COOKIE. G and H have TRACK|NAME|COOKIE, where H may leave the name out. */
static void add_async(struct android_session *session, const struct android_origin *origin, char type,
                      struct slice rest)
{
	const char *bar = slice_find_last_byte(rest, '|');
	if (!bar)
		return;
	struct slice name = slice_between(rest.ptr, bar);
	struct slice matched_by = type == 'G' || type == 'H' ? slice_next_field(&name, '|') : name;
	struct buffer *key = &session->scratch;
	key->len = 0;
	buffer_add(key, (struct slice){ (const char *)&origin->pid, sizeof(origin->pid) });
	buffer_add(key, matched_by);
	buffer_add(key, slice_between(bar, slice_end(rest)));
	if (type == 'S' || type == 'G')
		android_begin_async(session, origin, android_intern(session, name), buffer_slice(key));
	else
		android_end_async(session, origin, buffer_slice(key));
}

void android_add_marker(struct android_session *session, const struct android_origin *origin, struct slice body)
{
	while (body.len && (slice_last(body) == '\n' || slice_last(body) == '\0' || is_blank(slice_last(body))))
		body.len--;
	android_pass_time(session, origin->time_ns);
	if (slice_eat(&body, "pid=")) {
		add_keyed_counter(session, origin, body);
		return;
	}
	if (!body.len || (body.len > 1 && body.ptr[1] != '|'))
		return;
	char type = body.ptr[0];
	body = slice_skip(body, MIN_OF(body.len, 2));
	struct slice pid = take_pid(&body);
	struct android_origin writer = *origin;
	writer.pid = origin->pid ? origin->pid : parse_pid(pid);

	if (type == 'B') {
		android_begin_slice(session, &writer, android_intern(session, body));
	} else if (type == 'E') {
		struct slice name = slice_trim(slice_next_field(&body, '|'));
		android_end_slice(session, &writer, name.len ? android_intern(session, name) : 0);
	} else if (!sink_wants(session->sink)->keeps_trace) {
		return;
	} else if (type == 'C') {
		add_counter(session, origin, parse_pid(pid), body);
	} else if (slice_find_byte(slice_from("SFGH"), type)) {
		writer.pid = parse_pid(pid);
		add_async(session, &writer, type, body);
	}
}
