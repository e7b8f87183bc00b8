/* global Address, Axis, Help, Intervals, LaneChart, LineChart, Patterns, PlotFinder, PlotPointer, Ruler, TIME_KEYS_HELP,
   Theme, button, figureOf, html, intervalAfterKey, setText */
/* exported PlotPage */

/** Charts that are out of sight are drawn once the view has stood still for this long. */
const SETTLE_MS = 150;
const PLOT_INTRODUCTION =
	"All charts share the time axis at the top, which counts as --time-range does. The address holds the view, so it " +
	"can be shared, and Back undoes a step.";
const PLOT_HELP = {
	Pointer: [
		{ key: "drag", label: "Zoom to a range" },
		{ key: "Shift-drag", label: "Pan; so does dragging the axis" },
		{ key: "Ctrl-wheel", label: "Zoom; so does the wheel on the axis" },
		{ key: "Shift-wheel", label: "Pan" },
		{ key: "double click", label: "Show all of the time" },
	],
	Keys: [
		...TIME_KEYS_HELP,
		{ key: "\u2190 \u2192", label: "Earlier, later" },
		{ key: "Backspace", label: "Step back" },
		{ key: "Esc", label: "Undo zoom, then search" },
		{ key: "/", label: "Search slices and lanes" },
		{ key: "n N", label: "Next, previous match" },
		{ key: "d", label: "Light or dark" },
	],
};

/**
 * All that a link holds. A key is a chart's number, and perhaps a dot and that of a series or process in it.
 * @typedef {Search & {range: Interval | null, hidden: string[], folded: string[]}} PlotState
 */

/** The timeline: one range of time for all charts. */
class PlotPage {
	/** @param {HTMLElement} element an empty one in the document @param {SVGSVGElement} picture @param {boolean} ownsUrl */
	constructor(element, picture, ownsUrl) {
		this.element = element;
		/** @type {Interval} */
		this.whole = [Number(picture.dataset.from), Number(picture.dataset.to)];
		this.address = new Address(ownsUrl, () => this.show(this.read()));
		this.state = this.read();
		/** The ranges to step back to. @type {(Interval | null)[]} */
		this.earlier = [];
		this.gesture = "";
		this.timer = 0;
		this.time = Axis.forTime(0, 1, 1);
		this.theme = new Theme(element, () => {});
		this.help = new Help(PLOT_INTRODUCTION, () => PLOT_HELP, () => this.takeFocus());
		this.finder = new PlotFinder(this);
		this.pointer = new PlotPointer(this);
		this.ruler = new Ruler();
		this.axis = html("div", { id: "axis", class: "track" }, this.ruler.element);
		this.main = html("main", { tabindex: "0" });
		this.back = button("Step back", { class: "chip", title: "The range before (Backspace)" }, () => this.stepBack());
		this.reset = button("Reset zoom", { class: "chip" }, () => this.change({ range: null }));
		this.status = html("div", { id: "details", class: "muted" });
		/** @type {(LineChart | LaneChart)[]} */
		this.charts = [];
		this.addParts(picture);
	}

	/** @param {SVGSVGElement} picture */
	addParts(picture) {
		/** @type {SVGElement[]} */
		const groups = Array.from(picture.querySelectorAll(":scope > g[data-top]"));
		const [width, height] = ["width", "data-height"].map((name) => Number(picture.getAttribute(name)));
		const summary = picture.querySelector(".summary")?.textContent ?? "";
		this.main.append(html("p", { class: "note summary" }, summary));
		groups.forEach((group, index) => {
			const Chart = { lines: LineChart, lanes: LaneChart, boxes: LaneChart }[group.dataset.type ?? ""];
			const chart = Chart && new Chart(this, group, this.charts.length);
			this.main.append(chart ? chart.element : figureOf(group, width, Number(groups[index + 1]?.dataset.top ?? height)));
			if (chart) this.charts.push(chart);
			for (const track of chart?.tracks ?? []) this.pointer.listen(track, chart ?? null);
		});
	}

	/** @param {string} title */
	start(title) {
		const { element, axis, main, pointer } = this;
		const headings = html("div", { class: "headings" }, html("h1", { title }, title));
		const extras = html("div", { class: "extras" }, this.theme.button, this.help.button);
		const axisBand = html("div", { class: "top" }, axis);
		axisBand.hidden = this.finder.box.element.hidden = !this.charts.length;
		element.classList.add("fg-timeline");
		element.append(
			html("header", {}, headings, this.back, this.reset, this.finder.box.element, extras),
			html("div", { class: "charts" }, axisBand, main, pointer.overlay),
			html("footer", {}, this.status),
			pointer.tooltip,
			this.help.element,
		);
		pointer.listen(axis, null);
		main.addEventListener("scroll", () => this.draw(false));
		(this.address.ownsUrl ? document : element).addEventListener("keydown", (event) => {
			if (event instanceof KeyboardEvent && this.press(event)) event.preventDefault();
		});
		this.show(this.state);
		this.draw(true);
		new ResizeObserver(() => axis.clientWidth === this.time.to || this.show(this.state)).observe(axis);
		if (window === top && this.address.ownsUrl) this.takeFocus();
	}

