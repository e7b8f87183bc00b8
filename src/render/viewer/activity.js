/* global Axis, Memo, context2d, histogram, html, nodesInBursts, nodesThrough, nodesUnder */
/* exported Bars, HeatMap, Layers */

const BAR_WIDTH_PX = 2;
const HEAT_ROWS = 50;
const HEAT_ROW_PX = 3;
const HEAT_COLUMN_MIN_PX = 3;
const HEAT_COLUMNS_MIN = 4;

/** @typedef {{rowOf: Int32Array, count: number}} Rows the row of each thread, or -1 */

/** Which samples the charts of activity draw in each colour, from the back to the front. */
class Layers {
	/** @param {Viewer} viewer @param {Samples} samples */
	constructor(viewer, samples) {
		const { tree, waits } = samples;
		this.viewer = viewer;
		this.tree = tree;
		/** By node; null if nothing waits. */
		this.work = waits.length ? Uint8Array.from(tree.name, (name) => Number(!waits.includes(name))) : null;
		this.bursts = samples.whole && nodesInBursts(samples, samples.whole, this.work);
		/** @type {Memo<Uint8Array | null>} */
		this.matched = new Memo();
		/** @type {Memo<Uint8Array | null>} */
		this.pointed = new Memo();
	}

	/** Without a mask, a layer has all samples. */
	get list() {
		const { matches, hovered, cursor, highlighted, view } = this.viewer;
		const named = matches?.named;
		const frame = hovered ?? cursor;
		const matched = this.matched.get([named], () => (named ? nodesUnder(this.tree, (name) => named[name] > 0) : null));
		const pointed = this.pointed.get([frame, highlighted], () => {
			if (highlighted < 0) return null;
			return frame?.name === highlighted ? nodesThrough(this.tree, view, frame) : nodesUnder(this.tree, (name) => name === highlighted);
		});
		return [
			...(this.work ? [{ colour: "hint", mask: null }] : []),
			{ colour: "activity", mask: this.work },
			{ colour: "burst", mask: this.bursts },
			...(pointed ? [{ colour: "accent", mask: pointed }] : []),
			...(matched ? [{ colour: "match", mask: matched }] : []),
		];
	}
}

/** A canvas of weights over time. Each layer's sums are kept until they change. */
class ActivityChart {
	/** @param {Viewer} viewer @param {Samples} samples @param {string} id @param {string} label */
	constructor(viewer, samples, id, label) {
		this.viewer = viewer;
		this.samples = samples;
		this.canvas = html("canvas", { role: "img", "aria-label": label });
		this.element = html("div", { id, class: "track" }, this.canvas);
		/** By colour. @type {Record<string, Memo<Float64Array>>} */
		this.memos = {};
		/** @type {Memo<void>} */
		this.paintedFor = new Memo();
		/** By colour, as last drawn. @type {Record<string, Float64Array>} */
		this.sums = {};
	}

	/**
	 * @param {Layers} layers @param {Interval} interval @param {number} bins @param {Rows} rows @param {number[]} size in CSS pixels
	 * @param {(context: CanvasRenderingContext2D, sums: Float64Array, top: number, colour: string) => void} paintLayer
	 */
	paint(layers, interval, bins, rows, [width, height], paintLayer) {
		const { theme, state } = this.viewer;
		const keys = [state.measure, String(interval), bins, rows];
		const drawn = layers.list.map(({ colour, mask }) => {
			const make = () => histogram(this.samples, state.measure, interval, bins, rows, mask);
			return /** @type {const} */ ([colour, (this.memos[colour] ??= new Memo()).get([...keys, mask], make)]);
		});
		const { activity, hint = activity, accent, match } = (this.sums = Object.fromEntries(drawn));
		this.paintedFor.get([activity, accent, match, width, height, theme.isDark, String(state.window)], () => {
			const [top] = [activity, hint].map((sums) => sums.reduce((a, b) => Math.max(a, b), 0)).filter(Boolean);
			const ratio = Math.min(devicePixelRatio, 2);
			const [across, down] = [width, height].map((length) => Math.round(length * ratio));
			if (across !== this.canvas.width || down !== this.canvas.height) Object.assign(this.canvas, { width: across, height: down });
			this.canvas.style.height = `${height}px`;
			const context = context2d(this.canvas);
			context.clearRect(0, 0, across, down);
			for (const [colour, sums] of top ? drawn : []) {
				context.fillStyle = theme.colour(colour);
				paintLayer(context, sums, top, colour);
			}
		});
	}
}

