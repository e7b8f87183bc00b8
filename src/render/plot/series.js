/* exported PlotSeries */
/* global svgOne */

/** One line or lane. A point is [time, value] in a line, and [start, length, count of spans] in a lane. */
class PlotSeries {
	/** @param {SVGGraphicsElement} group */
	constructor(group) {
		this.group = group;
		this.path = svgOne(group, "path");
		this.name = group.dataset.name ?? "";
		this.side = Number(group.dataset.axis ?? 0);
		this.y = Number(group.dataset.y);
		this.isStepped = "stepped" in group.dataset;
		this.isHidden = false;
		const points = (group.dataset.points ?? "").split(" ").filter(Boolean);
		this.points = points.map((point) => point.split(",").map(Number));
		/** The classes that give it its colour and dashes. */
		this.stroke = [...this.path.classList].filter((name) => !["line", "lane", "dot"].includes(name)).join(" ");
	}

	/** How many points lie before `time`. @param {number} time */
	countBefore(time) {
		let [low, high] = [0, this.points.length];
		while (low < high) {
			const middle = (low + high) >> 1;
			if (this.points[middle][0] < time) low = middle + 1;
			else high = middle;
		}
		return low;
	}

	/** The point where the line crosses `time`, if it does. @param {number} time */
	crossing(time) {
		const index = this.countBefore(time);
		if (index === 0 || index === this.points.length) return [];
		const [[t0, v0], [t1, v1]] = [this.points[index - 1], this.points[index]];
		return [[time, this.isStepped ? v0 : v0 + ((v1 - v0) * (time - t0)) / (t1 - t0)]];
	}

	/** The line, cut to the time in view. @param {PlotAxis} time */
	within({ low, high }) {
		const inside = this.points.slice(this.countBefore(low), this.countBefore(Math.floor(high) + 1));
		return [...this.crossing(low), ...inside, ...this.crossing(high)];
	}

	/**
	 * The sample that a pointer at `x` means. Within a few pixels it is the highest, or no one could point at a spike.
	 * @param {PlotAxis} time @param {number} x @returns {number[] | undefined}
	 */
	sampleAt(time, x) {
		const close = this.points.slice(this.countBefore(time.value(x - 2)), this.countBefore(time.value(x + 2) + 1));
		if (close.length) return close.reduce((best, point) => (point[1] > best[1] ? point : best));
		const at = time.value(x);
		const index = this.countBefore(at);
		const [before, after] = [this.points[index - 1], this.points[index]];
		if (!before || !after) return before ?? after;
		return this.isStepped || at - before[0] <= after[0] - at ? before : after;
	}

	/** The last span to start of those that reach within two pixels of `x`. @param {PlotAxis} time @param {number} x */
	spanAt(time, x) {
		for (const reach of [0, 2]) {
			const from = time.value(x - reach);
			for (let index = this.countBefore(time.value(x + reach) + 1) - 1; index >= 0; index--)
				if (this.points[index][0] + this.points[index][1] >= from) return this.points[index];
		}
		return undefined;
	}

	/**
	 * The lowest and the highest point of each pixel's column: more would only slow the drawing.
	 * @param {number[][]} points @param {PlotAxis} time
	 */
	static thin(points, time) {
		if (points.length <= 2 * (time.to - time.from)) return points;
		/** @type {Map<number, number[][]>} */
		const columns = new Map();
		for (const point of points) {
			const column = Math.floor(time.pixel(point[0]));
			const [low, high] = columns.get(column) ?? [point, point];
			columns.set(column, [point[1] < low[1] ? point : low, point[1] >= high[1] ? point : high]);
		}
		return [...columns.values()].flatMap((pair) => pair.sort((a, b) => a[0] - b[0]));
	}

	/** @param {number[][]} points @param {PlotAxis} time @param {PlotAxis} values */
	drawLine(points, time, values) {
		const moves = PlotSeries.thin(points, time).map((point, index) => {
			const [x, y] = [time.pixel(point[0]).toFixed(1), values.pixel(point[1]).toFixed(1)];
			if (index === 0) return `M${x} ${y}h0.01`;
			return this.isStepped ? `H${x}V${y}` : `L${x} ${y}`;
		});
		this.path.setAttribute("d", moves.join(""));
	}

	/** @param {PlotAxis} time */
	drawLane(time) {
		const inView = this.points.filter(([start, length]) => start <= time.high && start + length >= time.low);
		const moves = inView.map(([start, length]) => {
			const left = time.pixel(Math.max(start, time.low));
			const width = time.pixel(Math.min(start + length, time.high)) - left;
			return `M${left.toFixed(1)} ${this.y}h${Math.max(width, 0.6).toFixed(1)}`;
		});
		this.path.setAttribute("d", moves.join(""));
	}
}
