/* global Axis, PlotLane, PlotLine, button, html, setPressed, svgNode */
/* exported LaneChart, LineChart, figureOf, swatchOf */

const LINES_HEIGHT_PX = 170;

/** @param {string} stroke */
function swatchOf(stroke) {
	return svgNode("svg", { class: "key" }, svgNode("path", { class: `swatch ${stroke}`, d: "M0 4h18" }));
}

/** A part of the static picture that has no time axis. @param {SVGElement} group @param {number} width @param {number} bottom */
function figureOf(group, width, bottom) {
	const top = Number(group.dataset.top);
	const figure = svgNode("svg", { width, viewBox: `0 ${top} ${width} ${bottom - top}` }, group.cloneNode(true));
	return html("div", { class: "figure" }, figure);
}

/** What all charts over time have: a heading that folds them, notes, and a track for the pointer. */
class PlotChart {
	/** @param {PlotPage} page @param {SVGElement} group @param {number} index */
	constructor(page, group, index) {
		this.page = page;
		/** In a link, it is the start of the keys of its series and processes. */
		this.key = String(index);
		this.title = group.querySelector(".heading")?.textContent ?? "";
		/** @type {SVGElement[]} */
		this.members = Array.from(group.querySelectorAll("g.series"));
		/** Each with what it folds. @type {{key: string, toggle: HTMLElement, body: HTMLElement}[]} */
		this.folds = [];
		this.body = html("div", {}, ...Array.from(group.querySelectorAll(".note"), (note) => html("p", { class: "note" }, note.textContent ?? "")));
		this.element = html("section", { class: "chart" }, html("h2", {}, this.folder(this.key, this.body, this.title)), this.body);
		/** @type {HTMLElement[]} */
		this.tracks = [];
		this.isStale = true;
	}

	/** @param {string} key @param {HTMLElement} body @param {(Node | string)[]} label */
	folder(key, body, ...label) {
		const toggle = button("", { class: "fold" }, () => this.page.toggle("folded", key));
		toggle.append(...label);
		this.folds.push({ key, toggle, body });
		return toggle;
	}

	/** @param {string} look @param {Element[]} content */
	track(look, ...content) {
		const track = html("div", { class: `track ${look}` }, svgNode("svg", { class: "grids" }), html("div", {}, ...content));
		this.tracks.push(track);
		return track;
	}

	update() {
		for (const { key, toggle, body } of this.folds) {
			body.hidden = this.page.state.folded.includes(key);
			toggle.setAttribute("aria-expanded", String(!body.hidden));
		}
		this.isStale = true;
	}

	/** @param {Axis} time */
	draw(time) {
		const ticks = time.ticks();
		for (const track of this.tracks)
			track.firstElementChild?.replaceChildren(...ticks.map(({ pixel }) => svgNode("line", { class: "grid", x1: pixel, x2: pixel, y2: "100%" })));
		this.isStale = false;
	}
}

class LineChart extends PlotChart {
	/** @param {PlotPage} page @param {SVGElement} group @param {number} index */
	constructor(page, group, index) {
		super(page, group, index);
		this.lines = this.members.map((member) => new PlotLine(member));
		this.units = Array.from(group.querySelectorAll(".value-axis"), (axis) => axis.getAttribute("data-unit") ?? "");
		/** Left, then right. @type {Axis[]} */
		this.axes = [];
		this.shapes = svgNode("g");
		this.dots = svgNode("g");
		this.entries = this.lines.map((line, at) => this.entry(line, `${this.key}.${at}`));
		this.body.append(
			this.track("lines", svgNode("svg", { height: LINES_HEIGHT_PX }, this.shapes, this.dots)),
			html("div", { class: "legend" }, ...this.entries.map(({ toggle, only }) => html("span", {}, toggle, only))),
		);
	}

	/** @param {PlotLine} line @param {string} key */
	entry(line, key) {
		const toggle = button(`${line.name}${line.side ? " (right)" : ""}`, { class: "entry", title: "Hide or show it" }, () =>
			this.page.toggle("hidden", key),
		);
		const attributes = { class: "only", title: "Show it alone, or all again", "aria-label": `Only ${line.name}` };
		const only = button("only", attributes, () => this.showAlone(key));
		toggle.prepend(swatchOf(line.stroke));
		only.hidden = this.lines.length < 2;
		return { line, key, toggle, only };
	}

	/** @param {string} key */
	showAlone(key) {
		const keys = this.entries.map((entry) => entry.key);
		const isAlone = String(this.shown.map((entry) => entry.key)) === key;
		const elsewhere = this.page.state.hidden.filter((each) => !keys.includes(each));
		this.page.change({ hidden: [...elsewhere, ...keys.filter((each) => !isAlone && each !== key)] });
	}

	get shown() {
		return this.entries.filter(({ key }) => !this.page.state.hidden.includes(key));
	}

