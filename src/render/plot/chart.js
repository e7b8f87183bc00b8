/* exported PlotChart */
/* global PlotAxis, PlotBoxLane, PlotSeries, svgAll, svgButton, svgNode, svgOne */

/** @typedef {{series: {name: string, stroke: string}, text: string, x: number, y: number}} PlotReading */

/** A chart of lines or lanes: it redraws what the file holds for the time in view. */
class PlotChart {
	/** @param {SVGGraphicsElement} group @param {PlotAxis} time */
	constructor(group, time) {
		this.time = time;
		this.hasLanes = group.dataset.type !== "lines";
		this.area = svgOne(group, ".area");
		this.timeTicks = svgOne(group, ".time-axis");
		this.valueTicks = svgAll(group, ".value-axis");
		this.height = Number(this.timeTicks.dataset.height);
		const [members, hasBoxes] = [svgAll(group, ".series"), group.dataset.type === "boxes"];
		this.series = hasBoxes ? [] : members.map((series) => new PlotSeries(series));
		this.boxLanes = hasBoxes ? members.map((lane) => new PlotBoxLane(lane)) : [];
		/** @type {PlotAxis[]} left, then right */
		this.axes = [];
		const box = { x: time.from, width: time.to - time.from, height: this.height };
		this.surface = svgNode("rect", { class: "target surface", ...box });
		this.overlay = svgNode("g", { class: "overlay" });
		this.area.append(this.surface, this.overlay);
		if (!this.hasLanes) for (const series of this.series) this.wireLegend(series);
	}

	/** @param {PlotSeries} series */
	wireLegend(series) {
		const entry = svgButton(svgOne(series.group, ".entry"), () => {
			series.isHidden = series.group.classList.toggle("is-hidden");
			entry.setAttribute("aria-pressed", String(!series.isHidden));
			this.draw(this.time);
		});
		entry.setAttribute("aria-pressed", "true");
		entry.append(svgNode("title", {}, series.name));
	}

	/** @param {PlotAxis} time */
	draw(time) {
		this.time = time;
		const ticks = time.ticks().flatMap(({ pixel, label }) => [
			svgNode("path", { class: "grid", d: `M${pixel} 0v${this.height + 4}` }),
			svgNode("text", { class: "muted middle", x: pixel, y: this.height + 17 }, label),
		]);
		this.timeTicks.replaceChildren(...ticks);
		if (this.hasLanes) for (const series of this.series) series.drawLane(time);
		for (const lane of this.boxLanes) lane.draw(time);
		this.axes = this.valueTicks.map((_, side) => this.drawSide(side));
	}

	/** Fit one axis to its lines, and draw both. @param {number} side */
	drawSide(side) {
		const shown = this.series.filter((series) => series.side === side && !series.isHidden);
		const lines = shown.map((series) => series.within(this.time));
		let [low, high] = [0, 0];
		for (const [, value] of lines.flat()) [low, high] = [Math.min(low, value), Math.max(high, value)];
		const axis = PlotAxis.forValues(low, high, this.height, this.valueTicks[side].dataset.unit ?? "");
		shown.forEach((series, index) => series.drawLine(lines[index], this.time, axis));

		const { from: left, to: right } = this.time;
		const beside = side ? { class: "muted", x: right + 8 } : { class: "muted end", x: left - 8 };
		const ticks = axis.ticks().flatMap(({ pixel, label }) => [
			svgNode("path", { class: "grid", d: `M${side ? right + 4 : left - 4} ${pixel}H${right}` }),
			svgNode("text", { ...beside, y: pixel + 4 }, label),
		]);
		this.valueTicks[side].replaceChildren(...ticks);
		return axis;
	}

	/** What each series has at `x`, from the top down. @param {number} x @param {number} y */
	read(x, y) {
		const shown = this.series.filter((series) => !series.isHidden);
		const readings = shown.flatMap((one) => (this.hasLanes ? this.readLane(one, x) : this.readLine(one, x)));
		readings.push(...this.boxLanes.flatMap((lane) => lane.read(this.time, x, y)));
		return readings.sort((a, b) => a.y - b.y);
	}

	/** @param {PlotSeries} series @param {number} x @returns {PlotReading[]} */
	readLine(series, x) {
		const point = series.sampleAt(this.time, x);
		if (!point) return [];
		const axis = this.axes[series.side];
		const text = PlotAxis.format(point[1], axis.unit);
		return [{ series, text, x: this.time.pixel(point[0]), y: axis.pixel(point[1]) }];
	}

	/** @param {PlotSeries} series @param {number} x @returns {PlotReading[]} */
	readLane(series, x) {
		const span = series.spanAt(this.time, x);
		if (!span) return [];
		const length = PlotAxis.format(span[1], "ns");
		return [{ series, text: span[2] > 1 ? `${span[2]} spans in ${length}` : length, x, y: series.y }];
	}

	/** Mark `x`, and those of the samples that are in view. @param {number} x @param {PlotReading[]} readings */
	showCrosshair(x, readings) {
		const inView = readings.filter((reading) => reading.x >= this.time.from && reading.x <= this.time.to);
		const dots = (this.hasLanes ? [] : inView).map(({ series, x, y }) =>
			svgNode("path", { class: `dot ${series.stroke}`, d: `M${x} ${y}h0.01` }),
		);
		this.overlay.replaceChildren(svgNode("path", { class: "crosshair", d: `M${x} 0v${this.height}` }), ...dots);
	}

	/** @param {number} from @param {number} to */
	showSelection(from, to) {
		const box = { x: Math.min(from, to), width: Math.abs(to - from), height: this.height };
		this.overlay.replaceChildren(svgNode("rect", { class: "selection", ...box }));
	}
}
