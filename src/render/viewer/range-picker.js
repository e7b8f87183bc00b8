/* global Bars, Intervals, html, intervalAfterWheel, onDrag, shareAcross, svgNode */
/* exported RangePicker */

const EDGE_REACH_PX = 5;
/** A click where nothing stands out picks this share of what is in sight. */
const CLICKED_SHARE = 0.02;

/** Shows the ranges on a chart of activity, and lets the pointer pick, move and resize them. */
class RangePicker {
	/** @param {TimePanel} panel @param {Bars | HeatMap} chart @param {Interval} whole @param {boolean} alsoScrolls */
	constructor(panel, chart, whole, alsoScrolls) {
		const { viewer } = panel;
		this.panel = panel;
		this.viewer = viewer;
		this.chart = chart;
		this.whole = whole;
		this.element = chart.element;
		/** @param {string} look */
		const mark = (look) =>
			this.heatMap
				? svgNode("svg", { class: `outline ${look}`, viewBox: "0 0 1 1", preserveAspectRatio: "none" }, svgNode("polygon"))
				: html("div", { class: `range ${look}` });
		this.marks = { range: mark("first"), versus: mark("second") };
		this.element.append(this.marks.range, this.marks.versus);
		onDrag(this.element, (event) => this.begin(event));
		this.element.addEventListener("pointermove", (event) => event.buttons || this.point(event));
		this.element.addEventListener("pointerleave", () => viewer.details.showStatus(viewer.subject));
		/** @param {WheelEvent} event */
		const turn = (event) => {
			const window = intervalAfterWheel(event, this.element, panel.window, whole, alsoScrolls);
			if (window) viewer.change({ window: Intervals.unlessWhole(window, whole) }, "wheel");
		};
		this.element.addEventListener("wheel", turn, { passive: false });
	}

	get heatMap() {
		return "cellAt" in this.chart ? this.chart : null;
	}

	/** The ranges that there are. @returns {["range" | "versus", Interval][]} */
	get ranges() {
		return /** @type {const} */ (["range", "versus"]).flatMap((key) => {
			const range = this.viewer.state[key];
			return Array.isArray(range) ? [[key, range]] : [];
		});
	}

	/** @param {number} time */
	shareOf(time) {
		const [from, to] = this.panel.window;
		return (time - from) / (to - from);
	}

	update() {
		const { heatMap, marks } = this;
		const lit = [];
		marks.range.style.display = marks.versus.style.display = "none";
		for (const [key, range] of this.ranges) {
			const [left, right] = range.map((time) => `${100 * Math.max(-0.1, Math.min(this.shareOf(time), 1.1))}%`);
			marks[key].style.cssText = heatMap ? "" : `left:${left};right:calc(100% - ${right})`;
			if (heatMap) marks[key].firstElementChild?.setAttribute("points", heatMap.outlineOf(range));
			else lit.push(`linear-gradient(90deg, #0005 ${left}, #000 0 ${right}, #0005 0)`);
		}
		this.chart.canvas.style.maskImage = String(lit);
	}

	/** An instant, or a cell of the heat map. @param {MouseEvent} event @returns {Interval} */
	timeAt(event) {
		const [from, to] = this.panel.window;
		const time = from + shareAcross(this.element, event) * (to - from);
		return this.heatMap?.cellAt(event) ?? [time, time];
	}

	/** The range under the pointer, and which of its ends; -1 for its middle. @param {MouseEvent} event */
	gripAt(event) {
		const { left, width } = this.element.getBoundingClientRect();
		for (const [key, range] of this.heatMap || event.shiftKey || this.panel.picksSecond ? [] : this.ranges) {
			const [fromStart, toEnd] = range.map((time, end) => (end ? -1 : 1) * (event.clientX - left - this.shareOf(time) * width));
			const reach = EDGE_REACH_PX * (event instanceof PointerEvent && event.pointerType === "touch" ? 3 : 1);
			if (Math.min(fromStart, toEnd) < -reach) continue;
			const isInside = Math.min(fromStart, toEnd) >= Math.min(reach, (fromStart + toEnd) / 4);
			return { key, range, end: isInside ? -1 : Number(toEnd < fromStart) };
		}
		return null;
	}

	/** @param {MouseEvent} event */
	point(event) {
		const grip = this.gripAt(event);
		const [from, to] = this.panel.window;
		const grain = 10 ** Math.floor(Math.log10(Math.max((to - from) / 1000, 1)));
		const [time, end] = this.timeAt(event);
		const when = end > time ? Intervals.label([time, end]) : `${Intervals.seconds(Math.max(Math.round(time / grain), 0) * grain)} s`;
		this.element.style.cursor = !grip ? "" : grip.end < 0 ? "grab" : "ew-resize";
		this.viewer.details.say(`${when}. Drag to pick a range, or click a burst. Red is code that ran only now and then.`);
	}

	/** @param {PointerEvent} down @returns {Drag} */
	begin(down) {
		const { viewer, panel, whole } = this;
		const { range, versus } = viewer.state;
		const grip = this.gripAt(down);
		const key = grip?.key ?? (range && (down.shiftKey || panel.picksSecond) ? "versus" : "range");
		const start = this.timeAt(down);
		/** @param {Interval} now */
		const rangeAt = (now) => {
			if (!grip) return Intervals.between(Math.min(start[0], now[0]), Math.max(start[1], now[1]), whole);
			if (grip.end >= 0) return Intervals.between(grip.range[1 - grip.end], now[0], whole);
			return Intervals.moved(grip.range, (now[0] - start[0]) / (grip.range[1] - grip.range[0]), whole);
		};
		viewer.address.settle();
		return {
			move: (event) => viewer.change({ [key]: rangeAt(this.timeAt(event)) }, "drag"),
			end: (outcome) => {
				panel.picksSecond = false;
				if (outcome === "cancelled") viewer.change({ range, versus }, "drag");
				else viewer.change(outcome === "click" && !grip ? { [key]: this.clicked(down) } : {}, "drag");
				viewer.address.settle();
			},
		};
	}

	/** @param {MouseEvent} event */
	clicked(event) {
		const [from, to] = this.panel.window;
		const [time, end] = this.timeAt(event);
		if (this.heatMap) {
			const first = Math.floor(from / this.heatMap.step) * this.heatMap.step;
			const cells = this.panel.burstAt(this.chart, event, Math.round((time - first) / (end - time)));
			const [start, stop] = cells?.map((cell) => first + cell * (end - time)) ?? [time, end];
			return Intervals.between(start, stop, this.whole);
		}
		const count = Bars.countIn(this.panel.width);
		const bins = this.panel.burstAt(this.chart, event, Math.floor(this.shareOf(time) * count));
		const shares = bins?.map((bin) => bin / count) ?? [-1, 1].map((side) => this.shareOf(time) + (side * CLICKED_SHARE) / 2);
		return Intervals.between(from + shares[0] * (to - from), from + shares[1] * (to - from), this.whole);
	}
}
