/* Work makes each buffer later than the last by its own time, so errors add up. A clock lets no buffer out early, and
 * one that is late does not delay the next. So the earliest buffers of each part of a paced run lie on one line. */
#include "collapse/gst/pace.h"

#include <math.h>

#define PREROLL 2 /* buffers that leave before the clock runs */
#define PARTS 4
#define JITTER_NS 6e5
#define DRIFT 2e-4 /* of a device's clock against the system's */
#define TAIL_ERROR 0.02
#define MOST_OF_RUN 0.7
/* At an unusual rate, steady work could pass for a clock. There a long gap must also be followed by a short one, which
 * under a clock gives a correlation of -0.5. */
#define CATCH_UP_BUFFERS_MIN 30
#define CATCH_UP_CORRELATION (-0.3)
/* So does work that comes in cycles, as with an encoder's kinds of frame; but then the gaps repeat. */
#define CYCLE_MAX 8
#define CYCLE_CORRELATION 0.5
/* That between a buffer's lateness and its stay is at most -0.7 where it waits for the clock. */
#define WAIT_BUFFERS_MIN 12
#define WAIT_CORRELATION (-0.5)
#define WAIT_SLOPE (-0.5)
#define WAIT_SHARE_MIN 0.1 /* of the period */
/* Steady work could hit a whole rate by chance in a short stream. */
#define WHOLE_RATE_BUFFERS_MIN 12
#define WHOLE_RATE_MAX 144

static const double usual_hz[] = { 1,  2,  5,  7.5, 10,  12.5, 15,         20,         24,        25,
	                           30, 50, 60, 90,  100, 120,  24 / 1.001, 30 / 1.001, 60 / 1.001 };
static const double audio_hz[] = { 44100, 48000 };
static const double audio_frames[] = { 1024, 1152, 4096, 4608 };

struct stream {
	const struct span *stays;
	size_t count;
};

struct fit {
	double count, x, y, xx, yy, xy;
};

static void fit_add(struct fit *fit, double x, double y)
{
	*fit = (struct fit){
		fit->count + 1, fit->x + x, fit->y + y, fit->xx + x * x, fit->yy + y * y, fit->xy + x * y
	};
}

/* Both are NAN where nothing varies. */
static double fit_slope(const struct fit *fit)
{
	return (fit->count * fit->xy - fit->x * fit->y) / (fit->count * fit->xx - fit->x * fit->x);
}

static double fit_correlation(const struct fit *fit)
{
	return fit_slope(fit) *
	       sqrt((fit->count * fit->xx - fit->x * fit->x) / (fit->count * fit->yy - fit->y * fit->y));
}

static struct stream stream_of(const struct gst_pace *pace)
{
	return (struct stream){ pace->stays.items + PREROLL, pace->stays.count - PREROLL };
}

/* When a buffer left, against a clock of this period. */
static double lateness_ns(struct stream stream, size_t i, double period_ns)
{
	return (double)stream.stays[i].start_ns - (double)stream.stays[0].start_ns +
	       (double)stream.stays[i].duration_ns - (double)i * period_ns;
}

static size_t earliest_of_part(struct stream stream, size_t part, double period_ns)
{
	size_t earliest = part * stream.count / PARTS;
	for (size_t i = earliest; i < (part + 1) * stream.count / PARTS; i++)
		if (lateness_ns(stream, i, period_ns) < lateness_ns(stream, earliest, period_ns))
			earliest = i;
	return earliest;
}

static double period_between(struct stream stream, size_t first, size_t last)
{
	return (lateness_ns(stream, last, 0) - lateness_ns(stream, first, 0)) / (double)(last - first);
}

static bool keeps_period(struct stream stream, double period_ns)
{
	double least_ns = INFINITY, most_ns = -INFINITY;
	for (size_t part = 0; part < PARTS; part++) {
		double late_ns = lateness_ns(stream, earliest_of_part(stream, part, period_ns), period_ns);
		least_ns = fmin(least_ns, late_ns);
		most_ns = fmax(most_ns, late_ns);
	}
	return most_ns - least_ns < fmin(JITTER_NS + DRIFT * period_ns * (double)stream.count, period_ns / 4);
}

