/* How long a frame may take: the time between vsyncs, which changes with the display's rate. */
#include <math.h>
#include <stdlib.h>

#include "collapse/android/session-private.h"

#define DEFAULT_HZ 60
#define NEIGHBOURS 8 /* on each side */
#define PERIOD_MIN_NS 2000000
#define PERIOD_MAX_NS 50000000
#define RATE_ERROR 0.03

static const double usual_hz[] = { 24, 30, 40, 48, 50, 60, 72, 80, 90, 96, 120, 144, 165, 240 };

void android_note_vsync(struct android_session *session, struct slice counter, uint64_t time_ns)
{
	enum vsync_source source = VSYNC_SOURCES;
	if (slice_is(counter, "VSYNC-app"))
		source = VSYNC_APP;
	else if (slice_is(counter, "VSYNC-sf") || slice_is(counter, "VSYNC"))
		source = VSYNC_COMPOSITOR;
	else if (slice_eat(&counter, "HW_VSYNC") &&
	         (!counter.len || (slice_eat(&counter, "_") && slice_all(counter, is_digit))))
		source = VSYNC_HARDWARE;
	if (source != VSYNC_SOURCES)
		VECTOR_PUSH(session->vsyncs[source], time_ns);
}

static int rising(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

void android_choose_vsyncs(struct android_session *session)
{
	enum vsync_source source = 0;
	while (source + 1 < VSYNC_SOURCES && session->vsyncs[source].count < 2)
		source++;
	session->vsync_source = source;
	if (session->vsyncs[source].count)
		qsort(session->vsyncs[source].items, session->vsyncs[source].count, sizeof(uint64_t), rising);
}

/* A vsync that nobody asked for is not traced, so the longer gaps are no periods. */
static double rate_near(const uint64_t *times_ns, size_t count, size_t at)
{
	uint64_t gaps_ns[2 * NEIGHBOURS];
	size_t gaps = 0;
	for (size_t i = at - MIN_OF(at, NEIGHBOURS); i + 1 < count && i < at + NEIGHBOURS; i++)
		if (times_ns[i + 1] - times_ns[i] >= PERIOD_MIN_NS && times_ns[i + 1] - times_ns[i] <= PERIOD_MAX_NS)
			gaps_ns[gaps++] = times_ns[i + 1] - times_ns[i];
	if (!gaps)
		return DEFAULT_HZ;
	qsort(gaps_ns, gaps, sizeof(*gaps_ns), rising);
	uint64_t short_ns = gaps_ns[gaps / 4];
	while (gaps_ns[gaps - 1] > short_ns + short_ns / 4)
		gaps--;
	size_t middle = gaps / 2;
	return 1e9 / (double)gaps_ns[middle];
}

uint64_t android_budget_ns(const struct android_session *session, uint64_t time_ns)
{
	if (session->opts->frame_hz > 0)
		return (uint64_t)fmin(round(1e9 / session->opts->frame_hz), (double)INT64_MAX);
	const uint64_t *times_ns = session->vsyncs[session->vsync_source].items;
	size_t count = session->vsyncs[session->vsync_source].count, low = 0;
	for (size_t high = count; low < high;) {
		size_t middle = low + (high - low) / 2;
		if (times_ns[middle] <= time_ns)
			low = middle + 1;
		else
			high = middle;
	}
	double hz = rate_near(times_ns, count, low - (low > 0));
	for (size_t i = 0; count && i < ARRAY_LEN(usual_hz); i++)
		if (fabs(hz - usual_hz[i]) <= RATE_ERROR * usual_hz[i])
			hz = usual_hz[i];
	return (uint64_t)(1e9 / hz + 0.5);
}
