/* global Axis */
/* exported Intervals */

/** From and to, in nanoseconds since the input's start, as --time-range counts. @typedef {[number, number]} Interval */

/** Arithmetic on intervals of time. Each result lies within `whole`, and has no more digits than can be seen. */
class Intervals {
	/** @param {Interval} interval @param {Interval} whole @returns {Interval} */
	static fit([from, to], whole) {
		const least = Math.max(10, whole[1] * 1e-11);
		const length = Math.min(Math.max(to - from, least), whole[1] - whole[0]);
		const grain = Math.max(1, 10 ** Math.floor(Math.log10(length / 100)));
		const start = Math.max(whole[0], Math.min(from, whole[1] - length));
		/** @param {number} time */
		const round = (time) => Math.round(time / grain) * grain;
		return [
			start === whole[0] ? start : Math.max(round(start), whole[0]),
			start + length >= whole[1] ? whole[1] : Math.min(round(start) + round(length), whole[1]),
		];
	}

	/** @param {number} one @param {number} other @param {Interval} whole */
	static between(one, other, whole) {
		const [from, to] = [one, other].map((time) => Math.max(whole[0], Math.min(time, whole[1])));
		return Intervals.fit([Math.min(from, to), Math.max(from, to)], whole);
	}

	/** `factor` times as long, with the point at `share` of it standing still. @param {Interval} interval @param {number} factor @param {Interval} whole */
	static scaled([from, to], factor, whole, share = 0.5) {
		const start = from + (to - from) * share * (1 - factor);
		return Intervals.fit([start, start + (to - from) * factor], whole);
	}

	/** Later by `share` of its length. @param {Interval} interval @param {number} share @param {Interval} whole */
	static moved([from, to], share, whole) {
		return Intervals.fit([from + (to - from) * share, to + (to - from) * share], whole);
	}

	/** @param {Interval} interval @param {Interval} whole */
	static unlessWhole(interval, whole) {
		return interval[0] <= whole[0] && interval[1] >= whole[1] ? null : interval;
	}

	/** @param {number} ns */
	static seconds(ns) {
		return (ns / 1e9).toFixed(9).replace(/\.?0+$/, "");
	}

	/** As --time-range takes it. @param {Interval} interval */
	static text([from, to]) {
		return `${Intervals.seconds(from)}-${Intervals.seconds(to)}`;
	}

	/** The reverse; null if it is nonsense or outside. @param {string | undefined} text @param {Interval} whole @returns {Interval | null} */
	static parse(text, whole) {
		const ends = /^(\d*\.?\d*)-(\d*\.?\d*)$/.exec(text ?? "")?.slice(1);
		if (!ends) return null;
		const [from, to] = ends.map((end, i) => (end ? Math.round(Number(end) * 1e9) : whole[i]));
		return from < to && from < whole[1] && to > whole[0] ? [Math.max(from, whole[0]), Math.min(to, whole[1])] : null;
	}

	/** For people. @param {Interval} interval */
	static label(interval) {
		const length = Axis.format(interval[1] - interval[0], "ns", undefined, 3);
		return `${Intervals.text(interval).replace("-", "\u2013")} s (${length})`;
	}
}