	update() {
		const { finder } = this.page;
		super.update();
		for (const entry of this.entries) {
			setPressed(entry.toggle, !this.page.state.hidden.includes(entry.key));
			entry.toggle.classList.toggle("is-match", finder.tests(entry.line.name));
		}
	}

	/** @param {Axis} time */
	draw(time) {
		const { finder } = this.page;
		const hasMatch = this.lines.some(({ name }) => finder.tests(name));
		super.draw(time);
		this.shapes.replaceChildren();
		this.axes = this.units.map((unit, side) => {
			const lines = this.shown.map(({ line }) => line).filter((line) => line.side === side);
			const corners = lines.map((line) => line.within(time));
			let [low, high] = [0, 0];
			for (const [, value] of corners.flat()) [low, high] = [Math.min(low, value), Math.max(high, value)];
			const axis = Axis.forValues(low, high, LINES_HEIGHT_PX, unit);
			const paths = lines.map(({ name, stroke }, at) => {
				const isDot = corners[at].every(([when]) => when === corners[at][0][0]);
				const look = `line ${stroke}${isDot ? " dot" : ""}${hasMatch && !finder.tests(name) ? " is-faded" : ""}`;
				return svgNode("path", { class: look, "data-name": name, d: PlotLine.pathOf(corners[at], time, axis) });
			});
			this.shapes.prepend(LineChart.ticksOf(axis, side, time.to));
			this.shapes.append(...paths);
			return axis;
		});
	}

	/** @param {Axis} axis @param {number} side @param {number} width */
	static ticksOf(axis, side, width) {
		const beside = side ? { class: "muted", x: width + 8 } : { class: "muted end", x: -8 };
		const ticks = axis.ticks().flatMap(({ pixel, label }) => [
			svgNode("path", { class: "grid", d: `M${side ? width + 4 : -4} ${pixel}H${width}` }),
			svgNode("text", { ...beside, y: pixel + 4, "font-size": 12 }, label),
		]);
		return svgNode("g", { class: "value-axis" }, ...ticks);
	}

	/** What each series has at `x`, with a dot on it; `y` is in the window. @param {Axis} time @param {number} x */
	read(time, x) {
		const readings = this.shown.flatMap(({ line }) => line.read(time, this.axes[line.side], x));
		const dots = readings.map(({ stroke, x = 0, y }) =>
			x < 0 || x > time.to ? "" : svgNode("path", { class: `dot ${stroke.split(" ")[0]}`, d: `M${x} ${y}h0.01` }),
		);
		const { top } = this.tracks[0].getBoundingClientRect();
		this.dots.replaceChildren(...dots);
		return readings.map((reading) => ({ ...reading, y: top + reading.y }));
	}

	leave() {
		this.dots.replaceChildren();
	}
}

class LaneChart extends PlotChart {
	/** @param {PlotPage} page @param {SVGElement} group @param {number} index */
	constructor(page, group, index) {
		super(page, group, index);
		this.lanes = this.members.map((member) => new PlotLane(member));
		/** Each has the lanes of one process, or of none. */
		this.groups = [...new Set(this.lanes.map(({ process }) => process))].map((process, at) => {
			const lanes = this.lanes.filter((lane) => lane.process === process);
			const key = `${this.key}.${at}`;
			const track = this.track("", ...lanes.map(({ element }) => element));
			const count = html("span", { class: "muted" }, `, ${lanes.length} thread${lanes.length > 1 ? "s" : ""}`);
			const heading = process ? html("div", { class: "process" }, this.folder(key, track, process, count)) : "";
			return { key, lanes, element: this.body.appendChild(html("div", {}, heading, track)) };
		});
	}

	/** While a search finds any lane or slice, the lanes that have no part in it are left out. */
	update() {
		const { finder } = this.page;
		super.update();
		for (const lane of this.lanes) {
			lane.element.hidden = finder.lanes.size > 0 && !finder.lanes.has(lane);
			lane.heading.classList.toggle("is-match", finder.tests(lane.name));
		}
		for (const { lanes, element } of this.groups) element.hidden = lanes.every((lane) => lane.element.hidden);
		this.element.hidden = this.groups.every(({ element }) => element.hidden);
	}

	/** @param {Axis} time */
	draw(time) {
		const { finder } = this.page;
		super.draw(time);
		for (const { key, lanes } of this.groups) {
			for (const lane of this.page.state.folded.includes(key) ? [] : lanes)
				if (!lane.element.hidden) lane.draw(time, finder.lanes.get(lane) ?? null, finder.current?.box ?? null);
		}
	}

	/** Of labelled lanes only the one under the pointer is read. @param {Axis} time @param {number} x @param {EventTarget | null} target */
	read(time, x, target) {
		const isPointed = (/** @type {PlotLane} */ lane) => target instanceof Node && lane.element.contains(target);
		return this.lanes.flatMap((lane) => ((lane.isLabelled ? isPointed(lane) : !lane.element.hidden) ? lane.read(time, x) : []));
	}

	leave() {}
}