	takeFocus() {
		this.main.focus();
	}

	get interval() {
		return this.state.range ?? this.whole;
	}

	/** @returns {PlotState} */
	read() {
		const { fields } = this.address;
		const [hidden, folded] = ["hide", "fold"].map((key) => fields.get(key)?.[0].split(",") ?? []);
		const search = { search: "", isLiteral: false, ignoreCase: fields.get("ic")?.[0] === "1", ...Patterns.fromFields(fields) };
		return { ...search, range: Intervals.parse(fields.get("t")?.[0], this.whole), hidden, folded };
	}

	/** @param {Partial<PlotState>} part @param {string} gesture what it is a part of, if a step back is to undo more at once */
	change(part, gesture = "") {
		const state = { ...this.state, ...part };
		const { range, search, ignoreCase, hidden, folded } = state;
		if (String(range) !== String(this.state.range)) {
			if (!gesture || gesture !== this.gesture) this.earlier.push(this.state.range);
			this.gesture = gesture;
		}
		this.show(state);
		const fields = [
			range && `t=${Intervals.text(range)}`,
			search && Patterns.field(state),
			ignoreCase && "ic=1",
			hidden.length && `hide=${hidden}`,
			folded.length && `fold=${folded}`,
		];
		this.address.write(fields.filter(Boolean).map(String), gesture);
	}

	endGesture() {
		this.gesture = "";
		this.address.settle();
	}

	/** @param {Interval} range @param {string} [gesture] */
	zoom(range, gesture) {
		this.change({ range: Intervals.unlessWhole(range, this.whole) }, gesture);
	}

	/** @param {"hidden" | "folded"} list @param {string} key */
	toggle(list, key) {
		const others = this.state[list].filter((each) => each !== key);
		this.change({ [list]: others.length < this.state[list].length ? others : [...others, key] });
	}

	stepBack() {
		const rest = this.earlier.slice(0, -1);
		this.change({ range: this.earlier.at(-1) ?? null });
		this.earlier = rest;
		this.back.hidden = !rest.length;
	}

	/** @param {PlotState} state */
	show(state) {
		const { range } = (this.state = state);
		this.back.hidden = !this.earlier.length;
		this.reset.hidden = !range;
		this.pointer.clear();
		this.finder.update();
		for (const chart of this.charts) chart.update();
		const hint = this.charts.length ? "Drag to zoom, Shift-drag to pan; ? has more." : "";
		setText(this.status, range ? `${Intervals.label(range)}: --time-range ${Intervals.text(range)}` : hint);
		if (!this.charts.length) return;
		const width = this.axis.clientWidth;
		this.time = Axis.forTime(...this.interval, width);
		this.pointer.overlay.style.width = `${width}px`;
		this.ruler.draw(this.interval, width);
		this.draw(false);
		clearTimeout(this.timer);
		this.timer = setTimeout(() => this.draw(true), SETTLE_MS);
	}

	/** @param {boolean} isForAll or only for the charts in sight */
	draw(isForAll) {
		const stale = this.charts.filter(({ isStale, element }) => {
			const { top, bottom } = element.getBoundingClientRect();
			return isStale && (isForAll || (bottom > 0 && top < innerHeight));
		});
		for (const chart of stale) chart.draw(this.time);
	}

	/** Returns whether the key meant something. @param {KeyboardEvent} event */
	press(event) {
		const { finder, state } = this;
		if (finder.box.handleKey(event)) return true;
		const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
		if (isChord || event.target instanceof HTMLInputElement) return false;
		const range = this.charts.length && intervalAfterKey(event.key, this.interval, this.whole);
		const action = {
			Backspace: () => this.stepBack(),
			Escape: () => this.change(state.range ? { range: null } : { search: "", isLiteral: false }),
			"/": () => finder.box.focus(),
			"?": () => this.help.toggle(),
			n: () => finder.stepMatch(1),
			N: () => finder.stepMatch(-1),
			d: () => this.theme.set(!this.theme.isDark),
		}[event.key];
		if (range) this.zoom(range, "keys");
		else action?.();
		return Boolean(range || action);
	}
}