static double correlation_of_gaps(struct stream stream, size_t lag)
{
	struct fit fit = { 0 };
	double period_ns = period_between(stream, 0, stream.count - 1);
	for (size_t i = lag + 1; i < stream.count; i++)
		fit_add(&fit, period_between(stream, i - lag - 1, i - lag) - period_ns,
		        period_between(stream, i - 1, i) - period_ns);
	return fit_correlation(&fit);
}

static bool catches_up(struct stream stream)
{
	if (stream.count < CATCH_UP_BUFFERS_MIN)
		return false;
	for (size_t lag = 2; lag <= CYCLE_MAX; lag++)
		if (correlation_of_gaps(stream, lag) > CYCLE_CORRELATION)
			return false;
	return correlation_of_gaps(stream, 1) < CATCH_UP_CORRELATION;
}

static double find_usual_hz(struct stream stream)
{
	for (size_t i = 0; i < ARRAY_LEN(usual_hz); i++)
		if (keeps_period(stream, 1e9 / usual_hz[i]))
			return usual_hz[i];
	for (size_t i = 0; i < ARRAY_LEN(audio_hz); i++)
		for (size_t j = 0; j < ARRAY_LEN(audio_frames); j++)
			if (keeps_period(stream, 1e9 * audio_frames[j] / audio_hz[i]))
				return audio_hz[i] / audio_frames[j];
	return 0;
}

static double find_unusual_hz(struct stream stream)
{
	double period_ns = period_between(stream, 0, stream.count - 1);
	period_ns = period_between(stream, earliest_of_part(stream, 0, period_ns),
	                           earliest_of_part(stream, PARTS - 1, period_ns));
	double whole_hz = round(1e9 / period_ns);
	if (stream.count >= WHOLE_RATE_BUFFERS_MIN && whole_hz >= 1 && whole_hz <= WHOLE_RATE_MAX &&
	    keeps_period(stream, 1e9 / whole_hz))
		return whole_hz;
	return keeps_period(stream, period_ns) && catches_up(stream) ? 1e9 / period_ns : 0;
}

double gst_pace_find(const struct gst_pace *pace, struct pipeline *pipeline)
{
	if (pace->stays.count < PREROLL + PARTS)
		return 0;
	struct stream stream = stream_of(pace);
	double usual = find_usual_hz(stream), hz = usual > 0 ? usual : find_unusual_hz(stream);
	double length_ns =
		(double)pace->last_ns - (double)stream.stays[0].start_ns - (double)stream.stays[0].duration_ns;
	if (pace->count > GST_PACE_KEPT &&
	    fabs(length_ns * hz / 1e9 / (double)(pace->count - PREROLL - 1) - 1) > TAIL_ERROR)
		return 0;
	if (!(pipeline->paced_hz > 0) && length_ns >= MOST_OF_RUN * (double)pipeline->run_ns) {
		pipeline->paced_hz = hz;
		pipeline->pace_is_unusual = hz > usual;
	}
	return hz;
}

bool gst_pace_is_kept_here(const struct gst_pace *pace, double hz)
{
	struct stream stream = stream_of(pace);
	struct fit fit = { 0 };
	for (size_t i = 0; i < stream.count; i++) {
		double stay_ns = (double)stream.stays[i].duration_ns;
		fit_add(&fit, lateness_ns(stream, i, 1e9 / hz) - stay_ns, stay_ns);
	}
	return stream.count >= WAIT_BUFFERS_MIN && fit.y / fit.count >= WAIT_SHARE_MIN * 1e9 / hz &&
	       fit_slope(&fit) < WAIT_SLOPE && fit_correlation(&fit) < WAIT_CORRELATION;
}
