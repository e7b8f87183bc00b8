/* global button, html, icon */
/* exported Toolbar, makeLegend */

/** The headings, and the controls that switch the view. */
class Toolbar {
	/** @param {Viewer} viewer */
	constructor(viewer) {
		this.viewer = viewer;
		/** Each button, and the part of the state that it stands for. @type {[HTMLElement, Partial<State>][]} */
		this.buttons = [];
		const { settings, theme, searchBox, help } = viewer;
		const headings = html("div", { class: "headings" }, html("h1", { title: settings.title }, settings.title));
		if (settings.subtitle)
			headings.append(html("span", { class: "muted", title: settings.subtitle }, settings.subtitle));
		const moon = icon("M13.5 9.5a5.7 5.7 0 1 1-7-7 5 5 0 0 0 7 7");
		const extras = html(
			"div",
			{ class: "extras" },
			button(moon, { id: "theme", title: "Light or dark (d)" }, () => theme.set(!theme.isDark)),
			button("?", { id: "show-help", title: "Help (?)", "aria-label": "Help" }, () => help.toggle()),
		);
		const views = html("div", { class: "views" }, ...this.viewControls());
		this.element = html("header", {}, headings, views, searchBox.element, extras);
	}

	viewControls() {
		const { model } = this.viewer;
		/** @type {Record<string, Partial<State>>} */
		const orders = { "A\u2013Z": { order: "name" }, Heaviest: { order: "weight" } };
		const controls = [
			this.choice("Direction (i)", { Flame: { icicle: false }, Icicle: { icicle: true } }),
			this.choice("Merge from the roots or the leaves (b)", {
				"Top-down": { reverse: false },
				"Bottom-up": { reverse: true },
			}),
			this.choice("Order (o)", model.profile.isChart ? { Time: { order: "time" }, ...orders } : orders),
		];
		if (model.isDiff) {
			controls.push(
				this.choice("Widths (w)", { Before: { column: model.before }, After: { column: model.after } }),
				this.choice("Colour by (s)", {
					"Total change": { colourBySelf: false },
					"Self change": { colourBySelf: true },
				}),
			);
		}
		return [
			...controls,
			this.onOff("Fold recursion", "Draw a function that calls itself once (r)", "fold"),
			this.onOff("Table", model.isDiff ? "The largest changes (t)" : "The top functions (t)", "table"),
		];
	}

	/** @param {string} title @param {Record<string, Partial<State>>} options */
	choice(title, options) {
		const buttons = Object.entries(options).map(([label, part]) => {
			const element = button(label, {}, () => this.viewer.change(part));
			this.buttons.push([element, part]);
			return element;
		});
		return html("div", { class: "choice", role: "group", title, "aria-label": title }, ...buttons);
	}

	/** @param {string} label @param {string} title @param {"fold" | "table"} key */
	onOff(label, title, key) {
		const element = button(label, { title }, () => this.viewer.toggle(key));
		this.buttons.push([element, { [key]: true }]);
		return html("div", { class: "choice" }, element);
	}

	update() {
		const state = /** @type {Record<string, unknown>} */ (this.viewer.state);
		for (const [element, part] of this.buttons) {
			const pressed = String(Object.entries(part).every(([key, value]) => state[key] === value));
			if (element.getAttribute("aria-pressed") !== pressed) element.setAttribute("aria-pressed", pressed);
		}
	}
}

/** Empty where colour means nothing. @param {Viewer} viewer */
function makeLegend({ model, settings }) {
	const changes = ["shrank", "unchanged", "grew"].map((label) => ({ label, colour: `var(--${label})` }));
	const entries = (model.isDiff ? changes : settings.legend).map(({ label, colour }) => {
		const swatch = html("i");
		swatch.style.background = colour;
		return html("span", {}, swatch, label);
	});
	return html("div", { id: "legend", class: "muted" }, ...entries);
}
