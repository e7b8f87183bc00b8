/* global button, html, setPressed, setText, toggleLines */
/* exported Toolbar, legendEntries */

const ORDER_LABELS = { time: "Time", name: "A\u2013Z", weight: "Heaviest" };

/** The headings, and the controls that switch the view. */
class Toolbar {
	/** @param {Viewer} viewer */
	constructor(viewer) {
		this.viewer = viewer;
		/** Each brings a control up to date. @type {(() => void)[]} */
		this.updates = [];
		const { settings, theme, finder, help } = viewer;
		const headings = html("div", { class: "headings" }, html("h1", { title: settings.title }, settings.title));
		if (settings.subtitle)
			headings.append(html("span", { class: "muted", title: settings.subtitle }, settings.subtitle));
		const extras = html("div", { class: "extras" }, theme.button, help.button);
		const views = html("div", { class: "views" }, ...this.viewControls(), ...this.sampleControls());
		this.element = html("header", {}, headings, views, finder.box.element, extras);
	}

	viewControls() {
		const { viewer } = this;
		const { before, after } = viewer.weighing;
		const orders = Object.fromEntries(viewer.states.orders.map((order) => [ORDER_LABELS[order], { order }]));
		const widths = this.choice("Widths (w)", { Before: { column: before }, After: { column: after } });
		const colours = this.choice("Colour by (s)", {
			"Total change": { colourBySelf: false },
			"Self change": { colourBySelf: true },
		});
		this.updates.push(() => {
			widths.hidden = colours.hidden = !viewer.weighing.isDiff;
			[before, after].forEach((column, i) => setText(widths.children[i], viewer.weighing.titles[column]));
		});
		return [
			this.choice("Direction (i)", { Flame: { icicle: false }, Icicle: { icicle: true } }),
			this.choice("Merge from the roots or the leaves (b)", {
				"Top-down": { reverse: false },
				"Bottom-up": { reverse: true },
			}),
			this.choice("Order (o)", orders),
			widths,
			colours,
			this.onOff("Fold recursion", "Draw a function that calls itself once (r)", () => viewer.state.fold, () => viewer.toggle("fold")),
			this.onOff("Table", "The top functions, or the largest changes (t)", () => viewer.state.table, () => viewer.toggle("table")),
		];
	}

	/** Each is there only if the input has something for it. */
	sampleControls() {
		const { viewer } = this;
		const { samples, whole } = viewer.model;
		if (!samples) return [];
		const controls = [];
		if (samples.source.hasLines)
			controls.push(this.onOff("Lines", "A function's source lines (l)", () => viewer.state.lines !== null, () => toggleLines(viewer)));
		if (!whole && samples.threads.length > 2)
			controls.push(this.onOff("Threads", "Pick threads (T)", () => viewer.state.open !== "", () => viewer.timePanel.toggle("threads")));
		if (samples.measures.length > 1) controls.push(this.measurePicker(samples.measures));
		return controls;
	}

	/** @param {Measure[]} measures */
	measurePicker(measures) {
		const options = measures.map(({ name }) => html("option", {}, name));
		const picker = html("select", { id: "metric", title: "What is counted", "aria-label": "Metric" }, ...options);
		picker.addEventListener("change", () => this.viewer.change({ measure: picker.selectedIndex }));
		this.updates.push(() => {
			if (picker.selectedIndex !== this.viewer.state.measure) picker.selectedIndex = this.viewer.state.measure;
		});
		return picker;
	}

	/** @param {string} title @param {Record<string, Partial<State>>} options */
	choice(title, options) {
		const { viewer } = this;
		const buttons = Object.entries(options).map(([label, part]) => {
			// Lanes are top-down, and of one range.
			const needs = part.order === "time" && viewer.model.hasLanes ? { reverse: false, versus: null } : {};
			const element = button(label, {}, () => viewer.change({ ...part, ...needs }));
			this.updates.push(() => {
				/** @type {Record<string, unknown>} */
				const shown = { ...viewer.state, order: viewer.view.order };
				setPressed(element, Object.entries(part).every(([key, value]) => shown[key] === value));
			});
			return element;
		});
		return html("div", { class: "choice", role: "group", title, "aria-label": title }, ...buttons);
	}

	/** @param {string} label @param {string} title @param {() => boolean} isOn @param {() => void} toggle */
	onOff(label, title, isOn, toggle) {
		const element = button(label, { title }, toggle);
		this.updates.push(() => setPressed(element, isOn()));
		return html("div", { class: "choice" }, element);
	}

	update() {
		for (const update of this.updates) update();
	}
}

/** None where colour means nothing. @param {Viewer} viewer */
function legendEntries({ weighing, settings, model }) {
	const changes = ["shrank", "unchanged", "grew"].map((label) => ({ label, colour: `var(--${label})` }));
	if (model.profile.noise) changes[1].label = "within noise";
	const entries = (weighing.isDiff ? changes : settings.legend).map(({ label, colour }) => {
		const swatch = html("i");
		swatch.style.background = colour;
		return html("span", {}, swatch, label);
	});
	const marks = weighing.isDiff ? ["new", "vanished"] : [];
	return [...entries, ...marks.map((mark) => html("span", { class: mark }, mark))];
}