/** A row of bars for all threads together, or for each. */
class Bars extends ActivityChart {
	/** @param {number} width */
	static countIn(width) {
		return Math.max(1, Math.round(width / BAR_WIDTH_PX));
	}

	/** @param {Layers} layers @param {Interval} interval @param {Rows} rows @param {number} width @param {number} rowHeight */
	draw(layers, interval, rows, width, rowHeight) {
		const bins = Bars.countIn(width);
		this.paint(layers, interval, bins, rows, [width, rows.count * rowHeight], (context, sums, top) => {
			const [step, height] = [this.canvas.width / bins, this.canvas.height / rows.count];
			context.beginPath();
			for (let i = 0; i < sums.length; i++) {
				if (!sums[i]) continue;
				const [bin, foot] = [i % bins, Math.round((Math.floor(i / bins) + 1) * height)];
				const tall = Math.max(1, Math.round(Math.min(sums[i] / top, 1) * height * 0.88));
				const left = Math.round(bin * step);
				context.rect(left, foot - tall, Math.round((bin + 1) * step) - left, tall);
			}
			context.fill();
		});
	}
}

/** A column for each second, and a row for each fiftieth of it, from the bottom up. */
class HeatMap extends ActivityChart {
	/** The time that a column covers. */
	step = 1e9;
	/** @type {Interval} */
	interval = [0, 1];

	/** @param {Layers} layers @param {Interval} interval @param {Rows} rows just one @param {number} width */
	draw(layers, interval, rows, width) {
		const [from, to] = (this.interval = interval);
		const least = ((to - from) * HEAT_COLUMN_MIN_PX) / width;
		const isShort = to - from < HEAT_COLUMNS_MIN * 1e9;
		const step = (this.step = Axis.roundStep(Math.max(isShort ? (to - from) / 20 : 1e9, least, HEAT_ROWS)));
		const [first, end] = [Math.floor(from / step), Math.ceil(to / step)];
		const size = [width, HEAT_ROWS * HEAT_ROW_PX];
		this.paint(layers, [first * step, end * step], (end - first) * HEAT_ROWS, rows, size, (context, sums, top, colour) => {
			const [scale, height] = [this.canvas.width / (to - from), this.canvas.height / HEAT_ROWS];
			for (let i = 0; i < sums.length && colour !== "hint"; i++) {
				if (!sums[i]) continue;
				const start = (first + Math.floor(i / HEAT_ROWS)) * step - from;
				const [left, right] = [start, start + step].map((time) => Math.round(time * scale));
				const faintest = colour === "activity" || colour === "burst" ? 0.08 : 0.6;
				context.globalAlpha = faintest + (1 - faintest) * Math.min(sums[i] / top, 1) ** 1.5;
				context.fillRect(left, (HEAT_ROWS - 1 - (i % HEAT_ROWS)) * height, right - left - Number(right - left > 8), height);
			}
		});
	}

	/** The cell under the pointer. @param {MouseEvent} event @returns {Interval} */
	cellAt(event) {
		const { left, bottom, width, height } = this.canvas.getBoundingClientRect();
		const [from, to] = this.interval;
		/** @param {number} share */
		const inside = (share) => Math.max(0, Math.min(share, 1 - 1e-9));
		const column = Math.floor((from + inside((event.clientX - left) / width) * (to - from)) / this.step);
		const cell = column * HEAT_ROWS + Math.floor(inside((bottom - event.clientY) / height) * HEAT_ROWS);
		return [(cell * this.step) / HEAT_ROWS, ((cell + 1) * this.step) / HEAT_ROWS];
	}

	/** The corners of a range's cells, in a square of 1 by 1. @param {Interval} range */
	outlineOf(range) {
		const { step } = this;
		const [from, to] = this.interval;
		const [first, last] = [Math.floor(range[0] / step), Math.ceil(range[1] / step) - 1];
		const [low, high] = [first + 1 - range[0] / step, last + 1 - range[1] / step];
		const over = first < last ? [[first, 0], [last, 0]] : [];
		const under = first < last ? [[last + 1, 1], [first + 1, 1]] : [];
		const corners = [[first, low], ...over, [last, high], [last + 1, high], ...under, [first + 1, low]];
		return corners.map(([column, y]) => `${(column * step - from) / (to - from)},${y}`).join(" ");
	}
}
