/* global Axis, Intervals */
/* exported PlotLine, firstWhere, timeText */

/** A pointer this near to a sample means it. */
const POINT_REACH_PX = 2;
/** Further from a sample than this, and than so many of the usual gaps between samples, there is no data. */
const DATA_REACH_PX = 8;
const DATA_REACH_GAPS = 1.5;

/**
 * What a series says at the pointer.
 * @typedef {object} PlotReading
 * @property {string} name
 * @property {string} stroke the classes that give its colour and dashes
 * @property {string} value
 * @property {string} when
 * @property {string} [note]
 * @property {number} [x] where to mark it
 * @property {number} y
 */

/** The first index at which a test holds, given that it holds from there on. @template T @param {T[]} items @param {(item: T) => boolean} test */
function firstWhere(items, test) {
	let [low, high] = [0, items.length];
	while (low < high) {
		const middle = (low + high) >> 1;
		if (test(items[middle])) high = middle;
		else low = middle + 1;
	}
	return low;
}

/** In seconds, as --time-range takes it; to the microsecond, unless the axis shows less. @param {number} ns @param {Axis} time */
function timeText(ns, time) {
	return `${Intervals.seconds(time.step < 1e5 ? ns : Math.floor(ns / 1000) * 1000)} s`;
}

/** One series of values over time. Its shapes are those of model/trace.h. */
class PlotLine {
	/** @param {SVGElement} group as lines.c writes it */
	constructor(group) {
		const { name, axis, shape, reach, points } = group.dataset;
		this.name = name ?? "";
		this.side = Number(axis);
		this.shape = shape;
		this.stroke = [...(group.querySelector(".line")?.classList ?? [])].filter((each) => each !== "line" && each !== "dot").join(" ");
		const pairs = (points ?? "").split(" ").filter(Boolean).map((point) => point.split(",").map(Number));
		/** Each with the time that its value holds for, which for a sampled line is an instant. */
		this.points = pairs.map(([time, value], i) => {
			const from = shape === "covering" ? Math.max(pairs[i - 1]?.[0] ?? 0, time - Number(reach)) : time;
			const next = pairs[i + 1]?.[0] ?? (shape === "held" ? Infinity : time);
			return { time, value, from, to: shape === "stepped" || shape === "held" ? next : time };
		});
		const gaps = pairs.slice(1).map(([time], i) => time - pairs[i][0]);
		this.usualGap = gaps.sort((a, b) => a - b)[gaps.length >> 1] ?? 0;
	}

	/** The line's corners in sight, as time, value, and 1 where it starts anew. @param {Axis} time @returns {number[][]} */
	within({ low, high }) {
		const { points } = this;
		const [first, end] = [firstWhere(points, ({ to }) => to >= low), firstWhere(points, ({ from }) => from > high)];
		const inside = points.slice(first, end);
		if (this.shape !== "sampled") {
			return inside.flatMap(({ from, to, value }, i) => [
				[Math.max(from, low), value, Number(from !== inside[i - 1]?.to)],
				[Math.min(to, high), value, 0],
			]);
		}
		/** @param {number} at @param {number} next */
		const crossing = (at, next) => {
			const [a, b] = [points[next - 1], points[next]];
			return a && b ? [[at, a.value + ((b.value - a.value) * (at - a.time)) / (b.time - a.time), 0]] : [];
		};
		return [...crossing(low, first), ...inside.map((point) => [point.time, point.value, 0]), ...crossing(high, end)];
	}

	/** Within a few pixels it is the highest, or no one could point at a spike. @param {Axis} time @param {number} x */
	pointAt(time, x) {
		const { points } = this;
		const at = time.value(x);
		const perPixel = (time.high - time.low) / (time.to - time.from);
		const reach = POINT_REACH_PX * perPixel;
		const near = points.slice(firstWhere(points, ({ to }) => to >= at - reach), firstWhere(points, ({ from }) => from > at + reach));
		const holder = near.find(({ from, to }) => from <= at && at <= to && to - from > 2 * reach);
		if (near.length) return holder ?? near.reduce((best, point) => (point.value > best.value ? point : best));
		if (this.shape !== "sampled") return undefined;
		const next = firstWhere(points, (point) => point.time > at);
		const [before, after] = [points[next - 1], points[next]];
		const nearest = !before || (after && after.time - at < at - before.time) ? after : before;
		const limit = Math.max(DATA_REACH_PX * perPixel, before && after ? DATA_REACH_GAPS * this.usualGap : 0);
		return nearest && Math.abs(nearest.time - at) <= limit ? nearest : undefined;
	}

	/** @param {Axis} time @param {Axis} values @param {number} x @returns {PlotReading[]} */
	read(time, values, x) {
		const point = this.pointAt(time, x);
		if (!point) return [];
		const { name, stroke, shape } = this;
		const lead = shape === "sampled" ? "at" : shape === "covering" ? `${timeText(point.from, time)} to` : "since";
		const mark = shape === "sampled" ? time.pixel(point.time) : x;
		const value = Axis.format(point.value, values.unit);
		return [{ name, stroke, value, when: `${lead} ${timeText(point.time, time)}`, x: mark, y: values.pixel(point.value) }];
	}

	/** The lowest and the highest corner of each pixel's column: more would only slow the drawing. @param {number[][]} corners @param {Axis} time */
	static thin(corners, time) {
		if (corners.length <= 2 * (time.to - time.from)) return corners;
		/** @type {Map<number, number[][]>} */
		const columns = new Map();
		for (const corner of corners) {
			const column = Math.floor(time.pixel(corner[0]));
			const [first, low, high] = columns.get(column) ?? [corner, corner, corner];
			columns.set(column, [first, corner[1] < low[1] ? corner : low, corner[1] >= high[1] ? corner : high, corner]);
		}
		return [...columns.values()].flatMap((four) => [...new Set(four)].sort((a, b) => a[0] - b[0]));
	}

	/** @param {number[][]} corners @param {Axis} time @param {Axis} values */
	static pathOf(corners, time, values) {
		const moves = PlotLine.thin(corners, time).map(([at, value, startsAnew], index) => {
			const place = `${time.pixel(at).toFixed(1)} ${values.pixel(value).toFixed(1)}`;
			return index && !startsAnew ? `L${place}` : `M${place}h0.01`;
		});
		return moves.join("");
	}
}
