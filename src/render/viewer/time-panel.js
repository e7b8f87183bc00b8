/* global Axis, Bars, HeatMap, Intervals, LANE_HEIGHT_PX, Layers, Memo, RangePicker, Ruler, ThreadList, burstAround,
   button, html, intervalAfterKey, setPressed, setText */
/* exported TimePanel */

const STRIP_HEIGHT_PX = 34;
const BURST_REACH_BINS = 2;
/** A range that is made by a key starts as this share of what is in sight. */
const FIRST_RANGE_SHARE = 0.2;

/** What stands above the graph: the strip of activity with its time axis, and the threads or the heat map. */
class TimePanel {
	/** @param {Viewer} viewer */
	constructor(viewer) {
		const { samples } = viewer.model;
		this.viewer = viewer;
		this.element = html("section", { id: "when", "aria-label": "Time and threads", hidden: "" });
		/** Whether the next drag is the range to compare with. */
		this.picksSecond = false;
		this.width = 0;
		/** @type {Memo<Rows>} */
		this.together = new Memo();
		/** @type {Memo<Rows>} */
		this.listed = new Memo();
		this.parts = samples && this.build(samples);
	}

	/** @param {Samples} samples */
	build(samples) {
		const { viewer } = this;
		const { whole } = samples;
		const strip = new Bars(viewer, samples, "strip", "Activity over time");
		const lanes = new Bars(viewer, samples, "lane-bars", "Each thread's activity over time");
		const heat = new HeatMap(viewer, samples, "heat", "Heat map");
		const list = new ThreadList(viewer, samples);
		const ruler = new Ruler();
		const heatNote = html("div", { class: "gutter muted" });
		const buttons = {
			threads: button("Threads", { title: "A lane for each thread (T)" }, () => this.toggle("threads")),
			heat: button("Heat map", { title: "Seconds against parts of a second (H)" }, () => this.toggle("heat")),
		};
		const below = {
			threads: html("div", { id: "lanes", class: "band" }, list.element, whole ? lanes.element : ""),
			heat: html("div", { class: "band" }, heatNote, heat.element),
		};
		buttons.threads.hidden = samples.threads.length < 2;
		strip.element.tabIndex = 0;
		if (whole) {
			const switches = html("div", { class: "gutter" }, html("div", { class: "choice" }, buttons.threads, buttons.heat));
			this.element.append(html("div", { class: "band" }, switches, html("div", { class: "stacked" }, strip.element, ruler.element)));
			new ResizeObserver(() => this.resize(strip.element.clientWidth)).observe(strip.element);
		}
		this.element.append(below.threads, below.heat);
		const pickers = whole ? [strip, lanes, heat].map((chart) => new RangePicker(this, chart, whole, chart === lanes)) : [];
		return { samples, layers: new Layers(viewer, samples), strip, lanes, heat, list, ruler, heatNote, buttons, below, pickers };
	}

	/** The time that is in sight. @returns {Interval} */
	get window() {
		return this.viewer.state.window ?? this.viewer.model.whole ?? [0, 1];
	}

	/** @param {number} width */
	resize(width) {
		this.width = width;
		this.update();
	}

	update() {
		if (!this.parts) return;
		const { samples, layers, strip, lanes, heat, list, ruler, heatNote, buttons, below, pickers } = this.parts;
		const { open, threads, measure, range } = this.viewer.state;
		const { window, width } = this;
		this.element.hidden = !samples.whole && !open;
		for (const key of /** @type {const} */ (["threads", "heat"])) {
			below[key].hidden = open !== key;
			setPressed(buttons[key], open === key);
		}
		const rows = open === "threads" && this.listed.get([measure, range, threads], () => list.update());
		if (!samples.whole || !width) return;
		const together = this.together.get([String(threads)], () => ({
			rowOf: Int32Array.from(samples.picked(threads), (isPicked) => isPicked - 1),
			count: 1,
		}));
		strip.draw(layers, window, together, width, STRIP_HEIGHT_PX);
		ruler.draw(window, width);
		if (rows) lanes.draw(layers, window, rows, width, LANE_HEIGHT_PX);
		if (open === "heat") {
			heat.draw(layers, window, together, width);
			setText(heatNote, `Each column is ${Axis.format(heat.step, "ns")}, from the bottom up.`);
		}
		for (const picker of pickers) picker.update();
	}

	/** The burst or else the peak near a bin, in the row that the pointer is on. @param {Bars | HeatMap} chart @param {MouseEvent} event @param {number} bin */
	burstAt(chart, event, bin) {
		const isLanes = chart === this.parts?.lanes;
		const bins = isLanes ? Bars.countIn(this.width) : chart.sums.activity.length;
		const row = isLanes ? Math.floor((event.clientY - chart.canvas.getBoundingClientRect().top) / LANE_HEIGHT_PX) : 0;
		/** @param {Float64Array} sums */
		const around = (sums) => burstAround(sums.subarray(row * bins, (row + 1) * bins), bin, BURST_REACH_BINS);
		return around(chart.sums.burst) ?? around(chart.sums.activity);
	}

	/** @param {"threads" | "heat"} part */
	toggle(part) {
		this.viewer.change({ open: this.viewer.state.open === part ? "" : part });
	}

	askForSecond(isAsked = true) {
		this.picksSecond = isAsked;
		this.viewer.breadcrumb.update();
	}

	/** With some room on both sides, so that the range can still be widened. */
	zoomIn() {
		const { state, model, details } = this.viewer;
		if (!state.range || !model.whole) return details.say("Pick a range first");
		this.viewer.change({ window: Intervals.unlessWhole(Intervals.scaled(state.range, 1.5, model.whole), model.whole) });
	}

	/** Move or resize the range, and keep it in sight. Returns whether the key meant that. @param {string} key */
	press(key) {
		const { viewer, window } = this;
		const { whole } = viewer.model;
		if (!whole) return false;
		if (key === "Enter") {
			this.zoomIn();
			return true;
		}
		const mapped = { ArrowUp: "+", ArrowDown: "-" }[key] ?? key;
		const next = intervalAfterKey(mapped, viewer.state.range ?? window, whole);
		if (!next) return false;
		const isFirst = !viewer.state.range && !viewer.graph.interval && mapped !== "-";
		const range = isFirst ? Intervals.scaled(window, FIRST_RANGE_SHARE, whole, /]|Right/.test(key) ? 0 : /\[|Left/.test(key) ? 1 : 0.5) : next;
		const length = Math.max(window[1] - window[0], range[1] - range[0]);
		const start = Math.min(range[0], Math.max(window[0], range[1] - length));
		const shown = viewer.state.window && Intervals.unlessWhole([start, start + length], whole);
		viewer.change({ range: Intervals.unlessWhole(range, whole), window: shown }, "keys");
		return true;
	}
}
