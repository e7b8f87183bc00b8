/* global FRAME_COMMANDS, NAVIGATION_HELP, button, html, placeNear, viewCommandsOf */
/* exported FrameMenu, Help */

/** A floating panel that takes the focus, and closes on Escape or a press elsewhere. */
class Popup {
	/** @param {Viewer} viewer @param {Record<string, string>} attributes */
	constructor(viewer, attributes) {
		this.viewer = viewer;
		this.element = html("div", { class: "floating", tabindex: "-1", hidden: "", ...attributes });
		addEventListener("pointerdown", ({ target }) => {
			if (target instanceof Element && !this.element.contains(target) && target.id !== "show-help") this.close();
		});
	}

	get isOpen() {
		return !this.element.hidden;
	}

	close() {
		if (!this.isOpen) return;
		this.element.hidden = true;
		this.viewer.graph.element.focus();
	}
}

/** The commands for one frame. */
class FrameMenu extends Popup {
	/** @param {Viewer} viewer */
	constructor(viewer) {
		super(viewer, { id: "menu", role: "menu" });
		this.element.addEventListener("keydown", (event) => {
			if (event.ctrlKey || event.metaKey || event.altKey) return;
			const items = [...this.element.querySelectorAll("button")];
			const at = items.findIndex((item) => item === document.activeElement);
			if (event.key === "ArrowDown") items[(at + 1) % items.length].focus();
			else if (event.key === "ArrowUp") items.at(Math.max(at, 0) - 1)?.focus();
			else if (event.key === "Escape" || event.key === "Tab") this.close();
			else items[FRAME_COMMANDS.findIndex(({ key }) => key === event.key)]?.click();
			event.stopPropagation();
		});
	}

	/** @param {Frame} frame @param {number} x @param {number} y */
	open(frame, x, y) {
		const { viewer } = this;
		if (!frame.parent) return;
		const items = FRAME_COMMANDS.map(({ key, label, run }) => {
			const item = button(label, { role: "menuitem" }, () => {
				this.close();
				run(viewer, frame);
			});
			item.append(html("kbd", { "aria-hidden": "true" }, key));
			return item;
		});
		viewer.hover();
		this.element.replaceChildren(html("div", { class: "name" }, viewer.labels.fit(frame.name, 220)), ...items);
		placeNear(this.element, x, y, 2);
		items[0].focus();
	}
}

class Help extends Popup {
	/** @param {Viewer} viewer */
	constructor(viewer) {
		super(viewer, { id: "help", role: "dialog", "aria-label": "Help" });
	}

	toggle() {
		if (this.isOpen) return this.close();
		/** @param {string} title @param {{key: string, label: string}[]} commands */
		const section = (title, commands) => {
			const lines = commands.map(({ key, label }) => html("p", {}, label, html("kbd", {}, key)));
			return html("section", {}, html("h2", {}, title), ...lines);
		};
		const introduction =
			"Each box is a function, as wide as its share of the profile. Low grey bars are frames too narrow to draw: " +
			"zoom in to see them. The address holds the view, so it can be shared, and Back undoes a step.";
		this.element.replaceChildren(
			html("p", { class: "muted" }, introduction),
			section("Move", NAVIGATION_HELP),
			section("Frame", FRAME_COMMANDS),
			section("View", viewCommandsOf(this.viewer)),
		);
		this.viewer.hover();
		this.element.hidden = false;
		this.element.focus();
	}
}
